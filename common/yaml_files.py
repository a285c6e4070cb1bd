"""YAML as people write and save it, for configs and rule options."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from meldzoo.common.errors import BadInput
from meldzoo.common.files import read_text
from meldzoo.common.validation import brief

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
            raise BadInput(f"it nests more than {MOST_DEPTH} deep")
        node = super().compose_node(parent, index)
        self.depth -= 1
        # An alias to a node that is not finished refers to itself, and so has no end.
        self.values += self.sizes.get(id(node), MOST_VALUES) if is_alias else 1
        self.sizes[id(node)] = self.values - before
        if self.values > MOST_VALUES:
            raise BadInput(f"it expands to more than {MOST_VALUES} values")
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise BadInput(f"line {key.start_mark.line + 1}: a key must be a name")
            if key.value in seen:
                raise BadInput(f"line {key.start_mark.line + 1}: the key {brief(key.value)} is repeated")
            seen.add(key.value)
            key.tag = TAG + "str"
        return super().construct_mapping(node, deep)


_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_NUMBER = rf"[-+]?(?:{_DIGITS}\.?(?:{_DIGITS})?|\.{_DIGITS})(?:[eE][-+]?[0-9]+)?$"
_Loader.add_implicit_resolver(TAG + "int", re.compile(rf"[-+]?{_DIGITS}$"), list("-+0123456789"))
_Loader.add_implicit_resolver(TAG + "float", re.compile(_NUMBER), list("-+0123456789."))
_Loader.add_constructor(TAG + "int", lambda loader, node: int(node.value))


class _Dumper(yaml.SafeDumper):
    """Also quotes the text that only `_Loader` would take for a number, like `1e5`."""


_Dumper.add_implicit_resolver(TAG + "float", re.compile(_NUMBER), list("-+0123456789."))


def as_yaml(mapping: Mapping[str, Any]) -> bytes:
    return yaml.dump(mapping, Dumper=_Dumper, sort_keys=False, allow_unicode=True).encode()


def _keep_as_text(node: yaml.Node, key: str, text_keys: Collection[str]) -> None:
    """Under the dotted `text_keys`, `2024` and `no` are names."""
    if isinstance(node, yaml.MappingNode):
        for inner, value in node.value:
            _keep_as_text(value, f"{key}.{inner.value}".removeprefix("."), text_keys)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _keep_as_text(item, key, text_keys)
    elif key in text_keys and node.tag != TAG + "null":
        node.tag = TAG + "str"


def _parse(text: str, source: str, text_keys: Collection[str], key: str = "") -> Any:
    try:
        loader = _Loader(text)
        if (node := loader.get_single_node()) is None:
            return None
        _keep_as_text(node, key, text_keys)
        return loader.construct_document(node)
    except yaml.MarkedYAMLError as fault:
        line = f"line {fault.problem_mark.line + 1}: " if fault.problem_mark else ""
        raise BadInput(f"{source} is not YAML: {line}{fault.problem}") from None
    except (yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError) as fault:  # The last three from odd tags.
        raise BadInput(f"{source} is refused: {str(fault).splitlines()[0]}") from None


def read_mapping(path: Path, text_keys: Collection[str] = ()) -> dict[str, Any]:
    """The settings in a YAML file. The values of the dotted `text_keys` are text, whatever they look like."""
    # Web pages give no-break spaces to those who copy from them.
    mapping = _parse(read_text(path, MOST_MEGABYTES).replace("\xa0", " "), str(path), text_keys)
    if mapping is not None and not isinstance(mapping, dict):
        raise BadInput(f"{path} should hold lines like 'name: value', not {brief(mapping)}")
    return mapping or {}


def read_assignments(texts: Iterable[str], text_keys: Collection[str] = ()) -> dict[str, Any]:
    """Read each `name=value` of a command line, with the value in YAML."""
    values: dict[str, Any] = {}
    for text in texts:
        # The name of an opponent may hold an equals sign, and its weight cannot.
        parts = text.rpartition("=") if text.startswith("opponents.") else text.partition("=")
        name, equals, value = (part.strip() for part in parts)
        if not name or not equals:
            raise BadInput(f"write name=value, not {brief(text)}")
        if name in values:
            raise BadInput(f"{brief(name)} is given twice")
        values[name] = _parse(value, f"the value of {name}", text_keys, name)
    return values


def laid_over(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`base` with `changes` made at every depth. A heading with nothing under it changes nothing."""
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(merged.get(key), dict) and isinstance(value, dict | None):
            value = laid_over(merged[key], value or {})
        merged[key] = value
    return merged


def nested(dotted: dict[str, Any]) -> dict[str, Any]:
    """`{"a.b": 1}` as `{"a": {"b": 1}}`."""
    result: dict[str, Any] = {}
    for name, value in dotted.items():
        for key in reversed(str(name).split(".", MOST_DEPTH)):
            value = {key: value}
        result = laid_over(result, value)
    return result


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each setting that has a value, by its dotted name. A list becomes text."""
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        elif value is not None and value != []:
            yield prefix + name, ", ".join(map(str, value)) if isinstance(value, list) else value


def lies_under(name: str, heading: str) -> bool:
    """Whether a dotted name is that heading, or names something within it."""
    return f"{name}.".startswith(f"{heading}.")
