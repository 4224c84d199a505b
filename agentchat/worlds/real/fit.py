"""The constants of the real world that were fitted to measurements, and how far off they were found to be."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from agentchat.errors import AgentchatError
from agentchat.locations import WEIGHTS
from agentchat.parts.records import Motor, Propeller

FORMAT_VERSION = 1
FILE_NAME = "constants.json"
Z_80 = 1.2816  # standard deviations to the end of an 80% interval


class Constants(NamedTuple):
    """Those of a 10x4.5 propeller on a 2216 920KV motor, and how they vary. `drive.py` uses them."""

    thrust_coefficient: float
    thrust_pitch_exponent: float
    thrust_blades_exponent: float
    thrust_size_exponent: float
    induced_factor: float  # induced power over that of an ideal rotor
    profile_coefficient: float
    profile_reynolds_exponent: float
    profile_size_exponent: float  # small blades are wide and thick
    tip_speed_loss: float  # fast blades twist, and compress the air
    resistance_factor: float  # warm windings, leads and switches, over the data sheet's resistance
    idle_factor: float
    idle_speed_exponent: float
    inductive_drop: float
    controller_efficiency: float  # at full throttle
    part_throttle_loss: float
    part_throttle_speed_exponent: float  # fast motors have little inductance to smooth the current
    ripple_loss: float  # in the iron, by the chopped voltage
    controller_idle_w: float


class Errors(NamedTuple):
    """Standard deviations of the logarithm, measured on motors and aircraft that were left out of the fit."""

    power: float  # of one rotor at a given thrust, when the motor's size and the propeller's pitch are known
    thrust: float  # at full throttle, likewise
    power_without_stator: float
    thrust_without_stator: float
    power_without_pitch: float
    thrust_without_pitch: float
    airframe: float  # of a whole aircraft's hover power


@dataclass(frozen=True, eq=False)
class Fit:
    constants: Constants
    airframe_loss: float  # the thrust that the rotors give in hover, over the weight
    errors: Errors

    def power_error(self, motor: Motor, propeller: Propeller) -> float:
        """The standard deviation of the logarithm of one rotor's power at a given thrust."""
        errors = self.errors
        return _widened(
            errors.power, errors.power_without_stator, errors.power_without_pitch, motor, propeller
        )

    def thrust_error(self, motor: Motor, propeller: Propeller) -> float:
        """The standard deviation of the logarithm of one rotor's thrust at full throttle."""
        errors = self.errors
        error = _widened(
            errors.thrust, errors.thrust_without_stator, errors.thrust_without_pitch, motor, propeller
        )
        if "kv_rpm_per_v" in motor.assumed:
            return math.hypot(error, UNKNOWN_KV_THRUST_ERROR)
        return error

    def to_json(self) -> str:
        stored = {
            "format_version": FORMAT_VERSION,
            "constants": self.constants._asdict(),
            "airframe_loss": self.airframe_loss,
            "errors": self.errors._asdict(),
        }
        return json.dumps(stored, indent=2) + "\n"


# Not measured: builders give a multirotor from 1.6 to 3 times its weight in thrust.
UNKNOWN_KV_THRUST_ERROR = 0.25
# No smaller propeller was tested. The added error, for each factor of e below, is judged from flight times.
SMALLEST_TESTED_MM = 127
UNTESTED_SIZE_ERROR = 0.2


def _widened(
    error: float, without_stator: float, without_pitch: float, motor: Motor, propeller: Propeller
) -> float:
    untested = max(math.log(SMALLEST_TESTED_MM / propeller.diameter_mm), 0)
    variance = error**2 + (UNTESTED_SIZE_ERROR * untested) ** 2
    if "stator" in motor.assumed and "mass_kg" in motor.assumed:
        variance += max(without_stator**2 - error**2, 0)
    if "pitch_mm" in propeller.assumed:
        variance += max(without_pitch**2 - error**2, 0)
    return math.sqrt(variance)


@cache
def load_fit(folder: Path | None = None) -> Fit:
    """The fit in a folder that `agentchat fit-real` wrote, or else the shipped one."""
    path = Path(folder or WEIGHTS / "real") / FILE_NAME
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format_version"] != FORMAT_VERSION:
            raise AgentchatError(f"{path} was written by another version of agentchat. Run fit-real again.")
        fit = Fit(Constants(**stored["constants"]), stored["airframe_loss"], Errors(**stored["errors"]))
        if not all(0 <= abs(value) < math.inf for value in (*fit.constants, fit.airframe_loss, *fit.errors)):
            raise ValueError("a constant is not a number")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise AgentchatError(f"{path} is not a fit that agentchat fit-real wrote ({error}).") from None
    return fit
