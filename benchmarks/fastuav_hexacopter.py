"""FAST-UAV's own Matrice 600 case: 5.5 kg for 18 minutes. `benchmarks.designer --fastuav PYTHON` runs this.

It needs only `pip install fastuav`. By the clock of `time` that its argument names, it prints the seconds of
start-up and of sizing, and then the mass in kg.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3


def main() -> None:
    clock = getattr(time, sys.argv[1])
    started = clock()
    import fastoad.api as oad
    import fastuav

    with tempfile.TemporaryDirectory() as folder:
        data = Path(
            shutil.copytree(Path(fastuav.__file__).parent / "notebooks" / "data", Path(folder) / "data")
        )
        configuration = str(data / "configurations" / "multirotor_mdo.yaml")
        oad.generate_inputs(
            configuration, str(data / "source_files" / "problem_inputs_DJI_M600.xml"), overwrite=True
        )
        start_up_s, seconds = clock() - started, []
        for _ in range(RUNS):
            started = clock()
            problem = oad.optimize_problem(configuration, overwrite=True)
            seconds.append(clock() - started)
        print(start_up_s, statistics.median(seconds), float(problem.get_val("data:weight:mtow")[0]))


if __name__ == "__main__":
    main()
