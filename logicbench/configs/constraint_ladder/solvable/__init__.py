"""The `solve` task: each problem is built around a solution that was drawn first."""
