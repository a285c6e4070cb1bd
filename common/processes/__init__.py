"""Using several cores: how many there are, the one way to run a child process, and sharing jobs among children."""
