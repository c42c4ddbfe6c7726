import json

from support import Case, gold, problem

import logicbench
from logicbench.constraints.encoding import spec_to_asp
from logicbench.runs.programs.sandbox import run_program
from runs.base import Runs

ENDLESS = "n(1..3000). p :- n(A), n(B), n(C), n(D), A + B + C + D < 0."
GREEDY = "p(1..200000000)."


def fenced(program):
    return f"```asp\n{program}\n```"


def encoded(name):
    return fenced(spec_to_asp(logicbench.to_spec(problem(name))))


class Sandbox(Case):
    def test_verdicts(self):
        secret = self.folder() / "secret.lp"
        secret.write_text("assign(leaked, yes).")
        for program, status, words in [
            ('assign("A b", 1). #show.', "solved", '{"A b": "1"}'),
            ("1 { assign(x, 1..3) } 1. #maximize { V : assign(x, V) }.", "solved", '{"x": "3"}'),
            ("assign(x, Y).", "error", "unsafe"),
            ("assign(x, 1", "error", "syntax error"),
            ("assign(é, 1).", "error", "only in a quoted string"),
            ("assign(x, 1..2).", "error", "two values"),
            ("p.", "error", "no assign/2"),
            ('assign(x, @open("f")).', "error", "no assign/2"),
            (f'#include "{secret}".', "refused", "#include"),
            ("#script (python)\nprint(1)\n#end.", "refused", "#script"),
        ]:
            result = run_program(program, 10, 512)
            self.assertEqual(result["status"], status, result)
            self.assertIn(words, json.dumps(result))

    def test_a_core_is_minimal_and_in_the_models_own_words(self):
        choice, one, two = '1 {assign("é",1..2)} 1.', ':- assign("é",1).', ':- assign("é",\n  2).'
        program = (
            f"fact. {choice} :- fact, nothing.\n{one} {two}\n#minimize {{ V : assign(_, V) }}."
        )
        self.assertEqual(
            run_program(program, 10, 512), {"status": "unsatisfiable", "core": [choice, one, two]}
        )
        self.assertEqual(
            run_program("a. b. p :- a, not p.", 10, 512)["core"], ["a.", "p :- a, not p."]
        )


class Modes(Runs):
    def run_scripts(self, scripts, **settings):
        """Each named problem gets its script's replies in turn."""
        folder = self.here / "problems"
        folder.mkdir()
        for name in scripts:
            (folder / f"{name}.json").write_text(json.dumps(logicbench.to_spec(problem(name))))
        self.sent = {}

        def solve(request):
            name = next(
                name
                for name in scripts
                if request.messages[0].startswith(problem(name)["nl_description"])
            )
            self.sent[name] = request.messages
            return scripts[name][len(request.messages) // 2]

        self.solve = solve
        self.go(name="default", problems="problems", **settings)
        return dict(zip(self.results("id"), self.results("status"), strict=True))

    def test_direct(self):
        statuses = self.run_scripts(
            {"latin_3": [gold(problem("latin_3"))], "teams_hub": ['{"Ada": "Falcons"}']}
        )
        self.assertEqual(
            (statuses, self.summary()["fabrication_rate"]),
            ({"latin_3": "solved", "teams_hub": "wrong"}, 1),
        )
        self.assertEqual(self.sent["latin_3"], [logicbench.prompt(problem("latin_3"))])

    def test_repairs(self):
        overdone = encoded("latin_3").replace("#show", ':- assign("r1c2","3").\n#show')
        scripts = {
            "knapsack_4": [
                fenced("assign(axe"),
                f"<think>{fenced('p.')}</think>{encoded('knapsack_4')}",
            ],
            "latin_3": [overdone, encoded("latin_3")],
            "latin_4_a": [fenced(":- not p."), "unsatisfiable"],
            "teams_hub": [encoded("teams_hub"), "I stand by it: the problem is unsatisfiable."],
            "teams_path": [fenced("assign(ada, falcons).")],
            "teams_triangles": ["unsatisfiable"] * 3,
        }
        statuses = self.run_scripts(scripts, mode="asp", repair_rounds=2)
        self.assertEqual(
            list(statuses.values()),
            ["solved", "solved", "wrong", "solved", "wrong", "unreadable"],
        )
        self.assertIn("syntax error", self.sent["knapsack_4"][2])
        self.assertIn(
            '\n1 { assign("r1c2","3") } 1.\n:- assign("r1c2","3").\n\n', self.sent["latin_3"][2]
        )
        self.assertEqual(
            self.sent["latin_4_a"][2].split("\n")[:2], self.sent["teams_hub"][2].split("\n")[:2]
        )
        self.assertEqual(len(self.sent["teams_path"]), 1)

        before = (
            len(self.solver.requests),
            (self.out / "programs.jsonl").read_text(),
            self.summary(),
        )
        self.go(name="default", problems="problems", mode="asp", repair_rounds=2)
        self.assertEqual(
            (len(self.solver.requests), (self.out / "programs.jsonl").read_text(), self.summary()),
            before,
        )

    def test_runaway_programs_are_stopped_and_recorded_and_the_run_goes_on(self):
        scripts = {"knapsack_4": ENDLESS, "latin_3": GREEDY, "latin_4_a": '#include "x.lp".'}
        scripts = {name: [fenced(program)] for name, program in scripts.items()} | {
            "teams_hub": [encoded("teams_hub")]
        }
        statuses = self.run_scripts(scripts, mode="asp", program_seconds=6, program_megabytes=256)
        self.assertEqual(list(statuses.values()), ["unreadable"] * 3 + ["solved"])
        self.assertEqual(
            self.extras("programs"),
            [["out of time"], ["out of memory"], ["refused"], ["unsatisfiable"]],
        )
