"""Intervals and ratings. A deck is one sample, since the games played from one deck are not independent."""

from math import ceil, log

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, stdtrit

Samples = NDArray[np.float64]
Interval = tuple[float, float]

ELO = 400 / log(10)
PRIOR = 0.25  # More pulls a lopsided field together, and its intervals then miss the truth.


def mean_and_interval(samples: Samples) -> tuple[float, Interval]:
    """The mean of independent samples, and its 95% interval by Student's t."""
    mean = float(samples.mean())
    reach = float(stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1) / np.sqrt(len(samples)))
    return mean, (mean - reach, mean + reach)


def rate_and_interval(wins: Samples) -> tuple[float, Interval]:
    """The interval counts one more deck won and one lost, so that a clean sweep is not taken for a certainty."""
    rate, (low, high) = float(wins.mean()), mean_and_interval(np.append(wins, [0.0, 1.0]))[1]
    return rate, (max(0.0, min(rate, low)), min(1.0, max(rate, high)))


def decks_to_settle(margins: Samples) -> int | None:
    """About how many decks would show a true margin of the size seen, four times in five. None if it is exactly 0."""
    if abs(margins.mean()) < 1e-12:
        return None
    return ceil(float(f"{((1.96 + 0.84) * margins.std(ddof=1) / margins.mean()) ** 2:.2g}"))


def ratings(pairs: list[tuple[int, int]], wins: Samples, agents: int) -> list[tuple[float, Interval]]:
    """Bradley-Terry strengths on the Elo scale, with a mean of 0. `wins` [pairs, decks] are those of each pair's first.

    The intervals are from sandwich standard errors, clustered by deck, since all pairs have had the same decks. As a
    prior, each agent has also won and lost about PRIOR decks, shared among its pairs, which keeps a sweep finite.
    """
    signs, decks = np.zeros((len(pairs), agents)), wins.shape[1]
    for row, (first, second) in enumerate(pairs):
        signs[row, first], signs[row, second] = 1, -1
    opponents = np.abs(signs).sum(axis=0)
    prior = PRIOR / opponents[np.array(pairs)].min(axis=1)
    played = decks + 2 * prior
    strengths, rates = np.zeros(agents), (wins.sum(axis=1) + prior) / played
    for _ in range(200):  # Newton's method, in short steps.
        expected = expit(signs @ strengths)
        response = np.linalg.pinv(signs.T @ (signs * (expected * (1 - expected))[:, None]), 1e-12) @ signs.T
        step = response @ (rates - expected)
        strengths += step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-12:
            break
    strengths -= strengths.mean()
    from_decks = np.square((response / played) @ (wins - rates[:, None])).sum(axis=1) * decks / (decks - 1)
    from_prior = np.square(response / played) @ (prior * (rates**2 + (1 - rates) ** 2))
    reaches = stdtrit(decks + 1, 0.975) * np.sqrt(from_decks + from_prior)
    return [
        (ELO * strength, (ELO * (strength - reach), ELO * (strength + reach)))
        for strength, reach in zip(strengths.tolist(), reaches.tolist(), strict=True)
    ]
