"""The table of variants, and a variant together with its rule options."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.checks import unknown, validated
from meldzoo.common.errors import BadInput, UnknownKeyword
from meldzoo.envs.contract import Engine
from meldzoo.envs.layout import Layout, Segment, hidden_layout
from meldzoo.envs.loops import Rules, Views, rules_of, views_of
from meldzoo.envs.options import MatchOptions
from meldzoo.envs.pinella import engine as pinella
from meldzoo.envs.pinochle import engine as pinochle
from meldzoo.envs.state import NOBODY, States


@dataclass(frozen=True)
class Variant:
    name: str
    engine: Engine
    seats: int
    sides: int

    @cached_property
    def layout(self) -> Layout:
        return self.engine.layout(self.seats, self.sides)

    @cached_property
    def hidden(self) -> Layout:
        pack = self.engine.PACK
        return hidden_layout(self.seats, len(pack.names), int(np.bincount(pack.cards).max()))

    @cached_property
    def rules(self) -> Rules:
        return rules_of(self.engine)

    @cached_property
    def views(self) -> Views:
        return views_of(self.engine, self.name)

    @property
    def id(self) -> str:
        """The name under which PettingZoo and Gymnasium know it."""
        return f"meldzoo/{self.name}-v{self.engine.VERSION}"

    def options(self, given: Mapping[str, Any]) -> MatchOptions:
        options: MatchOptions = validated(self.engine.Options, given, "option")
        return options

    def keyword_options(self, given: Mapping[str, Any]) -> MatchOptions:
        """`options`, for those that came as a function's keywords."""
        known = self.engine.Options.model_fields
        for name in given:
            if name not in known:
                raise UnknownKeyword(f"{unknown('option', name, known)} (got an unexpected keyword argument {name!r})")
        return self.options(given)

    def blank_states(self, options: MatchOptions, streams: NDArray[np.uint64]) -> States:
        """A state for each stream, ready to be dealt."""
        blank = np.zeros(1, self.engine.STATE)
        state = blank[0]
        state.seats, state.sides, state.dealer = self.seats, self.sides, NOBODY
        state.match, state.target, state.max_deals = options.match, options.target, options.max_deals
        self.engine.configure(state, options)
        states = blank.repeat(len(streams))
        states["stream"] = streams
        return states

    def __reduce__(self) -> tuple[Any, ...]:
        return find_variant, (self.name,)


_ENGINES: list[Engine] = [pinochle, pinella]
SEATINGS = {"2p": (2, 2), "3p": (3, 3), "4p": (4, 2), "4p-solo": (4, 4)}
_BY_NAME = {
    variant.name: variant
    for engine in _ENGINES
    for seating, (seats, sides) in SEATINGS.items()
    for variant in [Variant(f"{engine.NAME.lower()}-{seating}", engine, seats, sides)]
}
VARIANTS = tuple(_BY_NAME)


def find_variant(name: str) -> Variant:
    if name not in VARIANTS:
        raise BadInput(unknown("variant", name, VARIANTS))
    return _BY_NAME[name]


def segments(variant: str) -> dict[str, Segment]:
    """The named segments of a variant's observation, in order."""
    return dict(find_variant(variant).layout.segments)
