"""What `auto` means for the size of an update and of an evaluation. Both follow the length of the run.

A curve can gain a point only after an update, so a short run needs small updates, and then cheap evaluations.
"""

from math import inf

from meldzoo.train.config.settings import Config

MOST_DEALS, FEWEST_UPDATES = 1024, 20
FEWEST_POINTS, STEPS_A_POINT = 12, 500_000
FEWEST_DECKS, MOST_DECKS = 32, 500
ROUGH_STEPS_A_MINUTE, ROUGH_STEPS_A_DEAL, STEPS_OF_A_LONG_DEAL = 6_000_000, 50, 200
EVALUATED_ROWS_A_STEP = (
    3  # Rows of history are a rough bound on moves. Evaluating then takes a fifth of the time or so.
)


def usual_deals(config: Config, steps_a_deal: int = ROUGH_STEPS_A_DEAL) -> int:
    """In an update, as far as can be told before the run."""
    return _deals(config, _rough_steps(config) / steps_a_deal)


def next_deals(config: Config, deals_in_the_run: float | None) -> int:
    """`deals_in_the_run` is how many the whole run would have at the pace of the last update, if there was one."""
    first = usual_deals(config, STEPS_OF_A_LONG_DEAL)
    if deals_in_the_run is None:
        return first
    # Part of an update's time does not shrink with its deals, so a run by the clock could end up with next to none.
    return max(_deals(config, deals_in_the_run), first // 4 if config.minutes else 1)


def share_of_run(config: Config, steps: float, seconds: float) -> float:
    return max(steps / (config.steps or inf), seconds / (60 * (config.minutes or inf)))


def points_passed(config: Config, steps: float, seconds: float) -> int:
    """The curves gain a point each time that this number grows."""
    every = config.evaluation.every
    return int(share_of_run(config, steps, seconds) * _points(config) if every == "auto" else steps // every)


def evaluation_decks(config: Config, rows_a_deck: int, *, is_last: bool) -> int:
    """`rows_a_deck` is the most history that all the games of one deck can have."""
    if config.evaluation.deals != "auto":
        return config.evaluation.deals
    affordable = int(EVALUATED_ROWS_A_STEP * _rough_steps(config) / _points(config) / max(1, rows_a_deck))
    return MOST_DECKS if is_last else min(MOST_DECKS, max(FEWEST_DECKS, affordable))


def _deals(config: Config, in_the_run: float) -> int:
    return min(MOST_DEALS, max(1, int(in_the_run / FEWEST_UPDATES))) if config.deals == "auto" else config.deals


def _points(config: Config) -> int:
    return max(FEWEST_POINTS, round(_rough_steps(config) / STEPS_A_POINT))


def _rough_steps(config: Config) -> float:
    return min(config.steps or inf, ROUGH_STEPS_A_MINUTE * (config.minutes or inf))
