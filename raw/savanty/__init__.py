"""The solver helpers that programs for the published layout import."""

import sys
from pathlib import Path

# The library sits beside `raw/`, so it need not be installed.
sys.path.append(str(Path(__file__).resolve().parents[2]))
