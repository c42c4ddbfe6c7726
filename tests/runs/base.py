import contextlib
import io
import json
import os
import re
from functools import cache
from unittest import mock

from support import Case, gold, read_lines

import logicbench
from logicbench.cli import main
from logicbench.models import served
from servers import endpoint

PARAMETERS = {"seed": 3, "count": 8, "entity_count": 16, "simulation_steps": 100}
ROWS = list(logicbench.generate_worlds(**PARAMETERS, split="test"))
KEYS = {"RENDERER": "sk-renderer-1234567890", "SOLVER": "sk-solver-0987654321"}


def index_of(request):
    return next(row["index"] for row in ROWS if f"\n{row['question']}\n" in request.messages[0])


def right_answer(request):
    return gold(ROWS[index_of(request)])


@cache
def statements_by_line():
    """Each line of our own English, and its statement with names in place of symbols."""
    found = {}
    for row in ROWS:
        names = json.loads(row["names"])
        sentences = dict(re.findall(r"^\[(\w+)\] (.*)", row["prompt"], re.M))
        for each in json.loads(row["statements"]):
            args = [names[arg] if isinstance(arg, str) else arg for arg in each["args"]]
            found[sentences[each["id"]]] = {"op": each["op"], "args": args}
    return found


def read_back(sentences):
    """An honest reader of `retelling`'s lines. It knows no other."""
    lines = []
    for id_, sentence in re.findall(r"^\[(\w+)\] (.*)", sentences, re.M):
        known = statements_by_line().get(sentence.removeprefix("So it is told: "))
        lines.append(json.dumps({"id": id_, **(known or {"op": "other", "args": []})}))
    return "\n".join(lines)


def retelling(request):
    if sentences := request.messages[0].partition("\nSentences:\n")[2]:
        return read_back(sentences)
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
        self.enterContext(mock.patch.object(served, "FIRST_BACKOFF", 0.001))
        self.enterContext(mock.patch.object(served, "FIRST_PAUSE", 0.001))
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
        return self.run_with(self.task(**settings), *flags, status=status)

    def run_with(self, *words, status=0):
        """Gives all that was printed, in the order of a terminal. A `status` of None is 0 or 1."""
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            ended = main(["run", *map(str, words), "--out", str(self.out)])
        self.assertIn(ended, (0, 1) if status is None else (status,), printed.getvalue())
        for text in [printed.getvalue(), *(path.read_text() for path in self.out.glob("*"))]:
            self.assertFalse([key for key in KEYS.values() if key in text])
        return printed.getvalue()

    def start_afresh(self):
        self.out = self.folder() / "out"
        self.solver.requests.clear()

    def script(self, *responses):
        """The solver gives these in turn, and from then on the right answer."""
        left = list(responses)
        self.solve = lambda request: left.pop(0) if left else right_answer(request)

    def saved(self):
        return read_lines(self.out / "solver-outputs.jsonl")

    def summary(self):
        return json.loads((self.out / "summary.json").read_text())

    def extras(self, key):
        return [extras[key] for extras in self.results("extras")]

    def results(self, column):
        return [line[column] for line in read_lines(self.out / "results.jsonl")]
