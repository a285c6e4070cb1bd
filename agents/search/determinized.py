"""Determinized search: sample the hidden cards many times, and roll out each of the likeliest moves in those worlds.

All the moves meet the same worlds (common random numbers), and those that fall clearly behind are dropped (racing).
"""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil, inf
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from meldzoo.agents.base import FEW_DECKS, Actions, Agent
from meldzoo.agents.bots.champion import Champion
from meldzoo.agents.faults import AgentFault
from meldzoo.agents.match_equity import MatchEquity
from meldzoo.agents.search.beliefs import Beliefs
from meldzoo.agents.search.endings import reward_when_solved, solved, solver_for
from meldzoo.common.validation import Settings
from meldzoo.envs import Batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import has_stock

# With a stock, a value soon ends a rollout, since it averages over the draws. Without one, rollouts go to the deal's
# end: they are longer, so they are fewer.
WORLDS_WITH_A_STOCK, DEPTH_WITH_A_STOCK, WORLDS_WITHOUT = 256, 12, 128
MORE_WORLDS = {"pinochle-2p": 640}  # Its rollouts are so quick that a move still takes less than a second.
MOST_WORLDS = 100_000
GAMES_AT_ONCE = 1024
MOST_ROLLOUTS = 8192  # At one time.
ROUNDS = (
    1,
    1,
    2,
    4,
)  # The budget is spent in these proportions. After each, moves that are clearly behind are dropped.
FEWEST_WORLDS = sum(ROUNDS)
FEWEST_TO_DROP = 32  # Worlds, or a quarter of the budget if that is fewer.
TIME_SHARE = 0.7  # Of the time that is left, what a round may plan to use.
LEAD = 0.7  # Standard errors by which a move must lead the base agent's to be played,
LEAD_OF_THE_UNLIKELY = 1.2  # and so many more if the base agent scores it as low as its `prune_margin`.
LAG = 1.0  # Standard errors by which a move must trail the base agent's to be dropped.

# A champion never changes, so every search on it shares the beliefs: by release and bidding, then variant and rules.
OF_CHAMPIONS: dict[tuple[str, str | None], dict[tuple[str, str], Beliefs]] = defaultdict(dict)


class SearchSettings(Settings):
    base: str = Field(default="champion", description="The agent that proposes the moves and plays them out.")
    budget: int | None = Field(
        default=None, ge=FEWEST_WORLDS, le=MOST_WORLDS, description="The most determinizations for one move."
    )
    seconds: float | None = Field(default=None, gt=0, le=3600, description="The most time for one move.")
    moves: int = Field(
        default=4, ge=2, le=1000, description="How many of the base agent's favourite moves are compared."
    )
    depth: int | None = Field(
        default=None, ge=1, description="Steps after which a trained base agent's value ends a rollout."
    )
    beliefs: bool = Field(default=False, description="Weigh the worlds by what the others' moves imply.")

    def worlds_for(self, variant: Variant) -> int:
        """How many there are when the clock does not decide."""
        usual = WORLDS_WITH_A_STOCK if has_stock(variant) else WORLDS_WITHOUT
        return self.budget or MORE_WORLDS.get(variant.name, usual)

    def depth_for(self, variant: Variant) -> float:
        return self.depth or (DEPTH_WITH_A_STOCK if has_stock(variant) else inf)


class Candidates(NamedTuple):
    """[games, moves] each. The first move of a game is the one to beat."""

    moves: Actions
    alive: NDArray[np.bool_]
    """Which of the places a game fills."""
    leads_needed: NDArray[np.floating]
    """In standard errors."""


class Search(Agent):
    """Plays the base agent's move unless another does better: by the deal's margin, or by the equity of a match."""

    decks_at_once = FEW_DECKS

    def __init__(self, name: str, base: Agent, settings: SearchSettings, seed: int | None = None) -> None:
        self.inner_agents, self.settings = (base,), settings
        self.history, self.is_portable, self.bidding = base.history, base.is_portable, base.bidding
        self._beliefs = OF_CHAMPIONS[base.release, base.bidding] if isinstance(base, Champion) else {}
        super().__init__(name, seed)

    @property
    def base(self) -> Agent:
        return self.inner_agents[0]

    def act(self, batch: Batch) -> Actions:
        actions = np.empty(len(batch), np.int64)
        solver = solver_for(batch.variant)
        exact = solver.solvable(batch.state_array) if solver else np.zeros(len(batch), np.bool_)
        if solver and exact.any():
            endings = batch.subset(np.flatnonzero(exact))
            actions[exact] = solved(solver, endings, self.base.act(endings))
        if not exact.all():
            actions[~exact] = self._compare(batch.subset(np.flatnonzero(~exact)))
        return actions

    def challenge(self, position: Batch, action: int) -> tuple[int, NDArray[np.float64]]:
        """For one game: the move that search prefers to `action`, if any, and its lead in each of many worlds.

        Those are fresh, and are played to the deal's end, since the worlds and the values that picked the move would
        flatter it. A lead is in the units of a single deal's reward, also in a match. If it is exact, there is one.
        """
        deal = position.copy(history=self.history).until_next_deal()
        if (solver := solver_for(position.variant)) and solver.solvable(position.state_array)[0]:
            best = solved(solver, deal, np.array([action]))[0]
            if best == action:
                return action, np.zeros(1)
            made, most = (reward_when_solved(solver, deal, each) for each in (action, best))
            return int(best if most > made else action), _as_in_a_single_deal(deal, np.array([most - made]))
        favourites, hopeful, _ = self._favourites(position)
        moves = np.array([[action, *favourites[hopeful & (favourites != action)]]])
        best = self._race(deal, Candidates(moves, np.ones(moves.shape, np.bool_), np.full(moves.shape, LEAD)))[0]
        if best == action:
            return action, np.zeros(1)
        pair, beliefs, both = np.array([[action, best]]), self._beliefs_for(deal), np.ones((1, 2), np.bool_)
        sizes = _parts(2 * (self.settings.budget or WORLDS_WITHOUT), MOST_ROLLOUTS // 2)
        results = np.hstack([self._results(self._worlds(deal, size, beliefs), pair, both, inf)[0] for size in sizes])
        return int(best), _as_in_a_single_deal(deal, (results[1] - results[0]).astype(np.float64))

    def _compare(self, batch: Batch) -> Actions:
        candidates = self._favourites(batch)
        try:
            return self._race(batch.copy(history=self.history).until_next_deal(), candidates)
        except AgentFault as fault:  # Blame the real game that was being searched.
            fault.row = batch.origins[fault.row]
            raise

    def _race(self, batch: Batch, candidates: Candidates) -> Actions:
        (moves, alive, leads_needed), settings = candidates, self.settings
        total, squares, count = np.zeros((3, *moves.shape))  # Of each move's result less that of the first.
        lead = error = total
        beliefs = self._beliefs_for(batch)
        for size in self._rounds(batch):
            if not len(racing := np.flatnonzero(alive[:, 1:].any(axis=1))):
                break
            at_once = max(1, GAMES_AT_ONCE // (3 * size))
            for rows in np.array_split(racing, ceil(len(racing) / at_once)):
                for part in _parts(size, max(1, MOST_ROLLOUTS // alive[rows].sum())):
                    worlds = self._worlds(batch.take(rows), part, beliefs)
                    results = self._results(worlds, moves[rows], alive[rows], settings.depth_for(batch.spec))
                    gains = (results - results[:, :1]) * alive[rows, :, None]
                    total[rows] += gains.sum(axis=2)
                    squares[rows] += (gains**2).sum(axis=2)
                    count[rows] += part * alive[rows]
            lead = total / count.clip(1)
            error = np.sqrt((squares / count.clip(1) - lead**2).clip(0) / (count - 1).clip(1))
            if count.max() >= min(FEWEST_TO_DROP, settings.worlds_for(batch.spec) // 4):
                alive[:, 1:] &= (lead + LAG * error > 0)[:, 1:]
        merits = np.where(alive, lead - leads_needed * error, -np.inf)
        best: Actions = moves[np.arange(len(moves)), merits.argmax(axis=1)]
        return best

    def _rounds(self, batch: Batch) -> Iterator[int]:
        """The worlds of each. Against the clock they double, for as long as the pace of the last one allows."""
        settings = self.settings
        if settings.seconds is None:
            yield from (share * settings.worlds_for(batch.spec) // FEWEST_WORLDS for share in ROUNDS)
            return
        deadline, size, used = monotonic() + settings.seconds * len(batch), FEWEST_WORLDS, 0
        most = settings.budget or MOST_WORLDS
        while size > 0:
            began = monotonic()
            yield size
            used, now = used + size, monotonic()
            size = min(used, most - used, int(TIME_SHARE * size * (deadline - now) / max(now - began, 1e-6)))

    def _beliefs_for(self, batch: Batch) -> Beliefs | None:
        if not self.settings.beliefs:
            return None
        key = batch.variant, batch.rule_options.model_dump_json(exclude=set(MatchOptions.model_fields))
        if key not in self._beliefs:
            self._beliefs[key] = Beliefs(self.base, batch.variant, **batch.options)
        return self._beliefs[key]

    def _favourites(self, batch: Batch) -> Candidates:
        """The base agent's best scored actions, in order."""
        legal = batch.legal
        places = np.arange(min(self.settings.moves, legal.counts.max()))
        scores = self.base.scores(batch)
        order = np.lexsort((self._random.random(len(scores)), -scores, legal.rows))
        picks = order[legal.starts[:, None] + np.minimum(places, legal.counts[:, None] - 1)]
        doubt = (scores[picks[:, :1]] - scores[picks]) / self.base.prune_margin
        alive = (doubt < 1) & (places < legal.counts[:, None])
        return Candidates(legal.actions[picks], alive, LEAD + LEAD_OF_THE_UNLIKELY * doubt)

    def _worlds(self, games: Batch, copies: int, beliefs: Beliefs | None) -> Batch:
        if beliefs:
            return beliefs.resample(games, self._fresh_seed(), copies=copies)
        return games.take(np.arange(len(games)).repeat(copies)).resample(self._fresh_seed(), bidding=self.bidding)

    def _results(self, worlds: Batch, moves: Actions, alive: NDArray[np.bool_], depth: float) -> NDArray[np.float32]:
        """[games, moves, worlds]: the mover's reward. All the moves of a game are tried in the same worlds."""
        count = len(worlds) // len(moves)
        game, move = np.nonzero(alive)
        trials = worlds.take((game[:, None] * count + np.arange(count)).ravel())
        results = np.zeros((*moves.shape, count), np.float32)
        results[game, move] = self._roll_out(trials, moves[game, move].repeat(count), depth).reshape(-1, count)
        return results

    def _roll_out(self, trials: Batch, actions: Actions, depth: float) -> NDArray[np.float32]:
        """The mover's reward in each game, or its value at the mover's first decision beyond the depth."""
        seats, rewards, steps = trials.seats.copy(), np.zeros(len(trials), np.float32), 0
        going, equity = np.arange(len(trials)), MatchEquity.of(trials) if trials.rule_options.match else None
        while len(trials):
            paid, done = trials.step(actions)
            if equity and done.any():
                paid[done] = np.tile(equity.after(trials.outcomes(paid, done)), trials.spec.seats // trials.spec.sides)
            rewards[going[done]] = paid[done, seats[going[done]]]
            trials, going, steps = trials.subset(np.flatnonzero(~done)), going[~done], steps + 1
            if not len(trials):
                break
            if steps < depth:
                actions = self.base.act(trials)  # It is quicker, as a forced move needs no network.
                continue
            _, values, actions = self.base.evaluate(trials)
            if values is not None:
                valued = (trials.seats == seats[going]) & (trials.legal.counts > 1)
                rewards[going[valued]] = values[valued]
                trials, going, actions = trials.subset(np.flatnonzero(~valued)), going[~valued], actions[~valued]
        return rewards

    def _decided_by(self, variant: Variant) -> list[Any]:
        settings = self.settings
        worlds = settings.budget if settings.seconds else settings.worlds_for(variant)
        resolved = [worlds, settings.seconds, settings.moves, settings.depth_for(variant), settings.beliefs]
        return ["search", resolved, [ROUNDS, FEWEST_TO_DROP, LEAD, LEAD_OF_THE_UNLIKELY, LAG]]

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        self.base.reseed(self._fresh_seed())


def _as_in_a_single_deal(deal: Batch, leads: NDArray[np.float64]) -> NDArray[np.float64]:
    """In a match, the `leads` are in match equity."""
    if not deal.rule_options.match:
        return leads
    return leads / float(MatchEquity.of(deal).slopes(deal.opening_scores())[0, deal.seats[0] % deal.spec.sides])


def _parts(total: int, most: int) -> list[int]:
    return [min(most, total - first) for first in range(0, total, most)]
