import os

from support import Case

from logicbench.core.parallel import map_in_fresh_processes, ordered_map


def with_process(task):
    return task, os.getpid()


class Parallel(Case):
    def test_results_keep_their_order_as_processes_are_replaced(self):
        tasks, processes = zip(
            *map_in_fresh_processes(with_process, range(9), None, None, every=3), strict=True
        )
        self.assertEqual((tasks, len(set(processes))), (tuple(range(9)), 3))

    def test_a_heavy_result_has_its_process_replaced_sooner(self):
        results = map_in_fresh_processes(
            with_process, [1, 9, 1], None, None, every=5, weigh=lambda result: result[0]
        )
        self.assertEqual([process == os.getpid() for _, process in results], [True, True, False])

    def test_a_worker_that_dies_is_an_error(self):
        with self.assertRaisesRegex(Exception, "a worker process died"):
            list(ordered_map(os._exit, [1], workers=2))

    def test_wrong_flags(self):
        self.assertIn(
            "either --workers",
            self.command("generate", "--workers", 2, "--scheduler", "x", status=2),
        )
        self.assertIn("from 1 to", self.command("certify", "--workers", 0, status=2))
