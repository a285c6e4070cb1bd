"""How well agents play: duplicate deals, intervals, ratings and reports."""

from meldzoo.arena.benchmarking import benchmark
from meldzoo.arena.endings import given_away
from meldzoo.arena.playing import play_out
from meldzoo.arena.report import write_report
from meldzoo.arena.results import Pair, Rating, Result

__all__ = ["Pair", "Rating", "Result", "benchmark", "given_away", "play_out", "write_report"]
