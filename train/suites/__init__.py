"""The standard benchmark: fixed tasks, with reference rows."""
