"""Duplicate deals: each deck is played from every side, so that the luck of the cards cancels out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import Agent, AgentFault
from meldzoo.arena.playing import play_games
from meldzoo.envs.batches.making import deal_batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.records import record_from_stream

DECKS_AT_ONCE = 1024


class Duel(NamedTuple):
    """What agent a made of each deck against agent b, as a mean over the deck's games."""

    margins: NDArray[np.float64]  # [decks]: points a deal of a's sides, minus those of b's.
    wins: NDArray[np.float64]  # [decks]: the share of the wins that went to a's sides.
    tallies: NDArray[np.float64]  # [2, tallies]: for one side of a, then of b, a deal, over all the decks.
    unfinished: int = 0  # Matches that were cut off at `max_deals`.

    def reversed(self) -> "Duel":
        return Duel(0 - self.margins, 1 - self.wins, self.tallies[::-1], self.unfinished)


def in_parts(starts: NDArray[np.uint64]) -> Iterator[NDArray[np.uint64]]:
    return (starts[first : first + DECKS_AT_ONCE] for first in range(0, len(starts), DECKS_AT_ONCE))


def lineups(sides: int) -> NDArray[np.bool_]:
    """[games, sides]: where a sits. Each agent takes each side alone, with the other agent on all the rest."""
    alone = np.eye(sides, dtype=np.bool_)
    return alone if sides == 2 else np.vstack([alone, ~alone])


def duel(variant: Variant, options: MatchOptions, a: Agent, b: Agent, starts: NDArray[np.uint64]) -> Duel:
    """Play the deal, or the match, of each random stream in every lineup."""
    return joined([_duel(variant, options, a, b, part) for part in in_parts(starts)])


def joined(parts: Sequence[Duel]) -> Duel:
    margins, wins, tallies, unfinished = zip(*parts, strict=True)
    means = np.average(tallies, axis=0, weights=list(map(len, margins)))
    return Duel(np.concatenate(margins), np.concatenate(wins), means, sum(unfinished))


def _duel(variant: Variant, options: MatchOptions, a: Agent, b: Agent, starts: NDArray[np.uint64]) -> Duel:
    sides, games = variant.sides, len(lineups(variant.sides))
    is_a = lineups(sides).repeat(len(starts), axis=0)
    batch = deal_batch(variant, options, np.tile(starts, games), history=a.history or b.history)
    try:
        ended = play_games(batch, [b, a], is_a.astype(np.int64)).outcomes
    except AgentFault as fault:
        fault.record = record_from_stream(variant, options, starts[fault.row % len(starts)], fault.actions)
        raise

    scores, won = ended.scores[:, :sides], ended.won[:, :sides]
    margins = (scores.mean(axis=1, where=is_a) - scores.mean(axis=1, where=~is_a)) / ended.deals
    # A game without a winner, such as a match that was cut off, goes to the sides with the highest score.
    has_winner = won.any(axis=1, keepdims=True)
    winners = np.where(has_winner, won, scores == scores.max(axis=1, keepdims=True))
    wins = (winners & is_a).sum(axis=1) / winners.sum(axis=1)
    tallies = [each[:, :sides] / ended.deals[:, None] for each in ended.tallies.values()]
    by_deck = (each.reshape(games, -1).mean(axis=0) for each in (margins, wins))
    by_agent = np.array([[each[own].mean() for each in tallies] for own in (is_a, ~is_a)])
    return Duel(next(by_deck), next(by_deck), by_agent, int((~has_winner).sum()) if options.match else 0)
