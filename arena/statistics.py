"""Intervals."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit


def mean_and_interval(samples: NDArray[np.float64]) -> tuple[float, tuple[float, float]]:
    """The mean of independent samples, and its 95% interval by Student's t."""
    mean = float(samples.mean())
    reach = float(stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1) / np.sqrt(len(samples)))
    return mean, (mean - reach, mean + reach)
