import json
import os
import signal
import threading
from unittest import mock

from support import read_lines

from logicbench.runs import diagnostics
from runs.base import Runs, index_of, retelling, right_answer


class Resume(Runs):
    def test_killed_at_several_points_it_reaches_the_same_results_and_repeats_no_saved_request(
        self,
    ):
        settings, first = {"renderer": "model", "count": 3, "render_chunk_size": 30}, self.out
        self.go(**settings)
        total, self.out = (
            len(self.renderer.requests + self.solver.requests),
            self.here / "again/out",
        )
        answered, left, stuck = [], [0], threading.Event()

        def gated(model):
            def respond(request):
                if left[0] == 0:
                    stuck.set()
                    return self.solver.hang()
                left[0] -= 1
                answered.append(request.content)
                return model(request)

            return respond

        self.render, self.solve = gated(retelling), gated(right_answer)
        for left[0] in (1, 3, 4):
            stuck.clear()
            process = self.spawn(
                "-m",
                "logicbench",
                "run",
                self.task(**settings),
                "--out",
                self.out,
                "--concurrency",
                1,
            )
            self.wait_for(stuck.is_set)
            self.assertIn("another run is using", self.go(status=2, **settings))
            process.kill()
            process.wait()
            for name in ("renderer-outputs", "rendered", "solver-outputs"):
                with (self.out / f"{name}.jsonl").open("a") as stream:
                    stream.write('{"format_version": 1, "id": "wor')
        left[0] = -1
        self.go(**settings)
        self.assertEqual((len(answered), len(set(answered))), (total, total))
        for name in ("results.jsonl", "summary.json"):
            self.assertEqual((self.out / name).read_text(), (first / name).read_text())
        self.assertEqual(len(read_lines(self.out / "solver-outputs.jsonl")), 3)

    def test_ctrl_c_saves_the_requests_that_are_under_way(self):
        self.check_stops_gently(signal.SIGINT)

    def test_sigterm_does_too_though_a_launcher_sends_it_twice(self):
        self.check_stops_gently(signal.SIGTERM, signal.SIGTERM)

    def test_a_second_ctrl_c_gives_them_up(self):
        self.solve = lambda request: self.solver.hang()
        self.interrupted(signal.SIGINT).send_signal(signal.SIGINT)
        self.wait_for(lambda: "logicbench: interrupted" in (self.here / "log").read_text())
        self.assertEqual(self.saved(), [])

    def check_stops_gently(self, *signals):
        release = threading.Event()
        self.addCleanup(release.set)
        self.solve = lambda request: release.wait() and right_answer(request)
        process = self.interrupted(*signals)
        release.set()
        self.assertEqual(process.wait(), 130)
        self.go()
        self.assertEqual(sorted(map(index_of, self.solver.requests)), list(range(8)))

    def interrupted(self, *signals):
        """A run that was signalled with three requests under way."""
        log = self.enterContext((self.here / "log").open("w"))
        process = self.spawn(
            "-m",
            "logicbench",
            "run",
            self.task(),
            "--out",
            self.out,
            "--concurrency",
            3,
            stderr=log,
        )
        self.wait_for(lambda: len(self.solver.requests) == 3)
        for number in signals:
            process.send_signal(number)
        self.wait_for(lambda: "Waiting to save 3 more" in (self.here / "log").read_text())
        return process

    def test_a_response_is_saved_before_anything_else_is_done_with_it(self):
        with mock.patch.object(diagnostics, "_is_only_reasoning", side_effect=MemoryError):
            self.assertRaises(MemoryError, self.go, "--concurrency", 8)
        self.go()
        self.assertEqual(sorted(map(index_of, self.solver.requests)), list(range(8)))

    def test_a_larger_count_asks_only_for_the_new_rows(self):
        self.go(count=3)
        self.go()
        self.assertEqual(sorted(map(index_of, self.solver.requests)), list(range(8)))
        self.assertEqual(self.results("status"), ["solved"] * 8)

    def test_a_torn_response_is_asked_again_and_a_lost_newline_is_not(self):
        self.go()
        path = self.out / "solver-outputs.jsonl"
        for cut, requests in [(1, 8), (20, 9)]:
            path.write_bytes(path.read_bytes()[:-cut])
            self.go()
            self.assertEqual((len(self.solver.requests), len(read_lines(path))), (requests, 8))
        path.write_text("{\n" + path.read_text())
        self.assertIn("solver-outputs.jsonl:1: this line is damaged", self.go(status=2))

    def test_a_changed_task_or_model_is_refused_with_the_reason(self):
        self.go()
        self.go(length="short")
        self.assertIn("the task's seed was 3, and is now 4", self.go(seed=4, status=2))
        self.assertIn("system was None", self.go("--system", "Be brief.", status=2))
        os.environ["SOLVER_MODEL"] = "bigger"
        self.assertIn("the solver's model was 'S', and is now 'bigger'", self.go(status=2))
        self.assertEqual(len(self.solver.requests), 8)

    def test_a_wrong_solver_can_be_put_right_without_rendering_again(self):
        os.environ["SOLVER_BASE_URL"] += "/wrong"
        self.assertIn("HTTP 404", self.go(renderer="model", count=1, status=2))
        rendered = len(self.renderer.requests)
        os.environ.update(SOLVER_BASE_URL=f"{self.solver.url}/v1", SOLVER_MODEL="other")
        self.go(renderer="model", count=1)
        self.assertEqual(
            (len(self.renderer.requests), self.summary()["solver"]), (rendered, "other")
        )

    def test_other_peoples_files_are_not_overwritten(self):
        self.out.mkdir()
        (self.out / "results.jsonl").write_text("mine")
        self.assertIn("no run wrote", self.go(status=2))


class Pairs(Runs):
    def test_another_solver_on_the_same_text_and_the_heatmap(self):
        self.go(renderer="model")
        folders, prompts = [self.out], {request.messages[0] for request in self.solver.requests}
        self.out, self.solver.requests[:], self.solve = (
            self.here / "second",
            [],
            lambda request: "true",
        )
        os.environ["SOLVER_MODEL"] = "always true"
        del os.environ["RENDERER_API_KEY"]
        self.assertIn("seed was 3", self.go("--rendered-from", folders[0], seed=4, status=2))
        self.go("--rendered-from", folders[0])
        self.assertEqual({request.messages[0] for request in self.solver.requests}, prompts)
        folders += [self.out, self.here / "third"]
        self.out = folders[-1]
        self.go()

        self.command("report", *folders, "--out", self.here / "report.html")
        heatmap = (
            (self.here / "report.html")
            .read_text()
            .partition('id="heatmap"')[2]
            .partition("</table>")[0]
        )
        rate = f"{self.summary()['accuracy']:.1%}"
        self.assertRegex(
            heatmap, rf"(?s)>S<.*>always true<.*>R<.*100.0%.*{rate}.*>template<.*not run.*{rate}"
        )
        self.assertEqual(
            json.loads(self.command("compare", *folders[1:], "--json"))["accuracy"]["p_value"], 1
        )
