"""Each algorithm's section of settings. `benchmarks/tuning.py` chose the defaults."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from meldzoo.common.validation import Settings


def as_count(value: Any) -> Any:
    """`2e6` steps are a whole number too."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


Count = Annotated[int, BeforeValidator(as_count)]
Optimizer = Annotated[
    Literal["adam", "muon"],
    Field(description="With `muon`, linear layers of at least 64 by 64 get Muon, and other weights Adam."),
]
LearningRate = Annotated[float, Field(gt=0, description="The rate at the start.")]
Minibatches = Annotated[int, Field(ge=1, le=1024, description="Gradient steps in a pass.")]
Share = Annotated[float, Field(ge=0, le=1)]
ValueWeight = Annotated[float, Field(ge=0, description="The weight of the value loss.")]
Epsilon = Annotated[Share, Field(description="The share of decisions made at random.")]
QLambda = Annotated[
    Share, Field(description="At 0 a target trusts the next value, as in the paper, and at 1 the final result.")
]
MOST_GAMES = 10**8
BufferGames = Annotated[Count, Field(ge=1, le=MOST_GAMES, description="The latest games that the replay buffer keeps.")]


class OptimizerSettings(Settings):
    """What every algorithm needs of the optimizer."""

    optimizer: Optimizer = "adam"
    learning_rate: LearningRate = 5e-3
    anneal: bool = Field(default=True, description="Lower the rate in a straight line, to 0 at the end of the run.")
    epochs: int = Field(default=1, ge=1, le=100, description="Passes over each update's decisions.")
    minibatches: Minibatches = 32
    max_grad_norm: float = Field(default=0.5, gt=0, description="Longer gradients are cut to this length.")


class PPOSettings(OptimizerSettings):
    optimizer: Optimizer = "muon"
    learning_rate: LearningRate = 6e-3
    minibatches: Minibatches = 16
    clip: float = Field(default=0.2, gt=0, lt=1, description="How far an action's probability ratio may move.")
    entropy: float = Field(default=0.02, ge=0, description="The weight of the entropy bonus.")
    log_barrier: float = Field(
        default=0.0, ge=0, description="The weight of the mean log-probability, which keeps unlikely actions alive."
    )
    value_weight: float = Field(default=0.5, ge=0, description="The weight of the value loss.")
    prune: float = Field(
        default=0.01,
        ge=0,
        le=0.1,
        description="An action less likely than this is left out of the update, unless it was played.",
    )
    thinning: float = Field(
        default=1.0,
        ge=0,
        le=5,
        description="A decision whose normalized advantage is smaller than this is learned from only now and then.",
    )
    normalize_by_turn: bool = Field(
        default=True, description="Scale each advantage and value error by the spread of those at the same turn."
    )
    gae_lambda: float = Field(
        default=0.8, ge=0, le=1, description="GAE's lambda: 0 trusts the next value, and 1 the final result."
    )
    gamma: float = Field(
        default=1.0, gt=0, le=1, description="The discount from one of a seat's decisions to its next."
    )


class DMCSettings(OptimizerSettings):
    optimizer: Optimizer = "muon"
    learning_rate: LearningRate = 8e-3
    epsilon: Epsilon = 0.1


class MMDSettings(OptimizerSettings):
    optimizer: Optimizer = "muon"
    learning_rate: LearningRate = 5e-3
    minibatches: Minibatches = 32
    temperature: float = Field(default=0.1, gt=0, description="The pull toward the uniform policy, at the start.")
    final_temperature: float = Field(default=0.02, gt=0, description="That pull at the end of the run.")
    proximal: float = Field(default=0.03, ge=0, description="The pull toward the old policy: 1 over the step size.")
    clip: float = Field(default=0.2, gt=0, description="How far an action's probability ratio may move.")
    gae_lambda: Share = Field(default=0.6, description="GAE's lambda.")
    value_weight: ValueWeight = 0.5


class RNaDSettings(OptimizerSettings):
    optimizer: Optimizer = "muon"
    learning_rate: LearningRate = 8e-3
    minibatches: Minibatches = 16
    eta: float = Field(
        default=0.02, gt=0, description="The reward that a seat pays for a divergence of 1 from the reference."
    )
    updates: int = Field(default=5, ge=1, description="Updates from one reference to the next.")
    threshold: float = Field(
        default=5.0, gt=0, description="No logit is pushed further than this from the mean of its position's."
    )
    clip: float = Field(default=10.0, gt=0, description="The largest force on a logit.")
    td_lambda: Share = Field(
        default=0.8, description="At 0 the returns trust the next value, and at 1 the final result."
    )
    value_weight: ValueWeight = 1.0


class DQNSettings(OptimizerSettings):
    optimizer: Optimizer = "muon"
    learning_rate: LearningRate = 5e-3
    minibatches: Minibatches = 16
    epsilon: Epsilon = 0.1
    buffer_games: BufferGames = 5000
    replayed: float = Field(
        default=1.0, gt=0, le=100, description="Games that are learned from, for each that is played."
    )
    target_updates: int = Field(default=1, ge=1, description="Updates between copies to the target network.")
    q_lambda: QLambda = 0.6


class NFSPSettings(DQNSettings):
    learning_rate: float = Field(default=8e-3, gt=0, description="The average policy's rate at the start.")
    q_learning_rate: float = Field(default=5e-3, gt=0, description="The best response's rate at the start.")
    minibatches: Minibatches = 32
    epsilon: Epsilon = 0.02
    buffer_games: BufferGames = 2000
    q_lambda: QLambda = 0.3
    anticipatory: float = Field(default=0.3, gt=0, le=1, description="The share of sides that play the best response.")
    reservoir_games: Count = Field(
        default=200_000, ge=1, le=MOST_GAMES, description="The games with a best response that the reservoir keeps."
    )
    imitated: float = Field(
        default=1.0, gt=0, le=100, description="Games of the reservoir that are imitated, for each that is played."
    )


class PSROSettings(PPOSettings):
    learning_rate: LearningRate = 8e-3
    entropy: float = Field(default=0.25, ge=0, description="The weight of the oracle's entropy bonus.")
    updates: int = Field(default=5, ge=1, description="Updates in which one member is trained.")
    decks: int = Field(default=256, ge=2, le=10**6, description="Duplicate decks for each margin between two members.")
    members: int = Field(default=16, ge=2, le=1000, description="The most that the population has.")


class UserAlgorithmSettings(OptimizerSettings):
    arguments: dict[str, Any] = Field(
        default={}, description="Keyword arguments for an `algorithm` of your own, also for a subclass of PPO."
    )
