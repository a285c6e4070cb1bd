"""How well agents play: duplicate deals, intervals, ratings and reports."""

from meldzoo.arena.benchmarking import benchmark
from meldzoo.arena.endings import given_away
from meldzoo.arena.playing import play_out
from meldzoo.arena.report import write_report
from meldzoo.arena.results import Pair, Rating, Result
from meldzoo.arena.reviewing import Decision, KindLoss, losses_by_kind, review, review_agent

__all__ = [
    "Decision",
    "KindLoss",
    "Pair",
    "Rating",
    "Result",
    "benchmark",
    "given_away",
    "losses_by_kind",
    "play_out",
    "review",
    "review_agent",
    "write_report",
]
