"""Every setting of a training run, and how a preset, a file and single changes add up to them."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from meldzoo.agents.bots.bot import BotMetadata
from meldzoo.agents.bots.champion import CHAMPIONS, champions_of
from meldzoo.agents.importing import CodeName, class_among, is_class_name
from meldzoo.agents.loading import bot_path
from meldzoo.agents.networks.architectures import check_architecture
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.agents.networks.storage import read_metadata
from meldzoo.common.errors import BadInput
from meldzoo.common.processes import checked_workers
from meldzoo.common.validation import Settings, is_whole, unknown, validated
from meldzoo.common.yaml_files import laid_over, nested, read_mapping
from meldzoo.configs import PRESETS
from meldzoo.envs import VARIANTS
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.registry import rows_by_variant, spec
from meldzoo.envs.seeds import HIGHEST_SEED

FORMAT = 1
NO_PRESET = {"minutes": 5}  # For a game that has none yet.
CONFIG = "config.yaml"  # In a run's folder.
# The settings that name agents and files, which stay text even if those are called `2024`.
NAMES = ("start_from", "evaluation.against", "positions.source")
BUILT_IN_ALGORITHMS = ("ppo", "dmc")
# A stored config names its format. If it lacks one of these settings, its run began before there was any choice.
BEFORE_THE_SETTING = {
    "workers": 1,
    "network": {"architecture": "card-v0", "features_version": 0},
    "ppo": {"optimizer": "adam", "prune": 0.0, "normalize_by_turn": False},
    "dmc": {"optimizer": "adam"},
    "matches": {"by_deal": False},
    "evaluation": {"against": ["random", "heuristic"]},
}
USER_ALGORITHM = "user_algorithm"

# `2e6` steps are a whole number too.
Count = Annotated[
    int, BeforeValidator(lambda value: int(value) if isinstance(value, float) and value.is_integer() else value)
]


class OptimizerSettings(Settings):
    """What every algorithm needs of the optimizer."""

    optimizer: Literal["adam", "muon"] = Field(
        default="adam", description="With `muon`, linear layers of at least 64 by 64 get Muon, and other weights Adam."
    )
    learning_rate: float = Field(default=5e-3, gt=0, description="The rate at the start.")
    anneal: bool = Field(default=True, description="Lower the rate in a straight line, to 0 at the end of the run.")
    epochs: int = Field(default=1, ge=1, le=100, description="Passes over each update's decisions.")
    minibatches: int = Field(default=32, ge=1, le=1024, description="Gradient steps in a pass.")
    max_grad_norm: float = Field(default=0.5, gt=0, description="Longer gradients are cut to this length.")


class PPOSettings(OptimizerSettings):
    clip: float = Field(default=0.2, gt=0, lt=1, description="How far an action's probability ratio may move.")
    entropy: float = Field(default=0.02, ge=0, description="The weight of the entropy bonus.")
    log_barrier: float = Field(
        default=0.0, ge=0, description="The weight of the mean log-probability, which keeps unlikely actions alive."
    )
    value_weight: float = Field(default=0.5, ge=0, description="The weight of the value loss.")
    prune: float = Field(
        default=0,
        ge=0,
        le=0.1,
        description="An action less likely than this is left out of the update, unless it was played.",
    )
    normalize_by_turn: bool = Field(
        default=False, description="Scale each advantage and value error by the spread of those at the same turn."
    )
    gae_lambda: float = Field(
        default=0.8, ge=0, le=1, description="GAE's lambda: 0 trusts the next value, and 1 the final result."
    )
    gamma: float = Field(
        default=1.0, gt=0, le=1, description="The discount from one of a seat's decisions to its next."
    )


class DMCSettings(OptimizerSettings):
    epsilon: float = Field(default=0.05, ge=0, le=1, description="The share of decisions made at random.")


class UserAlgorithmSettings(OptimizerSettings):
    arguments: dict[str, Any] = Field(default={}, description="Keyword arguments for an `algorithm` of your own.")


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
    every: Count = Field(default=1_000_000, ge=1, description="Steps between additions. The oldest makes way.")


class Evaluation(Settings):
    against: list[str] = Field(
        default=["random", "heuristic"], description="The agents that the learning curves are against."
    )
    every: Count = Field(default=500_000, ge=1, description="Steps between points on the curves.")
    deals: int = Field(default=500, ge=2, le=10**6, description="Decks for each point, the same ones in every run.")


class Config(Settings):
    format: int = Field(default=FORMAT, ge=1, description="The version of this list of settings.")
    variant: str = Field(description="The game, whose preset gives whatever a file leaves out.")
    rules: dict[str, Any] = Field(default={}, description="Rule options.")
    seed: int = Field(
        default=0, ge=0, le=HIGHEST_SEED, description="Fixes the first weights, the deals and the exploration."
    )
    steps: Count | None = Field(default=None, ge=1, description="Stop with the update that reaches this many steps.")
    minutes: float | None = Field(default=None, gt=0, description="Stop after this much training time.")
    algorithm: CodeName = Field(
        default="ppo", description="`ppo`, `dmc` for Deep Monte Carlo, or your own as `module:Class`."
    )
    reward: CodeName | None = Field(default=None, description="A reward function of your own, as `module:function`.")
    deals: int = Field(default=1024, ge=1, le=65536, description="Deals for each update; in whole matches, roughly.")
    start_from: str | None = Field(
        default=None,
        description="`champion`, a bot file or a run: the first weights. `network` then follows them.",
    )
    opponents: dict[str, Annotated[float, Field(ge=0)]] = Field(
        default={"self": 1.0},
        description="The league: a weight for `self`, for `pool`, and for any agent that `agents.load` takes.",
    )
    networks: list[CodeName] = Field(
        default=[], description="Your own network classes, as `module:Class`, for other bots that the run names."
    )
    device: Literal["auto", "cpu", "cuda", "mps"] = Field(
        default="auto", description="`auto` is CUDA if present, else the CPU."
    )
    workers: Annotated[int | Literal["auto"], BeforeValidator(checked_workers)] = Field(
        default="auto", description="Processes that share each update. `auto` is one for each core, if `deals` allows."
    )
    threads: int = Field(
        default=1, ge=1, le=1024, description="PyTorch's threads in each process. `workers` does better."
    )
    precision: Literal["auto", "float32", "bfloat16"] = Field(
        default="auto", description="`auto` is bfloat16 where the hardware has instructions for it."
    )
    checkpoint_seconds: float = Field(default=10, ge=0, description="Time between checkpoints.")
    network: NetworkConfig = NetworkConfig()
    ppo: PPOSettings = PPOSettings()
    dmc: DMCSettings = DMCSettings()
    user_algorithm: UserAlgorithmSettings = UserAlgorithmSettings()
    matches: Matches = Matches()
    positions: Positions = Positions()
    pool: Pool = Pool()
    snapshot: Snapshot = Snapshot()
    evaluation: Evaluation = Evaluation()

    @property
    def algorithm_section(self) -> str:
        return self.algorithm if self.algorithm in BUILT_IN_ALGORITHMS else USER_ALGORITHM

    @property
    def algorithm_settings(self) -> OptimizerSettings:
        return getattr(self, self.algorithm_section)

    @property
    def learns_match_equity(self) -> bool:
        """A reward function of the user's is given whole matches."""
        return bool(self.rules.get("match")) and self.matches.by_deal and self.reward is None

    @property
    def names_user_code(self) -> bool:
        """Whether the learner itself runs any, whoever it plays against."""
        return bool(self.network.user_class or self.reward or self.positions.source) or is_class_name(self.algorithm)

    @property
    def user_networks(self) -> list[str]:
        """Every network class that the run names, the learner's own first."""
        return [*filter(None, [self.network.user_class]), *self.networks]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        spec(self.variant).options(self.rules)
        check_architecture(spec(self.variant), self.network)
        if self.algorithm not in BUILT_IN_ALGORITHMS and not is_class_name(self.algorithm):
            raise BadInput(f"{unknown('algorithm', self.algorithm, BUILT_IN_ALGORITHMS)} (or give module:Class)")
        if self.steps is None and self.minutes is None:
            raise BadInput("a run needs a length: give steps or minutes")
        if not any(self.opponents.values()):
            raise BadInput("opponents needs at least one weight above 0")
        return self


def defaults() -> dict[str, Any]:
    return Config.model_construct().model_dump()


def resolve(source: str | os.PathLike[str], settings: dict[str, Any]) -> Config:
    """The preset or YAML file that `source` names, with the dotted `settings` laid over it."""
    if isinstance(source, str) and source in rows_by_variant():
        given: dict[str, Any] = {"variant": source}
    elif Path(source).exists() or Path(source).suffix:
        given = read_mapping(Path(source), NAMES)
    else:
        raise BadInput(f"{unknown('preset', os.fspath(source), VARIANTS)} (or give a YAML file)")
    return resolve_mapping(given, settings, os.fspath(source))


def resolve_mapping(given: dict[str, Any], settings: dict[str, Any], source: str) -> Config:
    """`resolve`, for what has been read from a file."""
    if is_whole(version := given.get("format", FORMAT)) and version > FORMAT:
        raise BadInput(f"{source} has format {version}, and this meldzoo reads up to {FORMAT}: upgrade meldzoo")
    changes = nested(settings, whole_keys_under="opponents")
    variant = changes.get("variant", given.get("variant"))
    if variant is None:
        validated(Config, given | {"variant": VARIANTS[0], "steps": 1}, "setting")  # The key may be misspelt.
        raise BadInput(f"{source} names no variant: add a line like 'variant: {VARIANTS[0]}'")
    preset = PRESETS / f"{spec(variant).name}.yaml"
    layers: list[Any] = [
        read_mapping(preset) if preset.exists() else NO_PRESET,
        BEFORE_THE_SETTING if "format" in given else {},
        nested(given, whole_keys_under="opponents"),
        changes,
    ]
    values = defaults()
    for layer in layers:
        if layer.get("steps") is not None or layer.get("minutes") is not None:  # One length replaces the other.
            values |= {"steps": None, "minutes": None}
        values = laid_over(values, layer)
    config = validated(Config, values, "setting")
    own = layers[1:] if given.get("network") else layers[2:]  # A stored network is whole, with what its release meant.
    asked = {name for layer in own for name in layer.get("network") or ()}
    if config.start_from == "champion":
        config = config.model_copy(update={"start_from": _champion_of_shape(config, asked)})
    implied: dict[str, Any] = {"network": _implied_network(config, asked)}
    if not any("against" in (layer.get("evaluation") or ()) for layer in layers[2:]):
        implied["evaluation"] = _implied_evaluation(config)
    return config.model_copy(update=implied)


def _champion_of_shape(config: Config, asked: set[str]) -> str:
    """A config that spells out the widths of a past release's champion still starts from that one."""
    wanted = config.network.model_dump(include=asked)
    shapes = {name: network_of(bot_path(name, config.variant), []) for name in champions_of(config.variant)}
    return next((name for name, shape in shapes.items() if shape.model_dump(include=asked) == wanted), "champion")


def _implied_evaluation(config: Config) -> Evaluation:
    """A preset's champion is no yardstick under house rules, which it never learned."""
    variant, of_the_match = spec(config.variant), set(MatchOptions.model_fields)
    usual, played = (variant.options(rules).model_dump(exclude=of_the_match) for rules in ({}, config.rules))
    against = [name for name in config.evaluation.against if usual == played or name not in CHAMPIONS]
    return config.evaluation.model_copy(update={"against": against})


def _implied_network(config: Config, asked: set[str]) -> NetworkConfig:
    """What the user has not `asked` for follows the bot that the run starts from, or else the user's own class."""
    if {"architecture", "features_version"} <= asked:  # So a run resumes whatever has become of its first bot.
        return config.network
    if config.start_from:
        first = network_of(bot_path(config.start_from, config.variant), config.user_networks)
        if not asked:
            return first
        implied = {"features_version": first.features_version}
        if not (first.user_class or config.network.user_class):
            implied |= first.model_dump(include={"architecture"})
    else:
        implied = {"features_version": spec(config.variant).features_version} if config.network.user_class else {}
    return config.network.model_copy(update={name: implied[name] for name in implied.keys() - asked})


def network_of(bot: Path, networks: list[str]) -> NetworkConfig:
    """A class comes only from `networks`, since a bot file may cause no import. The trainer reports what is missing."""
    shape = read_metadata(bot, BotMetadata).network if bot.is_file() else NetworkConfig()
    if not shape.user_class:
        return shape
    named = class_among(shape.user_class, networks)
    return shape.model_copy(update={"user_class": named}) if named else NetworkConfig()
