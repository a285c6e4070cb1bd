"""Every setting of a training run, with today's default. A variant's preset holds only what differs from these."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from meldzoo.agents.importing import CodeName, is_class_name
from meldzoo.agents.names import RUN_CODE, AgentName, parse_name
from meldzoo.agents.networks.architectures import check_architecture
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.common.errors import BadInput
from meldzoo.common.processes.cores import checked_workers
from meldzoo.common.threads import MOST_THREADS
from meldzoo.common.upgrade import FORMATS
from meldzoo.common.validation import Settings, unknown, whole_number
from meldzoo.envs.registry import spec
from meldzoo.envs.rule_mix import RuleMix
from meldzoo.envs.seeds import HIGHEST_SEED
from meldzoo.train.config.algorithms import (
    Count,
    DMCSettings,
    DQNSettings,
    MMDSettings,
    NFSPSettings,
    PPOSettings,
    PSROSettings,
    RNaDSettings,
    UserAlgorithmSettings,
    as_count,
)

BUILT_IN_ALGORITHMS = ("ppo", "dmc", "mmd", "rnad", "dqn", "nfsp", "psro")
USER_ALGORITHM = "user_algorithm"
SELF, POOL = "self", "pool"  # Among the opponents, beside any agent's name.


def _or_auto(name: str, lowest: int, highest: int) -> BeforeValidator:
    def checked(value: Any) -> Any:
        return (
            value if value == "auto" else whole_number(f"{name}, if it is not auto,", as_count(value), lowest, highest)
        )

    return BeforeValidator(checked)


class Positions(Settings):
    source: CodeName | None = Field(
        default=None,
        description="Where training games begin: a folder or a pattern of records, or a `module:function`.",
    )
    share: float = Field(
        default=1.0, gt=0, le=1, description="The share of games that begin there. The rest are dealt."
    )
    resample: bool = Field(default=True, description="Deal anew, each time, what the seat to move cannot know.")


class Matches(Settings):
    by_deal: bool = Field(
        default=True, description="Learn matches from deals at sampled scores, which pay the change in match equity."
    )
    single_deals: float = Field(
        default=0.25, gt=0, lt=1, description="The share of them that is played for points alone."
    )


class Snapshot(Settings):
    every: Count | None = Field(
        default=None, ge=100, description="Steps between kept bots, as `snapshots/STEPS.safetensors`."
    )


class Pool(Settings):
    size: int = Field(default=8, ge=1, le=100, description="Past selves kept for the `pool` opponent.")
    every: Count | None = Field(
        default=None, ge=1, description="Steps between additions. By default, `size` of them are spread over the run."
    )


class Evaluation(Settings):
    against: list[str] = Field(default=["random", "champion", "heuristic"], description="The curves' opponents.")
    labels: dict[str, str] = Field(default={}, description="By opponent, its curves' name, if not the one given.")
    rules: list[str] | None = Field(
        default=None,
        description="Named sets of rules with a curve each. By default, with a `rule_mix`, those that lie within it.",
    )
    every: Annotated[int | Literal["auto"], _or_auto("evaluation.every", 1, 2**62)] = Field(
        default="auto",
        description="Steps between points on the curves. `auto` is about 500,000, or a twelfth of a short run.",
    )
    deals: Annotated[int | Literal["auto"], _or_auto("evaluation.deals", 2, 10**6)] = Field(
        default="auto",
        description="Decks for each point, alike in every run. `auto` is 500, but fewer before a short run's end.",
    )

    def label(self, opponent: str) -> str:
        return self.labels.get(opponent) or parse_name(opponent).label()


class Config(Settings):
    format: int = Field(default=FORMATS["config"], description="The version of this list. It changes no setting.")
    variant: str = Field(description="The game, whose preset gives whatever a file leaves out.")
    rules: dict[str, Any] = Field(default={}, description="Rule options, or the name of a set of them.")
    rule_mix: dict[str, Any] = Field(
        default={},
        description="For each option that varies from deal to deal, a list of the values that it draws from.",
    )
    seed: int = Field(
        default=0, ge=0, le=HIGHEST_SEED, description="Fixes the first weights, the deals and the exploration."
    )
    steps: Count | None = Field(default=None, ge=1, description="Stop with the update that reaches this many steps.")
    minutes: float | None = Field(default=15.0, gt=0, description="Stop after this much training time.")
    algorithm: CodeName = Field(
        default="ppo", description="One of [the algorithms](algorithms.md), or your own as `module:Class`."
    )
    reward: CodeName | None = Field(default=None, description="A reward function of your own, as `module:function`.")
    reward_shaping: bool = Field(
        default=True, description="Pay points as they are laid, and not at the end of the game."
    )
    deals: Annotated[int | Literal["auto"], _or_auto("deals", 1, 65536)] = Field(
        default="auto",
        description="Deals for each update; in whole matches, roughly. `auto` is 1,024, or a twentieth of a short run.",
    )
    start_from: str | None = Field(
        default=None,
        description="`champion`, a bot file or a run: the first weights. `network` then follows them.",
    )
    opponents: dict[str, Annotated[float, Field(ge=0)]] = Field(
        default={SELF: 1.0},
        description="The league: a weight for `self`, for `pool`, and for any agent that `agents.load` takes.",
    )
    networks: list[CodeName] = Field(
        default=[], description="Your own network classes, as `module:Class`, for other bots that the run names."
    )
    device: Literal["auto", "cpu", "cuda", "mps"] = Field(
        default="auto", description="`auto` is CUDA if a trial finds it faster, and else the CPU."
    )
    workers: Annotated[int | Literal["auto"], BeforeValidator(checked_workers)] = Field(
        default="auto", description="Processes that share each update. `auto` is one for each core, if `deals` allows."
    )
    threads: int = Field(
        default=1, ge=1, le=1024, description="PyTorch's threads in each process. `workers` does better."
    )
    game_threads: Annotated[int | Literal["auto"], _or_auto("game_threads", 1, MOST_THREADS)] = Field(
        default="auto",
        description="Threads in each process that play the games and prepare the inputs. `auto` shares out the cores.",
    )
    precision: Literal["auto", "float32", "bfloat16"] = Field(
        default="auto", description="`auto` is bfloat16 where the hardware has instructions for it."
    )
    checkpoint_seconds: float = Field(default=10, ge=0, description="Time between checkpoints.")
    network: NetworkConfig = NetworkConfig()
    ppo: PPOSettings = PPOSettings()
    dmc: DMCSettings = DMCSettings()
    mmd: MMDSettings = MMDSettings()
    rnad: RNaDSettings = RNaDSettings()
    dqn: DQNSettings = DQNSettings()
    nfsp: NFSPSettings = NFSPSettings()
    psro: PSROSettings = PSROSettings()
    user_algorithm: UserAlgorithmSettings = UserAlgorithmSettings()
    matches: Matches = Matches()
    positions: Positions = Positions()
    pool: Pool = Pool()
    snapshot: Snapshot = Snapshot()
    evaluation: Evaluation = Evaluation()

    def mix(self) -> RuleMix:
        """The run's rules. Its `usual` options are those of the evaluations."""
        spec(self.variant).options(self.rules)  # This names a misspelt option as a config has it, and not as a keyword.
        return RuleMix(self.variant, self.rule_mix, **self.rules)

    @property
    def learns_match_equity(self) -> bool:
        """A reward function of the user's is given whole matches."""
        return bool(self.rules.get("match")) and self.matches.by_deal and self.reward is None

    def agent_names(self) -> list[AgentName]:
        """Every agent that the run names, and those that they are made of."""
        texts = [*self.opponents, *self.evaluation.against, *filter(None, [self.start_from])]
        return [name for text in texts if text not in (SELF, POOL) for name in parse_name(text).walk()]

    def code(self) -> list[str]:
        """The names of all that the run imports or starts."""
        hooks = [name for name in (self.algorithm, self.reward, self.positions.source) if name and is_class_name(name)]
        agents = [name.text for name in self.agent_names() if name.kind in RUN_CODE]
        return sorted({*hooks, *self.user_networks, *agents})

    def pinned(self) -> Self:
        """With the version of each heuristic and champion, so that it names the same agents in every release."""
        evaluation = self.evaluation
        opponents = {parse_name(name).pinned(): weight for name, weight in self.opponents.items()}
        labels = {parse_name(name).pinned(): evaluation.label(name) for name in evaluation.against}
        if len(opponents) < len(self.opponents) or len({*labels.values()}) < len(evaluation.against):
            raise BadInput("opponents or evaluation.against names one agent twice")
        own_labels = {name: label for name, label in labels.items() if label != parse_name(name).label()}
        evaluation = evaluation.model_copy(update={"against": list(labels), "labels": own_labels})
        first = self.start_from and parse_name(self.start_from).pinned()
        return self.model_copy(update={"opponents": opponents, "evaluation": evaluation, "start_from": first})

    @property
    def user_networks(self) -> list[str]:
        """Every network class that the run names, the learner's own first."""
        return [*filter(None, [self.network.user_class]), *self.networks]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self.mix()
        for name in self.evaluation.rules or ():
            if name not in (named := spec(self.variant).named_rules):
                raise BadInput(unknown("set of rules", name, named) if named else f"{self.variant} has no named rules")
        check_architecture(spec(self.variant), self.network)
        if self.algorithm not in BUILT_IN_ALGORITHMS and not is_class_name(self.algorithm):
            raise BadInput(f"{unknown('algorithm', self.algorithm, BUILT_IN_ALGORITHMS)} (or give module:Class)")
        if self.steps is None and self.minutes is None:
            raise BadInput("a run needs a length: give steps or minutes")
        if not any(self.opponents.values()):
            raise BadInput("opponents needs at least one weight above 0")
        return self


SECTIONS = [name for name, field in Config.model_fields.items() if isinstance(field.default, Settings)]
