"""Users keep only their replies, so a seed must give the same rows for good."""

import json
import os

from support import GUARD_ONLY, ROOT, Case

from logicbench.worlds.ladder import VERSION, Cell, make_row
from worlds.ladder import row_hashes

VERSION_1 = {
    "location": "b2b858717b87f46a99896dedbc7e68d2dc19efae3dce4c973965943c954b8897",
    "number": "a6217c5932694921caa0e675e68e5c43b168bfd0ac74e52235802186b79ef4c8",
    "conditional": "fb2b92917d25fddaae1e957ce45fd09993f0cc9bc1bd168a7a3ae366db975512",
    "connectivity": "fe78a5d67d92079d89d209678d00f109ccc8f936c278c8fe383e48bbae4ee038",
    "order": "0c994ad6ba4fb5ed98a496aa0ad05e46e52dd20c14b6c5debd53f06c4c4a3aa2",
}


class Pinned(Case):
    def test_the_rows_of_version_1(self):
        self.assertEqual((VERSION, row_hashes.hashes()), (1, VERSION_1))

    def test_they_do_not_depend_on_the_hash_seed(self):
        path = os.pathsep.join([GUARD_ONLY["PYTHONPATH"], str(ROOT)])
        for hash_seed in ("1", "2"):
            env = {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": path}
            printed = self.python(row_hashes.__file__, env=env)
            self.assertEqual(json.loads(printed), VERSION_1)

    def test_the_seed_the_split_and_the_index_each_change_the_world(self):
        addresses = [(7, "test", 0), (8, "test", 0), (7, "train", 0), (7, "test", 1)]
        rows = [make_row(Cell("number", 4, None), *address) for address in addresses]
        self.assertEqual(len({row["statements"] for row in rows}), 4)
