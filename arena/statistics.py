"""Intervals and ratings. A deck is one sample, since the games played from one deck are not independent."""

from math import ceil, log

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, stdtrit

Samples = NDArray[np.float64]
Interval = tuple[float, float]

ELO = 400 / log(10)


def mean_and_interval(samples: Samples) -> tuple[float, Interval]:
    """The mean of independent samples, and its 95% interval by Student's t."""
    mean = float(samples.mean())
    reach = float(stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1) / np.sqrt(len(samples)))
    return mean, (mean - reach, mean + reach)


def _cautious(wins: Samples) -> Samples:
    """With one more deck won and one lost, so that a clean sweep is not taken for a certainty."""
    return np.concatenate([wins, np.broadcast_to([0.0, 1.0], (*wins.shape[:-1], 2))], axis=-1)


def rate_and_interval(wins: Samples) -> tuple[float, Interval]:
    rate, (low, high) = float(wins.mean()), mean_and_interval(_cautious(wins))[1]
    return rate, (max(0.0, min(rate, low)), min(1.0, max(rate, high)))


def decks_to_settle(margins: Samples) -> int | None:
    """About how many decks would show a true margin of the size seen, four times in five. None if it is exactly 0."""
    if margins.mean() == 0:
        return None
    return ceil(float(f"{((1.96 + 0.84) * margins.std(ddof=1) / margins.mean()) ** 2:.2g}"))


def ratings(pairs: list[tuple[int, int]], wins: Samples, agents: int) -> list[tuple[float, Interval]]:
    """Bradley-Terry strengths on the Elo scale, with a mean of 0. `wins` [pairs, decks] are those of each pair's first.

    Each deck's pull on the fit gives the intervals, which therefore allow for all pairs having had the same decks.
    """
    wins = _cautious(wins)
    signs = np.zeros((len(pairs), agents))
    for row, (first, second) in enumerate(pairs):
        signs[row, first], signs[row, second] = 1, -1
    strengths, rates = np.zeros(agents), wins.mean(axis=1)
    for _ in range(200):  # Newton's method, in short steps.
        expected = expit(signs @ strengths)
        response = np.linalg.pinv(signs.T @ (signs * (expected * (1 - expected))[:, None]), 1e-12) @ signs.T
        strengths += (response @ (rates - expected)).clip(-0.5, 0.5)
    pulls = response @ (wins - rates[:, None])
    return [mean_and_interval(ELO * (strength + pull)) for strength, pull in zip(strengths, pulls, strict=True)]
