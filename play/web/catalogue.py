"""The games, their options and their agents, for the page's form."""

import re
from collections.abc import Mapping
from typing import Any

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, unknown
from meldzoo.envs import VARIANTS, spec
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.play.conventions import usual_bidding
from meldzoo.play.scales import Scale
from meldzoo.play.web.answers import ListedVariant, Option, OptionValue
from meldzoo.play.web.frames import COMPASS
from meldzoo.play.web.roster import Roster

TARGET = {"target": "Points that win a match"}


def catalogue(roster: Roster, *, clubs_scale: bool) -> list[ListedVariant]:
    return [_entry(Scale(spec(name), clubs_scale), roster) for name in VARIANTS]


def describe(scale: Scale, options: MatchOptions) -> str:
    """The game, with the named set of rules that it is played under, or else the options that are not the usual."""
    variant, given = scale.variant, options.model_dump()
    title = f"{_title(variant)}, {_seating(variant)}"
    for name, rules in {"standard": {}, **variant.named_rules}.items():
        if variant.options(rules | {key: given[key] for key in MatchOptions.model_fields}) == options:
            return f"{title}: {name.replace('-', ' ')} rules"
    usual, labels = variant.options({}).model_dump(), _labels(variant)
    changed = [name for name in labels if name not in TARGET and given.get(name) != usual.get(name)]
    said = (f"{_short(labels[name]).lower()}: {_value_in_words(scale, name, given[name])}" for name in changed)
    return f"{title}: house rules ({'; '.join(said)})"


def _value_in_words(scale: Scale, name: str, value: Any) -> str:
    match value := scale.shown_option(name, value):
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(f"{key}={points}" for key, points in value.items())
        case list() | tuple():
            return " ".join(value)
    return scale.variant.presentation.tabletop.choices.get(f"{name}={value}", str(value))


def _title(variant: Variant) -> str:
    return re.split(r"-\d", variant.name)[0].replace("-", " ").title()


def _seating(variant: Variant) -> str:
    seating = "in partnerships" if variant.sides < variant.seats else "alone" if variant.seats > 3 else "players"
    return f"{variant.seats} {seating}"


def _short(label: str) -> str:
    return label.partition(", like")[0]


def _entry(scale: Scale, roster: Roster) -> ListedVariant:
    variant = scale.variant
    schema, labels = variant.definition.options.model_json_schema()["properties"], _labels(variant)
    defaults, aces = variant.options({}).model_dump(), 100 // scale.unit
    on_scale = f"Points are written {'as clubs write them' if scale.is_clubs else 'in full'}: aces around are {aces}."
    return {
        "name": variant.name,
        "title": _title(variant),
        "seating": _seating(variant),
        "seats": COMPASS[variant.seats],
        "sides": variant.sides,
        "agents": roster.playing(variant.name, usual_bidding(variant)),
        "scale": on_scale * (variant.presentation.tabletop.club_unit > 1),
        "named_rules": {
            name: {key: scale.shown_option(key, value) for key, value in rules.items()}
            for name, rules in variant.named_rules.items()
        },
        "options": [_option(scale, name, defaults[name], schema[name]) for name in schema if name in labels],
    }


def _labels(variant: Variant) -> dict[str, str]:
    """Of the options that apply to the variant."""
    tabletop, has_partners = variant.presentation.tabletop, variant.sides < variant.seats
    return {
        name: label for name, label in tabletop.options.items() if has_partners or name not in tabletop.for_partners
    } | TARGET


def _option(scale: Scale, name: str, default: OptionValue, schema: Any) -> Option:
    variant = scale.variant
    option = Option(name=name, label=_labels(variant)[name], default=scale.shown_option(name, default))
    if name == "meld_values":
        option["label"] = f"{_short(option['label'])}, like run={160 // scale.unit}"
    option.update({"type": schema["type"]} if "type" in schema else {})
    option.update(_limits(scale, name, schema))  # type: ignore[typeddict-item]
    if name == "pack":
        option["type"] = "array"
    if "enum" in schema:
        words = variant.presentation.tabletop.choices
        option["choices"] = [(value, words.get(f"{name}={value}", value)) for value in schema["enum"]]
    return option


def _limits(scale: Scale, name: str, schema: Any) -> dict[str, float]:
    limits = {"multipleOf": 1} | schema if "maximum" in schema else {}
    return {key: scale.shown_option(name, limits[key]) for key in ("minimum", "maximum", "multipleOf") if key in limits}


def options_of(scale: Scale, form: dict[str, Any]) -> dict[str, Any]:
    """Checked and completed. A fault is told by the option's label. A table of points is text, like `run=160`."""
    found, read = scale.variant, {}
    defaults, labels = found.options({}), _labels(found)
    schema = found.definition.options.model_json_schema()["properties"]
    for name, value in form.items():
        try:
            is_table = isinstance(getattr(defaults, name, None), dict) and isinstance(value, str)
            read[name] = _points(value, scale.shown_option(name, defaults.values)) if is_table else value  # type: ignore[attr-defined]
            read[name] = scale.read_option(name, read[name])
            if name == "pack":  # An empty field is the full pack. Whether a pack can be dealt depends on the hands.
                read[name] = value or None
            else:
                found.options({name: read[name]})
        except BadInput as fault:
            if name not in labels:
                raise
            raise BadInput(f"{_short(labels[name])}: {_in_words(scale, name, schema[name], fault)}") from None
    return found.options(read).model_dump()


def _points(text: str, known: Mapping[str, float]) -> dict[str, float]:
    by_spelling, found = {key.lower(): key for key in known} | ({"10": "T"} if "T" in known else {}), {}
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        if not (entry := re.fullmatch(r"([\w ]{1,40}?) *[=: ] *([0-9]{1,9}(\.[0-9])?)", part)):
            example = next(f"{key}={points}" for key, points in known.items())
            raise BadInput(f"write a name and its points, like {example}, and not {brief(part)}")
        if (key := by_spelling.get(entry[1].lower().replace(" ", "_"))) is None:
            raise BadInput(unknown("name", entry[1], known))
        found[key] = float(entry[2]) if entry[3] else int(entry[2])
    return found


def _in_words(scale: Scale, name: str, schema: Any, fault: BadInput) -> str:
    limits = _limits(scale, name, schema.get("additionalProperties", schema))
    if not limits or not str(fault).startswith(("the option", "min_bid is")):
        return str(fault).removeprefix(f"{name} of ")
    steps = f", in steps of {limits['multipleOf']}" * (limits["multipleOf"] != 1)
    kind = "a whole number" if limits["multipleOf"] >= 1 else "a number"
    return f"give {kind} from {limits['minimum']} to {limits['maximum']:,}{steps}"
