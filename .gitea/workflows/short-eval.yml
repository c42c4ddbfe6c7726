name: short-eval

on:
  workflow_dispatch:

jobs:
  short-eval:
    runs-on: minecraft-and-affine-server
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4

      - name: Unit tests
        run: make test

      - name: Smoke task
        env:
          RENDERER_API_KEY: ${{ secrets.RENDERER_API_KEY }}
          RENDERER_BASE_URL: ${{ vars.RENDERER_BASE_URL }}
          RENDERER_MODEL: ${{ vars.RENDERER_MODEL }}
          RENDERER_API_STYLE: ${{ vars.RENDERER_API_STYLE }}
          SOLVER_API_KEY: ${{ secrets.SOLVER_API_KEY }}
          SOLVER_BASE_URL: ${{ vars.SOLVER_BASE_URL }}
          SOLVER_MODEL: ${{ vars.SOLVER_MODEL }}
          SOLVER_API_STYLE: ${{ vars.SOLVER_API_STYLE }}
          # Off by default, for Qwen. OpenAI and Gemini reject the field: set the variable to "omit".
          SOLVER_ENABLE_THINKING: ${{ vars.SOLVER_ENABLE_THINKING || 'false' }}
        run: .venv/bin/python -m logicbench run tasks/short-smoke.json --out runs/short-smoke

      - name: Keep the run's folder
        if: always()
        uses: actions/upload-artifact@v3 # Gitea does not support v4
        with:
          name: short-smoke
          path: runs/short-smoke
