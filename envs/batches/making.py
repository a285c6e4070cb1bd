"""Making batches: of new games, or of games in progress."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meldzoo.common.errors import BadInput
from meldzoo.common.threads import in_parts
from meldzoo.common.validation import brief, whole_number
from meldzoo.envs.batches.batch import Batch
from meldzoo.envs.batches.core import checked_threads, room_for
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import NOBODY, Indices, States
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import Game
from meldzoo.envs.history.of_batch import BatchHistory, UnreadHistory
from meldzoo.envs.rule_mix import RuleMix
from meldzoo.envs.seeds import Purpose, checked_seed, streams

MOST_GAMES = 2**20


def make_batch(
    variant: str,
    n: int,
    *,
    seed: int | None = None,
    scores: Sequence[int] | None = None,
    history: bool = False,
    threads: int = 1,
    rule_mix: Mapping[str, Any] | None = None,
    **options: Any,
) -> Batch:
    """A `Batch` of `n` games of the `variant`, under the given rule `options`.

    - `seed`: fixes every deal. The first game is the one that `new_game` deals from the same seed.
    - `scores`: each side's points at the start of every match.
    - `history`: keep the events that each seat has watched, for `Batch.history`.
    - `threads`: how many step the games and compute observations and features. Their number changes no result.
    - `rule_mix`: like `{"pass_cards": [0, 3, 4]}`. Each game draws its own value for those options.

    >>> batch = make_batch("pinochle-2p", 8, seed=0)
    >>> rewards, done = batch.step(batch.masks.argmax(axis=1))
    >>> batch.observations.shape, rewards.shape, done.shape
    ((8, 690), (8, 2), (8,))
    """
    mix = RuleMix(variant, {} if rule_mix is None else rule_mix, **options)
    mix.check()
    seed = checked_seed(seed)
    starts = streams(Purpose.PLAY, seed, whole_number("the number of games", n, 1, MOST_GAMES))
    for target in mix.values.get("target", [mix.usual.target]):
        first_scores = mix.variant.checked_scores(mix.usual.model_copy(update={"target": target}), scores)
    with room_for(n):
        sets = mix.draw(n, np.random.default_rng(seed))
        return deal_mixed(mix, sets, starts, first_scores, history=history, threads=checked_threads(threads))


def deal_batch(
    variant: Variant,
    options: MatchOptions,
    starts: NDArray[np.uint64],
    scores: ArrayLike = (),
    *,
    history: bool = False,
    threads: int = 1,
) -> Batch:
    """Deal a game from each random stream."""
    return _dealt(variant, options, variant.blank_states(options, starts, scores), None, history, threads)


def deal_mixed(
    mix: RuleMix,
    sets: Indices | None,
    starts: NDArray[np.uint64],
    scores: ArrayLike = (),
    *,
    history: bool = False,
    threads: int = 1,
) -> Batch:
    """`deal_batch`, each game under its own of the mix's `sets`. Without them, all have the usual options."""
    if sets is None:
        return deal_batch(mix.variant, mix.usual, starts, scores, history=history, threads=threads)
    states = mix.blank_states.take(sets)
    states["stream"], states["first_scores"][:, : np.shape(scores)[-1]] = starts, scores
    return _dealt(mix.variant, mix.usual, states, mix, history, threads)


def _dealt(
    variant: Variant, options: MatchOptions, states: States, mix: RuleMix | None, history: bool, threads: int
) -> Batch:
    """A game that is over before its first move is dealt again."""
    in_parts(lambda part: variant.rule_loops.begin(states[part], variant.no_decks), len(states), threads)
    rows = np.flatnonzero(states["to_move"] == NOBODY)
    while len(rows):
        dealt = states.take(rows)
        variant.rule_loops.begin(dealt, variant.no_decks)
        states.put(rows, dealt)
        rows = rows[dealt["to_move"] == NOBODY]
    past = BatchHistory.dealt(variant, states) if history else None
    return Batch(variant, options, states, past=past, threads=threads, rule_mix=mix)


def batch_of(games: Iterable[Game], *, history: bool = False) -> Batch:
    """Copies of games in progress, of one variant and the same options. A match's later deals come from its seed.

    The batch has the games' history until it steps. It keeps it up with `history`, or once it has been asked for.
    """
    given = list(games) if isinstance(games, Iterable) else []
    if not given or not all(isinstance(game, Game) for game in given):
        raise BadInput(f"a batch is made of a list of one or more games, not {brief(games)}")
    first = given[0]
    states = first.state_array.repeat(len(given))
    for row, game in enumerate(given):
        if game.over:
            raise BadInput(f"{f'game {row}' if len(given) > 1 else 'the game'} is over, so there is no move to choose")
        if row:
            if (game.variant, game.rule_options) != (first.variant, first.rule_options):
                raise BadInput(f"game {row} has another variant or other options than game 0")
            states.put([row], game.state_array)
    past = UnreadHistory([game.history_reader(now=history) for game in given], np.arange(len(given)))
    ids = np.array([game.id for game in given])
    return Batch(first.spec, first.rule_options, states, ids, past=past.read(first.spec) if history else past)
