"""Intervals and ratings. A deck is one sample, since the games played from one deck are not independent."""

from math import ceil, log, sqrt

import numpy as np
import scipy  # Its parts are imported when they are first used, which a training worker never does.
from numpy.typing import NDArray

Samples = NDArray[np.float64]
Interval = tuple[float, float]

TIGHTEST_AT = 500  # Decks.
ELO = 400 / log(10)
PRIOR = 0.25  # More pulls a lopsided field together, and its intervals then miss the truth.


def mean_and_interval(samples: Samples, *, sequential: bool = False, swing: float = 0) -> tuple[float, Interval]:
    """The mean of independent samples, and its 95% interval: by Student's t, or one that may be looked at often.

    With a `swing`, the interval also holds where large samples are rare, and where its own width has stopped the
    sampling. Its variance counts two more samples, that far above and below the mean, for those that have not been
    seen. It is widened by the first Cornish-Fisher term for skewness, and is drawn at 96% for what those leave.
    """
    mean, count = float(samples.mean()), len(samples)
    variance = samples.var(ddof=1) + 2 * swing**2 / (count - 1)
    critical = scipy.special.stdtrit(count - 1, 0.98 if swing and not sequential else 0.975)
    if swing:
        skewness = np.mean((samples - mean) ** 2 * (samples - mean)) / variance**1.5
        critical += abs(skewness) * (2 * critical**2 + 1) / (6 * sqrt(count))
    if sequential:
        critical *= sequential_critical_value(count) / scipy.special.ndtri(0.975)
    reach = float(critical * sqrt(variance / count))
    return mean, (mean - reach, mean + reach)


def sequential_critical_value(count: int) -> float:
    """In place of 1.96, for intervals that all hold the mean at once, however many samples are taken.

    This is the normal mixture boundary of Robbins (1970), as in the asymptotic confidence sequences of Waudby-Smith and
    others (arXiv 2103.06476). It is about 3 at its tightest, and grows slowly on either side.
    """
    weight = count * (-2 * log(0.05) + log(1 - 2 * log(0.05))) / TIGHTEST_AT
    return sqrt(2 * (weight + 1) / weight * log(sqrt(weight + 1) / 0.05))


def rate_and_interval(wins: Samples, *, sequential: bool = False) -> tuple[float, Interval]:
    """The interval counts one more deck won and one lost, so that a clean sweep is not taken for a certainty."""
    rate, (low, high) = float(wins.mean()), mean_and_interval(np.append(wins, [0.0, 1.0]), sequential=sequential)[1]
    return rate, (max(0.0, min(rate, low)), min(1.0, max(rate, high)))


def decks_to_settle(margins: Samples) -> int | None:
    """About how many decks would show a true margin of the size seen, four times in five. None if it is exactly 0."""
    if abs(margins.mean()) < 1e-12:
        return None
    return ceil(float(f"{((1.96 + 0.84) * margins.std(ddof=1) / margins.mean()) ** 2:.2g}"))


def ratings(
    pairs: list[tuple[int, int]], wins: Samples, agents: int, anchor: int | None = None
) -> list[tuple[float, Interval]]:
    """Bradley-Terry strengths on the Elo scale. `wins` [pairs, decks] are those of each pair's first agent.

    Their mean is 0, or else each is the lead over the `anchor`, with the interval of that lead.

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
        expected = scipy.special.expit(signs @ strengths)
        response = np.linalg.pinv(signs.T @ (signs * (expected * (1 - expected))[:, None]), 1e-12) @ signs.T
        step = response @ (rates - expected)
        strengths += step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-12:
            break
    strengths -= strengths.mean() if anchor is None else strengths[anchor]
    if anchor is not None:
        response = response - response[anchor]
    from_decks = np.square((response / played) @ (wins - rates[:, None])).sum(axis=1) * decks / (decks - 1)
    from_prior = np.square(response / played) @ (prior * (rates**2 + (1 - rates) ** 2))
    reaches = scipy.special.stdtrit(decks + 1, 0.975) * np.sqrt(from_decks + from_prior)
    return [
        (ELO * strength, (ELO * (strength - reach), ELO * (strength + reach)))
        for strength, reach in zip(strengths.tolist(), reaches.tolist(), strict=True)
    ]
