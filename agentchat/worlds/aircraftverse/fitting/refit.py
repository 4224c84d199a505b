"""Refits the whole flight model into a folder."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from agentchat.design.sources import Labelled
from agentchat.progress import Progress
from agentchat.worlds.aircraftverse.accuracy import accuracy, is_solver_fault
from agentchat.worlds.aircraftverse.constants import CONSTANTS_FILE, load_constants
from agentchat.worlds.aircraftverse.fitting.boosting import fit_correction
from agentchat.worlds.aircraftverse.fitting.curves import fit_curves
from agentchat.worlds.aircraftverse.fitting.physics import fit_constants
from agentchat.worlds.aircraftverse.propellers import CURVES_FILE
from agentchat.worlds.aircraftverse.world import SHIPPED, aircraftverse_world


def refit(
    train: Sequence[Labelled], val: Sequence[Labelled], tables: Path | None, folder: Path, progress: Progress
) -> dict[str, object]:
    """Returns the accuracy on `val`. Whatever the data cannot fit is copied from the shipped model."""
    if tables:
        progress("Fitting the propeller curves", None)
        fit_curves(tables, folder)
    else:
        shutil.copy(SHIPPED / CURVES_FILE, folder)
    constants = fit_constants(
        [r for r in train if not is_solver_fault(r)], load_constants(), folder, progress
    )
    (folder / CONSTANTS_FILE).write_text(json.dumps(constants.values, indent=1) + "\n")
    fit_correction(train, val, folder, progress)
    results = [aircraftverse_world(folder).evaluate(record.design) for record in val]
    return accuracy(results, val)
