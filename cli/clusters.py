"""Where the runs of `study` and `suite` train."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Annotated

import typer

from meldzoo.common.errors import BadInput

Jobs = Annotated[int | None, typer.Option(metavar="N", help="Runs at once. By default one for each core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers see the same folders.")
]
CONNECT_SECONDS = 10


@contextmanager
def executor_on(scheduler: str | None) -> Iterator[Executor | None]:
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise BadInput("--cluster needs Dask: pip install 'meldzoo[cluster]'") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as fault:
        raise BadInput(f"cannot reach a Dask scheduler at {scheduler}: {fault}") from None
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
