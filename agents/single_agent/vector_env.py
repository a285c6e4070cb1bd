"""The Gymnasium vector environment on the batch: the learner is seat 0 of every game, and agents play the others."""

import warnings
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from meldzoo.agents.base import Actions
from meldzoo.agents.single_agent.env import MOST_REDEALS
from meldzoo.agents.single_agent.other_seats import opponent_and_partner
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, unknown, whole_number
from meldzoo.envs import Batch, make_batch, spec
from meldzoo.envs.batches.core import checked_actions, checked_threads, room_for
from meldzoo.envs.batches.making import MOST_GAMES
from meldzoo.envs.core.state import Indices, States
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.multi_agent.aec import ON_ILLEGAL
from meldzoo.envs.seeds import checked_seed

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

SAME_STEP, NEXT_STEP = AUTORESET_MODES = ("SameStep", "NextStep")


def _checked_autoreset(mode: "str | AutoresetMode") -> tuple[str, dict[str, Any]]:
    """The mode's name, and the metadata from which Gymnasium's wrappers learn it."""
    modes = getattr(gymnasium.vector, "AutoresetMode", None)  # Gymnasium has had it since 1.1.
    name = mode.value if modes and isinstance(mode, modes) else mode
    if not isinstance(name, str) or name not in AUTORESET_MODES:
        raise BadInput(f"autoreset_mode must be {SAME_STEP!r} or {NEXT_STEP!r}, not {brief(mode)}")
    if modes:
        return name, {"autoreset_mode": modes(name)}
    if name == SAME_STEP:
        # The wrappers of 1.0 take every environment to be next-step, and would miscount episodes in silence.
        raise BadInput(
            f"same-step autoreset needs Gymnasium 1.1 or later: upgrade, or give autoreset_mode={NEXT_STEP!r}"
        )
    return name, {}


class _Endings:
    """What the learner is told of the games that end within one step."""

    def __init__(self, variant: Variant, games: int) -> None:
        self._variant = variant
        self.rewards = np.zeros(games, np.float32)
        self.done, self.truncated = np.zeros((2, games), np.bool_)
        self.observations = np.full(games, None)

    def add(self, rows: Indices, states: States, rewards: Floats, truncated: Flags) -> None:
        """The next game of a row can end too before the learner has moved in it, and that one does not count."""
        variant, firsts = self._variant, np.flatnonzero(~self.done[rows])
        rows = rows[firsts]
        self.done[rows], self.rewards[rows], self.truncated[rows] = True, rewards[firsts], truncated[firsts]
        seen = np.zeros((len(rows), variant.observation_size), np.float32)
        records, unread = seen.reshape(-1).view(variant.layout.record), np.empty(variant.actions, np.int8)
        room, observe = np.empty(variant.actions, np.int64), variant.observation_loops.observe
        for index, (row, first) in enumerate(zip(rows.tolist(), firsts.tolist(), strict=True)):
            observe(states[first : first + 1], 0, records[index : index + 1], unread, room)
            self.observations[row] = seen[index]


class VectorEnvironment(gymnasium.vector.VectorEnv[Floats, Actions, Any]):
    """Make one with `make_vector`.

    In both autoreset modes the batch deals a finished game anew at once. Under next-step autoreset the new game then
    rests for one step, while its row shows the last observation of the old one.
    """

    def __init__(
        self,
        variant: str,
        n: int,
        opponent: Any,
        partner: Any,
        seed: int | None,
        on_illegal: str,
        autoreset_mode: "str | AutoresetMode",
        threads: int,
        options: dict[str, Any],
    ) -> None:
        self._autoreset_mode, self.metadata = _checked_autoreset(autoreset_mode)
        if on_illegal not in ON_ILLEGAL:
            raise BadInput(unknown("on_illegal", on_illegal, ON_ILLEGAL))
        self._variant = found = spec(variant)
        self._options, self._on_illegal, self._warned = found.keyword_options(options), on_illegal, False
        self._opponent, self._partner = opponent_and_partner(found, self._options, opponent, partner)
        self._seeds = np.random.default_rng(checked_seed(seed))
        self._batch: Batch | None = None
        self._threads = checked_threads(threads)

        self.num_envs = whole_number("the number of games", n, 1, MOST_GAMES)
        self._resting = np.zeros(self.num_envs, np.bool_)  # The rows whose next action is ignored.
        self.single_observation_space = spaces.Box(found.layout.low, found.layout.high)
        self.single_action_space = spaces.Discrete(found.actions)
        with room_for(n):
            self.observation_space = batch_space(self.single_observation_space, n)
        self.action_space = batch_space(self.single_action_space, n)

    @property
    def batch(self) -> Batch:
        """The games, with the learner to move in each, for their `legal` actions and `features`. Do not step it.

        In both autoreset modes, a row whose game has just ended already holds the next game.
        """
        if self._batch is None:
            raise RuntimeError("call reset() first: no game has been dealt")
        return self._batch

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        if options:
            raise BadInput(f"this environment's reset takes no options, like {next(iter(options))!r}")
        if seed is not None:
            super().reset(seed=checked_seed(seed))
            self._seeds = np.random.default_rng(seed)
        for agent in (self._opponent, self._partner):
            agent.reseed(self._fresh_seed())
        self._batch = self._others_moved(self._dealt(self.num_envs), _Endings(self._variant, self.num_envs))
        self._resting = np.zeros(self.num_envs, np.bool_)
        return self.batch.observations, self._info()

    def step(self, actions: Actions) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        games, endings = self.batch, _Endings(self._variant, self.num_envs)
        games.release_arrays()
        self._move_learner(games, checked_actions(actions, self.num_envs), endings)
        self._batch = self._others_moved(games, endings)
        observations, info, done = self.batch.observations, self._info(), endings.done
        if self._autoreset_mode == NEXT_STEP:
            self._resting = done
            if done.any():
                observations = observations.copy()  # The batch's own array stays true to its games.
                observations[done] = np.stack(endings.observations[done].tolist())
        elif done.any():
            info |= {"final_obs": endings.observations, "_final_obs": done, "final_info": {}, "_final_info": done}
        return observations, endings.rewards, done & ~endings.truncated, endings.truncated, info

    def action_masks(self) -> Flags:
        """[n, actions]: `info["action_mask"]` as booleans. No row is empty."""
        return self.batch.masks.astype(np.bool_)

    def _move_learner(self, games: Batch, actions: Actions, endings: _Endings) -> None:
        """Make the learner's action in every game that is not resting."""
        legal = games.legal
        # A legal stand-in for each ignored action keeps it from being refused or forfeited.
        actions = np.where(self._resting, legal.actions[legal.starts], actions)
        is_legal = np.logical_or.reduceat(legal.actions == actions[legal.rows], legal.starts)
        moves = is_legal & ~self._resting
        if moves.all() or (self._on_illegal == "raise" and not is_legal.all()):
            # If an action is illegal, the whole batch refuses it by its row, and no game moves.
            self._move(games, actions, endings)
            return
        if len(rows := np.flatnonzero(moves)):
            self._move(moving := games.take(rows), actions[rows], endings)
            games.put(rows, moving)
        if not is_legal.all():
            self._forfeit(games, np.flatnonzero(~is_legal), endings)

    def _others_moved(self, games: Batch, endings: _Endings) -> Batch:
        """Let the agents move until the learner is to move in every game."""
        waiting, endless = games.take(np.flatnonzero(games.seats)), np.zeros(len(games), np.int64)
        while len(waiting):
            actions = np.empty(len(waiting), np.int64)
            is_partner = (waiting.seats % self._variant.sides == 0) & (self._partner is not self._opponent)
            for agent, is_its_turn in ((self._opponent, ~is_partner), (self._partner, is_partner)):
                if len(rows := np.flatnonzero(is_its_turn)):
                    actions[rows] = agent.act(waiting.subset(rows))
            endless[waiting.origins[self._move(waiting, actions, endings)]] += 1
            if endless.max() > MOST_REDEALS:
                raise BadInput("with this target, the games end before seat 0 has a move")
            if not waiting.seats.all():
                games.put(waiting.origins, waiting)
                waiting = waiting.take(np.flatnonzero(waiting.seats))
        return games

    def _move(self, games: Batch, actions: Actions, endings: _Endings) -> Flags:
        rewards, done = games.step(actions)
        if len(rows := np.flatnonzero(done)):
            endings.add(games.origins[rows], games.final_states.take(rows), rewards[rows, 0], games.truncated[rows])
        return done

    def _forfeit(self, games: Batch, rows: Indices, endings: _Endings) -> None:
        if not self._warned:
            self._warned = True
            warnings.warn(f"game {rows[0]} is forfeited, for an action that its mask does not allow", stacklevel=4)
        lost = np.full(len(rows), self._variant.forfeit_reward(self._options), np.float32)
        endings.add(rows, games.state_array.take(rows), lost, np.zeros(len(rows), np.bool_))
        games.put(rows, self._dealt(len(rows)))

    def _dealt(self, games: int) -> Batch:
        history, options = self._opponent.history or self._partner.history, self._options.model_dump()
        return make_batch(
            self._variant.name, games, seed=self._fresh_seed(), history=history, threads=self._threads, **options
        )

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.batch.masks, "_action_mask": np.ones(self.num_envs, np.bool_)}

    def _fresh_seed(self) -> int:
        return int(self._seeds.integers(2**52))


def make_vector(
    variant: str,
    n: int,
    *,
    opponent: Any = "heuristic",
    partner: Any = None,
    seed: int | None = None,
    on_illegal: str = "forfeit",
    autoreset_mode: "str | AutoresetMode" = SAME_STEP,
    threads: int = 1,
    **options: Any,
) -> VectorEnvironment:
    """`n` games as a Gymnasium vector environment, with masks that are never empty in `info["action_mask"]`.

    `autoreset_mode` is one of these names, or the matching member of `gymnasium.vector.AutoresetMode`:

    - "SameStep": the step that ends a game returns the next game's first observation, and puts the last one in
      `info["final_obs"]`.
    - "NextStep": that step returns the last observation, with the next game's mask. The following step ignores the
      row's action, pays 0 and returns the first observation. Gymnasium's observation wrappers need this mode.

    The learner has one seat of the `variant`, under the rule `options`. `opponent` and `partner` are any agents that
    `load` takes, and have the other seats. `on_illegal` is as in `envs.make`, and `threads` as in `envs.make_batch`.
    `seed` is used until `reset` is given one.
    """
    return VectorEnvironment(variant, n, opponent, partner, seed, on_illegal, autoreset_mode, threads, options)
