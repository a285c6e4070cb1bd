"""A user's reward function."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from meldzoo.agents.importing import imported
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief
from meldzoo.envs import Outcomes
from meldzoo.train.rollout import Floats


def reward_function(name: str | None, home: Path | None) -> Callable[[Outcomes], Floats]:
    """What the learner is paid for finished games: [games, seats]. Without a name, the game's own rewards."""
    if name is None:
        return lambda outcomes: outcomes.rewards
    function = imported(name, "reward function", home)
    if not callable(function):
        raise BadInput(f"the reward {name} must be a function of the games' outcomes")

    def checked(outcomes: Outcomes) -> Floats:
        rewards, wanted = np.asarray(given := function(outcomes)), outcomes.rewards.shape
        if rewards.shape != wanted or rewards.dtype.kind not in "biuf":
            found = rewards.shape if rewards.dtype.kind in "biuf" else brief(given)
            raise BadInput(f"{name} must return a reward for each game and seat, of shape {wanted}, not {found}")
        if not np.isfinite(rewards).all():
            raise BadInput(f"{name} returned a reward that is not finite")
        return rewards.astype(np.float32)

    return checked
