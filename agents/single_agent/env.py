"""The Gymnasium environment: the learner is seat 0, and agents play the other seats."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from meldzoo.agents.single_agent.other_seats import opponent_and_partner
from meldzoo.common.errors import BadInput
from meldzoo.envs import VARIANTS, Game, IllegalMove, batch_of, make
from meldzoo.envs.multi_agent.aec import FRAMES_A_SECOND, RENDER_MODES
from meldzoo.envs.registry import environment_id, spec

LEARNER = "player_0"

MOST_REDEALS = 1000

Observation = NDArray[np.float32] | dict[str, NDArray[Any]]


class SingleAgentEnvironment(gymnasium.Env[Observation, np.int64]):
    """`opponent` and `partner` are anything that `agents.load` takes. The other keywords are those of `envs.make`.

    With `mask_in_observation`, an observation is `{"obs": ..., "mask": ...}`, as Tianshou wants it.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": FRAMES_A_SECOND}  # noqa: RUF012

    def __init__(
        self,
        variant: str,
        *,
        opponent: Any = "heuristic",
        partner: Any = None,
        render_mode: str | None = None,
        on_illegal: str = "forfeit",
        mask_in_observation: bool = False,
        **options: Any,
    ) -> None:
        self._aec = aec = make(variant, render_mode=render_mode, on_illegal=on_illegal, **options)
        aec.watcher = 0
        found = spec(variant)
        self._opponent, self._partner = opponent_and_partner(found, found.options(options), opponent, partner)
        self.render_mode = render_mode
        self._mask_in_observation = mask_in_observation
        seen = aec.observation_spaces[LEARNER]
        self.observation_space: spaces.Space[Any] = (
            spaces.Dict(obs=seen["observation"], mask=seen["action_mask"])
            if mask_in_observation
            else seen["observation"]
        )
        self.action_space = aec.action_spaces[LEARNER]

    @property
    def game(self) -> Game:
        return self._aec.game

    def action_masks(self) -> NDArray[np.bool_]:
        return self._seen()[1]["action_mask"].astype(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options` may give `decks` and `dealer`, as for the PettingZoo environment."""
        super().reset(seed=seed)
        for _ in range(MOST_REDEALS):  # A game can end before the learner has moved.
            self._aec.reset(int(self.np_random.integers(2**52)) if seed is None else seed, options)
            for agent in (self._opponent, self._partner):
                agent.reseed(int(self.np_random.integers(2**52)))
            self._let_others_move()
            if not self._aec.ended:
                return self._seen()
            seed = None
        raise BadInput("with these decks, this dealer and this target, the game ends before seat 0 has a move")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        aec = self._aec
        if aec.ended:
            raise IllegalMove("the episode is over; call reset()")
        aec.step(action)
        self._let_others_move()
        observation, info = self._seen()
        return observation, aec.rewards[LEARNER], aec.terminations[LEARNER], aec.truncations[LEARNER], info

    def render(self) -> Any:
        return self._aec.render()

    def _let_others_move(self) -> None:
        aec = self._aec
        while not aec.ended and (seat := aec.game.to_move):
            agent = self._opponent if seat % aec.game.spec.sides else self._partner
            aec.step(agent.act(batch_of([aec.game], history=agent.history))[0])

    def _seen(self) -> tuple[Observation, dict[str, Any]]:
        seen = self._aec.observe(LEARNER)
        observation, mask = seen["observation"], seen["action_mask"]
        if self._aec.ended:  # A vector environment asks for one more action and ignores it, so any will do.
            mask = np.ones_like(mask)
        if self._mask_in_observation:
            return {"obs": observation, "mask": mask.copy()}, {"action_mask": mask}
        return observation, {"action_mask": mask}


def register() -> None:
    """Without the usual wrappers, which would hide `action_masks`."""
    for name in VARIANTS:
        gymnasium.register(
            environment_id(name),
            f"{__name__}:{SingleAgentEnvironment.__name__}",
            kwargs={"variant": name},
            order_enforce=False,
            disable_env_checker=True,
        )
