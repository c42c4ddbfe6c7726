"""Runs build_hf.py or the command line with two rows in each snapshot, as whole ones take 20 s.

python few_rows.py build_hf.py SOURCE OUT
python few_rows.py -m logicbench push ...
"""

import runpy
import sys

if __name__ == "__main__":
    sys.path.insert(
        0, ""
    )  # as for a script in the working folder, so a package uses its own library
    from logicbench.hub import package

    few = [type(each)({"count": 2, "split": each.split}) for each in package._snapshots()]
    package._snapshots = lambda own=None: few
    if sys.argv[1] == "-m":
        del sys.argv[:2]
        runpy.run_module(sys.argv[0], run_name="__main__")
    else:
        del sys.argv[0]
        runpy.run_path(sys.argv[0], run_name="__main__")
