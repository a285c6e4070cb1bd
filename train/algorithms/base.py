"""What the trainer asks of an algorithm, the built-in ones included."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

import numpy as np
from torch import Tensor

from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.rollout import Floats, Rollout


class Algorithm:
    """Yours is built as `Class(**user_algorithm.arguments)`, and must define `update`.

    If it has `state_dict` and `load_state_dict`, as a module does, the checkpoint keeps those tensors.
    """

    action_values = False
    """Whether it trains the scores to be action values, and not logits."""
    state_values = False
    """Whether it fits the values to the returns, so that `evaluate` may give them and search may rely on them."""

    def explore(self, scores: Floats, legal: LegalActions, random: np.random.Generator) -> Indices:
        """The behaviour policy: for each position, the place of an action among its own choices.

        This one samples from the softmax of the scores.
        """
        return legal.sample(scores, random)

    def update(self, rollout: Rollout, learner: Learner) -> Mapping[str, float] | None:
        """Learn from the rollout. Any figures that are returned go to TensorBoard."""
        raise NotImplementedError(f"{type(self).__name__} needs an update(rollout, learner)")


@runtime_checkable
class Stateful(Protocol):
    def state_dict(self) -> dict[str, Tensor]: ...

    def load_state_dict(self, tensors: dict[str, Tensor], /) -> object: ...
