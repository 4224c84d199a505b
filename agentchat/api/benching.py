"""One rotor's thrust table."""

from agentchat.api.arguments import Location, PartGiven, optional_path, plain
from agentchat.design.conditions import Conditions


def bench(
    motor: PartGiven,
    propeller: PartGiven,
    voltage_v: float,
    altitude_m: float = 0,
    *,
    temperature_c: float | None = None,
    fit: Location | None = None,
) -> list[dict[str, float]]:
    """One rotor's `thrust_g`, `current_a`, `power_w` and `rpm` for each 5% of `throttle`."""
    from agentchat.worlds.real.bench import run_bench

    air = Conditions(altitude_m=plain(altitude_m), temperature_c=plain(temperature_c))
    test = run_bench(plain(motor), plain(propeller), plain(voltage_v), air, optional_path(fit))
    return [row._asdict() for row in test.rows]
