"""How many processes or threads are worth running."""

from typing import Any

from meldzoo.common.validation import whole_number

MOST_WORKERS = 256


def cores() -> int:
    """The physical cores that this process may use, within its affinity and any container's CPU quota."""
    from loky import cpu_count  # Here, since it imports much of `multiprocessing`.

    return int(cpu_count(only_physical_cores=True))


def checked_workers(workers: Any) -> Any:
    return workers if workers == "auto" else whole_number("workers, if it is not auto,", workers, 1, MOST_WORKERS)
