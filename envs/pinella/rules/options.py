"""Pinella's rule options."""

from typing import Literal

from meldzoo.envs.core.options import MatchOptions, Target


class Options(MatchOptions):
    forced_opening: bool = True
    free_top_card: bool = False
    single_wild: bool = False
    no_meld_penalty: Literal["flat", "double"] = "flat"
    target: Target = 1500
