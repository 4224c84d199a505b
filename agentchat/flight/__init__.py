"""The flight model: from a design tree to its figures, a verdict and the reasons for it.

Importing this package is cheap. Numba loads on the first use of a name that needs it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agentchat.flight.result import Collision, HoverCheck, Result, SpeedPoint

if TYPE_CHECKING:
    from agentchat.flight.assembly import Assembly, assemble
    from agentchat.worlds.aircraftverse.evaluation import check_hover, evaluate, speed_table
    from agentchat.worlds.aircraftverse.propellers import static_coefficients

__all__ = [
    "Assembly",
    "Collision",
    "HoverCheck",
    "Result",
    "SpeedPoint",
    "assemble",
    "check_hover",
    "evaluate",
    "speed_table",
    "static_coefficients",
]

_LATE_MODULES = {
    "Assembly": "flight.assembly",
    "assemble": "flight.assembly",
    "check_hover": "worlds.aircraftverse.evaluation",
    "evaluate": "worlds.aircraftverse.evaluation",
    "speed_table": "worlds.aircraftverse.evaluation",
    "static_coefficients": "worlds.aircraftverse.propellers",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"agentchat.{_LATE_MODULES[name]}"), name)
