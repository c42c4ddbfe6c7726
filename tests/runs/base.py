import json
import os
from unittest import mock

from support import Case, gold, read_lines

import logicbench
from logicbench.runs import asking
from servers import endpoint

PARAMETERS = {"seed": 3, "count": 8, "entity_count": 16, "simulation_steps": 100}
ROWS = list(logicbench.generate_worlds(**PARAMETERS))
KEYS = {"RENDERER": "sk-renderer-1234567890", "SOLVER": "sk-solver-0987654321"}


def index_of(request):
    return next(row["index"] for row in ROWS if f"\n{row['question']}\n" in request.messages[0])


def right_answer(request):
    return gold(ROWS[index_of(request)])


def retelling(request):
    _, _, statements = request.messages[0].partition("\nStatements:\n")
    listed = [json.loads(line) for line in statements.split("\n\n")[0].splitlines()]
    return (
        "\n".join(f"[{s['id']}] So it is told: {s['meaning']}" for s in listed)
        or "A foggy harbour."
    )


class Runs(Case):
    style = "chat_completions"

    def setUp(self):
        self.here = self.folder()
        self.out = self.here / "out"
        self.render, self.solve = retelling, right_answer
        self.renderer = endpoint(self, lambda request: self.render(request))
        self.solver = endpoint(self, lambda request: self.solve(request))
        self.enterContext(mock.patch.dict(os.environ))
        self.enterContext(mock.patch.object(asking, "FIRST_WAIT", 0.001))
        for name in [name for name in os.environ if name.startswith(tuple(KEYS))]:
            del os.environ[name]
        for role, server in zip(KEYS, (self.renderer, self.solver), strict=True):
            settings = {
                "API_KEY": KEYS[role],
                "BASE_URL": f"{server.url}/v1",
                "MODEL": role[0],
                "API_STYLE": self.style,
            }
            os.environ.update({f"{role}_{name}": value for name, value in settings.items()})

    def task(self, **settings):
        path = self.here / "task.json"
        worlds = {"name": "logic-skeleton", **PARAMETERS, "renderer": "template"}
        path.write_text(json.dumps(settings if "name" in settings else worlds | settings))
        return path

    def go(self, *flags, status=0, **settings):
        printed = self.command(
            "run", self.task(**settings), "--out", self.out, *flags, status=status
        )
        for text in [printed, *(path.read_text() for path in self.out.glob("*"))]:
            self.assertFalse([key for key in KEYS.values() if key in text])
        return printed

    def summary(self):
        return json.loads((self.out / "summary.json").read_text())

    def results(self, column):
        return [line[column] for line in read_lines(self.out / "results.jsonl")]
