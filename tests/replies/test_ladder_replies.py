import json
import random
import re
import unicodedata

from support import Case, cases

import logicbench
from logicbench.configs import open_config
from logicbench.configs.world_ladder.style import BUILT_IN
from logicbench.constraints.problem import read_problem
from logicbench.replies import Shape, read_assignment, read_conflict, read_count, read_name

YARD, MILL, TOWER = PLACES = ["Toruba Yard", "Melik Mill", "Café Tower"]


def asked(answer):
    return json.dumps({"answer": answer, "proof": ["O1", "E2"]}, ensure_ascii=False)


def conflict(*ids):
    return json.dumps({"conflict": ids})


NAMES = [
    *((asked(name), YARD) for name in ["TORUBA", "the Toruba yard.", "Ana is at Toruba", [YARD]]),
    (asked(unicodedata.normalize("NFD", TOWER)), TOWER),
    (asked("Toruba Mill"), "Toruba Mill"),
    (asked("Yard"), "Yard"),
    ("Answer: Toruba Yard, since she left Melik Mill", YARD),
    ("Ana is at the Toruba Yard.", YARD),
    *((asked(YARD.replace(" ", gap)), YARD) for gap in "\xa0\u202f\u2009\u2011"),
    (json.dumps({"answer": "Toruba\xa0Yard"}), YARD),
    ("Answer:\xa0Toruba\u202fYard", YARD),
    (asked("The night train is on Toruba Yard"), YARD),
    (asked("yard Toruba"), YARD),
    (f"{asked(YARD)}\n Where is Bo now?\n{asked(MILL)}", YARD),
    *(
        (f"{asked(MILL)}\n{doubt}\n{asked(YARD)}", YARD)
        for doubt in ["But where is she then?", "What about E5?", "Is that right?"]
    ),
    ("Answer: no one is at Toruba Yard", None),
    (f"{asked(MILL)}\nWait, let me read it again.\nQuestion: where is Ana?\n{asked(YARD)}", YARD),
    (f"Question: and Bo?\nAnswer: {MILL}\nQuestion: and Ana?\nAnswer: {YARD}", YARD),
    (f"Question: where is Ana?\n{asked(YARD)}\n\nQuestion: and Bo?\n{asked(MILL)}", YARD),
    ("\\boxed{\\text{Toruba Yard}}", YARD),
    (f"{asked(YARD)}\nWait, E5 moves her.\n{asked(MILL)}", MILL),
    *((asked(YARD + joint + MILL), None) for joint in [" or ", ", ", "/", ". ", " + ", " (or "]),
    *((asked(name), None) for name in ["not Toruba", "Toruba?", "maybe Toruba", "<place>", ""]),
    (asked(f"{YARD}, but {MILL} is possible"), None),
    (asked([YARD, MILL]), None),
    ("Candidates:\n- Toruba Yard\n- Melik Mill", None),
    ("Toruba Yard\nMelik Mill\nCafé Tower", None),
    ("The answer is not Toruba Yard.", None),
    (f"[{asked(YARD)}, {asked(MILL)}", None),
    ("At the end, Toruba Yard is joined to it by a route.\n\nProof:\n- E2 opens it.", YARD),
    (f"Ana is at Toruba Yard.\n\nProof:\n- E2 moves her.\n\nThe answer is {MILL}.", MILL),
    *(
        (f"{claim}\n\nProof:\n- E2 moves her.", None)
        for claim in [
            "Ana is not at Toruba Yard.",
            "Is Ana at Toruba Yard?",
            "Ana starts at Toruba Yard.",
            "Toruba Yard is joined to Melik Mill.",
        ]
    ),
]
COUNTS = [
    *((asked(count), "68") for count in [68, 68.0, "68", "68 coins", "The 68 Coins.", "<68>"]),
    (asked("sixty-eight"), "68"),
    *((asked(f"68 {unit}"), "68") for unit in ["crates", "credits", "kg"]),
    ("Answer: the Toruba host holds 68\xa0tokens.", "68"),
    *((asked(f"68 {word}"), None) for word in ["thousand", "more", "maybe", "to 70", "or so"]),
    (asked(0), "0"),
    (asked("1,024"), "1024"),
    ("Answer: 60 + 8 = 68", "68"),
    ("Answer: 68\nProof:\n1. O1\n2. E2", "68"),
    ("Answer: 1. Proof: O1", "1"),
    ("Ana has 68 coins.", "68"),
    (68, "68"),
    *((asked(count), None) for count in [68.5, True, [68, 69], "<integer>", "about 68", ">68"]),
    *((asked(f"68{rest}"), None) for rest in [" or 69", ", 69", "-70", "+", " (69 if E4 counts)"]),
    ("Answer:\n1. Ana starts with 3 coins.\n2. She gains", None),
    ("Answer: 3 + Bo's coins", None),
    ("\n".join(map(str, range(40))), None),
    ('{"answer": 6', None),
    ("Ana has 68 coins at the end.\n\n**Proof:** E2 pays her.", "68"),
    *((f"Ana has {n} coins.\nProof: E2", None) for n in ["-68", "over 68", "68.5", "68 or 69"]),
]
BOTH = ["R2", "R10"]
CONFLICTS = [
    (conflict("R10", "R2", "R2"), BOTH),
    (conflict("r2", "[R10]"), BOTH),
    (conflict(2, 10), BOTH),
    (conflict("R2: a differs from b, unlike R7", "R10"), BOTH),
    (conflict("R2-R4"), ["R2", "R3", "R4"]),
    (conflict("R2", "the rest"), ["R2", "the rest"]),
    (conflict(), []),
    ("The conflict is R2 and R10.", BOTH),
    ("Rules that conflict:\n[R2] a differs from b.\n[R10] b differs from c.", BOTH),
    (BOTH, BOTH),
    (conflict(BOTH, ["R3"]), None),
    (conflict("R2 or R10"), None),
    (conflict("R1-R999999999"), None),
    ('{"conflict": ["<id>", ...]}', None),
    ('{"conflict": ["R2", ...]}', None),
    ('{"conflict": ["R2", "R10"', None),
    ("Conflict: R2, R10 or R3", None),
    ("These do not conflict: R2, R10.", None),
    ("[R2] a differs from b.\n[R10] b differs from c.", None),
    ("unsatisfiable", None),
]

CELLS = [f"r{row}c{column}" for row in (1, 2, 3) for column in (1, 2, 3)]
SQUARE = dict(zip(CELLS, "123231312", strict=True))
HOLES = {cell: SQUARE[cell] for cell in ("r1c1", "r2c2", "r3c3")}
FILLED, MISFILLED = json.dumps(HOLES), json.dumps(HOLES | {"r1c1": "2"})
SQUARES = [
    (FILLED, SQUARE),
    (f"Row by row.\n{json.dumps(SQUARE)}", SQUARE),
    ("1 2 3\n2 3 1\n3 1 2", SQUARE),
    ("r1c1 = 1\nr2c2 = 3\nr3c3 = 2", SQUARE),
    (f'{FILLED}\nCheck: {{"r1c1": "1"}}', SQUARE),
    (json.dumps(HOLES | {"r1c2": "3"}), SQUARE | {"r1c2": "3"}),
    (". 2 3\n2 . 1\n3 1 .", None),
    ("r1c2 = 2\nr1c3 = 3\nr2c1 = 2\nr2c3 = 1\nr3c1 = 3", None),
    ("{}", None),
    (f"{json.dumps(SQUARE | {'r1c1': '2'})}\nor\n{FILLED}", None),
    (f'{{"first": {MISFILLED}, "second": {FILLED}', None),
]


def read_place(reply):
    return read_name(reply, PLACES)


def read_square(reply, may_reason=True):
    domains = {cell: ["1", "2", "3"] for cell in CELLS}
    problem = read_problem({"variables": CELLS, "domains": domains, "constraints": []})
    clues = {cell: value for cell, value in SQUARE.items() if cell not in HOLES}
    return read_assignment(reply, Shape(problem, given=clues), may_reason=may_reason)


AS_ASKED = [
    (read_place, asked(YARD), YARD),
    (read_count, asked(68), "68"),
    (read_conflict, conflict(*BOTH), BOTH),
    (read_square, FILLED, SQUARE),
]
WORKING = [
    "E4 moves Ana to Melik Mill.",
    "So the answer is 7.",
    "Answer: Melik Mill",
    "Conflict: R1, R3",
    "r1c1 = 2, r2c2 = 1, r3c3 = 1",
    "That is unsatisfiable.",
    "The set {a, b} and the list [1, 2",
    'State: {"Ana": 3}',
    "Wait, that is wrong.",
    "\\boxed{5}",
]


class LadderReplies(Case):
    def test_the_tables(self):
        for read, table in [
            (read_place, NAMES),
            (read_count, COUNTS),
            (read_conflict, CONFLICTS),
            (read_square, SQUARES),
        ]:
            for reply, expected in table:
                with self.subTest(reply):
                    self.assertEqual(read(reply).answer, expected)

    def test_the_cases(self):
        for case in cases("ladder_replies"):
            with self.subTest(case["kind"]):
                row = open_config(case["config"], case["parameters"]).row(0)
                verdict = logicbench.score(row, case["reply"])
                self.assertEqual(verdict.solved, case["solved"])
                self.assertEqual(verdict.correct, case.get("correct", verdict.correct))

    def test_text_with_no_finish_reason_is_truncated_only_if_it_breaks_off_after_its_answer(self):
        row = open_config("world-ladder", {"depth": 2}).row(0)
        for rest, status in [
            (" but I have not checked E7", "truncated"),
            ("\n\nHmm, let me", "truncated"),
            ("\n- E7 moves her to the", "truncated"),
            ("\nLet me recheck:\n1. First, she moves to the old", "truncated"),
            ("\nBut wait, let me check E5 again:", "truncated"),
            ("\n<think>That may be wrong. I will go through them.", "truncated"),
            (" because the second event", "truncated"),
            (" based on the events", "solved"),
            ("\nLet me know if you need anything else", "solved"),
            ("\n\nHope this helps", "solved"),
            ("\n\nThat follows from the last event.", "solved"),
            ("\n\nSteps:\n- E7 moves her there\n- E9 leaves her alone", "solved"),
        ]:
            text = logicbench.solution(row) + rest
            self.assertEqual(logicbench.score(row, text).status, status, rest)
            self.assertTrue(logicbench.score(row, {"text": text, "finish_reason": "stop"}).solved)

    def test_the_words_of_every_style_are_read(self):
        rows = open_config("world-ladder", {"depth": 2, "style": BUILT_IN}).rows()
        for row in rows:
            with self.subTest(row["id"]):
                answer, right = row["answer"], logicbench.solution(row)
                unit = re.search(r"[Hh]ow many (\w+)", row["question"])
                written = f"{answer} {unit[1]}" if unit else answer.split()[0].upper()
                self.assertTrue(logicbench.score(row, f"Answer: {written}").correct)
                other = "1000" if unit else "Nowhere"
                ran_on = f"{right}\n\n{row['question']}\n{asked(other)}"
                self.assertTrue(logicbench.score(row, ran_on).solved)

    def test_on_and_off_stand_only_for_the_states_of_lights(self):
        for values, expected in [(["lit", "dark"], "dark"), (["milk", "dark"], "Off")]:
            problem = read_problem(
                {"variables": ["a"], "domains": {"a": values}, "constraints": []}
            )
            for reply in ('{"a": "Off"}', "a = Off\nDone."):
                self.assertEqual(read_assignment(reply, Shape(problem)).answer, {"a": expected})

    def test_a_missing_noun_is_no_answer_where_two_names_share_the_rest(self):
        self.assertEqual(read_name(asked("Toruba"), [YARD, "Toruba Mill"]).answer, "Toruba")

    def test_names_are_told_apart_whatever_letters_they_share(self):
        names = ["To Hall", "Tor Mill", YARD, "Torubana Cove", "Melik Mill", "", "?"]
        for name in names[:5]:
            self.assertEqual(read_name(asked(name.split()[0].upper()), names).answer, name)
            for other in names[:5]:
                hedged = read_name(asked(f"{name} (but it could be {other})"), names)
                self.assertEqual(hedged.answer, name if other == name else None, (name, other))

    def test_any_working_and_then_the_asked_object_is_well_formed(self):
        rng = random.Random(11)
        for read, closing, expected in AS_ASKED * 60:
            working = "\n".join(rng.choices(WORKING, k=rng.randint(0, 8)))
            reply = f"{working}\n" + rng.choice(["{}", "```json\n{}\n```\n"]).format(closing)
            reading = read(reply)
            self.assertEqual((reading.answer, reading.well_formed), (expected, True), reply)

    def test_working_of_any_length_is_passed_over(self):
        for read, closing, expected in AS_ASKED:
            self.assertEqual(read('[1, 2] {"a": 1} answer ' * 10**5 + closing).answer, expected)

    def test_what_is_read_but_not_well_formed(self):
        for read, closing, expected in AS_ASKED:
            for reply in (
                f"{closing}\nDone.",
                f'So: {{"result": {closing}}}',
                closing.replace('"', "'"),
            ):
                reading = read(reply)
                self.assertEqual((reading.answer, reading.well_formed), (expected, False), reply)
        self.assertFalse(read_square(f"Row by row.\n{FILLED}", may_reason=False).well_formed)

    def test_a_cut_off_object_never_gives_another_answer(self):
        for read, closing, expected in AS_ASKED:
            for end in range(len(closing)):
                reading = read(f"Let me see.\n{closing[:end]}")
                self.assertIn(reading.answer, (expected, None), closing[:end])
                self.assertFalse(reading.well_formed)

    def test_an_echoed_prompt_is_no_answer(self):
        for name, parameters in [
            ("world-ladder", {"depth": [1, 8], "count": 10}),
            ("constraint-ladder", {"size": [10, 20], "count": 6}),
            ("constraint-ladder", {"size": [10, 20], "count": 6, "task": "explain"}),
        ]:
            for row in open_config(name, parameters).rows():
                with self.subTest(row["id"]):
                    prompt = logicbench.prompt(row)
                    self.assertIsNone(logicbench.score(row, prompt).answer)
                    echo_and_answer = f"{prompt}\n{logicbench.solution(row)}"
                    self.assertTrue(logicbench.score(row, echo_and_answer).solved)
