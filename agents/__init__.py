"""Who plays: `load` gives any agent by name. PyTorch is imported only for a trained bot."""

from meldzoo.agents.agent import Agent
from meldzoo.agents.loading import load

__all__ = ["Agent", "load"]
