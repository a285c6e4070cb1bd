"""A run's settings are the defaults, then the preset, then whatever the user has given."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from meldzoo.agents.bots.bot import BotMetadata
from meldzoo.agents.bots.champion import champions_of
from meldzoo.agents.bots.paths import weights_file
from meldzoo.agents.importing import class_among
from meldzoo.agents.names import parse_name
from meldzoo.agents.networks.architectures import can_widen
from meldzoo.agents.networks.config import USER_ARCHITECTURE
from meldzoo.agents.networks.storage import read_metadata
from meldzoo.common.errors import BadInput
from meldzoo.common.upgrade import upgrade
from meldzoo.common.validation import unknown, validated
from meldzoo.common.yaml_files import lies_under, read_mapping
from meldzoo.configs import PRESETS
from meldzoo.envs.registry import VARIANTS, rows_by_variant, spec
from meldzoo.train.config.algorithms import OptimizerSettings
from meldzoo.train.config.settings import SECTIONS, USER_ALGORITHM, Config

CONFIG = "config.yaml"  # In a run's folder.
FOR_A_GPU = "-gpu"  # After a variant's name, it names the preset for a GPU.
# The settings that name agents and files, which stay text even if those are called `2024`.
NAMES = ("start_from", "evaluation.against", "positions.source")

Values = dict[str, Any]
"""By dotted name. A mapping like `opponents` is one value, and `opponents.heuristic` one entry of it."""


class Request(NamedTuple):
    """What the user has asked for."""

    given: Values
    source: str = ""
    """The file, to name in an error."""
    for_gpu: bool = False
    listed: frozenset[str] = frozenset()
    """The names that come from a run's own config, which lists every setting, read or not."""

    @classmethod
    def read(cls, source: str | os.PathLike[str], changes: Mapping[str, Any]) -> "Request":
        """The preset or YAML file that `source` names, and the `changes` to it."""
        if isinstance(source, str) and (variant := source.removesuffix(FOR_A_GPU)) in rows_by_variant():
            return cls.of({"variant": variant}, changes, "")._replace(for_gpu=variant != source)
        if not (Path(source).exists() or Path(source).suffix):
            raise BadInput(f"{unknown('preset', os.fspath(source), VARIANTS)} (or give a YAML file)")
        return cls.of(read_mapping(Path(source), NAMES), changes, os.fspath(source))

    @classmethod
    def of(cls, file: Mapping[str, Any], changes: Mapping[str, Any], source: str) -> "Request":
        values = dotted(upgrade("config", file, source) if "format" in file else file)
        listed = values.keys() - dotted(changes).keys() if "format" in file else ()
        source += ", as changed" * bool(source and changes)
        return cls(_with_named_rules(overridden(values, dotted(changes))), source, listed=frozenset(listed))

    def config(self) -> Config:
        try:
            return config_of(overridden(self.preset(), self.given))
        except BadInput as fault:
            raise (BadInput(f"{self.source}: {fault}") if self.source else fault) from None

    def preset(self) -> Values:
        """The variant's, over the defaults. Its network is the one that suits the kind of run that is asked for."""
        if (variant := self.given.get("variant")) is None:
            validated(Config, _nested(self.given | {"variant": VARIANTS[0]}), "setting")  # The key may be misspelt.
            raise BadInput(f"no variant is named: add a line like 'variant: {VARIANTS[0]}'")
        values = dotted(Config.model_construct(variant=spec(variant).name).model_dump())
        for path in filter(Path.exists, [PRESETS / f"{variant}.yaml", *[PRESETS / "gpu.yaml"] * self.for_gpu]):
            values = overridden(values, dotted(read_mapping(path)))
        if not champions_of(variant):
            values["evaluation.against"].remove("champion")
        optimizer = {f"{USER_ALGORITHM}.{name}": values[f"ppo.{name}"] for name in OptimizerSettings.model_fields}
        return values | optimizer | dotted({"network": self._network(variant, values["network.architecture"])})

    def _network(self, variant: str, architecture: str) -> Values:
        given, game = self.given, spec(variant)
        has_mix = any(value for name, value in given.items() if lies_under(name, "rule_mix"))
        needed = min(game.fixed_rules_features + 1, game.features_version) if has_mix else 0
        if isinstance(bidding := given.get("network.bidding"), str):
            needed = max(needed, game.convention(bidding).features_version)
        network: Values = {"features_version": needed} if needed else {}
        first = given.get("start_from")
        if isinstance(first, str) and (path := weights_file(parse_name(first), variant)) and path.is_file():
            shape = read_metadata(path, BotMetadata).network
            network = shape.model_dump() | (network if can_widen(shape, needed, variant) else {})
            if shape.user_class:  # A bot file may cause no import, so its class must be among those that are given.
                network["class"] = class_among(shape.user_class, given.get("networks") or [])
                network["architecture"] = USER_ARCHITECTURE if network["class"] else architecture
        elif given.get("network.features") is False:
            network["architecture"] = "card-v1"  # It alone learns without the features.
        return network | ({"architecture": USER_ARCHITECTURE} if given.get("network.class") else {})


def resolve(source: str | os.PathLike[str], changes: Mapping[str, Any]) -> Config:
    return Request.read(source, changes).config()


def config_of(values: Values) -> Config:
    return validated(Config, _nested(values), "setting").pinned()


def dotted(settings: Mapping[str, Any]) -> Values:
    """A section gives way to its settings. A heading with nothing under it gives none."""
    values: Values = {}
    for name, value in settings.items():
        if name in SECTIONS and isinstance(value, Mapping | None):
            values |= {f"{name}.{inner}": each for inner, each in (value or {}).items()}
        elif value is not None or name not in ("opponents", "rules", "rule_mix"):
            values[str(name)] = value
    return values


def overridden(values: Values, changes: Values) -> Values:
    """A mapping replaces the whole of the earlier one, and one length replaces the other."""
    kept = {name: value for name, value in values.items() if not any(lies_under(name, each) for each in changes)}
    has_length = changes.get("steps") is not None or changes.get("minutes") is not None
    return kept | ({"steps": None, "minutes": None} if has_length else {}) | changes


def _with_named_rules(values: Values) -> Values:
    """`rules: mini` stands for the options of that set."""
    if not (isinstance(name := values.get("rules"), str) and "variant" in values):
        return values
    variant = spec(values["variant"])
    if name not in (named := variant.named_rules):
        raise BadInput(unknown("set of rules", name, named) if named else f"{variant.name} has no named rules")
    return values | {"rules": named[name]}


def _nested(values: Values) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for name in sorted(values, key=lambda name: name.count(".")):  # An entry comes after its mapping.
        *headings, last = name.split(".", 1 if name.startswith("opponents.") else -1)
        mapping = nested
        for heading in headings:
            mapping[heading] = mapping = dict(mapping[heading]) if isinstance(mapping.get(heading), Mapping) else {}
        if headings == ["opponents"]:  # `heuristic` is also the entry that a stored config has with its version.
            mapping.pop(parse_name(last).pinned(), None)
        mapping[last] = values[name]
    return nested
