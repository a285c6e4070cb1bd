"""How well agents play: duplicate deals, intervals, ratings and reports.

A benchmark passes once through `plan`, `tournament`, `journal` and `summary`. `tables` and `report` show its result.
"""

from meldzoo.arena.benchmarking import benchmark, load
from meldzoo.arena.endings import given_away
from meldzoo.arena.exact import Solution, exact_margin, exploitability, solve
from meldzoo.arena.game_data import decisions
from meldzoo.arena.playing import play_out
from meldzoo.arena.report import write_report
from meldzoo.arena.results import Difference, Pair, Rating, Result
from meldzoo.arena.reviewing import Decision, KindLoss, losses_by_kind, review, review_agent

__all__ = [
    "Decision",
    "Difference",
    "KindLoss",
    "Pair",
    "Rating",
    "Result",
    "Solution",
    "benchmark",
    "decisions",
    "exact_margin",
    "exploitability",
    "given_away",
    "load",
    "losses_by_kind",
    "play_out",
    "review",
    "review_agent",
    "solve",
    "write_report",
]
