"""A further family is one file and one line in the list. This file is such a family."""

import json
import os
from collections import Counter
from itertools import repeat
from unittest import mock

from support import Case, gold, write_lines

import logicbench
from logicbench.certify.worlds import ladder as certifier
from logicbench.configs import open_config
from logicbench.configs.world_ladder.families import FAMILIES
from logicbench.configs.world_ladder.family import (
    CAST,
    Filler,
    LadderFamily,
    LadderWorld,
    Outline,
    symbol,
)
from logicbench.core.randomness import pick, shuffled
from logicbench.worlds.queries import Query
from servers import endpoint

TEAMS = 6


def outline(depth):
    return Outline("where", Counter(move=2 * TEAMS), Counter(follow=TEAMS * depth))


def build(depth, random):
    """The two people of each team take turns to go to where the other is."""
    symbols = [symbol(number) for number in range(3 * TEAMS)]
    people, places = shuffled(random, symbols[: 2 * TEAMS]), symbols[2 * TEAMS :]
    teams = [people[2 * team : 2 * team + 2] for team in range(TEAMS)]
    statements, proofs = [], []
    for (leader, other), place in zip(teams, places, strict=True):
        proofs.append([(0, "move", (leader, place))])
        statements += [(0, "move", (leader, place)), (0, "move", (other, pick(random, places)))]
    for time in range(1, depth + 1):
        for team, proof in zip(teams, proofs, strict=True):
            team.reverse()
            proof.append((time, "follow", tuple(team)))
            statements.append(proof[-1])

    asked = pick(random, range(TEAMS - 1))  # the last event names the last team
    subject, _ = teams[asked]
    sorts = ["person"] * len(people) + ["place"] * len(places)
    fillers = repeat(Filler([statements[-1]], []))
    return LadderWorld(
        sorts, statements, Query("where", (subject,)), places[asked], proofs[asked], fillers
    )


RELAY = LadderFamily(outline, build, CAST)


def rows(**parameters):
    return list(open_config("world-ladder", parameters).rows())


class NewFamily(Case):
    def register(self):
        self.enterContext(mock.patch.dict(FAMILIES, relay=RELAY))

    def test_it_loads(self):
        self.register()
        dataset = logicbench.load_dataset(
            "world-ladder", families="relay", depth=[1, 8], context="2k", split="test"
        )
        self.assertEqual(list(dataset["family"]), ["relay"] * 8)
        for row in dataset:
            self.assertEqual(row["proof_length"], row["depth"] + 1)
            self.assertTrue(1950 < row["tokens"] <= 2000)
            self.assertTrue(logicbench.score(row, gold(row)).solved)
            self.assertTrue(logicbench.score(row, logicbench.solution(row)).solved)

    def test_it_runs_and_is_reported(self):
        self.register()
        chosen = {"families": "number,relay", "depth": "1,2,4,8"}
        by_prompt = {row["prompt"]: row for row in rows(**chosen)}

        def model(request):
            row = by_prompt[request.messages[0]]
            fails = row["family"] == "relay" and row["depth"] > 2
            return json.dumps({"answer": row["answer"], "proof": []}) if fails else gold(row)

        out, page = self.folder() / "run", self.folder() / "report.html"
        flags = ["--families", chosen["families"], "--depth", chosen["depth"], "--out", out]
        url = f"{endpoint(self, model).url}/v1"
        with mock.patch.dict(os.environ, SOLVER_API_KEY="sk-stand-in-1234567890"):
            self.command("run", "world-ladder", "--model", "m", "--base-url", url, *flags)
        relay = json.loads((out / "summary.json").read_text())["by_family"]["relay"]
        self.assertTrue(2 < relay["horizon"] < 4)

        self.command("report", out, "--out", page)
        self.assertIn("world-ladder-test-relay-d4-", page.read_text())

    def test_it_is_certified_once_the_certifier_restates_it(self):
        self.register()
        path = write_lines(self.folder() / "rows.jsonl", rows(families="relay", depth=8))
        self.assertIn("family is 'relay'", self.command("certify", path, status=1))
        with mock.patch.dict(certifier.FAMILIES, relay=("where", False)):
            self.assertEqual(self.command("certify", path), "4 of 4 rows certified\n")

    def test_it_changes_no_default_row(self):
        released = rows(depth=[1, 2])
        self.register()
        for given in ({}, {"families": None}, {"families": "all"}):
            self.assertEqual(rows(depth=[1, 2], **given), released)
