import contextlib
import inspect
import json
import re
import shlex

from support import ROOT, Case

import nbformat
from nbclient import NotebookClient

import logicbench
from logicbench.scoring.wording import describe_horizon
from servers import endpoint

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.S | re.M)
LINK = re.compile(r'(?:\]\(|src=")(?!https?:)([^)"#]*)(?:#([^)]+))?')
BASE_URL = re.compile(r"https?://[\w.:]+/v1")
COMMAND = re.compile(r"^logicbench (?!push).*", re.M)  # `push` is slow, and has its own tests
NEEDS_A_MODEL = re.compile(r"^from (transformers|vllm) ", re.M)


def blocks(text, language):
    return [code for name, code in BLOCK.findall(text) if name == language]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def small(command):
    """The words of a command, with few enough rows for a test."""
    command = re.sub(r"--count \d{3,}", "--count 20", command)
    return shlex.split(command, comments=True)[1:]


class Docs(Case):
    def test_each_pages_python_and_then_its_commands_run(self):
        server = endpoint(self, lambda request: "I cannot tell.")
        scripts = commands = 0
        for page in PAGES:
            text = BASE_URL.sub(f"{server.url}/v1", page.read_text())
            text = text.replace('model, "default",', 'model, "generated-constraints", count=1,')
            code = [block for block in blocks(text, "python") if not NEEDS_A_MODEL.search(block)]
            folder = self.folder()
            with self.subTest(page.name), contextlib.chdir(folder):
                if code:
                    self.python("-c", "\n".join(code), cwd=folder)
                    scripts += 1
                for command in COMMAND.findall("".join(blocks(text, "sh"))):
                    self.command(*small(command))
                    commands += 1
        self.assertGreater(scripts, 3)
        self.assertGreater(commands, 10)

    def test_every_link_and_anchor_leads_somewhere(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            links = LINK.findall(BLOCK.sub("", page.read_text()))
            for path, anchor in links:
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    self.assertIn(anchor, anchors(target), f"{page.name}: {path}")

    def test_the_readme_leads_to_every_page(self):
        linked = {ROOT / path for path, _ in LINK.findall(PAGES[0].read_text())}
        self.assertLessEqual(set(PAGES[1:]), linked)

    def test_the_example_replies_are_read_as_the_table_says(self):
        table = (ROOT / "docs/scoring.md").read_text()
        examples = re.findall(r"^\| `(.*)` \| (false|unreadable) \|$", table, re.M)
        self.assertGreater(len(examples), 3)
        row = next(logicbench.generate_worlds())
        for reply, read_as in examples:
            answer = logicbench.score(row, reply.replace(" ⏎ ", "\n")).answer
            self.assertEqual(answer or "unreadable", read_as, reply)

    def test_the_api_reference_has_every_public_name_with_its_signature(self):
        page = " ".join((ROOT / "docs/api.md").read_text().split())
        for name in logicbench.__all__:
            signature = inspect.signature(getattr(logicbench, name))
            parameters = [
                each.replace(annotation=each.empty) for each in signature.parameters.values()
            ]
            bare = inspect.Signature(parameters)
            self.assertIn("`Score`" if name == "Score" else f"{name}{bare}", page)

    def test_the_training_figures_follow_from_the_stored_replies(self):
        page, picture = (
            (ROOT / "docs" / name).read_text() for name in ("training.md", "curve.svg")
        )
        for stored in sorted((ROOT / "benchmarks/trained").iterdir()):
            out = self.folder()
            self.command("rescore", stored, "--out", out)
            summary = json.loads((out / "summary.json").read_text())
            [style], horizon = summary["by_style"], describe_horizon(summary)
            solved = [f"{rung['solved'] * rung['n']:.0f}" for rung in summary["by_depth"].values()]
            cells = [summary["label"], f"`{style}`", *solved, horizon]
            self.assertIn(f"| {' | '.join(cells)} |", page)
            self.assertIn(f"(style {style}): horizon {horizon}", picture)

    def test_the_notebook_runs_and_draws_a_plot(self):
        notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
        NotebookClient(
            notebook, timeout=300, resources={"metadata": {"path": self.folder()}}
        ).execute()
        self.assertTrue(
            any(
                "image/png" in output.get("data", {})
                for cell in notebook.cells
                for output in cell.get("outputs", [])
            )
        )
