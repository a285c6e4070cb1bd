"""A mix of rules: each game draws its own value for some of the options."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import create_model

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import Settings, brief, is_whole, unknown, validated
from meldzoo.common.yaml_files import flattened, laid_over, lies_under, nested
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices, States
from meldzoo.envs.registry import spec

MOST_SETS = 4096  # Where there are more, so many are drawn once, and the games draw among those.
MOST_VALUES = 1000  # For one option.
NEVER_MIXED = ("match", "max_deals")


class RuleMix:
    """Rules that vary from game to game. `mix` has a list of values for each such option, and `options` the rest.

    A value that is named twice is twice as likely, and a set that the game refuses is drawn again. An entry of a
    table is named like `meld_values.run`. `usual` is one set of the mix: the defaults where it has them, and else the
    first values.
    """

    def __init__(self, variant: str, mix: Mapping[str, Any], /, **options: Any) -> None:
        self.variant, self._fixed = spec(variant), options
        self.variant.check_keywords(options)
        self._base = self.variant.options(options)
        if not isinstance(mix, Mapping):
            raise BadInput(f"rule_mix is a mapping of lists, like {{'pass_cards': [0, 3]}}, not {brief(mix)}")
        self.values: dict[str, list[Any]] = {}
        """By an option's dotted name, those that the game allows."""
        self._refusals: list[str] = []  # Why it allows none of the others.
        for name, values in _lists(nested(dict(mix))):
            self.values[name] = self._allowed(name, values)
        defaults = _spelt_out(self._base) | self._base.model_dump()
        self._usual_places = tuple(
            values.index(defaults[name]) if defaults[name] in values else 0 for name, values in self.values.items()
        )
        self.usual = self._options_at(self._usual_places)

    def __bool__(self) -> bool:
        """Whether anything varies."""
        return bool(self.values)

    @property
    def sets(self) -> list[MatchOptions]:
        """Those that games draw among. The first is `usual`."""
        return self._table[0]

    def check(self) -> None:
        """Refuse a value that is never drawn, and a set that makes no playable game. A stored mix is not asked."""
        if self._refusals:
            raise BadInput(f"in rule_mix, {self._refusals[0]}")
        for options in self.sets:
            options.check_playable()

    def draw(self, n: int, random: np.random.Generator) -> Indices | None:
        """[n]: places in `sets`. If nothing varies, nothing is drawn."""
        return random.choice(len(self.sets), n, p=self._table[1]) if self else None

    def unmet(self, options: MatchOptions, *, in_matches: bool = True) -> list[str]:
        """Each option that lies outside the mix, like "min_bid=200 to 300, not 350". A number may lie between two.

        Without `in_matches`, whether a match is played, and to what score, does not count.
        """
        found = []
        for name, played in _spelt_out(options).items():
            met = self._met[name]
            if played in met or (not in_matches and name in MatchOptions.model_fields):
                continue
            if not is_whole(played) or len(met) == 1:
                found.append(f"{name}={' or '.join(map(repr, met))}, not {played!r}")
            elif not min(met) < played < max(met):
                found.append(f"{name}={min(met)} to {max(met)}, not {played}")
        return found

    @cached_property
    def indicators(self) -> NDArray[np.float64]:
        """[sets, values]: for each value of each option in turn, 1 in the sets that have it."""
        places = np.array(self._table[2])
        return np.hstack([np.eye(len(values))[places[:, column]] for column, values in enumerate(self.values.values())])

    @cached_property
    def blank_states(self) -> States:
        """One for each of the `sets`."""
        states = np.empty(len(self.sets), self.variant.rules.STATE)
        for place, options in enumerate(self.sets):
            states.put([place], self.variant.blank_states(options, np.zeros(1, np.uint64)))
        states["rule_set"] = np.arange(len(states))
        return states

    @cached_property
    def _met(self) -> dict[str, list[Any]]:
        """The values of each option, and of each entry of a table."""
        each_value = (
            self._options_at((*self._usual_places[:column], place, *self._usual_places[column + 1 :]))
            for column, values in enumerate(self.values.values())
            for place in range(len(values))
        )
        sets = [_spelt_out(options) for options in (self.usual, *each_value)]
        return {name: list(dict.fromkeys(each[name] for each in sets)) for name in sets[0]}

    @cached_property
    def _table(self) -> tuple[list[MatchOptions], NDArray[np.float64], list[tuple[int, ...]]]:
        """The sets, their chances, and the place of each of their values among those of its option."""
        firsts = [[values.index(value) for value in values] for values in self.values.values()]
        if prod(map(len, firsts)) <= MOST_SETS:
            drawn = Counter(product(*firsts))
        else:
            random = np.random.default_rng(0)
            drawn = Counter(zip(*(random.choice(each, MOST_SETS).tolist() for each in firsts), strict=True))
        allowed = {}
        for places in (self._usual_places, *drawn):
            with suppress(BadInput):
                allowed[places] = self._options_at(places)
        counts = np.array([drawn[places] for places in allowed])
        return list(allowed.values()), counts / counts.sum(), list(allowed)

    def _options_at(self, places: Sequence[int]) -> MatchOptions:
        drawn = {name: values[place] for (name, values), place in zip(self.values.items(), places, strict=True)}
        return self.variant.options(laid_over(self._fixed, nested(drawn)))

    def _allowed(self, name: str, values: list[Any]) -> list[Any]:
        """A value of the wrong kind is a mistake. One that only this variant forbids is left to `check`."""
        fields, option = type(self._base).model_fields, name.partition(".")[0]
        if option not in fields:
            raise BadInput(f"rule_mix has an {unknown('option', option, fields)}")
        if option in NEVER_MIXED:
            raise BadInput(f"rule_mix cannot vary {option}: give it under rules")
        fixed = dict(flattened(self._fixed))
        if any(lies_under(each, name) for each in fixed):
            raise BadInput(f"{name} is fixed under rules, and also varied under rule_mix: give it in one place")
        allowed, faults = [], []
        for value in values:
            try:
                self.variant.options(laid_over(self._fixed, nested({name: value})))
                allowed.append(value)
            except BadInput as fault:
                faults.append(str(fault))
                try:
                    validated(_field_alone(type(self._base), option), nested({name: value}), "option")
                except BadInput:
                    raise BadInput(f"in rule_mix, {fault}") from None
        if not allowed:
            raise BadInput(f"in rule_mix, {faults[0]}")
        self._refusals += faults
        return allowed


def _lists(mix: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """In the order of the names, so that the order in a file changes no draw."""
    for name, values in sorted(mix.items()):
        if isinstance(values, Mapping) and values:
            yield from _lists(values, f"{prefix}{name}.")
        elif isinstance(values, list | tuple) and 0 < len(values) <= MOST_VALUES:
            yield prefix + name, list(values)
        else:
            raise BadInput(
                f"rule_mix needs a list of 1 to {MOST_VALUES:,} values for {prefix}{name}, not {brief(values)}"
            )


@cache
def _field_alone(options: type[MatchOptions], name: str) -> type[Settings]:
    """With its type and range, and none of the checks that the game adds."""
    fields: dict[str, Any] = {name: (options.model_fields[name].annotation, options.model_fields[name])}
    return create_model(options.__name__, __base__=Settings, **fields)


def _spelt_out(options: MatchOptions) -> dict[str, Any]:
    """A table of changes, like `meld_values`, gives way to every value that is in force."""
    found: dict[str, Any] = {}
    for name, value in options.model_dump().items():
        in_force: Any = getattr(options, "values", value)
        if name == "pack":
            value = " ".join(value or ["the full pack"])
        found |= {f"{name}.{key}": each for key, each in in_force.items()} if isinstance(value, dict) else {name: value}
    return found
