"""The `meldzoo` command. Each subcommand imports the library only when it runs, so that help is quick."""

import sys
import warnings
from typing import Any

import typer

from meldzoo.cli.benchmark import benchmark
from meldzoo.cli.train import train

BAD_INPUT, FAILED = 2, 1

app = typer.Typer(
    help="Train and benchmark bots for the card games Pinella and Pinochle.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(train)
app.command()(benchmark)


def _say(message: object) -> None:
    print(f"meldzoo: {' '.join(str(message).splitlines())}", file=sys.stderr)


def _show_warning(message: Warning | str, *details: Any, **more: Any) -> None:
    _say(f"warning: {message}")


def main(arguments: list[str] | None = None) -> int:
    """Run the command and return its exit status. A fault that a user can mend is one line on standard error."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return app(arguments or ["--help"], prog_name="meldzoo", standalone_mode=False) or 0
    except typer.TyperException as fault:
        _say(fault.format_message())
    except (ValueError, PermissionError, NotADirectoryError, FileExistsError) as fault:
        _say(fault)
    except (OSError, FloatingPointError) as fault:
        _say(fault)
        return FAILED
    return BAD_INPUT
