"""Duplicate deals: each deck is played from every side, so that the luck of the cards cancels out."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import Agent, AgentFault
from meldzoo.agents.base import Answer
from meldzoo.arena.luck import LuckAdjuster, margins_of
from meldzoo.arena.playing import Supervised, Watcher, play_games
from meldzoo.envs.batches.making import deal_batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.records import record_from_stream

DECKS_AT_ONCE = 1024
COUNTS, TEXTS = ("cut_off", "faults", "answers", "refusals"), "first_faults"
BY_DECK = ("margins", "wins", "adjusted", *COUNTS)
BY_AGENT = ("faults", "answers", "refusals", "tallies", "clock", "first_faults")


class Duel(NamedTuple):
    """What agent a made of each deck against agent b. An axis of length 2 has a's figures, and then b's."""

    margins: NDArray[np.float64]
    """[decks]: the points a deal of a's sides less those of b's, as a mean over the deck's games."""
    wins: NDArray[np.float64]
    """[decks]: the share of the wins that went to a's sides."""
    cut_off: NDArray[np.int64]
    """[decks]: the matches that reached `max_deals`."""
    faults: NDArray[np.int64]
    """[2, decks]: the moves that a stand-in had to make."""
    answers: NDArray[np.int64]
    """[2, decks]: the calls of a text agent."""
    refusals: NDArray[np.int64]
    """[2, decks]: those of its answers that were refused and asked for again."""
    tallies: NDArray[np.float64]
    """[2, tallies]: for one side in one deal, over all the decks."""
    clock: NDArray[np.float64]
    """[2, 2]: the moves, and the seconds that they took."""
    first_faults: tuple[str, ...] = ("", "")
    adjusted: NDArray[np.float64] | None = None
    """[decks]: the luck-adjusted margins."""

    @classmethod
    def of_json(cls, fields: dict[str, Any]) -> "Duel":
        """Raises KeyError, TypeError or ValueError if they are not a duel's."""
        decks = len(fields["margins"])
        fields = dict.fromkeys(("answers", "refusals"), np.zeros((2, decks))) | fields
        names = [name for name in cls._fields if fields[name] is not None]
        arrays = {name: np.array(fields[name], int if name in COUNTS else float) for name in names if name != TEXTS}
        if any(arrays[name].shape[-1:] != (decks,) for name in BY_DECK if name in arrays):
            raise ValueError("the figures are not of the same decks")
        return cls(first_faults=tuple(fields[TEXTS]), **arrays)

    def as_json(self) -> dict[str, Any]:
        """Without a text agent it has no `answers` and no `refusals`."""
        unsaid = () if self.answers.any() else ("answers", "refusals")
        return {name: value for name, value in self._asdict().items() if name not in unsaid}

    def reversed(self) -> "Duel":
        by_agent = {name: getattr(self, name)[::-1] for name in BY_AGENT}
        adjusted = None if self.adjusted is None else 0 - self.adjusted
        return self._replace(margins=0 - self.margins, wins=1 - self.wins, adjusted=adjusted, **by_agent)

    def first(self, decks: int) -> "Duel":
        by_deck = {name: getattr(self, name) for name in BY_DECK}
        return self._replace(**{name: each[..., :decks] for name, each in by_deck.items() if each is not None})


def joined(parts: Sequence[Duel]) -> Duel:
    margins, wins, cut_off, faults, answers, refusals, tallies, clocks, texts, adjusted = zip(*parts, strict=True)
    return Duel(
        np.concatenate(margins),
        np.concatenate(wins),
        np.concatenate(cut_off),
        np.hstack(faults),
        np.hstack(answers),
        np.hstack(refusals),
        np.average(tallies, axis=0, weights=list(map(len, margins))),
        np.sum(clocks, axis=0),
        tuple(next(filter(None, each), "") for each in zip(*texts, strict=True)),
        None if any(each is None for each in adjusted) else np.concatenate(adjusted),
    )


def in_parts(starts: NDArray[np.uint64]) -> Iterator[NDArray[np.uint64]]:
    return (starts[first : first + DECKS_AT_ONCE] for first in range(0, len(starts), DECKS_AT_ONCE))


def lineups(sides: int) -> NDArray[np.bool_]:
    """[games, sides]: where a sits. Each agent takes each side alone, with the other agent on all the rest."""
    alone = np.eye(sides, dtype=np.bool_)
    return alone if sides == 2 else np.vstack([alone, ~alone])


def duel(variant: Variant, options: MatchOptions, a: Agent, b: Agent, starts: NDArray[np.uint64]) -> Duel:
    """Play the deal, or the match, of each random stream in every lineup."""
    return joined([DuelBatch(variant, options, (a, b), part).play() for part in in_parts(starts)])


class DuelBatch:
    """Some decks, played in every lineup as one batch."""

    def __init__(
        self,
        variant: Variant,
        options: MatchOptions,
        agents: tuple[Agent, Agent],
        starts: NDArray[np.uint64],
        stand_in: Agent | None = None,
        luck_seed: int | None = None,
        watchers: Sequence[Watcher] = (),
    ) -> None:
        """With a `luck_seed` the margins are also adjusted, against the later of the agents that is deterministic."""
        self._variant, self._options, self._starts = variant, options, starts
        self._is_a = lineups(variant.sides).repeat(len(starts), axis=0)
        watchers_of: list[list[Watcher]] = [[*watchers], [*watchers]]
        self._adjuster, self._watched = None, 0 if agents[1].is_deterministic else 1
        if luck_seed is not None and (baseline := agents[1 - self._watched]).is_deterministic:
            self._adjuster = LuckAdjuster(baseline, self._is_a ^ bool(self._watched), luck_seed)
            watchers_of[self._watched].append(self._adjuster.watch)
        self._agents = [Supervised(agents[at], len(self._is_a), stand_in, watchers_of[at]) for at in range(2)]
        history = any(agent.history for agent in (*agents, stand_in) if agent)
        self._batch = deal_batch(variant, options, np.tile(starts, len(self._is_a) // len(starts)), history=history)
        self._ids = self._batch.ids

    def play(self) -> Duel:
        try:
            self._played = play_games(self._batch, self._agents[::-1], self._is_a.astype(np.int64))
        except AgentFault as fault:
            start = self._starts[fault.row % len(self._starts)]
            fault.record = record_from_stream(self._variant, self._options, start, fault.actions)
            raise
        return self._duel()

    def _duel(self) -> Duel:
        ended, sides, is_a = self._played.outcomes, self._variant.sides, self._is_a
        scores, won = ended.scores[:, :sides], ended.won[:, :sides]
        # A game without a winner, such as a match that was cut off, goes to the sides with the highest score.
        has_winner = won.any(axis=1, keepdims=True)
        winners = np.where(has_winner, won, scores == scores.max(axis=1, keepdims=True))
        tallies = [each[:, :sides] / ended.deals[:, None] for each in ended.tallies.values()]
        gains = self._adjuster.gains * (-1 if self._watched else 1) if self._adjuster else None
        answers, refusals = np.zeros((2, 2, len(self._starts)), np.int64)
        for at, game, answer in self._answers():
            answers[at, game % len(self._starts)] += 1
            refusals[at, game % len(self._starts)] += answer.asked_again
        return Duel(
            self._by_deck(margins_of(scores, is_a) / ended.deals).mean(axis=0),
            self._by_deck((winners & is_a).sum(axis=1) / winners.sum(axis=1)).mean(axis=0),
            self._by_deck(np.asarray(~has_winner & self._options.match)).sum(axis=0),
            np.stack([self._by_deck(agent.faults).sum(axis=0) for agent in self._agents]),
            answers,
            refusals,
            np.array([[each[own].mean() for each in tallies] for own in (is_a, ~is_a)]),
            np.array([[agent.moves, agent.seconds] for agent in self._agents]),
            tuple(agent.first_fault for agent in self._agents),
            None if gains is None else self._by_deck(gains).mean(axis=0),
        )

    def records(self, names: tuple[str, str]) -> bytes:
        """A line of JSON for each game, deck by deck."""
        variant, actions, lines = self._variant, self._played.actions_by_game(), []
        for game in self._by_deck(np.arange(len(actions))).T.ravel().tolist():
            start = self._starts[game % len(self._starts)]
            players = [names[not self._is_a[game, seat % variant.sides]] for seat in range(variant.seats)]
            record = record_from_stream(variant, self._options, start, actions[game].tolist()) | {"players": players}
            lines.append(json.dumps(record, separators=(",", ":")) + "\n")
        return "".join(lines).encode()

    def transcript(self, names: tuple[str, str], first_deck: int) -> bytes:
        """A line of JSON for each answer of a text agent so far, game by game. Decks and lineups count from 1."""
        lines = []
        for at, game, answer in sorted(self._answers(), key=lambda each: divmod(each[1], len(self._starts))[::-1]):
            lineup, deck = divmod(game, len(self._starts))
            place = {"agent": names[at], "against": names[1 - at], "deck": first_deck + deck + 1, "lineup": lineup + 1}
            said = {"prompt": answer.prompt, "answer": answer.text, "move": answer.move, "refusal": answer.refusal}
            lines.append(json.dumps(place | {"seat": answer.seat} | said) + "\n")
        return "".join(lines).encode()

    def _answers(self) -> list[tuple[int, int, Answer]]:
        """Each with its agent's place and its game's row."""
        heard = [(at, answer) for at, agent in enumerate(self._agents) for answer in agent.answers]
        rows = {game: row for row, game in enumerate(self._ids.tolist())} if heard else {}
        return [(at, rows[answer.game], answer) for at, answer in heard if answer.game in rows]

    def _by_deck(self, by_game: NDArray[Any]) -> NDArray[Any]:
        """[lineups, decks]"""
        return by_game.reshape(-1, len(self._starts))
