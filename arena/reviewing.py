"""Reviews: what each of a seat's decisions cost, by search from what that seat knew."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from meldzoo.agents import Agent, load
from meldzoo.agents.search.determinized import Search
from meldzoo.arena.plan import benchmark_streams
from meldzoo.arena.statistics import Interval, mean_and_interval
from meldzoo.common.errors import BadInput
from meldzoo.common.processes.cores import cores
from meldzoo.common.processes.pool import with_helpers
from meldzoo.common.validation import whole_number
from meldzoo.envs import Game, batch_of, replay, spec
from meldzoo.envs.records import Record, checked_record, positions, record_from_stream
from meldzoo.envs.seeds import checked_seed


@dataclass(frozen=True)
class Decision:
    """One reviewed `move`, the `best` move that search found, and the `loss` in points with its 95% `interval`."""

    number: int
    """The move's place in the record, from 1."""
    deal: int
    kind: str
    """That of the move's first event, like `lead` or `discard`."""
    move: str
    best: str
    """`move` itself, unless search found a better one."""
    loss: float
    """The points of margin by which `best` leads. Never negative."""
    interval: Interval
    unbiased_loss: float
    """For means over many games. It is negative if search's move then did worse, which `loss` counts as 0."""


@dataclass(frozen=True)
class KindLoss:
    """The mean `loss` in points a game on one `kind` of move, with its 95% `interval` over the games."""

    kind: str
    decisions: float
    """In a game."""
    loss: float
    """Points a game."""
    interval: Interval | None
    """Over the games, if there are several."""


def review(record: Mapping[str, Any], seat: int = 0, *, by: Any = "search", seed: int = 0) -> list[Decision]:
    """A `Decision` for each move in the `record` at which the `seat` had a choice.

    `by` names the search that judges, like `"search,budget=512"`, and `seed` fixes the worlds that it samples.
    """
    search, seed = reviewer(by), checked_seed(seed)
    return [judge(search, *each, seed) for each in decisions_in(checked_record(record), seat)]


def review_agent(
    variant: str, agent: Any, deals: int = 50, seed: int = 0, *, by: Any = "search", **options: Any
) -> list[KindLoss]:
    """Where an `agent` loses its points, by kind of move, the costliest first.

    It plays every seat in so many `deals` of the `variant`, under the rule `options`, and one seat of each is reviewed.
    `seed` fixes the deals and the search, and `by` is as in `review`.
    """
    game, player, search, seed = spec(variant), load(agent).clone(), reviewer(by), checked_seed(seed)
    rules, starts = game.keyword_options(options), benchmark_streams(seed, deals)
    player.reseed(seed)
    dealt = (record_from_stream(game, rules, start, []) | {"seed": number} for number, start in enumerate(starts))
    jobs = [(_played(record, player), number % game.seats) for number, record in enumerate(dealt)]
    reviews = with_helpers(jobs, partial(_reviewed, search, seed), cores() if search.is_portable else 1)
    return losses_by_kind(decisions for _, decisions in reviews)


def losses_by_kind(reviews: Iterable[Sequence[Decision]]) -> list[KindLoss]:
    """The means over several games' reviews, the costliest kind first. None is negative.

    For one game they add up its `loss`es. Over several, the noise in those would pile up, so `unbiased_loss` counts.
    """
    games, found = list(reviews), []
    loss_of = attrgetter("unbiased_loss" if len(games) > 1 else "loss")
    for kind in sorted({decision.kind for game in games for decision in game}):
        losses = [[loss_of(each) for each in game if each.kind == kind] for game in games]
        sums = np.array([sum(each) for each in losses], np.float64)
        interval = None
        if len(games) > 1:
            low, high = mean_and_interval(sums)[1]
            interval = max(0.0, low), max(0.0, high)
        found.append(KindLoss(kind, sum(map(len, losses)) / len(games), max(0.0, float(sums.mean())), interval))
    return sorted(found, key=lambda each: -each.loss)


def reviewer(by: Any) -> Search:
    if not isinstance(search := load(by), Search):
        raise BadInput(f"a review is by a search, like search,base={search.name}, and {search.name} is none")
    return search.clone()


def decisions_in(record: Record, seat: int) -> list[tuple[Game, str, int]]:
    """Each position in which the seat had a choice, with its move and that move's number."""
    whole_number("seat", seat, 0, spec(record.variant).seats - 1)
    moves = iter(enumerate(record.moves, 1))
    return [
        (game.copy(), step[1], step[0])
        for game in positions(record)
        if (step := next(moves, None)) and game.to_move == seat and len(game.legal_actions()) > 1
    ]


def judge(search: Search, game: Game, move: str, number: int, seed: int = 0) -> Decision:
    """It depends on what the seat knew alone, and not on the rest of the record."""
    seat, action, after = game.to_move or 0, game.action_of(move), game.copy()
    after.step(action)
    kind = after.events(seat, len(game.events(seat)))[0]["kind"]
    search.reseed(seed + number)
    best, leads = search.challenge(batch_of([game], history=search.history), action)
    points = leads * game.spec.points_per_reward
    loss, interval = mean_and_interval(points) if len(points) > 1 else (float(points[0]), (float(points[0]),) * 2)
    made = partial(Decision, number, game.table(seat)["deal"], kind, game.move_of(action), unbiased_loss=loss)
    return made(game.move_of(best), loss, interval) if loss > 0 else made(game.move_of(action), 0.0, (0.0, 0.0))


def _played(record: dict[str, Any], player: Agent) -> dict[str, Any]:
    game = replay(record)
    while not game.over:
        game.play(player.choose(game))
    return game.record()


def _reviewed(search: Search, seed: int, job: tuple[dict[str, Any], int]) -> list[Decision]:
    return review(*job, by=search, seed=seed)
