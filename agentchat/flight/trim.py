"""Trim: the pitch and the settings at which all six accelerations vanish.

A Levenberg-Marquardt search within bounds. It takes the shortest steps that do the job, so where a design
has more rotors than it needs, they share the work evenly.
"""

import math
from typing import Any

from agentchat.flight.compiled import Floats, Layout, Record, Records, helper
from agentchat.flight.forces import AXES, BODY, GRAVITY_MPS2, ROTOR, SURFACE, RotorLoads, loads

TOLERANCE = 0.01  # m/s² or rad/s²: anything smaller is steady
MAX_STEPS = 40
NUDGE = 1e-5  # for finite differences
FIRST_SETTING = 0.2
FIRST_PITCHES_RAD = (0.0, -0.8, 0.8)

# One attempt at level flight, whether or not it trims.
TRIM = Layout(
    speed_mps=1,
    residual=1,  # the largest acceleration left, over the tolerance
    left_over=AXES,
    pitch_rad=1,
    current_a=1,  # from the battery. The world fills in these four
    power_w=1,
    throttle=1,  # of the hardest-working motor
    motor_load=1,  # the worst current or power over its limit
    wing_load=1,  # the worst force over what the wing is built for
    lowest_setting=1,  # of any rotor
    highest_setting=1,
    restarts=1,  # how many first guesses failed before this one
)
# The solver's scratch. `system` is a symmetric matrix, stored by rows.
WORK = Layout(now=AXES, tried=AXES, pull=AXES, system=AXES * AXES)


@helper
def _accelerate(
    effectors: Records, rotor_loads: RotorLoads, table: Any, speed_mps: float, out: Floats
) -> float:
    """The accelerations at the trial settings. Returns the sum of their squares."""
    sine, cosine = math.sin(effectors[0].trial), math.cos(effectors[0].trial)
    for axis in range(AXES):
        out[axis] = 0.0
    out[0], out[2] = -GRAVITY_MPS2 * sine, GRAVITY_MPS2 * cosine
    for effector in effectors:
        first, second = loads(
            effector, rotor_loads, table, speed_mps * cosine, speed_mps * sine, effector.trial
        )
        effector.loads[0], effector.loads[1] = first, second
        for axis in range(AXES):
            out[axis] += first * effector.per_first[axis] + second * effector.per_second[axis]
    cost = 0.0
    for axis in range(AXES):
        cost += out[axis] * out[axis]
    return cost


@helper
def _bounds(effector: Record) -> tuple[float, float]:
    return (-math.pi / 2, math.pi / 2) if effector.kind == BODY else (0.0, 1.0)


@helper
def _find_slopes(
    effectors: Records, rotor_loads: RotorLoads, table: Any, speed_mps: float, work: Record
) -> None:
    """How the accelerations change with each setting. `_accelerate` was last called at these settings."""
    body = effectors[0]
    u_mps, w_mps = speed_mps * math.cos(body.setting), speed_mps * math.sin(body.setting)
    for index in range(1, len(effectors)):
        effector = effectors[index]
        nudge = NUDGE if effector.setting < 0.5 else -NUDGE
        first, second = loads(effector, rotor_loads, table, u_mps, w_mps, effector.setting + nudge)
        first, second = (first - effector.loads[0]) / nudge, (second - effector.loads[1]) / nudge
        for axis in range(AXES):
            effector.slope[axis] = first * effector.per_first[axis] + second * effector.per_second[axis]
    body.trial = body.setting + NUDGE
    _accelerate(effectors, rotor_loads, table, speed_mps, work.tried)
    for axis in range(AXES):
        body.slope[axis] = (work.tried[axis] - work.now[axis]) / NUDGE


@helper
def _solve_system(system: Floats, vector: Floats) -> None:
    """Gaussian elimination in place. The system is positive definite, so it needs no pivoting."""
    for pivot in range(AXES):
        system[pivot * AXES + pivot] = 1 / max(system[pivot * AXES + pivot], 1e-12)
        for row in range(pivot + 1, AXES):
            factor = system[pivot * AXES + row] * system[pivot * AXES + pivot]
            vector[row] -= factor * vector[pivot]
            for column in range(row, AXES):
                system[row * AXES + column] -= factor * system[pivot * AXES + column]
    for row in range(AXES - 1, -1, -1):
        for column in range(row + 1, AXES):
            vector[row] -= system[row * AXES + column] * vector[column]
        vector[row] *= system[row * AXES + row]


@helper
def _propose(effectors: Records, work: Record, damping: float) -> None:
    """Set the trial settings. The one that oversteps its bound most is held there, and the rest try again."""
    for effector in effectors:
        low, high = _bounds(effector)
        uphill = 0.0
        for axis in range(AXES):
            uphill += effector.slope[axis] * work.now[axis]
        effector.trial = effector.setting
        effector.free = (effector.setting > low or uphill < 0) and (effector.setting < high or uphill > 0)
    for _ in range(4):
        for row in range(AXES):
            work.pull[row] = work.now[row]
            for column in range(AXES):
                work.system[row * AXES + column] = damping if row == column else 0.0
        for effector in effectors:
            for row in range(AXES):
                if effector.free:
                    for column in range(AXES):
                        work.system[row * AXES + column] += effector.slope[row] * effector.slope[column]
                else:
                    work.pull[row] += effector.slope[row] * (effector.trial - effector.setting)
        _solve_system(work.system, work.pull)
        worst, held = 0.0, -1
        for index in range(len(effectors)):
            effector = effectors[index]
            if effector.free:
                low, high = _bounds(effector)
                wanted = effector.setting
                for axis in range(AXES):
                    wanted -= effector.slope[axis] * work.pull[axis]
                effector.trial = min(max(wanted, low), high)
                if abs(wanted - effector.trial) > worst:
                    worst, held = abs(wanted - effector.trial), index
        if held < 0:
            return
        effectors[held].free = False


@helper
def _settle(effectors: Records, rotor_loads: RotorLoads, table: Any, speed_mps: float, work: Record) -> float:
    """Improve the settings until the accelerations are gone or stop falling. Returns their squared sum."""
    for effector in effectors:
        effector.trial = effector.setting
    cost = _accelerate(effectors, rotor_loads, table, speed_mps, work.now)
    caution, stale, slow_steps = 0.01, True, 0
    for _ in range(MAX_STEPS):
        if cost < (TOLERANCE / 100) ** 2 or slow_steps >= 2:
            break
        if stale:
            _find_slopes(effectors, rotor_loads, table, speed_mps, work)
        _propose(effectors, work, caution * cost + 1e-8)
        tried = _accelerate(effectors, rotor_loads, table, speed_mps, work.tried)
        stale = tried < cost
        # Only a near miss is worth polishing: it may yet get inside the tolerance.
        worthwhile = 0.3 if cost < TOLERANCE**2 else 0.003 if cost < (10 * TOLERANCE) ** 2 else 0.02
        slow_steps = slow_steps + 1 if abs(cost - tried) < worthwhile * cost else 0
        caution = caution / 4 if stale else caution * 10
        if stale:
            cost = tried
            for axis in range(AXES):
                work.now[axis] = work.tried[axis]
            for effector in effectors:
                effector.setting = effector.trial
    return cost


@helper
def _record(effectors: Records, rotor_loads: RotorLoads, table: Any, work: Record, trim: Record) -> None:
    pitch = trim.pitch_rad = effectors[0].setting
    u_mps, w_mps = trim.speed_mps * math.cos(pitch), trim.speed_mps * math.sin(pitch)
    trim.residual = trim.wing_load = 0.0
    trim.lowest_setting, trim.highest_setting = 1.0, 0.0
    for axis in range(AXES):
        trim.left_over[axis] = work.now[axis]
        trim.residual = max(trim.residual, abs(work.now[axis]) / TOLERANCE)
    for effector in effectors:
        effector.best = effector.setting
        first, second = loads(effector, rotor_loads, table, u_mps, w_mps, effector.setting)
        if effector.kind == SURFACE:
            trim.wing_load = max(trim.wing_load, math.hypot(first, second) / effector.max_load_n)
        elif effector.kind == ROTOR:
            effector.thrust_n = first
            trim.lowest_setting = min(trim.lowest_setting, effector.setting)
            trim.highest_setting = max(trim.highest_setting, effector.setting)


@helper
def trim_row(
    effectors: Records, rotor_loads: RotorLoads, table: Any, trims: Records, row: int, work: Record
) -> None:
    """Trim at the speed of one row, starting from the row before, or else afresh."""
    trim, lowest = trims[row], math.inf
    # Attempt -1 carries on from the speed before. Starting afresh at every speed would take too long.
    afresh = row % 5 == 0 or (trims[row - 1].residual < 1 and row > 0)
    for attempt in range(-1 if row else 0, len(FIRST_PITCHES_RAD) if afresh else 0):
        for effector in effectors:
            neutral = FIRST_SETTING if effector.kind == ROTOR else 0.5
            if effector.kind == BODY:
                effector.setting = effector.best if attempt < 0 else FIRST_PITCHES_RAD[attempt]
            else:
                effector.setting = effector.best if attempt < 0 else neutral
        cost = _settle(effectors, rotor_loads, table, trim.speed_mps, work)
        if cost < 0.999 * lowest:
            lowest, trim.restarts = cost, max(attempt, 0)
            _record(effectors, rotor_loads, table, work, trim)
        if trim.residual < 1:
            break
