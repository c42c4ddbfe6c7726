import json
import os
import resource
import signal
import subprocess

from support import TINY, Case

import datasets
import pyarrow.parquet

import logicbench

FLAGS = ["--format", "parquet", "--seed", 5, "--entity-count", 32, "--simulation-steps", 200]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def shards(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.parquet")}


class Shards(Case):
    def generate(self, folder, *flags, count=60, status=0):
        return self.command(
            "generate", *FLAGS, "--count", count, "--out", folder, *flags, status=status
        )

    def test_workers_give_the_same_bytes_and_the_stock_datasets_loads_them(self):
        one, two = self.folder(), self.folder()
        self.generate(one)
        self.generate(two, "--workers", 2)
        self.assertEqual(len(shards(one)), 3)
        self.assertTrue(shards(one) == shards(two))
        self.assertEqual(
            list(datasets.load_dataset(str(one), split="train")),
            list(logicbench.generate_worlds(seed=5, count=60, **TINY)),
        )
        self.assertEqual(self.command("certify", one, "--workers", 2), "60 of 60 rows certified\n")

    def test_running_again_makes_only_what_is_missing_and_refuses_other_parameters(self):
        folder = self.folder()
        self.generate(folder)
        before, (first, second, third) = shards(folder), sorted(folder.glob("*.parquet"))
        untouched = third.stat().st_ino
        first.unlink()
        second.write_bytes(second.read_bytes()[:100])
        self.assertIn("2 were made now", self.generate(folder))
        self.assertTrue(shards(folder) == before and third.stat().st_ino == untouched)
        self.assertIn("length=4, not 3", self.generate(folder, "--length", 3, status=2))
        (folder / ".logicbench-shards.json").unlink()
        self.assertIn("would mix", self.generate(folder, status=2))

    def test_a_malformed_scheduler_address_is_one_line_and_leaves_the_folder_free(self):
        folder = self.folder()
        for address, cause in [
            ("127.0.0.1", "missing port"),
            ("nonsense://127.0.0.1", "unknown address scheme"),
        ]:
            said = self.python(
                "-m",
                "logicbench",
                "generate",
                *FLAGS,
                "--out",
                folder,
                "--scheduler",
                address,
                status=2,
            )
            self.assertRegex(said, rf"\Alogicbench: no Dask scheduler .*{cause}.*\n\Z")
        self.assertIn("3 were made now", self.generate(folder, "--length", 3))

    def test_a_failed_write_leaves_no_shard(self):
        def fill_the_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

        folder = self.folder()
        words = ["-B", "-m", "logicbench", "generate", *FLAGS, "--out", folder]
        process = self.spawn(*words, preexec_fn=fill_the_disk, stderr=subprocess.PIPE)
        self.assertIn(b"File too large", process.communicate()[1])
        self.assertEqual(
            (process.returncode, [path for path in folder.iterdir() if "train" in path.name]),
            (2, []),
        )

    def test_an_interrupt_leaves_only_whole_shards(self):
        for ending in (signal.SIGINT, signal.SIGKILL):
            folder = self.folder()
            process = self.spawn(
                "-m",
                "logicbench",
                "generate",
                *FLAGS,
                "--count",
                100_000,
                "--shard-size",
                20,
                "--out",
                folder,
                "--workers",
                2,
            )
            self.wait_for(lambda folder=folder: len(shards(folder)) > 1)
            os.killpg(process.pid, ending)
            self.assertEqual(process.wait(), 130 if ending == signal.SIGINT else -ending)
            self.assertEqual(
                {pyarrow.parquet.read_table(path).num_rows for path in folder.glob("*.parquet")},
                {20},
            )

    def test_a_dask_cluster_that_loses_a_worker(self):
        here, alone, clustered = self.folder(), self.folder(), self.folder()
        self.spawn(
            "-m",
            "distributed.cli.dask_scheduler",
            *LOOPBACK,
            "--port",
            0,
            "--scheduler-file",
            here / "scheduler.json",
        )
        self.wait_for(
            lambda: (
                (here / "scheduler.json").exists()
                and (here / "scheduler.json").read_text().endswith("}")
            )
        )
        address = json.loads((here / "scheduler.json").read_text())["address"]
        logs = [here / "first.log", here / "second.log"]
        flags = [address, *LOOPBACK, "--no-nanny", "--nthreads", 1, "--local-directory", here]
        workers = [
            self.spawn(
                "-m", "distributed.cli.dask_worker", *flags, stderr=self.enterContext(log.open("w"))
            )
            for log in logs
        ]
        self.wait_for(lambda: all("Registered to" in log.read_text() for log in logs))

        process = self.spawn(
            "-m",
            "logicbench",
            "generate",
            *FLAGS,
            "--count",
            1600,
            "--out",
            clustered,
            "--scheduler",
            address,
        )
        self.wait_for(lambda: len(shards(clustered)) > 1)
        workers[0].kill()
        self.assertLess(len(shards(clustered)), 32)
        self.assertEqual(process.wait(), 0)
        self.generate(alone, count=1600)
        self.assertEqual(len(shards(alone)), 32)
        self.assertTrue(shards(alone) == shards(clustered))
        for rows in (["--count", 25], [min(alone.glob("*.parquet"))]):
            self.assertRegex(
                self.python("-m", "logicbench", "certify", *rows, "--scheduler", address),
                r"^(25|50) of \1 rows certified",
            )
