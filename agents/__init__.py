"""Who plays: `load` gives any agent by name. PyTorch is imported only for a network that is a module."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from meldzoo.agents.base import Agent
from meldzoo.agents.faults import AgentFault
from meldzoo.agents.loading import load
from meldzoo.agents.match_equity import MatchEquity
from meldzoo.agents.outside.program import Program
from meldzoo.agents.outside.text_agent import TextAgent
from meldzoo.agents.search.beliefs import Beliefs
from meldzoo.agents.single_agent import env as gymnasium_env
from meldzoo.agents.single_agent.vector_env import make_vector
from meldzoo.common.errors import need_training_packages

if TYPE_CHECKING:
    from meldzoo.agents.bots.saving import save
    from meldzoo.agents.networks.base import Hidden, Inputs, Network, Output, log_softmax
    from meldzoo.agents.networks.card_v0 import CardNetwork
    from meldzoo.agents.networks.card_v1 import CardNetworkV1
    from meldzoo.agents.networks.feature_v0 import FeatureNetwork
    from meldzoo.agents.networks.reading import inputs_of

__all__ = [
    "Agent",
    "AgentFault",
    "Beliefs",
    "CardNetwork",
    "CardNetworkV1",
    "FeatureNetwork",
    "Hidden",
    "Inputs",
    "MatchEquity",
    "Network",
    "Output",
    "Program",
    "TextAgent",
    "inputs_of",
    "load",
    "log_softmax",
    "make_vector",
    "save",
]

_NEED_TORCH = {
    "CardNetwork": "networks.card_v0",
    "CardNetworkV1": "networks.card_v1",
    "FeatureNetwork": "networks.feature_v0",
    "inputs_of": "networks.reading",
    "save": "bots.saving",
}

gymnasium_env.register()


def __getattr__(name: str) -> Any:
    if name in __all__:
        need_training_packages(f"agents.{name}", ["torch"])
        return getattr(import_module(f"{__name__}.{_NEED_TORCH.get(name, 'networks.base')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
