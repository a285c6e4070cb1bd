"""Who plays: `load` gives any agent by name. PyTorch is imported only for a trained bot."""

from meldzoo.agents import single_agent
from meldzoo.agents.agent import Agent
from meldzoo.agents.guest import AgentFault
from meldzoo.agents.loading import load

__all__ = ["Agent", "AgentFault", "load"]

single_agent.register()
