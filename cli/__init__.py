"""The `meldzoo` command. Each subcommand imports the library only when it runs, so that help is quick."""

import io
import os
import sys
import textwrap
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Annotated, Any

import typer

from meldzoo.cli.benchmark import benchmark
from meldzoo.cli.engine import engine
from meldzoo.cli.exploit import exploit
from meldzoo.cli.play import play
from meldzoo.cli.plot import plot
from meldzoo.cli.replay import replay
from meldzoo.cli.review import review
from meldzoo.cli.serve import serve
from meldzoo.cli.study import study
from meldzoo.cli.suite import suite
from meldzoo.cli.train import train
from meldzoo.common.console import notify, say, silence, warning_shower
from meldzoo.common.errors import BadInput
from meldzoo.common.processes.child_side import collect_seldom
from meldzoo.configs import PRESETS

__all__ = ["main"]

BAD_INPUT, FAILED, BROKEN_PIPE = 2, 1, 141
BAD_PATHS = PermissionError, NotADirectoryError, IsADirectoryError, FileExistsError, FileNotFoundError
UsageError: Any = typer.BadParameter.__base__  # Click's, or in later versions of Typer its own.
# Every variant has a preset, and listing those imports nothing heavy.
VARIANTS = textwrap.fill(", ".join(sorted(path.stem for path in PRESETS.glob("*.yaml"))), 76, break_on_hyphens=False)
EXAMPLES = f"""\b
Examples:
  meldzoo serve
  meldzoo play pinella-2p --against champion
  meldzoo train pinochle-2p --out runs/a --minutes 5
  meldzoo study study.yaml --out study
  meldzoo suite mine.yaml --out suite
  meldzoo benchmark pinochle-2p runs/a heuristic random
  meldzoo exploit pinochle-2p runs/a --minutes 5
  meldzoo plot runs/* --out curves.png
  meldzoo replay meldzoo-game.json --gif game.gif
  meldzoo review meldzoo-game.json
  meldzoo engine champion

\b
Variants:
{textwrap.indent(VARIANTS, "  ")}"""

_app = typer.Typer(epilog=EXAMPLES, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"meldzoo {version('meldzoo')}")
        raise typer.Exit


@_app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show it.")] = False,
) -> None:
    """Play the card games Pinella and Pinochle, and train and benchmark bots for them."""


def _telling_of_stops(command: Callable[..., None]) -> Callable[..., None]:
    """Typer would swallow the message of a run that was stopped and saved."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except BrokenPipeError:  # Everything is saved before it is printed.
            silence(sys.stdout)
            raise typer.Exit(BROKEN_PIPE) from None
        except KeyboardInterrupt as stop:
            notify(str(stop) or "Interrupted.")
            raise typer.Exit(128 + getattr(stop, "signal_number", 2)) from None

    return run


for _command in (serve, play, train, study, suite, benchmark, exploit, plot, replay, review, engine):
    _app.command()(_telling_of_stops(_command))


def main(arguments: list[str] | None = None) -> int:
    """Run the command and return its exit status. A fault that a user can mend is one line on standard error."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # For users' own agents: PyTorch's threads spin while they wait, so one busy core would slow them many times over.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    collect_seldom()
    if isinstance(sys.stdin, io.TextIOWrapper):
        with suppress(io.UnsupportedOperation):
            sys.stdin.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = warning_shower()
            return _app(arguments or ["--help"], prog_name="meldzoo", standalone_mode=False) or 0
    except UsageError as fault:
        say(fault.format_message())
    except (BadInput, UnicodeEncodeError, *BAD_PATHS) as fault:
        say(fault)
    except (OSError, FloatingPointError, MemoryError) as fault:
        say(str(fault) or "there is not enough memory")
        return FAILED
    return BAD_INPUT
