"""The reference's rows, from the docstrings of the public names."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from typer.main import get_command

from meldzoo import cli

# Members of public classes that only meldzoo's own packages use.
INTERNAL = {
    "Batch": "checked_rows final_states kept_history release_arrays",
    "Decisions": "in_parts choices",
    "Game": "dealt_so_far history_reader",
    "Outcomes": "of",
    "RuleMix": "indicators blank_states",
    "Agent": "check caveats is_portable shortfalls start_acting",
    "Pair": "noise_advice",
    "Result": "duels",
    "Learner": "figures",
    "ReplayBuffer": "tensors restore",
    "Rollout": "buffer places played",
    "Suite": "leading_improvements",
}
BUILT_BY_USERS = "Decisions RuleMix Beliefs CardNetwork CardNetworkV1 FeatureNetwork MatchEquity Program TextAgent"
# What an instance is given as it is built, and its class therefore does not show.
ATTRIBUTES = {
    "Game": "id spec",
    "Batch": "spec seats truncated origins threads rule_mix",
    "Decisions": "batch rows legal places",
    "RuleMix": "values usual",
    "Agent": "name",
    "Network": "forward history",
    "Learner": "network random progress updates games spec",
    "AgentFault": "record result",
}
NO_DOCSTRING = {"VARIANTS": "The names of the eleven variants."}


def names(module_name: str) -> Iterator[list[str]]:
    module = import_module(f"meldzoo.{module_name}")
    yield ["Name", "What it is"]
    for name in sorted(module.__all__, key=str.lower):
        if inspect.ismodule(public := getattr(module, name)):
            yield from (_row(f"{name}.{inner}", getattr(public, inner)) for inner in public.__all__)
        else:
            yield _row(name, public)


def commands() -> Iterator[list[str]]:
    yield ["`meldzoo`", "Flags"]
    for name, command in get_command(cli._app).commands.items():  # noqa: SLF001
        arguments = [each.name.upper() for each in command.params if each.param_type_name == "argument"]
        flags = [f"`{each.opts[0]}`" for each in command.params if each.param_type_name == "option"]
        yield [f"`{' '.join([name, *arguments])}`", ", ".join(flags)]


def _row(name: str, public: Any) -> list[str]:
    text = NO_DOCSTRING.get(name) or " ".join((inspect.getdoc(public) or "").split())
    summary = re.split(r"(?<=\.) ", text)[0]
    is_class = inspect.isclass(public)
    is_called = name in BUILT_BY_USERS.split() if is_class else callable(public)
    members = ", ".join(f"`{member}`" for member in _members(public)) if is_class else ""
    return [
        f"`{name}({_parameters(public)})`" if is_called else f"`{name}`",
        summary + f" It has {members}." * bool(members),
    ]


def _parameters(function: Any) -> str:
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty, default=each.empty) for each in signature.parameters.values()]
    return str(inspect.Signature(bare))[1:-1]


def _members(public: type) -> list[str]:
    """Those that it does not inherit from another public class, or from a library."""
    owners = [public, *(base for base in public.__bases__ if base.__name__ == f"{public.__name__}Core")]
    hidden = {name for base in public.__mro__ if base not in owners for name in vars(base)}
    hidden |= set(INTERNAL.get(public.__name__, "").split())
    own = [name for owner in owners for name in (*inspect.get_annotations(owner), *vars(owner))]
    shown = [name for name in own if name.islower() and not name.startswith("_") and name not in hidden]
    return list(dict.fromkeys([*ATTRIBUTES.get(public.__name__, "").split(), *shown]))
