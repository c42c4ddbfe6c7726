from support import Case

import nbformat
from nbclient import NotebookClient

SCRIPT = """
import ipykernel

from logicbench.core.terminal import progress

with progress("counting", 3) as advance:
    advance(3)
"""


class Progress(Case):
    def test_a_notebook_shows_a_bar(self):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SCRIPT)])
        NotebookClient(notebook).execute()
        self.assertIn("counting:", "".join(output.text for output in notebook.cells[0].outputs))

    def test_a_log_gets_none_even_if_the_program_has_imported_a_kernel(self):
        self.assertEqual(self.python("-c", f"import sys; sys.stderr = sys.stdout\n{SCRIPT}"), "")
