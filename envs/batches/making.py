"""Making batches: of new games, or of games in progress."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meldzoo.common.errors import BadInput
from meldzoo.common.threads import in_parts
from meldzoo.common.validation import brief, whole_number
from meldzoo.envs.batches.batch import Batch, checked_threads, room_for
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import NOBODY
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import Game
from meldzoo.envs.history.of_batch import BatchHistory, UnreadHistory
from meldzoo.envs.registry import spec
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
    **options: Any,
) -> Batch:
    """`n` games under the given rule options. The first is the one that `new_game` deals from the same seed.

    Every match begins at `scores`, if they are given. With `history`, the batch keeps what each seat has watched.
    It steps, observes and works out features on so many `threads`, whose number changes no result.
    """
    found = spec(variant)
    rules = found.keyword_options(options)
    starts = streams(Purpose.PLAY, checked_seed(seed), whole_number("the number of games", n, 1, MOST_GAMES))
    with room_for(n):
        first_scores = found.checked_scores(rules, scores)
        return deal_batch(found, rules, starts, first_scores, history=history, threads=checked_threads(threads))


def deal_batch(
    variant: Variant,
    options: MatchOptions,
    starts: NDArray[np.uint64],
    scores: ArrayLike = (),
    *,
    history: bool = False,
    threads: int = 1,
) -> Batch:
    """Deal a game from each random stream, and deal again any that is over before its first move."""
    states = variant.blank_states(options, starts, scores)
    in_parts(lambda part: variant.rule_loops.begin(states[part], variant.no_decks), len(states), threads)
    rows = np.flatnonzero(states["to_move"] == NOBODY)
    while len(rows):
        dealt = states.take(rows)
        variant.rule_loops.begin(dealt, variant.no_decks)
        states.put(rows, dealt)
        rows = rows[dealt["to_move"] == NOBODY]
    past = BatchHistory.dealt(variant, states) if history else None
    return Batch(variant, options, states, past=past, threads=threads)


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
