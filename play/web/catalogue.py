"""The games, their options and their agents, for the page's form."""

import re
from collections.abc import Mapping
from typing import Any

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, unknown
from meldzoo.envs import VARIANTS, spec
from meldzoo.envs.core.variant import Variant
from meldzoo.play.web.answers import ListedVariant, Option, OptionValue
from meldzoo.play.web.frames import COMPASS
from meldzoo.play.web.roster import Roster

TARGET = {"target": "Points that win a match"}


def catalogue(roster: Roster) -> list[ListedVariant]:
    return [_entry(spec(name), roster) for name in VARIANTS]


def _entry(variant: Variant, roster: Roster) -> ListedVariant:
    schema = variant.definition.options.model_json_schema()["properties"]
    labels, defaults = _labels(variant), variant.options({}).model_dump()
    seating = "in partnerships" if variant.sides < variant.seats else "alone" if variant.seats > 3 else "players"
    return {
        "name": variant.name,
        "title": re.split(r"-\d", variant.name)[0].replace("-", " ").title(),
        "seating": f"{variant.seats} {seating}",
        "seats": COMPASS[variant.seats],
        "sides": variant.sides,
        "agents": roster.playing(variant.name),
        "named_rules": variant.named_rules,
        "options": [_option(variant, name, defaults[name], schema[name]) for name in schema if name in labels],
    }


def _labels(variant: Variant) -> dict[str, str]:
    """Of the options that apply to the variant."""
    tabletop, has_partners = variant.presentation.tabletop, variant.sides < variant.seats
    return {
        name: label for name, label in tabletop.options.items() if has_partners or name not in tabletop.for_partners
    } | TARGET


def _option(variant: Variant, name: str, default: OptionValue, schema: Any) -> Option:
    option = Option(name=name, label=_labels(variant)[name], default=default)
    option.update({key: schema[key] for key in ("type", "minimum", "maximum", "multipleOf") if key in schema})  # type: ignore[typeddict-item]
    if name == "pack":
        option["type"] = "array"
    if "enum" in schema:
        words = variant.presentation.tabletop.choices
        option["choices"] = [(value, words.get(f"{name}={value}", value)) for value in schema["enum"]]
    return option


def options_of(variant: str, form: dict[str, Any]) -> dict[str, Any]:
    """Checked and completed. A fault is told by the option's label. A table of points is text, like `run=160`."""
    found, read = spec(variant), {}
    defaults, labels = found.options({}), _labels(found)
    schema = found.definition.options.model_json_schema()["properties"]
    for name, value in form.items():
        try:
            is_table = isinstance(getattr(defaults, name, None), dict) and isinstance(value, str)
            read[name] = _points(value, defaults.values) if is_table else value  # type: ignore[attr-defined]
            if name == "pack":  # An empty field is the full pack. Whether a pack can be dealt depends on the hands.
                read[name] = value or None
            else:
                found.options({name: read[name]})
        except BadInput as fault:
            if name not in labels:
                raise
            raise BadInput(f"{labels[name].partition(', like')[0]}: {_in_words(schema[name], fault)}") from None
    return found.options(read).model_dump()


def _points(text: str, known: Mapping[str, int]) -> dict[str, int]:
    by_spelling, found = {key.lower(): key for key in known} | ({"10": "T"} if "T" in known else {}), {}
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        if not (entry := re.fullmatch(r"([\w ]{1,40}?) *[=: ] *([0-9]{1,9})", part)):
            example = next(f"{key}={points}" for key, points in known.items())
            raise BadInput(f"write a name and its points, like {example}, and not {brief(part)}")
        if (key := by_spelling.get(entry[1].lower().replace(" ", "_"))) is None:
            raise BadInput(unknown("name", entry[1], known))
        found[key] = int(entry[2])
    return found


def _in_words(schema: Any, fault: BadInput) -> str:
    limits = schema.get("additionalProperties", schema)
    if "maximum" not in limits or not str(fault).startswith(("the option", "min_bid")):
        return str(fault)
    steps = f", in steps of {limits['multipleOf']}" if "multipleOf" in limits else ""
    return f"give a whole number from {limits['minimum']} to {limits['maximum']:,}{steps}"
