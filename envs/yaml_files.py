"""YAML as people write and save it, for configs and rule options."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from meldzoo.envs.checks import brief
from meldzoo.envs.files import read_text

MOST_MEGABYTES = 1
MOST_VALUES = 5_000
MOST_DEPTH = 12
TAG = "tag:yaml.org,2002:"


class _Loader(yaml.SafeLoader):
    """Reads numbers in decimal, as people mean them: `3e-4` is one, `010` is ten, and `1:30` and dates are text.

    It stops at once on a document that is too deep or, with its aliases expanded, too large.
    """

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag in (TAG + "bool", TAG + "null")]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.depth = self.values = 0
        self.sizes: dict[int, int] = {}

    def compose_node(self, parent: Any, index: Any) -> yaml.Node:
        before, is_alias = self.values, self.check_event(yaml.AliasEvent)
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise ValueError(f"it nests more than {MOST_DEPTH} deep")
        node = super().compose_node(parent, index)
        self.depth -= 1
        # An alias to a node that is not finished refers to itself, and so has no end.
        self.values += self.sizes.get(id(node), MOST_VALUES) if is_alias else 1
        self.sizes[id(node)] = self.values - before
        if self.values > MOST_VALUES:
            raise ValueError(f"it expands to more than {MOST_VALUES} values")
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise ValueError(f"line {key.start_mark.line + 1}: a key must be a name")
            if key.value in seen:
                raise ValueError(f"line {key.start_mark.line + 1}: the key {brief(key.value)} is repeated")
            seen.add(key.value)
            key.tag = TAG + "str"
        return super().construct_mapping(node, deep)


_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_NUMBER = rf"[-+]?(?:{_DIGITS}\.?(?:{_DIGITS})?|\.{_DIGITS})(?:[eE][-+]?[0-9]+)?$"
_Loader.add_implicit_resolver(TAG + "int", re.compile(rf"[-+]?{_DIGITS}$"), list("-+0123456789"))
_Loader.add_implicit_resolver(TAG + "float", re.compile(_NUMBER), list("-+0123456789."))
_Loader.add_constructor(TAG + "int", lambda loader, node: int(node.value))


def _parse(text: str, source: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as fault:
        line = f"line {fault.problem_mark.line + 1}: " if fault.problem_mark else ""
        raise ValueError(f"{source} is not YAML: {line}{fault.problem}") from None
    except (yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError) as fault:  # The last three from odd tags.
        raise ValueError(f"{source} is refused: {str(fault).splitlines()[0]}") from None


def read_mapping(path: Path) -> dict[str, Any]:
    """The settings in a YAML file."""
    text = read_text(path, MOST_MEGABYTES)
    mapping = _parse(
        text.replace("\xa0", " "), str(path)
    )  # Web pages give no-break spaces to those who copy from them.
    if mapping is not None and not isinstance(mapping, dict):
        raise ValueError(f"{path} should hold lines like 'name: value', not {brief(mapping)}")
    return mapping or {}


def read_assignments(texts: Iterable[str]) -> dict[str, Any]:
    """Read each `name=value` of a command line, with the value in YAML."""
    values: dict[str, Any] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not name or not equals:
            raise ValueError(f"write name=value, not {brief(text)}")
        if name in values:
            raise ValueError(f"{brief(name)} is given twice")
        values[name] = _parse(value, f"the value of {name}")
    return values


def laid_over(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`base` with `changes` made at every depth. A heading with nothing under it changes nothing."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(merged.get(key), dict) and isinstance(value, dict | None):
            value = laid_over(merged[key], value or {})
        merged[key] = value
    return merged


def nested(dotted: dict[str, Any], whole_keys_under: str = "") -> dict[str, Any]:
    """`{"a.b": 1}` as `{"a": {"b": 1}}`. The keys under one heading may hold dots of their own, as file names do."""
    result: dict[str, Any] = {}
    for name, value in dotted.items():
        for key in reversed(str(name).split(".", 1 if str(name).startswith(f"{whole_keys_under}.") else MOST_DEPTH)):
            value = {key: value}
        result = laid_over(result, value)
    return result


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each setting that has a value, by its dotted name. A list becomes text."""
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, ", ".join(map(str, value)) if isinstance(value, list) else value
