import re
import shlex

from support import ROOT, Case

import nbformat
from nbclient import NotebookClient

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


class Docs(Case):
    def test_the_readmes_python_and_commands_run(self):
        folder = self.folder()
        self.python("-c", "\n".join(blocks(PAGES[0], "python")), cwd=folder)
        commands = re.findall(r"^logicbench .*", "".join(blocks(PAGES[0], "sh")), re.M)
        self.assertGreater(len(commands), 2)
        for command in commands:
            if "--base-url" in command:  # its host is a placeholder
                command += " --dry-run"
            self.python("-m", *shlex.split(command, comments=True), cwd=folder)

    def test_the_other_pages_python_runs(self):
        code = [block for page in PAGES[1:] for block in blocks(page, "python")]
        self.assertGreater(len(code), 2)
        self.python("-c", "\n".join(code), cwd=self.folder())

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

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
