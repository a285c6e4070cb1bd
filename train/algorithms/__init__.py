"""The table of algorithms. Each takes its settings from the section of the config that has its name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from meldzoo.agents.importing import imported
from meldzoo.common.errors import BadInput
from meldzoo.train.algorithms.base import Algorithm
from meldzoo.train.algorithms.dmc import DMC
from meldzoo.train.algorithms.dqn import DQN
from meldzoo.train.algorithms.mmd import MMD
from meldzoo.train.algorithms.nfsp import NFSP
from meldzoo.train.algorithms.ppo import PPO, settings_of_the_run
from meldzoo.train.algorithms.psro import PSRO
from meldzoo.train.algorithms.rnad import RNaD
from meldzoo.train.config.settings import USER_ALGORITHM, Config

ALGORITHMS: dict[str, type[Algorithm]] = {
    "ppo": PPO,
    "dmc": DMC,
    "mmd": MMD,
    "rnad": RNaD,
    "dqn": DQN,
    "nfsp": NFSP,
    "psro": PSRO,
}


def settings_section(config: Config, home: Path | None) -> str:
    """The section that the algorithm and its optimizer read. For a user's subclass of PPO, that is `ppo`."""
    if config.algorithm in ALGORITHMS:
        return config.algorithm
    return "ppo" if issubclass(_class_of(config, home), PPO) else USER_ALGORITHM


def _class_of(config: Config, home: Path | None) -> type[Algorithm]:
    found = ALGORITHMS.get(config.algorithm) or imported(config.algorithm, "algorithm", home)
    if not (isinstance(found, type) and issubclass(found, Algorithm)) or found.update is Algorithm.update:
        raise BadInput(f"{config.algorithm} must be a subclass of train.Algorithm with an update(rollout, learner)")
    return found


def algorithm_class(config: Config, home: Path | None) -> Callable[[], Algorithm]:
    """What builds the run's algorithm. A user's is imported now, and built when the generators have been seeded."""
    found = _class_of(config, home)
    arguments: dict[str, Any] = config.user_algorithm.arguments
    if config.algorithm in ALGORITHMS:
        arguments = {} if found is PPO else {"settings": getattr(config, config.algorithm)}

    def build() -> Algorithm:
        token = settings_of_the_run.set(config.ppo)
        try:
            return found(**arguments)
        except TypeError as fault:
            raise BadInput(
                f"the algorithm must be built as {found.__name__}(**user_algorithm.arguments): {fault}"
            ) from fault
        finally:
            settings_of_the_run.reset(token)

    return build
