"""A user's class, from its name."""

import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from meldzoo.envs.checks import brief, unknown


def is_class_name(name: str) -> bool:
    return re.fullmatch(r"\w[\w.]*:\w+", name) is not None


def imported(name: str, what: str) -> Any:
    """`module:Class`. The module may lie in the current folder, where a command would not otherwise look."""
    if not is_class_name(name):
        raise ValueError(f"name the {what} as module:Class, not {brief(name)}")
    module_name, class_name = name.split(":")
    folder = str(Path.cwd())
    sys.path.append(folder)
    try:
        module = import_module(module_name)
    except (ImportError, SyntaxError) as fault:
        raise ValueError(f"cannot import the {what} {brief(name)}: {fault}") from None
    finally:
        sys.path.remove(folder)
    if not hasattr(module, class_name):
        public = [member for member in vars(module) if not member.startswith("_")]
        raise ValueError(f"in {module_name}: {unknown('class', class_name, public)}")
    return getattr(module, class_name)
