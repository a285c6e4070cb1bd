"""Perfect play with a small pack: the solver, and the agent that plays what it finds."""
