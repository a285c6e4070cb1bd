"""Resuming imports and runs what a stored config names, so it must be a run that this user began, or trusts.

As Jupyter does for notebooks, meldzoo keeps a digest of each such config's code in the user's own data folder.
"""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from meldzoo.agents.identity import digest_of_data
from meldzoo.common.errors import BadInput
from meldzoo.train.config import Config


def remember(config: Config, home: Path) -> None:
    """`home` is where the code is looked for. If the data folder cannot be written, resuming will ask for trust."""
    with suppress(OSError, RuntimeError):
        if config.code():
            _mark(config, home).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _mark(config, home).touch()


def check_trusted(config: Config, home: Path, folder: Path) -> None:
    with suppress(OSError, RuntimeError):
        if not config.code() or _mark(config, home).exists():
            return
    raise BadInput(
        f"resuming {folder} would run {', '.join(config.code())} from {home}, and you did not begin it with that code. "
        "If you trust it, give --trust, or trust=True"
    )


def _mark(config: Config, home: Path) -> Path:
    named = [config.code(), config.network.arguments, config.user_algorithm.arguments, str(home)]
    return user_data_path("meldzoo", appauthor=False) / "trusted" / digest_of_data(named)
