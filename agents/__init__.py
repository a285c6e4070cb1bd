"""Who plays: `load` gives any agent by name. PyTorch is imported only for a trained bot."""

from meldzoo.agents import gymnasium_env
from meldzoo.agents.base import Agent
from meldzoo.agents.external import AgentFault
from meldzoo.agents.loading import load

__all__ = ["Agent", "AgentFault", "load"]

gymnasium_env.register()
