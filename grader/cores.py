"""How many processes are worth running at once."""

import os


def usable_cores() -> int:
    """A container or a batch job may be allowed only a few of its machine's cores."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
