"""What every agent can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.faults import AgentFault
from meldzoo.agents.identity import digest_of_data
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, Game, batch_of
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.seeds import checked_seed

Actions = NDArray[np.int64]
Scores = NDArray[np.float32]

LOGIT_PRUNE_MARGIN = 4.0
FEW_DECKS = 8
NO_ACTION = -1


class Evaluation(NamedTuple):
    probabilities: NDArray[np.float64]
    """[choices]: the policy, in the order of `batch.legal`."""
    values: Scores | None
    """[n]: the reward that each seat to move expects, or None from an agent that cannot tell."""
    actions: Actions
    """[n]: what it would play."""


class Attempt(NamedTuple):
    actions: Actions
    """[n], with NO_ACTION where the agent failed."""
    faults: list[AgentFault]


class Answer(NamedTuple):
    """One call of a text agent's."""

    game: int
    """The game's `id`."""
    seat: int
    prompt: str
    text: str
    move: str | None
    """What the text was taken for, or None if it was refused."""
    refusal: str | None
    asked_again: bool


class Agent(ABC):
    """A player. It moves for whichever seat is to move, and uses only what that seat may know. `load` makes one.

    Its core is `act`, and `evaluate` if it has probabilities. Every other way to ask for a move is derived from those.

    >>> from meldzoo import agents, envs
    >>> game = envs.new_game("pinella-2p", seed=0)
    >>> agents.load("heuristic").choose(game) in game.legal_moves()
    True
    """

    prune_margin = np.inf
    """Search does not try a move that `scores` puts this far behind the best."""

    history = False
    """Whether it reads what its seat has watched. The arena and the trainer then keep that for it."""

    is_portable = False
    """Whether a copy in another process plays the same moves, given a seed. False for user-defined agents."""

    is_deterministic = False
    """Whether it is quick and leaves nothing to chance, so that the arena can measure luck against it."""

    decks_at_once = 1024
    """The arena plays, keeps and shares out its work in parts of this many decks. A slow agent asks for fewer."""

    trained_with: Mapping[str, Any] | None = None
    """For a bot from a run, that run's config."""

    bidding: str | None = None
    """The convention that it bids by, like `"club"`. A search on it takes the others' bids to be true by that."""

    inner_agents: tuple["Agent", ...] = ()
    """Those that it is made of, like a search's base. Their caveats, files and identities count as its own."""

    _answers_heard: list[Answer] | None = None

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name = name
        self.reseed(checked_seed(seed))

    @abstractmethod
    def act(self, batch: Batch) -> Actions:
        """An action for each game of the batch: [n]."""

    def evaluate(self, batch: Batch) -> Evaluation:
        """The agent's policy and values for a batch. One that has no probabilities gives its own move all of them."""
        actions = np.asarray(self.act(batch))
        return Evaluation(batch.legal.one_hot(actions), None, actions)

    def policy(self, batch: Batch) -> NDArray[np.float64] | None:
        """[choices]: the chance that `act` makes each, or None if the agent cannot tell.

        For a bot that plays greedily, this differs from the probabilities that `evaluate` gives.
        """
        return batch.legal.one_hot(np.asarray(self.act(batch))) if self.is_deterministic else None

    def mixture(self) -> Sequence[tuple[float, "Agent"]]:
        """The agents of which it draws one for each deal, with their chances. Most agents are just themselves."""
        return [(1.0, self)]

    def attempt(self, batch: Batch) -> Attempt:
        """`act`, but a fault is returned and not raised, and the agent's other moves stand if it can tell them."""
        try:
            return Attempt(self.act(batch), [])
        except AgentFault as fault:
            return Attempt(np.full(len(batch), NO_ACTION), [fault])

    def start_acting(self, batch: Batch, rows: Indices) -> Callable[[], Actions]:
        """Begin `act` for the games in some `rows`, in their order. The function that is returned gives the actions.

        An agent that waits for something, such as a GPU, can return early, and other games are then played meanwhile.
        """
        actions = self.act(batch.subset(rows))
        return lambda: actions

    def choose(self, game: Game) -> str:
        """A legal move."""
        action = self.act(self._batch_of(game))[0]
        return game.move_of(action)

    def weigh(self, game: Game) -> dict[str, float]:
        """The probability that the agent gives each legal move."""
        batch = self._batch_of(game)
        return by_move(game, batch, self.evaluate(batch).probabilities)

    def scores(self, batch: Batch) -> Scores:
        """[choices]: the higher, the better the agent likes that action."""
        return batch.legal.one_hot(self.act(batch)).astype(np.float32)

    def shortfalls(self, game: Game) -> dict[str, float] | None:
        """From an agent that values each move in points, how far each lies behind the best."""
        return None

    @contextmanager
    def keeping_answers(self, answers: list[Answer]) -> Iterator[None]:
        """Within it, each answer of a text agent, this one or an inner one, is appended to the list."""
        with ExitStack() as stack:
            stack.callback(setattr, self, "_answers_heard", self._answers_heard)
            self._answers_heard = answers
            for agent in self.inner_agents:
                stack.enter_context(agent.keeping_answers(answers))
            yield

    def check(self, variant: Variant, options: MatchOptions) -> None:
        """Raise BadInput if the agent cannot play this game, and warn if it may play it badly."""
        for agent in self.inner_agents:
            agent.check(variant, options)

    def caveats(self, variant: Variant, options: MatchOptions) -> list[str]:
        """Why it may play this game badly. `check` warns of these, and a benchmark keeps them with its result."""
        return [caveat for agent in self.inner_agents for caveat in agent.caveats(variant, options)]

    def hashes(self, variant: Variant) -> dict[str, str]:
        """By name, the SHA-256 of each file that it plays the variant from."""
        return {name: digest for agent in self.inner_agents for name, digest in agent.hashes(variant).items()}

    def identity(self, variant: Variant) -> str | None:
        """A digest of all that decides its moves in the variant: its weights, code, arguments and resolved settings.

        It is None where meldzoo cannot see those, and the user has given the agent no `version`.
        """
        parts = [self._decided_by(variant), *(agent.identity(variant) for agent in self.inner_agents)]
        return None if None in parts else digest_of_data(parts)

    def reseed(self, seed: int) -> None:
        """Start its random choices again from this seed."""
        self._random = np.random.default_rng(seed)

    def clone(self) -> Self:
        """The same agent, which can be reseeded without disturbing this one."""
        twin = copy(self)
        twin.inner_agents = tuple(agent.clone() for agent in self.inner_agents)
        twin.reseed(0)
        return twin

    def _decided_by(self, variant: Variant) -> list[Any] | None:
        """Its own part of its `identity`, as plain data."""
        return None

    def _batch_of(self, game: Game) -> Batch:
        if not isinstance(game, Game):
            raise BadInput(
                f"an agent is asked about a Game, as from envs.new_game or env.game, and not a {type(game).__name__}"
            )
        return batch_of([game], history=reads_history(self))

    def _fresh_seed(self) -> int:
        return int(self._random.integers(2**64, dtype=np.uint64))

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"


class RandomAgent(Agent):
    """Gives every legal move the same chance."""

    is_portable = True

    def act(self, batch: Batch) -> Actions:
        legal = batch.legal
        return legal.actions[legal.starts + (self._random.random(len(batch)) * legal.counts).astype(np.int64)]

    def evaluate(self, batch: Batch) -> Evaluation:
        return Evaluation(self.policy(batch), None, self.act(batch))

    def policy(self, batch: Batch) -> NDArray[np.float64]:
        return 1 / batch.legal.counts[batch.legal.rows]

    def _decided_by(self, variant: Variant) -> list[Any]:
        return ["random"]


def reads_history(reader: object) -> bool:
    """Whether an agent or a network asks for events, with True or a number. Any other `history` is its own affair."""
    asked = getattr(reader, "history", False)
    return isinstance(asked, int | np.integer) and bool(asked)


def by_move(game: Game, batch: Batch, figures: NDArray[np.floating]) -> dict[str, float]:
    """Label a figure for each legal action of the game's batch with its move."""
    by_action = dict(zip(batch.legal.actions.tolist(), figures.tolist(), strict=True))
    return {game.move_of(action): by_action[action] for action in sorted(by_action)}


def with_inner_agents(agent: Agent) -> list[Agent]:
    """The agent, and all that it is made of."""
    return [agent, *(each for inner in agent.inner_agents for each in with_inner_agents(inner))]
