"""A user's class, from its name."""

import sys
from collections.abc import Sequence
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, unknown


def is_class_name(name: str) -> bool:
    """Like `my_bots:Eager`. A file such as `2024.py` can be imported, but no class begins with a digit."""
    module, _, member = name.partition(":")
    return member.isidentifier() and all(f"_{part}".isidentifier() and part for part in module.split("."))


def name_of(code: Any) -> str:
    """`module:Name` for a class or a function, and for anything else that of its class."""
    named = code if hasattr(code, "__name__") else type(code)
    return f"{getattr(named, '__module__', '')}:{named.__name__}"


def _as_name(value: Any) -> Any:
    if not callable(value):
        return value
    module, _, member = (name := name_of(value)).partition(":")
    if getattr(sys.modules.get(module), member, None) is not value:
        raise BadInput(f"a config holds only names, so {member} must be a class or a function at the top of a module")
    return name


CodeName = Annotated[str, BeforeValidator(_as_name)]
"""A setting that names a user's code. From Python it may be the class or the function itself."""


def imported(name: str, what: str, home: Path | None = None) -> Any:
    """`module:Class`. The module may lie in the current folder, where a command would not otherwise look.

    `home` is another folder, in which the name was first given. It is searched before all else.
    """
    if not is_class_name(name):
        raise BadInput(f"name the {what} as module:Class, not {brief(name)}")
    module_name, class_name = name.split(":")
    first, last = [str(home)] * (home not in (None, Path.cwd())), [str(Path.cwd())]
    sys.path[:] = first + sys.path + last
    invalidate_caches()
    try:
        module = import_module(module_name)
    except (ImportError, SyntaxError) as fault:
        raise BadInput(f"cannot import the {what} {brief(name)}: {fault}") from None
    finally:
        for folder in first:
            sys.path.remove(folder)
        del sys.path[-1 - sys.path[::-1].index(last[0])]
    if not hasattr(module, class_name):
        public = [member for member in vars(module) if not member.startswith("_")]
        raise BadInput(f"in {module_name}: {unknown('class', class_name, public)}")
    return getattr(module, class_name)


def class_among(wanted: str, classes: Sequence[Any]) -> Any:
    """Which of the classes, or of their names, is `module:Class`; or None.

    Code gets moved and renamed, so failing that it is the only one with that class name, or the only one of all.
    """
    by_name = {each if isinstance(each, str) else name_of(each): each for each in classes}
    if wanted in by_name:
        return by_name[wanted]
    namesakes = [each for name, each in by_name.items() if name.partition(":")[2] == wanted.partition(":")[2]]
    candidates = namesakes or list(by_name.values())
    return candidates[0] if len(candidates) == 1 else None
