"""Trained networks as agents: the bot, its file, the champions, and saving a network that was trained elsewhere."""
