"""Settings by seeds: the plan of a study, the running of it, and its summary."""
