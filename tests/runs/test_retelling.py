import random
import re

from support import Case

from logicbench.runs.retelling.chunks import Retelling, read_lines
from runs.base import ROWS


class ChunkCheck(Case):
    def setUp(self):
        self.rendering = Retelling(ROWS[0], 1000)
        [self.chunk] = self.rendering.chunks
        self.lines = [f"[{statement.id}] {statement.meaning}" for statement in self.chunk]

    def fault(self, lines):
        return next(self.rendering.faults(self.chunk, read_lines("\n".join(lines))), None)

    def test_harmless_dressing_passes(self):
        self.assertIsNone(self.fault(["Here you are:", "```text", *self.lines, "```", "Enjoy!"]))
        self.assertIsNone(
            self.fault([re.sub(r"\[(\w+)\]", r"- **\1:**", line) + "\n" for line in self.lines])
        )

    def test_any_lost_added_or_moved_id_name_or_number_fails(self):
        rng = random.Random(11)
        names = set(re.findall(r'": "(\w+)', ROWS[0]["names"]))
        for n, line in enumerate(self.lines):
            head, text = line.split(" ", 1)
            present = sorted(name for name in names if name in text)
            edits = [
                [],
                [line, line],
                [line[:-5], "and so on."],
                [f"{head} {text.replace(rng.choice(present), 'Someone')}"],
                [f"{line} So says {rng.choice(sorted(names - set(present)))}."],
                [
                    f"{head} "
                    + (
                        re.sub(r"\d+", lambda m: m[0] + "0", text)
                        if re.search(r"\d", text)
                        else f"{text} 7 saw."
                    )
                ],
            ]
            for edit in edits:
                self.assertIsNotNone(
                    self.fault([*self.lines[:n], *edit, *self.lines[n + 1 :]]), edit
                )
        self.assertIn("in order", self.fault([self.lines[1], self.lines[0], *self.lines[2:]]))
