"""What every agent can do."""

from abc import ABC, abstractmethod
from copy import copy, deepcopy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, Game
from meldzoo.envs.options import MatchOptions
from meldzoo.envs.seeds import checked_seed
from meldzoo.envs.variants import Variant

Actions = NDArray[np.int64]
Scores = NDArray[np.float32]

HOPELESS_LOG_ODDS = 4.0


class Agent(ABC):
    """Plays for the seat to move, from what that seat may know."""

    _hopeless = np.inf  # A move that `_scores` puts this far behind the best is not worth a search.

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name = name
        self._reseed(checked_seed(seed))

    @abstractmethod
    def act(self, batch: Batch) -> Actions:
        """An action for each game of the batch: [n]."""

    def choose(self, game: Game) -> str:
        """A legal move."""
        return game.move_of(self.act(batch_of(game))[0])

    def weigh(self, game: Game) -> dict[str, float]:
        """The probability that the agent gives each legal move."""
        batch = batch_of(game)
        return by_move(game, batch, self._chances(batch))

    def _chances(self, batch: Batch) -> NDArray[np.float64]:
        """For a batch of one game, the probability of each of `batch._legal_actions`."""
        chosen: NDArray[np.bool_] = batch._legal_actions == self.act(batch)[0]
        return chosen.astype(np.float64)

    def _shortfalls(self, game: Game) -> dict[str, float] | None:
        """For an agent that values each move in points, how far each lies behind the best."""
        return None

    def _scores(self, batch: Batch) -> Scores:
        """A number for each of `batch._legal_actions`: the higher, the better the agent likes it."""
        return (batch._legal_actions == self.act(batch).repeat(batch._legal_counts)).astype(np.float32)

    def _foresee(self, batch: Batch) -> tuple[Actions, Scores | None]:
        """`act`, and if the agent can tell, the reward that the seat to move may expect of each single deal."""
        return self.act(batch), None

    def _check(self, variant: Variant, options: MatchOptions) -> None:  # noqa: B027
        """Raise BadInput if the agent cannot play this game, and warn if it may play it badly."""

    def _reseed(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def _twin(self) -> Self:
        """The same agent with a random stream of its own, which can be seeded without disturbing this one."""
        twin = copy(self)
        twin._random = deepcopy(self._random)
        return twin

    def _streams(self, count: int) -> NDArray[np.uint64]:
        return self._random.integers(2**64, size=count, dtype=np.uint64)

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"


class RandomAgent(Agent):
    """Gives every legal move the same chance."""

    def act(self, batch: Batch) -> Actions:
        first, counts = batch._bounds[:-1], batch._legal_counts
        picks: NDArray[np.int64] = first + (self._random.random(len(batch)) * counts).astype(np.int64)
        return batch._legal[picks].astype(np.int64)

    def _chances(self, batch: Batch) -> NDArray[np.float64]:
        return np.full(batch._legal_counts[0], 1 / batch._legal_counts[0])


def by_move(game: Game, batch: Batch, figures: NDArray[np.floating]) -> dict[str, float]:
    """Label a figure for each legal action of the game's batch with its move."""
    by_action = dict(zip(batch._legal_actions.tolist(), figures.tolist(), strict=True))
    return {game.move_of(action): by_action[action] for action in sorted(by_action)}


def batch_of(game: Game) -> Batch:
    if game.over:
        raise BadInput("the game is over, so there is no move to choose")
    return Batch(game._variant, game._options, game._states.copy())
