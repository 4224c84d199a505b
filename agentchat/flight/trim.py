"""Trim: the pitch and the settings at which all six accelerations vanish.

A Levenberg-Marquardt search within bounds. It takes the shortest steps that do the job, so where a design
has more rotors than it needs, they share the work evenly.
"""

import math
from typing import Any

from agentchat.flight.compiled import Layout, Record, Records, helper
from agentchat.flight.forces import AXES, BODY, GRAVITY_MPS2, ROTOR, SURFACE, RotorLoads, find_loads
from agentchat.flight.sixes import Six, diagonal, dot, moved, plus, plus_outer, read, scaled, solved, write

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


@helper
def _response(effector: Record, first: float, second: float) -> Six:
    """The accelerations that an effector's two loads cause."""
    return moved(scaled(read(effector.per_first), first), read(effector.per_second), second)


@helper
def _accelerate(effectors: Records, rotor_loads: RotorLoads, table: Any, speed_mps: float) -> Six:
    """The accelerations at the trial settings."""
    sine, cosine = math.sin(effectors[0].trial), math.cos(effectors[0].trial)
    total = (-GRAVITY_MPS2 * sine, 0.0, GRAVITY_MPS2 * cosine, 0.0, 0.0, 0.0)
    find_loads(effectors, rotor_loads, table, speed_mps * cosine, speed_mps * sine)
    for effector in effectors:
        total = plus(total, _response(effector, effector.loads[0], effector.loads[1]))
    return total


@helper
def _bounds(effector: Record) -> tuple[float, float]:
    return (-math.pi / 2, math.pi / 2) if effector.kind == BODY else (0.0, 1.0)


@helper
def _accept(effectors: Records) -> None:
    for effector in effectors:
        effector.setting = effector.trial
        effector.set_loads[0], effector.set_loads[1] = effector.loads[0], effector.loads[1]


@helper
def _nudge(effector: Record) -> float:
    return NUDGE if effector.setting < 0.5 else -NUDGE


@helper
def _find_slopes(effectors: Records, rotor_loads: RotorLoads, table: Any, speed_mps: float, now: Six) -> None:
    """How the accelerations change with each setting."""
    body, others = effectors[0], effectors[1:]
    for effector in others:
        effector.trial = effector.setting + _nudge(effector)
    u_mps, w_mps = speed_mps * math.cos(body.setting), speed_mps * math.sin(body.setting)
    find_loads(effectors, rotor_loads, table, u_mps, w_mps)
    for effector in others:
        first = (effector.loads[0] - effector.set_loads[0]) / _nudge(effector)
        second = (effector.loads[1] - effector.set_loads[1]) / _nudge(effector)
        write(effector.slope, _response(effector, first, second))
        effector.trial = effector.setting
    body.trial = body.setting + NUDGE
    nudged = _accelerate(effectors, rotor_loads, table, speed_mps)
    for axis in range(AXES):
        body.slope[axis] = (nudged[axis] - now[axis]) / NUDGE


@helper
def _propose(effectors: Records, now: Six, damping: float) -> None:
    """Set the trial settings. The one that oversteps its bound most is held there, and the rest try again."""
    for effector in effectors:
        low, high = _bounds(effector)
        uphill = dot(read(effector.slope), now, 0.0)
        effector.trial = effector.setting
        effector.free = (effector.setting > low or uphill < 0) and (effector.setting < high or uphill > 0)
    for _ in range(4):
        system, pull = diagonal(damping), now
        for effector in effectors:
            slope = read(effector.slope)
            if effector.free:
                system = plus_outer(system, slope, slope)
            else:
                pull = moved(pull, slope, effector.trial - effector.setting)
        downhill = scaled(solved(system, pull), -1.0)
        worst, held = 0.0, -1
        for index, effector in enumerate(effectors):
            if effector.free:
                low, high = _bounds(effector)
                wanted = dot(read(effector.slope), downhill, effector.setting)
                effector.trial = min(max(wanted, low), high)
                if abs(wanted - effector.trial) > worst:
                    worst, held = abs(wanted - effector.trial), index
        if held < 0:
            return
        effectors[held].free = False


@helper
def _settle(effectors: Records, rotor_loads: RotorLoads, table: Any, speed_mps: float) -> Six:
    """Improve on the trial settings until the accelerations vanish or stop falling. Gives what is left."""
    now = _accelerate(effectors, rotor_loads, table, speed_mps)
    _accept(effectors)
    cost = dot(now, now, 0.0)
    caution, has_moved, slow_steps = 0.01, True, 0
    for _ in range(MAX_STEPS):
        if cost < (TOLERANCE / 100) ** 2 or slow_steps >= 2:
            break
        if has_moved:
            _find_slopes(effectors, rotor_loads, table, speed_mps, now)
        _propose(effectors, now, caution * cost + 1e-8)
        tried = _accelerate(effectors, rotor_loads, table, speed_mps)
        tried_cost = dot(tried, tried, 0.0)
        has_moved = tried_cost < cost
        # Only a near miss is worth polishing: it may yet get inside the tolerance.
        worthwhile = 0.3 if cost < TOLERANCE**2 else 0.003 if cost < (10 * TOLERANCE) ** 2 else 0.02
        slow_steps = slow_steps + 1 if abs(cost - tried_cost) < worthwhile * cost else 0
        caution = caution / 4 if has_moved else caution * 10
        if has_moved:
            now, cost = tried, tried_cost
            _accept(effectors)
    return now


@helper
def _record(effectors: Records, left_over: Six, trim: Record) -> None:
    trim.pitch_rad = effectors[0].setting
    trim.residual = trim.wing_load = 0.0
    trim.lowest_setting, trim.highest_setting = 1.0, 0.0
    write(trim.left_over, left_over)
    for acceleration in left_over:
        trim.residual = max(trim.residual, abs(acceleration) / TOLERANCE)
    for effector in effectors:
        effector.best = effector.setting
        first, second = effector.set_loads[0], effector.set_loads[1]
        if effector.kind == SURFACE:
            trim.wing_load = max(trim.wing_load, math.hypot(first, second) / effector.max_load_n)
        elif effector.kind == ROTOR:
            effector.thrust_n = first
            trim.lowest_setting = min(trim.lowest_setting, effector.setting)
            trim.highest_setting = max(trim.highest_setting, effector.setting)


@helper
def trim_row(effectors: Records, rotor_loads: RotorLoads, table: Any, trims: Records, row: int) -> None:
    """Trim at the speed of one row, starting from the row before, or else afresh."""
    trim, lowest = trims[row], math.inf
    # Attempt -1 carries on from the speed before. Starting afresh at every speed would take too long.
    afresh = row % 5 == 0 or (trims[row - 1].residual < 1 and row > 0)
    for attempt in range(-1 if row else 0, len(FIRST_PITCHES_RAD) if afresh else 0):
        for effector in effectors:
            neutral = FIRST_SETTING if effector.kind == ROTOR else 0.5
            if effector.kind == BODY:
                effector.trial = effector.best if attempt < 0 else FIRST_PITCHES_RAD[attempt]
            else:
                effector.trial = effector.best if attempt < 0 else neutral
        left_over = _settle(effectors, rotor_loads, table, trim.speed_mps)
        cost = dot(left_over, left_over, 0.0)
        if cost < 0.999 * lowest:
            lowest, trim.restarts = cost, max(attempt, 0)
            _record(effectors, left_over, trim)
        if trim.residual < 1:
            break
