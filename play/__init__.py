"""A person's game against agents: a session with no input or output, and the terminal that drives it."""
