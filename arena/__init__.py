"""How well agents play: duplicate deals, with intervals."""

from meldzoo.arena.benchmarking import Pair, Result, benchmark

__all__ = ["Pair", "Result", "benchmark"]
