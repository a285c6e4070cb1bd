"""How bots learn: `run` trains one by self-play, and `resume` carries a run on."""

from meldzoo.train.running import resume, run

__all__ = ["resume", "run"]
