"""One variant of a game, with the compiled loops that run it."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meldzoo.common.errors import BadInput, UnknownKeyword
from meldzoo.common.validation import brief, unknown, validated, whole_number
from meldzoo.envs.core.cards import Pack
from meldzoo.envs.core.contracts import Convention, Definition, Features
from meldzoo.envs.core.layout import hidden_layout
from meldzoo.envs.core.loops import ObservationLoops, RuleLoops, feature_loop, observation_loops, rule_loops
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import NOBODY, States

LOWEST_SCORE = -(10**9)

_newest_features = ContextVar("newest_features", default=sys.maxsize)


class Variant:
    """What `envs.spec` gives. The reference lists its public members."""

    def __init__(self, name: str, version: int, definition: Definition) -> None:
        self.name, self.version, self.definition = name, version, definition
        self.rules, self.presentation = definition.rules, definition.presentation
        self.seats, self.sides = definition.variants[name]
        self.pack, self.actions = self.rules.PACK, self.rules.ACTIONS
        self.cards, self.event_kinds = tuple(self.pack.names), self.rules.EVENT_KINDS
        self.layout = definition.observation.layout(self.seats, self.sides)
        self.observation_size = self.layout.size
        self.planes = self.layout.planes_end // len(self.cards)
        self.summary_size = self.layout.summary_end - self.layout.planes_end
        self.deal_rows = definition.deal_rows
        self.hidden = hidden_layout(self.seats, len(self.pack.names), int(self.pack.counts.max()))
        fixed = definition.fixed_rules_features
        self.fixed_rules_features = len(definition.features) - 1 if fixed is None else fixed
        self.points_per_reward = definition.points_per_reward
        self.named_rules = {name: dict(options) for name, options in definition.named_rules.items()}
        self.no_decks = self.pack.read_decks([])

    @property
    def features_version(self) -> int:
        """The newest."""
        return min(len(self.definition.features) - 1, _newest_features.get())

    @contextmanager
    def as_of_features(self, version: int) -> Iterator[None]:
        """Meanwhile, hide the versions that are later than both this one and the one that the presets read.

        A user's class may size its layers by the newest features, and must still fit the weights that it has stored.
        """
        token = _newest_features.set(max(version, self.fixed_rules_features))
        try:
            yield
        finally:
            _newest_features.reset(token)

    @cached_property
    def rule_loops(self) -> RuleLoops:
        return rule_loops(self.rules, self.definition.title)

    @cached_property
    def observation_loops(self) -> ObservationLoops:
        return observation_loops(self.rules, self.definition.observation, self.name)

    def features(self, version: int) -> Features:
        versions = self.definition.features
        return versions[whole_number(f"the version of {self.name}'s features", version, 0, len(versions) - 1)]

    def convention(self, bidding: str) -> Convention:
        if bidding not in (known := self.definition.conventions):
            raise BadInput(unknown("bidding", bidding, known) if known else f"{self.name} has no bidding={bidding}")
        return known[bidding]

    def action_cards_of(self, features_version: int) -> tuple[int, ...]:
        """The card that each action is about, or -1, as a built-in network on that version of the features has it."""
        return tuple(self.features(features_version).ACTION_CARDS[: self.actions].tolist())

    def feature_loop(self, version: int) -> Callable[..., None]:
        return feature_loop(self.features(version), f"{self.definition.title} v{version}")

    def options(self, given: Mapping[str, Any]) -> MatchOptions:
        return validated(self.definition.options, given, "option")

    def keyword_options(self, given: Mapping[str, Any]) -> MatchOptions:
        """`options`, for those that a user gives to a function as keywords. They must make a playable game."""
        self.check_keywords(given)
        options = self.options(given)
        options.check_playable()
        return options

    def pack_under(self, options: MatchOptions) -> Pack:
        """The cards that are in play: the full `pack`, or the part that the option of that name lists."""
        cards = getattr(options, "pack", None)
        return self.pack if cards is None else self.pack.only(cards)

    def check_keywords(self, given: Mapping[str, Any]) -> None:
        known = self.definition.options.model_fields
        for name in given:
            if name not in known:
                raise UnknownKeyword(f"{unknown('option', name, known)} (got an unexpected keyword argument {name!r})")

    def checked_scores(self, options: MatchOptions, scores: Any) -> tuple[int, ...]:
        """The points of each side in a match that is taken up. None gives no scores."""
        if scores is None:
            return ()
        if not options.match:
            raise BadInput("scores take up a match, so they need match=True")
        scores = scores.tolist() if isinstance(scores, np.ndarray) else scores
        if not isinstance(scores, list | tuple) or len(scores) != self.sides:
            raise BadInput(f"{self.name} needs a score for each of its {self.sides} sides, not {brief(scores)}")
        return tuple(
            whole_number("a score short of the target", each, LOWEST_SCORE, options.target - 1) for each in scores
        )

    def forfeit_reward(self, options: MatchOptions) -> float:
        """Less than any legal play can be paid."""
        return -1.0 - (1 if options.match else self.definition.widest_margin(options) / self.points_per_reward)

    def blank_states(self, options: MatchOptions, streams: NDArray[np.uint64], scores: ArrayLike = ()) -> States:
        """A state for each stream, ready to be dealt. `scores` are [sides], or [games, sides]."""
        blank = np.zeros(1, self.rules.STATE)
        state = blank[0]
        state.seats, state.sides, state.dealer = self.seats, self.sides, NOBODY
        state.match, state.target, state.max_deals = options.match, options.target, options.max_deals
        state.points_per_reward = self.points_per_reward
        if len(state.copies):
            pack = self.pack_under(options)
            state.copies, state.left_out = pack.counts, len(self.pack.cards) - len(pack.cards)
        self.definition.configure(state, options)
        states = blank.repeat(len(streams))
        states["stream"] = streams
        states["first_scores"][:, : np.shape(scores)[-1]] = scores
        return states

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"
