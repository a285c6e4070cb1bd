"""How bots learn: `run` trains one by self-play, `resume` carries a run on, `study` compares settings, and
`suite` is the standard benchmark.

Each name is imported when it is first used, and PyTorch with it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from meldzoo.common.errors import need_training_packages

if TYPE_CHECKING:
    from meldzoo.train.algorithms.base import Actor, Algorithm, epsilon_greedy
    from meldzoo.train.algorithms.learner import Learner, Minibatch
    from meldzoo.train.algorithms.ppo import PPO
    from meldzoo.train.exploiting import exploit
    from meldzoo.train.replay import ReplayBuffer
    from meldzoo.train.reporting.plots import plot
    from meldzoo.train.rollout import Rollout
    from meldzoo.train.running import resume
    from meldzoo.train.starting import run
    from meldzoo.train.studies.running import study
    from meldzoo.train.studies.summary import Study
    from meldzoo.train.suites.rows import Suite
    from meldzoo.train.suites.running import suite

__all__ = [
    "PPO",
    "Actor",
    "Algorithm",
    "Learner",
    "Minibatch",
    "ReplayBuffer",
    "Rollout",
    "Study",
    "Suite",
    "epsilon_greedy",
    "exploit",
    "plot",
    "resume",
    "run",
    "study",
    "suite",
]

_MODULES = {
    "Actor": "algorithms.base",
    "epsilon_greedy": "algorithms.base",
    "ReplayBuffer": "replay",
    "Algorithm": "algorithms.base",
    "Learner": "algorithms.learner",
    "Minibatch": "algorithms.learner",
    "PPO": "algorithms.ppo",
    "Rollout": "rollout",
    "Study": "studies.summary",
    "exploit": "exploiting",
    "plot": "reporting.plots",
    "resume": "running",
    "run": "starting",
    "study": "studies.running",
    "suite": "suites.running",
    "Suite": "suites.rows",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    need_training_packages(f"train.{name}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
