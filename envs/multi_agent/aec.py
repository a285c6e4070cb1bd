"""The PettingZoo environment: a thin adapter over `Game`.

It guards the order of calls itself, since PettingZoo's usual wrappers would cost most of its speed.
"""

import warnings
from functools import partial
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.common.validation import unknown
from meldzoo.envs.batches.arrays import hidden_of
from meldzoo.envs.core.rewards import pay
from meldzoo.envs.game import Game, checked_deal, deal_game
from meldzoo.envs.registry import VARIANTS, environment_id, spec
from meldzoo.envs.seeds import checked_seed

RENDER_MODES = ("ansi", "human", "rgb_array")
FRAMES_A_SECOND = 2
ON_ILLEGAL = ("raise", "forfeit")


class Environment(pettingzoo.AECEnv):  # type: ignore[misc]
    """Agents are `player_0`, `player_1`, ... by seat. An episode is a deal, or with `match=True` a match."""

    def __init__(
        self, variant: str, *, render_mode: str | None = None, on_illegal: str = "raise", **options: Any
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise BadInput(unknown("render_mode", render_mode, RENDER_MODES))
        if on_illegal not in ON_ILLEGAL:
            raise BadInput(unknown("on_illegal", on_illegal, ON_ILLEGAL))
        self._variant = found = spec(variant)
        self._options = found.keyword_options(options)
        self._on_illegal = on_illegal
        self._warned = self.ended = False
        self._seeds = np.random.default_rng()
        self._game: Game | None = None
        self.watcher: int | None = None  # A seat to render for, instead of the selected one.
        self._seats = {f"player_{seat}": seat for seat in range(found.seats)}

        self.render_mode = render_mode
        self.metadata = {
            "name": environment_id(variant),
            "render_modes": list(RENDER_MODES),
            "render_fps": FRAMES_A_SECOND,
            "is_parallelizable": False,
        }
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(found.actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(found.layout.low, found.layout.high),
                action_mask=spaces.Box(0, 1, (found.actions,), np.int8),
            )
            for agent in self._seats
        }
        self.state_space = spaces.Box(
            np.concatenate([found.layout.low, found.hidden.low]), np.concatenate([found.layout.high, found.hidden.high])
        )

    @property
    def game(self) -> Game:
        """The game in progress. Move through `step`, or the environment falls behind it."""
        if self._game is None:
            raise RuntimeError("call reset() first: no game has been dealt")
        return self._game

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        self._seat_of(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        self._seat_of(agent)
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal the game that `new_game` deals from `seed`; later resets without one carry on from it.

        `options` may give `new_game`'s `decks` and `dealer`, for this episode. Other keys are ignored, as PettingZoo
        asks. The rule options are those given to `make`.
        """
        options = options or {}
        if options and (misplaced := options.keys() & type(self._options).model_fields):
            raise BadInput(f"reset() cannot change the rule option {min(misplaced)}: give it to make()")
        decks, dealer = checked_deal(self._variant, self._options, options.get("decks"), options.get("dealer"))
        if seed is not None:
            seed = checked_seed(seed)
            self._seeds = np.random.default_rng(seed)
        game = None if seed is None else deal_game(self._variant, self._options, seed, decks, dealer)
        while game is None or game.over:
            if game is not None and decks is not None and len(decks):
                raise BadInput("the given decks end the game before its first move")
            game = deal_game(self._variant, self._options, int(self._seeds.integers(2**52)), decks, dealer)
        self._game = game
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.ended = False
        self._skip_agent_selection = None  # PettingZoo's, left over if an episode's retirements were cut short.
        self._after_move()

    def step(self, action: Any) -> None:
        game = self.game
        if not self.agents:
            raise IllegalMove("the episode is over; call reset()")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._retire(action)
            return
        try:
            game.step(action)
        except IllegalMove as fault:
            if self._on_illegal == "raise":
                raise
            self._forfeit(fault)
        else:
            self._after_move()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        observation = self.game.observe(self._seat_of(agent))
        if self.ended:  # After a forfeit the game itself still has legal moves.
            observation["action_mask"][:] = 0
        return observation

    def state(self) -> NDArray[np.float32]:
        """Everything, for a central critic: the observation of the seat to move, then the hands and the stock."""
        game = self.game
        return np.concatenate(
            [game.observe(game.to_move or 0)["observation"], hidden_of(self._variant, game.state_array)[0]]
        )

    def render(self) -> str | NDArray[np.uint8] | None:
        """The table as the selected agent sees it: text for `ansi`, printed for `human`, a picture for `rgb_array`."""
        if self.render_mode is None:
            warnings.warn("render() does nothing without a render_mode", stacklevel=2)
            return None
        game = self.game
        seat = self._seats[self.agent_selection] if self.watcher is None else self.watcher
        if self.render_mode == "rgb_array":
            from meldzoo.envs.render.picture import picture_of

            return np.array(picture_of(game.table(seat)))
        text = game.view(seat)
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def __getattr__(self, name: str) -> Any:
        if name in ("agent_selection", "rewards", "terminations", "truncations", "infos"):
            raise AttributeError(f"call reset() first: there is no {name} before a game has been dealt")
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        if self._game is None:
            raise RuntimeError("call reset() first: no game has been dealt")
        return super().agent_iter(max_iter)

    def _seat_of(self, agent: str) -> int:
        if agent not in self._seats:
            raise BadInput(unknown("agent", agent, self._seats))
        return self._seats[agent]

    def _after_move(self) -> None:
        seat = self.game.to_move
        if seat is None:
            state = self.game.state_array[0]
            rewards = np.zeros(self._variant.seats)
            pay(state, rewards)
            self._end(rewards.tolist(), truncated=bool(state.truncated))
        else:
            self.agent_selection = self.possible_agents[seat]
        if self.render_mode == "human":
            self.render()

    def _retire(self, action: Any) -> None:
        """A wrapper may have ended the episode, even for this seat alone. The others cannot play on without it."""
        if action is not None:
            raise IllegalMove(f"the episode is over, so {self.agent_selection} can only step with None")
        self.ended = True
        for agent in self.agents:
            self.truncations[agent] = self.truncations[agent] or not self.terminations[agent]
        self._was_dead_step(None)

    def _forfeit(self, fault: IllegalMove) -> None:
        if not self._warned:
            self._warned = True
            warnings.warn(f"{self.agent_selection} forfeits the episode: {fault}", stacklevel=3)
        sides, lost = self._variant.sides, self._variant.forfeit_reward(self._options)
        offender = self._seats[self.agent_selection] % sides
        self._end([lost if seat % sides == offender else 0.0 for seat in self._seats.values()], truncated=False)

    def _end(self, rewards: list[float], *, truncated: bool) -> None:
        self.ended = True
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, not truncated)
        self.truncations = dict.fromkeys(self.agents, truncated)


def make(variant: str, *, render_mode: str | None = None, on_illegal: str = "raise", **options: Any) -> Environment:
    """A PettingZoo AEC environment of the `variant`, under the given rule `options`.

    An agent's observation is a dict of its `observation` and its `action_mask`. `env.game` is the `Game` being played.

    - `render_mode`: one of `env.metadata["render_modes"]`, such as `"ansi"` for text or `"rgb_array"` for a picture.
    - `on_illegal`: with `"forfeit"`, an illegal action ends the episode instead of raising `IllegalMove`. The
      offender's side gets less than any legal play could have given it, and the others get 0.

    >>> env = make("pinella-2p")
    >>> env.reset(seed=0)
    >>> sorted(env.observe(env.agent_selection))
    ['action_mask', 'observation']
    """
    return Environment(variant, render_mode=render_mode, on_illegal=on_illegal, **options)


def register() -> None:
    if hasattr(pettingzoo, "register"):  # PettingZoo has had a registry since 1.27.
        for name in VARIANTS:
            pettingzoo.register("aec", environment_id(name), partial(make, name))
