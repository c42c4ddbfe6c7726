"""Runs of a simulated reasoner, as a function, in a scratch folder."""

import contextlib
import io
import json
import shutil

from support import Case, read_lines, reply_to, rows_by_prompt

import logicbench


def too_long_above(tokens, reply):
    def model(row):
        if len(logicbench.prompt(row)) / 2.5 > tokens:
            raise RuntimeError(f"the maximum context length is {tokens} tokens")
        return reply(row)

    return model


def reasoner(horizon, seed=0):
    return lambda row: reply_to(row, horizon, seed)


def perfect(row):
    return reply_to(row, horizon=1e12)


def hopeless(row):
    return reply_to(row, horizon=1e-12)


class Simulation(Case):
    def setUp(self):
        self.here = self.folder()
        self.enterContext(contextlib.chdir(self.here))
        self.rows = self.enterContext(rows_by_prompt())
        self.enterContext(contextlib.redirect_stderr(io.StringIO()))
        self.asked = []

    def go(self, reply, config="world-ladder", out="out", **settings):
        """`reply` takes the row that a request is about. `self.asked` gets this call's rows."""
        self.asked = []

        def model(messages):
            self.asked.append(self.rows[messages[-1]["content"]])
            return reply(self.asked[-1])

        return logicbench.run(model, config, out=out, **{"resume": True, **settings})

    def asked_ids(self):
        return [row["id"] for row in self.asked]

    def results(self, out="out"):
        return read_lines(self.here / out / "results.jsonl")

    def manifest(self, out="out"):
        return json.loads((self.here / out / "run.json").read_text())

    def two_files(self, out="out", name="two-files"):
        (self.here / name).mkdir()
        for file in ("run.json", "solver-outputs.jsonl"):
            shutil.copy(self.here / out / file, self.here / name)
        return self.here / name
