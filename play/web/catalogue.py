"""The games, their options and their agents, for the page's form."""

import re
from typing import Any

from meldzoo import envs
from meldzoo.common.yaml_files import read_assignments
from meldzoo.envs.core.variant import Variant
from meldzoo.play.web.answers import ListedVariant, Option, OptionValue
from meldzoo.play.web.frames import COMPASS
from meldzoo.play.web.roster import Roster

TARGET = {"target": "Points that win a match"}


def catalogue(roster: Roster) -> list[ListedVariant]:
    return [_entry(envs.spec(name), roster) for name in envs.VARIANTS]


def _entry(variant: Variant, roster: Roster) -> ListedVariant:
    schema = variant.definition.options.model_json_schema()["properties"]
    labels, defaults = {**variant.presentation.tabletop.options, **TARGET}, variant.options({}).model_dump()
    seating = "in partnerships" if variant.sides < variant.seats else "alone" if variant.seats > 3 else "players"
    return {
        "name": variant.name,
        "title": re.split(r"-\d", variant.name)[0].replace("-", " ").title(),
        "seating": f"{variant.seats} {seating}",
        "seats": COMPASS[variant.seats],
        "sides": variant.sides,
        "agents": roster.playing(variant.name),
        "named_rules": variant.named_rules,
        "options": [_option(name, labels[name], defaults[name], schema[name]) for name in schema if name in labels],
    }


def _option(name: str, label: str, default: OptionValue, schema: Any) -> Option:
    option = Option(name=name, label=label, default=default)
    option.update(schema)
    return option


def options_of(variant: str, form: dict[str, Any]) -> dict[str, Any]:
    """Checked and completed. A form gives a mapping as text, like `run=160, dix=20`."""
    found = envs.spec(variant)
    mappings = [
        name for name, default in found.options({}) if isinstance(default, dict) and isinstance(form.get(name), str)
    ]
    read = {
        name: read_assignments([part.strip() for part in form[name].split(",") if part.strip()]) for name in mappings
    }
    return found.options(form | read).model_dump()
