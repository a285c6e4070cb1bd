"""Who plays: `load` gives any agent by name. PyTorch is imported only for a trained bot, or for a network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from meldzoo.agents import gymnasium_env
from meldzoo.agents.base import Agent
from meldzoo.agents.external import AgentFault
from meldzoo.agents.loading import load
from meldzoo.agents.vector_env import make_vector

if TYPE_CHECKING:
    from meldzoo.agents.networks.base import Hidden, Inputs, Network, Output, log_softmax
    from meldzoo.agents.networks.card_v0 import CardNetwork
    from meldzoo.agents.networks.reading import inputs_of
    from meldzoo.agents.saving import save

__all__ = [
    "Agent",
    "AgentFault",
    "CardNetwork",
    "Hidden",
    "Inputs",
    "Network",
    "Output",
    "inputs_of",
    "load",
    "log_softmax",
    "make_vector",
    "save",
]

_NEED_TORCH = {"CardNetwork": "networks.card_v0", "inputs_of": "networks.reading", "save": "saving"}

gymnasium_env.register()


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module(f"{__name__}.{_NEED_TORCH.get(name, 'networks.base')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
