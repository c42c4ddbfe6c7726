import json
import random
import unicodedata
import warnings

from support import (
    OUTSIDE,
    TINY,
    Case,
    cases,
    gold,
    needs_outside,
    problem,
    problems,
    read_lines,
    worlds,
)

import numpy

import logicbench
from logicbench.replies import read_conflict, read_count, read_label, read_name
from logicbench.replies.scanning import MAX_REPLY_LENGTH
from logicbench.scoring.statistics import wilson

TRUE = '{"answer": "true", "proof": ["O1", "E2"]}'
FALSE = '{"answer": "false", "proof": ["E3"]}'
LABELS = [
    (f"{TRUE}\nOne might think that the answer is false, but E5 settles it.", "true", ["O1", "E2"]),
    (f"{TRUE}\nHad E5 not happened, the answer is false.", "true", ["O1", "E2"]),
    (f"{TRUE}\nWait, E9 undoes that. The answer is false.", "false", None),
    (f"{TRUE}\nFinal answer: true", "true", ["O1", "E2"]),
    (f"{TRUE}\nFinal answer: false", "false", None),
    (
        f"{TRUE}\n\nExplanation:\n- Is Ana at the mill? Yes.\n- Is it dark? No.",
        "true",
        ["O1", "E2"],
    ),
    (f"**Final Answer:**\n```json\n{FALSE}\n```", "false", ["E3"]),
    (f"Answer: true\nProof: O1\nOn reflection that fails.\n{FALSE}", "false", ["E3"]),
    (f'{FALSE}\nThe form was {{"answer": "<label>", "proof": ["<id>"]}}', "false", ["E3"]),
    (f"[THINK]{TRUE}[/THINK]{FALSE}", "false", ["E3"]),
    (
        f"<|channel|>analysis<|message|>{TRUE}<|end|><|channel|>final<|message|>{FALSE}",
        "false",
        ["E3"],
    ),
    (f"<Thinking>a</Thinking>b<thinking>{TRUE}</thinking>\nNo", "false", None),
    (f"[{FALSE}]", "false", ["E3"]),
    ("### Final Answer\n\nTrue\n\n### Proof\n- O1\n- E5", "true", ["O1", "E5"]),
    (
        "**Answer**\r\nFalse\r\n\r\n**Proof**\r\n\r\n1. O3 puts her in.\r\n2. E4 moves her.",
        "false",
        ["O3", "E4"],
    ),
    ("Answer: true\nProof: O1, E2\nThat ends the proof\nE9 is no matter.", "true", ["O1", "E2"]),
    ("There is not enough information to determine this.", "unknown", None),
    ("**Answer:** False\n**Proof:** O3, E12", "false", ["O3", "E12"]),
    (
        "Answer: true\nProof:\n- [O3] Ana is in.\n- [E4] She stays.\n\nE9 is no matter.",
        "true",
        ["O3", "E4"],
    ),
    (
        '{"answer": "true", "proof": [{"id": "E1", "why": "it moves"}, "[e2]"]}',
        "true",
        ["E1", "E2"],
    ),
    ('{"answer": "true", "proof": ["E1", "the rest"]}', "true", ["E1", "the rest"]),
    ('{"answer": "true", "proof": ["E1", "E', "true", None),
    ('{"answer": "true", "answer": "yes", "note": "the answer is false at first"}', "true", None),
    ('{"why": "she said "go" then", "answer": "false", "proof": ["E3"]}', "false", ["E3"]),
    ('{\n  "answer": "false", // see E9\n  "proof": ["E3"] # enough\n}', "false", ["E3"]),
    ("answer: no\nproof: [E3, E4]", "false", ["E3", "E4"]),
    ("No, Ana is at the mill.", "false", None),
    ("TRUE", "true", None),
    ("Answer: false, no route joins them.", "false", None),
    ("Ana moves twice.\n\nTherefore, the statement is **false**.", "false", None),
    ("The correct answer is: `true`", "true", None),
    ("Ana moves twice.\n\nFalse.", "false", None),
    ("Answer: unknown, not false", "unknown", None),
    ("Final answer: The statement is not true.", "false", None),
    ("Answer: It cannot be determined from the history.", "unknown", None),
    ("I first thought the answer was true, but it is false.", "false", None),
    (f"{TRUE}\nActually, it's false.", "false", None),
    (f"{TRUE} Correction: false", "false", None),
    (f"{FALSE}\nE5 would suggest true, but that is wrong.", "false", ["E3"]),
    (json.dumps(FALSE), "false", ["E3"]),
    (True, "true", None),
    ({"answer": "true", "proof": numpy.array(["O1", "E2"])}, "true", ["O1", "E2"]),
    ('{"answer": ["true"]}', "true", None),
    ("finalTrue", "true", None),
    ("I should put it in <answer></answer> tags.\nAnswer: true", "true", None),
]
NO_LABEL = [
    f"{TRUE}\n{FALSE}",
    f"{TRUE} or {FALSE}",
    f"```json\n{TRUE}\n```\nor, if E3 counts,\n```json\n{FALSE}\n```",
    f"{TRUE}\nNo wait, that is wrong. Let me look at E5",
    f'{TRUE}\nCorrection: {{"answer": "fal',
    f"{TRUE}\nFinal answer:",
    f"{TRUE}\nThe answer is false.",
    "Answer: true\nAnswer: false",
    f"Both are right: {TRUE} and also {FALSE}",
    "Final answer: true\nI am sure of this one.\nFinal answer: false",
    "Answer: true or false",
    "Answer: true/false",
    "Answer: true (but it could be false)",
    "true, false, unknown",
    "true\nfalse\nunknown",
    "- True\n- False",
    "The answer is either true or false.",
    "I am not sure whether the answer is true.",
    "It is **true** or **false**.",
    "No route was mentioned so far, and",
    "No, I cannot help with that.",
    "True?",
    "So far the answer is true. Next, E7 says",
    "The answer is true for Bo. As for Ana,",
    "E4's guard is **false**.",
    "Whether E4 applies is uncertain.",
    f"1. {TRUE}\n2. {FALSE}",
    '{"answer": "true and false"}',
    '{"answer": null}',
    ["true", "false"],
    0.5,
]

ABC = {"a": "red", "b": "green", "c": "blue"}
COLOURS = {name: ["red", "green", "blue"] for name in "abc"}
ASSIGNMENTS = [
    ("a=red, b=green, c=blue", ABC),
    (r'$\left\{"a": "red", "b": "green", "c": "blue"\right\}$', ABC),
    (r"\boxed{\{\text{a}: \text{red}, \text{b}: \text{green}, \text{c}: \text{blue}\}}", ABC),
    ('So: [{"a": "red"}, {"b": "green"}, {"c": "blue"}]', ABC),
    ([{"a": "red"}, {"b": "green"}, {"c": "blue"}], ABC),
    ('[{"a": "red"}, {"a": "blue"}, {"b": "green"}, {"c": "blue"}]', None),
    (f"Known:\na = red\nb = green\nQuestion: what is c?\n{json.dumps(ABC)}", ABC),
    (f"a = red, b = red, c = blue\nProblem: a and b clash.\n{json.dumps(ABC)}", ABC),
    ("Final answer: a = red; b = green; c = blue.", ABC),
    ("1. **a**: Red (forced)\n2. **b**: green\n3. **c**: blue", ABC),
    ("red: a\ngreen: b\nblue: c", ABC),
    ('{"red": ["a"], "green": ["b"], "blue": ["c"]}', ABC),
    (
        '[{"node": "a", "colour": "red"}, {"node": "b", "colour": "green"}, {"node": "c", "colour": "blue"}]',
        ABC,
    ),
    ("a: blue\nb: blue\nc: red\n\nThat clashes. Second try:\na: red\nb: green\nc: blue", ABC),
    (f"{json.dumps(ABC)}\nCheck: a = red, b = green, which differ.", ABC),
    (f"{json.dumps(ABC)}\nThere is no solution with fewer colours.", ABC),
    (f"At first it looks unsatisfiable. But:\n{json.dumps(ABC)}", ABC),
    ('{"a": "red", "b": "pink"}', {"a": "red", "b": "pink"}),
    ("Three nodes need three colours, so the problem is **unsatisfiable**.", "unsat"),
    ("Unsatisfiable. The nodes form a clique.", "unsat"),
    ("No valid assignment exists.", "unsat"),
    ("It is impossible to satisfy all the constraints.", "unsat"),
    ("It is not impossible to satisfy all the constraints.", None),
    ("It is impossible to satisfy all the constraints with a = red", None),
    ('{"feasible": false}', "unsat"),
    (f"{json.dumps(ABC)}\nThat violates a rule, so there is no solution.", "unsat"),
    (f"{json.dumps(ABC)} or unsatisfiable", None),
    (f"unsatisfiable\n{json.dumps(ABC)}", None),
    (f"{json.dumps(ABC)}\n{json.dumps(ABC | {'a': 'blue'})}", None),
    (f"{json.dumps(ABC)}\nThat breaks a rule. Next I try", None),
    (json.dumps({"unsatisfiable": True, "assignment": ABC}), None),
    ("a = red\nb = green\nc = bl", None),
    ("a = red or blue\nb = green\nc = blue", None),
    ("a: red, green, blue\nb: red, green, blue\nc: red, green, blue", None),
    ("Let me try a = red and see", None),
    ("Node a: red\nNode b: green\nNode c: blue", ABC),
    ("a is red, b is green and c is blue.", ABC),
    ("# | Node | Colour\n-|-|-\n1 | a | red\n2 | b | green\n3 | c | blue", ABC),
    ("[('a', 'red'), ('b', 'green'), ('c', 'blue')]", ABC),
    (f"a = red\nb = green\n\n```json\n{json.dumps(ABC)}\n```", ABC),
    ("The rules cannot all be met.", "unsat"),
    ("I don't think it is unsatisfiable.", None),
    ("a = red\nb = green\nc =", None),
    ("assign(a,red). assign(b,green). assign(c,", None),
    ("Suppose a = red, b = green, c = blue. Then we", None),
    ("Is it unsatisfiable?", None),
    ("It might be that there is no solution.", None),
]
GRIDS = [
    "2 3 1\n3 1 2\n1 2 3",
    "Here it is:\n```\n2 3 1\n3 1 2\n1 2 3\n```\nAll rows differ.",
    "[[2, 3, 1], [3, 1, 2], [1, 2, 3]]",
    '{"grid": [["2", "3", "1"], ["3", "1", "2"], ["1", "2", "3"]]}',
    "Row 1: 2, 3, 1\nRow 2: 3, 1, 2\nRow 3: 1, 2, 3",
    "| | c1 | c2 | c3 |\n|---|---|---|---|\n| r1 | 2 | 3 | 1 |\n| r2 | 3 | 1 | 2 |\n| r3 | 1 | 2 | 3 |",
    "| 1 | 2 | 3 |\n|---|---|---|\n| 2 | 3 | 1 |\n| 3 | 1 | 2 |\n| 1 | 2 | 3 |",
    "| | 1 | 2 | 3 |\n|-|-|-|-|\n| 1 | 2 | 3 | 1 |\n| 2 | 3 | 1 | 2 |\n| 3 | 1 | 2 | 3 |",
    "\\begin{pmatrix}\n2 & 3 & 1 \\\\\n3 & 1 & 2 \\\\\n1 & 2 & 3\n\\end{pmatrix}",
    "Given:\n. 3 .\n. . 2\n. . .\nSolved:\n2 3 1\n3 1 2\n1 2 3",
    [[2, 3, 1], [3, 1, 2], [1, 2, 3]],
]
SELECTIONS = [
    '["camera", "compass"]',
    "camera, compass",
    "- camera\n- compass",
    '{"items": ["Camera", "Compass"], "worth": 29}',
    '{"packed": ["camera", "compass"], "left": ["axe", "blanket"]}',
    "Take the camera and the compass.",
    "Items taken: camera, compass\nTotal worth: 29",
    "The items: axe, blanket, camera, compass.\nI would pack:\n1. camera (4)\n2. compass (6)\n\nThat weighs 10.",
    "Packed: camera, compass\nNot packed: axe, blanket",
    "Final answer: [camera, compass]",
    '```json\n["camera", "compass"]\n```',
]


def answer(domains, reply):
    row = {
        "variables": list(domains),
        "domains": domains,
        "constraints": [],
        "objective": None,
        "feasible": True,
    }
    return logicbench.score(row, reply).answer


REASONING = [
    ("<think>", "</think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
]
TURNS = [
    ("<|im_start|>user\n", "<|im_end|>\n<|im_start|>assistant\n"),
    ("<bos><start_of_turn>user\n", "<end_of_turn>\n<start_of_turn>model\n"),
    ("<|start|>user<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|user|>\n", "<|assistant|>\n"),
    ("<s>[INST] ", " [/INST]"),
    ("<\uff5cUser\uff5c>", "<\uff5cAssistant\uff5c>"),
    ("<|header_start|>user<|header_end|>", "<|eot|><|header_start|>assistant<|header_end|>"),
    (
        "<|start_header_id|>user<|end_header_id|>\n\n",
        "<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n",
    ),
]
END_TOKENS = [
    "",
    "<|im_end|>",
    "</s>",
    "<|eot_id|>",
    "<|return|>",
    "<end_of_turn>",
    "<|endoftext|>",
]
MARKS = [
    "<answer>{}</answer>",
    "<answer>\n{}\n</answer>",
    "Final answer: {}",
    "**Final Answer:**\n{}",
    "\\boxed{{{}}}",
    "<|begin_of_box|>{}<|end_of_box|>",
]
PLACES = ["Toruba Yard", "Melik Mill"]


def in_json(answer):
    return json.dumps({"answer": answer, "proof": ["E1"]})


# For each kind of answer: its reader, ways to write one answer, what they mean, and another answer.
FORMS = {
    "label": (lambda reply: read_label(reply).answer, [FALSE, "false"], "false", TRUE),
    "name": (
        lambda reply: read_name(reply, PLACES).answer,
        [in_json("Toruba Yard"), "Toruba Yard"],
        "Toruba Yard",
        in_json("Melik Mill"),
    ),
    "count": (lambda reply: read_count(reply).answer, [in_json(68), "68"], "68", in_json(7)),
    "conflict": (
        lambda reply: read_conflict(reply).answer,
        ['{"conflict": ["R1", "R2"]}', "R1, R2"],
        ["R1", "R2"],
        '{"conflict": ["R3", "R4"]}',
    ),
    "assignment": (
        lambda reply: answer(COLOURS, reply),
        [json.dumps(ABC), "a = red, b = green, c = blue"],
        ABC,
        json.dumps(ABC | {"a": "blue"}),
    ),
}


class EveryForm(Case):
    def check(self, make_reply, *, has_answer):
        """`make_reply` gets a random stream, a way to write the answer, and another answer."""
        rng = random.Random(15)
        for name, (read, spellings, meant, other) in FORMS.items():
            for _ in range(80):
                reply = make_reply(rng, rng.choice(spellings), other)
                self.assertEqual(read(reply), meant if has_answer else None, f"{name}: {reply!r}")

    def test_reasoning_prompts_and_end_tokens_are_dropped(self):
        def reply(rng, meant, other):
            opens, closes = rng.choice(REASONING + TURNS)
            return f"{opens}Take {other}.{closes}{meant}{rng.choice(END_TOKENS)}"

        self.check(reply, has_answer=True)

    def test_what_stands_only_in_reasoning_or_the_prompt_is_no_answer(self):
        def reply(rng, meant, other):
            opens, closes = rng.choice(REASONING + TURNS)
            return f"{opens}Final answer: {meant}\n{rng.choice(['', closes])}"

        self.check(reply, has_answer=False)

    def test_a_conversation_that_the_model_makes_up_is_not_its_answer(self):
        def reply(rng, meant, other):
            opens, closes = rng.choice(TURNS)
            return f"{meant}{rng.choice(END_TOKENS)}{opens}Next question.{closes}{other}"

        self.check(reply, has_answer=True)

    def test_a_question_that_the_model_makes_up_is_not_the_one_to_answer(self):
        def reply(rng, meant, other):
            story = rng.choice(["", "Read this history.\n\nEvents\n[E1] Bo leaves.\n\n"])
            heading = rng.choice(["Question\n", "Question 2: ", "**Question:** ", "Q: ", "User: "])
            first = meant if meant.startswith("{") else f"Answer: {meant}"
            return f"{first}\n\n{story}{heading}And what of Bo?\n\n{other}"

        self.check(reply, has_answer=True)

    def test_a_prompt_that_was_saved_with_its_reply_loses_no_right_answer(self):
        for row in problems():
            for layout in [
                "[INST] {} [/INST] {}",
                "{} [/INST]{}",
                "{}{}",
                "user\n{}\nassistant\n{}",
            ]:
                text = layout.format(logicbench.prompt(row), gold(row))
                self.assertIsNone(logicbench.score(row, text).reason, (row["id"], layout))

    def test_a_marked_answer_wins_over_a_draft(self):
        def reply(rng, meant, other):
            gap = rng.choice(["\n", "\n\n", "\nThat was a first try.\n"])
            return other + gap + rng.choice(MARKS).format(meant)

        self.check(reply, has_answer=True)

    def test_no_draft_stands_in_for_a_broken_mark(self):
        def reply(rng, meant, other):
            broken = rng.choice(["", "?", "it is hard to say", other[:6]])
            return f"{other}\n{rng.choice(MARKS).format(broken)}"

        self.check(reply, has_answer=False)

    def test_two_answers_on_offer_are_none(self):
        def reply(rng, meant, other):
            joint = rng.choice(["\n", " or ", "\nor maybe\n", "\nAlternatively:\n", " and also "])
            first = meant if meant.startswith("{") else f"Answer: {meant}\n"
            if first is not meant:
                return f"{other}{joint}{first}"
            return joint.join(rng.choice([[first, other], [other, first], [other, first, first]]))

        self.check(reply, has_answer=False)


class Outside(Case):
    @needs_outside
    def test_real_replies_are_read_and_none_is_misread(self):
        answered = read = 0
        for case in read_lines(OUTSIDE / "replies.jsonl"):
            reply, domains = case["reply"], case.get("domains")
            found = answer(domains, reply) if domains else read_label(reply).answer
            self.assertIn(found, (case["expect"], None), reply[-500:])
            answered += case["expect"] is not None
            read += found is not None
        self.assertGreaterEqual(read / answered, 0.97)


class Labels(Case):
    def test_the_cases(self):
        table = [(case["reply"], case["label"], case["proof"]) for case in cases("label_replies")]
        for reply, label, proof in [*table, *LABELS, *((reply, None, None) for reply in NO_LABEL)]:
            with self.subTest(reply):
                reading = read_label(reply)
                self.assertEqual((reading.answer, reading.proof), (label, proof))

    def test_only_the_asked_form_is_well_formed(self):
        kinds = {
            case["kind"] for case in cases("label_replies") if read_label(case["reply"]).well_formed
        }
        self.assertEqual(kinds, {"plain_json", "fence", "crlf", "bom"})

    def test_wrapping_never_changes_the_answer(self):
        rng = random.Random(8)
        before = [
            "",
            "Let me see.\n",
            f"<think>{TRUE}</think>",
            f"{TRUE}\n</think>\n",
            "Sets like {a, b} don't help.\n\n",
        ]
        around = ["{}", "```json\n{}\n```", "<answer>{}</answer>", "Final answer: {}", "\ufeff {} "]
        after = ["", "\nHope that helps!", "\n\nE7 looked true but is overwritten.", "\r\n"]
        for _ in range(300):
            body = json.dumps(json.loads(FALSE), indent=rng.choice([None, 2])).replace(
                '"', rng.choice("\"'")
            )
            reading = read_label(
                reply := rng.choice(before) + rng.choice(around).format(body) + rng.choice(after)
            )
            self.assertEqual((reading.answer, reading.proof), ("false", ["E3"]), reply)


class Assignments(Case):
    def test_the_cases(self):
        table = [
            (case["domains"], case["reply"], case["expect"]) for case in cases("assignment_replies")
        ]
        for domains, reply, expected in [*table, *((COLOURS, *case) for case in ASSIGNMENTS)]:
            with self.subTest(reply):
                self.assertEqual(answer(domains, reply), expected)

    def test_grids_and_lists_of_items(self):
        for name, replies in [("latin_3", GRIDS), ("knapsack_4", SELECTIONS)]:
            for reply in replies:
                with self.subTest(reply):
                    result = logicbench.score(problem(name), reply)
                    self.assertEqual((result.reason, result.well_formed), (None, False))
        for name, reply in [
            ("latin_3", "2 3 1\n3 1 2\n1 2"),
            ("knapsack_4", "Do not take: camera, compass"),
        ]:
            self.assertIsNone(logicbench.score(problem(name), reply).answer)

    def test_every_witness_in_every_layout(self):
        layouts = ["{} = {}", "- {}: {}", "| {} | {} |", 'assign("{}","{}").', "{} -> **{}**"]
        for row in (row for row in problems() if row["feasible"]):
            for layout in layouts:
                lines = "\n".join(layout.format(*pair) for pair in json.loads(gold(row)).items())
                self.assertIsNone(
                    logicbench.score(row, f"Here it is.\n\n{lines}\n\nDone.").reason, lines
                )

    def test_decomposed_accents_and_the_empty_string(self):
        domains = {"José": ["", "thé"], "b": ["", "thé"]}
        meant = {"José": "", "b": "thé"}
        for reply in [
            json.dumps(meant, ensure_ascii=False),
            f"So: {meant}",
            'José = ""\nb = thé',
            '| José | "" |\n| b | thé |',
            'assign("José",""). assign("b","thé").',
        ]:
            for form in ("NFC", "NFD"):
                with self.subTest(reply, form=form):
                    self.assertEqual(answer(domains, unicodedata.normalize(form, reply)), meant)
        self.assertIsNone(answer(domains, "José:\nb: thé"))

    def test_a_cut_off_reply_is_never_right_or_unsatisfiable(self):
        for row in map(problem, ["latin_3", "teams_ring", "knapsack_4"]):
            for end in range(len(gold(row))):
                self.assertIsNone(logicbench.score(row, gold(row)[:end]).answer)


class AnyReply(Case):
    def test_no_reply_makes_score_raise(self):
        self.enterContext(warnings.catch_warnings(action="ignore"))  # of unknown shapes
        rng = random.Random(9)
        pieces = [
            *"{}[]\"':,\\\n\r\t\0\ud800\u2028|=“”",
            "<think>",
            "</think>",
            "answer",
            "proof",
            "true",
            "E1",
            "9" * 5000,
        ]
        pieces += [
            "r1c1",
            "axe",
            "packed",
            "unsat",
            "null",
            " ",
            "1 2 3\n",
            "assign(",
            ")",
            "```",
            "\\u",
            "\u017f",
            "İ",
            "NaN",
            "conflict: R1",
            "-R",
            "Toruba",
            "\u0661",
        ]
        seeds = [
            case["reply"]
            for name in ("label_replies", "assignment_replies")
            for case in cases(name)
        ]
        seeds += [text for _, spellings, _, _ in FORMS.values() for text in spellings]
        seeds += [reply for reply in GRIDS + SELECTIONS if isinstance(reply, str)]
        rows = [next(logicbench.generate_worlds(**TINY)), problem("latin_3"), problem("knapsack_4")]

        def text():
            letters = list(rng.choice([*seeds, "", ""]))
            for _ in range(rng.randint(1, 8)):
                at = rng.randint(0, len(letters))
                letters[at : at + rng.randint(0, 3)] = rng.choice(pieces)
            return "".join(letters)

        def value(depth):
            kind = rng.randrange(4 if depth else 2)
            if kind < 2:
                return (
                    rng.choice([None, True, 10**5000, float("nan"), b"true", object(), *pieces])
                    if kind
                    else text()
                )
            items = [value(depth - 1) for _ in range(rng.randint(0, 3))]
            return items if kind == 2 else {rng.choice([*pieces, 1, None]): item for item in items}

        cycle = {}
        cycle["answer"] = cycle
        monsters = [
            cycle,
            "[" * 10**5,
            '{"a":' * 10**4 + "1" + "}" * 10**4,
            '{"answer": ' + "9" * 5000 + "}",
        ]
        for reply in [*monsters, *(value(3) if n % 4 == 0 else text() for n in range(2500))]:
            for row in rows:
                result = logicbench.score(row, reply)
                self.assertTrue(result.correct or result.reason)
            for reading in (read_name(reply, PLACES), read_count(reply), read_conflict(reply)):
                self.assertNotEqual(reading.answer is None, reading.fault is None)

    def test_a_reply_is_never_evaluated(self):
        path = self.folder() / "made"
        for row in (worlds()[0], problems()[0]):
            self.assertIsNone(
                logicbench.score(row, f"{{'answer': open({str(path)!r}, 'w')}}").answer
            )
        self.assertFalse(path.exists())

    def test_scanning_a_long_token_again_and_again_uses_up_the_steps(self):
        self.assertIn("more than 200,000", read_label("{a:#" * 50_000).fault)

    def test_the_size_limit(self):
        self.assertEqual(read_label(TRUE.rjust(MAX_REPLY_LENGTH)).answer, "true")
        self.assertIn("longer than 16,000,000", read_label(TRUE.rjust(MAX_REPLY_LENGTH + 1)).fault)

    def test_baselines_stay_at_chance_and_earn_no_proof(self):
        rows = list(logicbench.generate_worlds(seed=9, count=96))
        baselines = [
            lambda row: '{"answer": "true", "proof": []}',
            lambda row: f"{TRUE}\n{FALSE}",
            lambda row: "true false unknown",
            logicbench.prompt,
            lambda row: {
                "answer": "false",
                "proof": [statement["id"] for statement in json.loads(row["statements"])],
            },
        ]
        for baseline in baselines:
            scores = [logicbench.score(row, baseline(row)) for row in rows]
            self.assertLessEqual(
                sum(s.correct for s in scores) / len(rows), wilson(0.5, len(rows), 0.999)[1]
            )
            self.assertFalse(any(s.proof_valid for s in scores))
        self.assertEqual(
            {logicbench.score(row, row["domains"]).answer for row in problems()}, {None}
        )
