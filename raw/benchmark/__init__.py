"""The layout of the published Minimal-Core Benchmark, over logicbench."""

import sys
from pathlib import Path

# The library sits beside `raw/`, so it need not be installed.
sys.path.append(str(Path(__file__).resolve().parents[2]))
