"""Every variant as an OpenSpiel game. Importing this module registers them, as `meldzoo_pinochle_2p` and so on.

A game is one deal, with seat 0 as the dealer. Chance first lays the whole deck card by card, and all else follows from
that, so a state's history is enough to build it again. With a small pack, as in `meldzoo_pinochle_2p(rules=tiny)`, the
first outcome picks both hands and the turned card at once, so that the tree has no deal twice.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Self

import numpy as np

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, unknown
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.rewards import pay
from meldzoo.envs.core.state import NOBODY, best_side
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import Game, deal_game
from meldzoo.envs.history.of_game import Entry, History
from meldzoo.envs.registry import VARIANTS, spec
from meldzoo.envs.trees.deals import distinct_deals

try:
    import pyspiel
    from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator
except ImportError:
    raise BadInput("this needs OpenSpiel: install the extra meldzoo[openspiel], or pip install open-spiel") from None

# OpenSpiel needs a bound. Pinella has none, since seats can take from the pile for ever, so it ends there as a draw.
MOST_MOVES = 10_000


NO_NAMED_RULES, FULL_PACK = "standard", "full"


def _parameters(options: MatchOptions) -> dict[str, Any]:
    """The rule options that OpenSpiel can hold: those of a single deal that are a number, a truth or a text."""
    given = options.model_dump()
    if "pack" in given:
        given["pack"] = " ".join(given["pack"] or [FULL_PACK])
    return {
        name: value
        for name, value in given.items()
        if name not in MatchOptions.model_fields and isinstance(value, int | str)
    }


def _options(variant: Variant, parameters: Mapping[str, Any]) -> MatchOptions:
    """OpenSpiel fills in every default, so only a parameter that differs from its default changes the named `rules`."""
    named: dict[str, dict[str, Any]] = {NO_NAMED_RULES: {}, **variant.named_rules}
    defaults = _parameters(variant.options({}))
    if (rules := parameters.get("rules", NO_NAMED_RULES)) not in named:
        raise BadInput(unknown("set of rules", rules, named))
    changes = {name: value for name, value in parameters.items() if name != "rules" and value != defaults.get(name)}
    return variant.options(named[rules] | changes)


def _game_type(variant: Variant) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=f"meldzoo_{variant.name.replace('-', '_')}",
        long_name=f"meldzoo {variant.name}",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=variant.seats,
        min_num_players=variant.seats,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_parameters(variant.options({}))
        | ({"rules": NO_NAMED_RULES} if variant.named_rules else {}),
    )


@lru_cache(maxsize=8)
def _deals(variant: Variant, rules: str) -> list[tuple[bytes, float]]:
    """For a small pack, the cards that each distinct deal takes off the deck, and its chance. Else there are none."""
    if (found := distinct_deals(variant, variant.definition.options.model_validate_json(rules))) is None:
        return []
    decks, chances, dealt = found
    return [(deck[:dealt].tobytes(), chance) for deck, chance in zip(decks, chances.tolist(), strict=True)]


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """Each variant has a subclass, which names it."""

    variant: Variant

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        variant, parameters = self.variant, dict(parameters or {})
        self.options = _options(variant, parameters)
        self.pack, self.deals = variant.pack_under(self.options), _deals(variant, self.options.model_dump_json())
        most = variant.definition.widest_margin(self.options) / variant.points_per_reward
        info = pyspiel.GameInfo(
            num_distinct_actions=variant.actions,
            max_chance_outcomes=max(len(variant.cards), len(self.deals)),
            num_players=variant.seats,
            min_utility=-most,
            max_utility=most * (variant.sides - 1),
            utility_sum=0.0,
            max_game_length=MOST_MOVES,
        )
        super().__init__(_game_type(variant), info, parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded, (self.variant.name, _parameters(self.options))

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return len(self.pack.cards)

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "Observer | None":
        """Only one seat's whole view is offered. For any other kind OpenSpiel expects None, and then does without."""
        if isinstance(kind, Mapping):  # When no kind is asked for, OpenSpiel's C++ code passes the parameters first.
            kind, parameters = None, kind
        if parameters:
            raise BadInput(f"meldzoo's observers take no parameters, but were given {brief(parameters)}")
        if kind and not (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER):
            return None
        return Observer(self.variant, perfect_recall=bool(kind and kind.perfect_recall))


class SpielState(pyspiel.State):  # type: ignore[misc]
    """`game` is the meldzoo game, or None while the deck is being laid."""

    def __init__(
        self, spiel_game: SpielGame, game: Game | None = None, told: dict[int, tuple[int, str]] | None = None
    ) -> None:
        super().__init__(spiel_game)
        self.game, self._deck = game, b""
        self._told = told or {}  # By seat, how many events have been put into text, and that text.

    def current_player(self) -> int:
        if self.game is None:
            return pyspiel.PlayerId.CHANCE
        seat = self.game.to_move
        return pyspiel.PlayerId.TERMINAL if seat is None or len(self.game.actions) >= MOST_MOVES else seat

    def is_terminal(self) -> bool:
        return self.current_player() == pyspiel.PlayerId.TERMINAL

    def returns(self) -> list[float]:
        rewards = np.zeros(self.num_players())
        if self.game and self.game.over:
            pay(self.game.state_array[0], rewards)
        return rewards.tolist()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if deals := self._deals_to_pick():
            return [(index, chance) for index, (_, chance) in enumerate(deals)]
        counts = self.get_game().pack.counts
        left = counts - np.bincount(np.frombuffer(self._deck, np.int8), minlength=len(counts))
        return [(card, chance) for card, chance in enumerate((left / left.sum()).tolist()) if chance]

    def resample_from_infostate(self, seat: int, sampler: Callable[[], float]) -> Self:
        """A determinization, as `Game.resample` makes it. No moves lead to it, so its `history` is empty."""
        if self.game is None:
            raise BadInput("there is nothing to resample before the cards are dealt")
        world = self.game.resample(seat, int(sampler() * 2**52))
        return type(self)(self.get_game(), world, {seat: self._told.get(seat, (0, ""))})

    def recalled(self, seat: int) -> str:
        """The seat's hand, and a line for each event that it has watched."""
        if self.game is None:
            return f"seat {seat} waits for the deal"
        count, text = self._told.get(seat, (0, ""))
        for event in (events := self.game.events(seat, count)):
            text += f"\n{event['seat']} {event.get('move', event['kind'])}: {' '.join(event['cards'])}"
            if twin := event.get(self.game.spec.presentation.card_field or ""):
                text += f" with another {twin}"
        self._told[seat] = count + len(events), text
        return f"seat {seat} holds {' '.join(self.game.hand(seat))}{text}"

    def _deals_to_pick(self) -> list[tuple[bytes, float]]:
        return [] if self._deck else self.get_game().deals

    def _legal_actions(self, seat: int) -> list[int]:
        return self.game.legal_actions() if self.game else []

    def _apply_action(self, action: int) -> None:
        if self.game:
            self.game.step(action)
            return
        deals, rules = self._deals_to_pick(), self.get_game()
        if action not in (range(len(deals)) if deals else dict(self.chance_outcomes())):
            raise BadInput(f"there is no deal {action}" if deals else f"the pack has no card {action} left to lay")
        self._deck += deals[action][0] if deals else bytes([action])
        if len(self._deck) == len(rules.pack.cards):
            self.game = deal_game(rules.variant, rules.options, 0, np.array([list(self._deck)], np.int8), dealer=0)

    def _action_to_string(self, seat: int, action: int) -> str:
        if seat == pyspiel.PlayerId.CHANCE:
            deals = self._deals_to_pick()
            return " ".join(self.get_game().pack.write(deals[action][0] if deals else [action]))
        return self.game.move_of(action) if self.game and action in self.game.legal_actions() else f"action {action}"

    def __str__(self) -> str:
        if self.game is None:
            return " ".join(self.get_game().variant.cards[card] for card in self._deck)
        return "\n\n".join(self.game.view(seat) for seat in range(self.num_players()))


class Observer:
    """One seat's knowledge. The text is the seat's view, or with `perfect_recall` its hand and all its events.

    The tensor is the observation in both cases, so it does not have perfect recall. A tensor that did would need room
    for `MOST_MOVES` moves. The two must also stay equal for the sake of networks that were trained through OpenSpiel's
    `rl_environment`, which reads the information state if a game has one, and the observation if not.
    """

    def __init__(self, variant: Variant, *, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        self.tensor = np.zeros(variant.observation_size, np.float32)
        self.dict = {"info_state" if perfect_recall else "observation": self.tensor}

    def set_from(self, state: SpielState, seat: int) -> None:
        self.tensor[:] = state.game.observe(seat)["observation"] if state.game else 0

    def string_from(self, state: SpielState, seat: int) -> str:
        return state.recalled(seat) if self._perfect_recall or state.game is None else state.game.view(seat)


class RolloutEvaluator(RandomRolloutEvaluator):  # type: ignore[misc]
    """OpenSpiel's one uniformly random rollout, made directly in the engine, which is several times as fast."""

    def __init__(self, random: np.random.RandomState) -> None:
        super().__init__(random_state=random)
        self._random = random

    def evaluate(self, state: SpielState) -> Any:
        if state.game is None:
            return super().evaluate(state)
        variant, states = state.game.spec, state.game.state_array.take([0])
        loops, room, rewards = variant.rule_loops, np.empty(variant.actions, np.int64), np.zeros(variant.seats)
        to_move = states["to_move"]
        while to_move.item() != NOBODY:
            loops.play(states, room.item(int(self._random.random() * loops.legal(states, room))), variant.no_decks)
        pay(states[0], rewards)
        return rewards


def state_of(game: Game) -> SpielState:
    """A copy of a game in progress, for an OpenSpiel bot. Its `history` is empty.

    Of a match it is the current deal alone, without the points and the events of earlier deals.
    """
    if not isinstance(game, Game):
        raise BadInput(f"state_of needs a meldzoo Game, such as new_game gives, not {brief(game)}")
    deal = _current_deal(game) if game.rule_options.match else game.copy()
    return SpielState(_loaded(game.variant, _parameters(game.rule_options)), deal)


def _current_deal(match: Game) -> Game:
    """The match's current deal as a game of its own, which pays the margin of that deal."""
    states = match.state_array.copy()
    states["scores"] -= states["opening_scores"]
    states["opening_scores"] = states["first_scores"] = 0
    states["match"], states["truncated"], states["deals"] = False, False, 1
    states["winner"] = best_side(states[0]) if match.over else NOBODY
    watched = match.history_reader(now=True)().by_seat
    history = History(states.copy(), tuple(_since_last_deal(entries) for entries in watched))
    options = match.rule_options.model_copy(update={"match": False})
    return Game(match.spec, options, states, game_id=match.id, history=history)


def _since_last_deal(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    return entries[max((index for index, entry in enumerate(entries) if entry.kind == "deal"), default=0) :]


def _loaded(variant: str, parameters: dict[str, Any]) -> SpielGame:
    return _CLASSES[variant](parameters)


_CLASSES: dict[str, Any] = {name: type(SpielGame.__name__, (SpielGame,), {"variant": spec(name)}) for name in VARIANTS}
for _class in _CLASSES.values():
    pyspiel.register_game(_game_type(_class.variant), _class)
