"""Users keep only their replies, so a seed must give the same rows for good."""

import json
import os
from pathlib import Path

from support import GUARD_ONLY, ROOT, Case

from configs.world_ladder import row_hashes
from logicbench.configs.world_ladder.generator import VERSION, WorldCell, make_row

VERSION_1 = {
    "location": "b2b858717b87f46a99896dedbc7e68d2dc19efae3dce4c973965943c954b8897",
    "number": "4dbdc79009b073f7963a6bdcf983b0634c990d6905436141c917800019254080",
    "conditional": "a300e4d3a1d3d3a10775c2c9cc2ca9c70919203d6536280fe39813e70962cfa1",
    "connectivity": "fe78a5d67d92079d89d209678d00f109ccc8f936c278c8fe383e48bbae4ee038",
    "order": "cad7fc6dc048981ca74bec0e6af45f0685df5bd93f2456728eb64795bd62c79f",
}


class Pinned(Case):
    def test_the_rows_of_version_1(self):
        self.assertEqual((VERSION, row_hashes.hashes()), (1, VERSION_1))

    def test_the_rows_of_each_style(self):
        pinned = json.loads(Path(__file__).with_name("style_hashes.json").read_text())
        self.assertEqual(row_hashes.style_hashes(), pinned)

    def test_they_do_not_depend_on_the_hash_seed(self):
        path = os.pathsep.join([GUARD_ONLY["PYTHONPATH"], str(ROOT)])
        for hash_seed in ("1", "2"):
            env = {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": path}
            printed = self.python(row_hashes.__file__, env=env)
            self.assertEqual(json.loads(printed), VERSION_1)

    def test_the_seed_the_split_and_the_index_each_change_the_world(self):
        addresses = [(7, "test", 0), (8, "test", 0), (7, "train", 0), (7, "test", 1)]
        rows = [make_row(WorldCell("number", 4, None), *address) for address in addresses]
        self.assertEqual(len({row["statements"] for row in rows}), 4)
