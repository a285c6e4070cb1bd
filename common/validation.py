"""Checks on what users pass in. Each failure is one line that names the cause."""

import reprlib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from meldzoo.common.errors import BadInput

MOST_LISTED = 20
_WHOLE = int | np.integer

_brief = reprlib.Repr()
_brief.maxstring = 80
brief = _brief.repr  # `repr`, cut short where a value is long.


class Settings(BaseModel):
    """Named values that are never coerced, and of which none is dropped in silence."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


S = TypeVar("S", bound=Settings)


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no known `what`, with the near match or else the choices."""
    by_lower_case = {choice.lower(): choice for choice in known}
    problem = f"unknown {what} {brief(name)}"
    if near := get_close_matches(str(name)[:100].lower(), by_lower_case, n=1):
        return f"{problem}; did you mean {by_lower_case[near[0]]!r}?"
    if len(by_lower_case) > MOST_LISTED:
        return problem
    return f"{problem}; choose from {', '.join(by_lower_case.values())}"


def is_whole(value: object) -> bool:
    return isinstance(value, _WHOLE) and not isinstance(value, bool)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if not is_whole(value) or not low <= value <= high:
        raise BadInput(f"{name} must be a whole number from {low} to {high}, not {brief(value)}")
    return int(value)


def validated(model: type[S], values: Mapping[str, Any], what: str) -> S:
    """Build `model` from `values`, or raise BadInput about the first `what` at fault."""
    try:
        return model.model_validate(_plain(values))
    except ValidationError as failure:
        raise BadInput(_describe(model, failure.errors()[0], what)) from None


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return value.item() if isinstance(value, np.generic) else value


def _describe(model: type[Settings], error: Any, what: str) -> str:
    path = [str(part) for part in error["loc"]]
    name = ".".join(path)
    if error["type"] in ("extra_forbidden", "invalid_key"):
        return unknown(what, name, _names(model))
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["type"] == "missing":
        return f"the {what} {name} is missing"
    if error["type"] == "literal_error":
        owner: Any = model
        for part in path[:-1]:
            owner = owner.model_fields[part].annotation
        return unknown(name, error["input"], map(str, get_args(owner.model_fields[path[-1]].annotation)))
    wanted = "should be a mapping" if error["type"] == "model_type" else error["msg"].removeprefix("Input ")
    return f"the {what} {name} {wanted}, not {brief(error['input'])}"


def _names(model: type[Settings]) -> list[str]:
    """The dotted names of everything that `model` can be given."""
    names = [field.alias or name for name, field in model.model_fields.items()]
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
            names += [f"{name}.{inner}" for inner in _names(field.annotation)]
    return names


def keys_among(known: Iterable[str], what: str) -> AfterValidator:
    """For a field that is a mapping."""

    def check(values: dict[str, Any]) -> dict[str, Any]:
        for key in values:
            if key not in known:
                raise BadInput(unknown(f"{what} key", key, known))
        return values

    return AfterValidator(check)
