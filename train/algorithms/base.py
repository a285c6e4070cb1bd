"""What the trainer asks of an algorithm, the built-in ones included."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from torch import Tensor

from meldzoo.common.errors import BadInput
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.collector import Behaviour, Explore
from meldzoo.train.rollout import Floats, Rollout


class Actor(NamedTuple):
    """Who plays a seat in training, and how: a `learner`'s network, through `explore` or else the algorithm's own.

    Unless it `is_recorded`, its decisions are left out of the rollout.
    """

    learner: Learner
    explore: Explore | None = None
    is_recorded: bool = True


def epsilon_greedy(scores: Floats, legal: LegalActions, random: np.random.Generator, epsilon: float) -> Indices:
    """For `explore`: the place of each position's best of the `scores`, among its `legal` actions.

    With the chance `epsilon`, drawn from `random`, it is any place.
    """
    at_random = random.random(len(legal.counts)) < epsilon
    return np.where(at_random, random.integers(legal.counts), legal.best(scores))


class Algorithm:
    """The base class of an algorithm. Yours is built as `Class(**user_algorithm.arguments)`, and must define `update`.

    If it has `state_dict` and `load_state_dict`, as a module does, the checkpoint keeps those tensors.
    """

    action_values = False
    """Whether it trains the scores to be action values, and not logits."""
    state_values = False
    """Whether it fits the values to the returns, so that `evaluate` may give them and search may rely on them."""
    by_chance = False
    """Whether its bot samples the softmax of the scores, and does not play greedily."""

    def lineup(self, learner: Learner) -> tuple[Sequence[Actor], Indices] | None:
        """Who acts in the update's games: some actors, and the place among them of each game's sides or seats.

        The array is [`learner.games`, sides] or [`learner.games`, seats]. With None, the learner plays them all. The
        `opponents` of the config keep their sides in any case.
        """
        return None

    def mixture(self, learner: Learner) -> Sequence[tuple[float, Learner]]:
        """Which networks are the bot, each with its chance to play a deal. By default it is the learner's own."""
        return [(1.0, learner)]

    def explore(self, scores: Floats, legal: LegalActions, random: np.random.Generator) -> Indices:
        """The behaviour policy: for each position, the place of an action among its own choices.

        This one samples from the softmax of the scores.
        """
        return legal.sample(scores, random)

    def update(self, rollout: Rollout, learner: Learner) -> Mapping[str, float] | None:
        """Learn from the rollout. Any figures that are returned go to TensorBoard."""
        raise NotImplementedError(f"{type(self).__name__} needs an update(rollout, learner)")


def behaviours_of(algorithm: Algorithm, learner: Learner) -> tuple[list[Behaviour], Indices]:
    """Its `lineup`, checked, with a place for each seat."""
    games, seats, sides = learner.games, learner.spec.seats, learner.spec.sides
    actors, given = algorithm.lineup(learner) or ([Actor(learner)], np.zeros((games, sides), np.int64))
    places = np.asarray(given)
    is_whole = places.shape in ((games, sides), (games, seats)) and places.dtype.kind in "iu"
    if not (is_whole and 0 <= places.min() <= places.max() < len(actors)):
        raise BadInput(
            f"lineup must give an array of shape {(games, sides)}, or one with a column for each seat, of places among "
            f"its {len(actors)} actors"
        )
    behaviours = [Behaviour(each.learner.model, each.explore or algorithm.explore, each.is_recorded) for each in actors]
    return behaviours, np.tile(places.astype(np.int64), seats // places.shape[1])


@runtime_checkable
class Stateful(Protocol):
    def state_dict(self) -> dict[str, Tensor]: ...

    def load_state_dict(self, tensors: dict[str, Tensor], /) -> object: ...
