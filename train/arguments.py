"""What `run`, `resume` and the other public functions of training take alike."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief

PathLike = str | os.PathLike[str]
Callback = Callable[[int, dict[str, float]], object]


def length_and_settings(settings: Mapping[str, Any], **named: Any) -> dict[str, Any]:
    if not isinstance(settings, Mapping):
        raise BadInput(f"settings are a mapping, like {{'ppo.entropy': 0.05}}, not {brief(settings)}")
    given = {name: value for name, value in named.items() if value is not None}
    if twice := given.keys() & settings.keys():
        raise BadInput(f"{min(twice)} is given twice")
    return {**settings, **given}
