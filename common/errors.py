"""The errors that a user can mend. The command shows them as one line, and any other error with its traceback."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec

# PyTorch reports a lack of memory as a RuntimeError, in words that differ by device.
OUT_OF_MEMORY = ("can't allocate memory", "not enough memory", "out of memory", "bad_alloc")


class BadInput(ValueError):
    """Something that the user gave is refused. The message is one line that names the cause."""


class IllegalMove(BadInput):
    """A move or action that the rules forbid, or that cannot be read. The game is as it was.

    The message may begin by quoting the move. `reason` never does.
    """

    def __init__(self, reason: str, quoted_move: str = "") -> None:
        super().__init__(f"{quoted_move}: {reason}" if quoted_move else reason)
        self.reason = reason


class UnknownKeyword(BadInput, TypeError):
    """Libraries offer an environment keywords of their own, and drop those that get Python's usual TypeError."""


class TooLarge(BadInput, MemoryError):
    """A setting that is within its limit asks for more memory than there is."""


class NotInstalled(BadInput, ImportError):
    """A light meldzoo is asked for something that needs the packages for training."""


def need_training_packages(what: str, packages: Sequence[str] = ("torch", "tensorboard")) -> None:
    """Refuse `what` if any of the packages is missing."""
    if missing := " ".join(name for name in packages if find_spec(name) is None):
        raise NotInstalled(f"{what} needs packages that are not installed. Add them with: pip install {missing}")


@contextmanager
def within_memory(what: str, advice: str) -> Iterator[None]:
    """Turn a lack of memory for `what` into one line, whose `advice` names the setting to lower.

    Where these nest, the outermost speaks, since it is nearest to what the user set.
    """
    try:
        yield
    except (MemoryError, RuntimeError) as fault:
        if isinstance(fault, MemoryError) or any(words in str(fault) for words in OUT_OF_MEMORY):
            raise TooLarge(f"there is not enough memory for {what}: {advice}") from None
        raise
