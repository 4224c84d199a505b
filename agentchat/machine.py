"""What this process may use of the computer."""

import math
import os
from pathlib import Path

CGROUP_CPU_LIMIT = Path("/sys/fs/cgroup/cpu.max")


def allowed_cpus() -> int:
    """The CPUs granted by affinity and by a container's quota, which can be far fewer than the host has."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota_us, period_us = CGROUP_CPU_LIMIT.read_text().split()
        return min(count, math.ceil(int(quota_us) / int(period_us)))
    except (OSError, ValueError):  # no cgroups, or a quota of "max"
        return count
