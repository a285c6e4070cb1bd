"""How bots learn: `run` trains one by self-play, `resume` carries a run on, and `plot` draws what it recorded."""

from meldzoo.train.exploiting import exploit
from meldzoo.train.reporting.plots import plot
from meldzoo.train.running import resume, run

__all__ = ["exploit", "plot", "resume", "run"]
