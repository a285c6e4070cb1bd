"""The table of algorithms. Each takes its settings from the section of the config that has its name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from meldzoo.agents.importing import imported
from meldzoo.common.errors import BadInput
from meldzoo.train.algorithms.base import Algorithm
from meldzoo.train.algorithms.dmc import DMC
from meldzoo.train.algorithms.ppo import PPO
from meldzoo.train.config import Config

ALGORITHMS: dict[str, Callable[[Any], Algorithm]] = {"ppo": PPO, "dmc": DMC}


def algorithm_class(config: Config, home: Path | None) -> Callable[[], Algorithm]:
    """What builds the run's algorithm. A user's is imported now, and built when the generators have been seeded."""
    if config.algorithm in ALGORITHMS:
        return lambda: ALGORITHMS[config.algorithm](config.algorithm_settings)
    found = imported(config.algorithm, "algorithm", home)
    if not (isinstance(found, type) and issubclass(found, Algorithm)) or found.update is Algorithm.update:
        raise BadInput(f"{config.algorithm} must be a subclass of train.Algorithm with an update(rollout, learner)")

    def build() -> Algorithm:
        try:
            return found(**config.user_algorithm.arguments)
        except TypeError as fault:
            raise BadInput(
                f"the algorithm must be built as {found.__name__}(**user_algorithm.arguments): {fault}"
            ) from fault

    return build
