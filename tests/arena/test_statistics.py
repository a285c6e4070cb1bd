import numpy as np
import pytest
from scipy.special import expit

from meldzoo import arena
from meldzoo.arena.statistics import ELO, decks_to_settle, mean_and_interval, rate_and_interval, ratings
from meldzoo.envs.seeds import Purpose, streams


def test_an_interval_by_hand():
    mean, interval = mean_and_interval(np.array([1.0, 2, 3, 6]))
    assert (mean, interval) == (3, pytest.approx((3 - 3.4374, 3 + 3.4374), abs=1e-3))


def test_the_interval_covers_a_known_margin_95_times_in_100():
    """Two random players are equal, so their true margin is 0."""
    pairs = [arena.benchmark("pinochle-2p", ["random", "random"], 40, seed).pairs[0] for seed in range(400)]
    assert np.mean([pair.within_noise for pair in pairs]) == pytest.approx(0.95, abs=0.03)


def test_the_intervals_of_ratings_cover_known_strengths_though_the_pairs_share_decks():
    random, strengths, pairs = np.random.default_rng(0), np.array([-0.8, 0.1, 0.7]), [(0, 1), (0, 2), (2, 1)]
    chances = np.array([[expit(strengths[a] - strengths[b])] for a, b in pairs])
    found = [ratings(pairs, (random.random(300) < chances) * 1.0, 3) for _ in range(150)]
    covered = [
        low <= true <= high for each in found for (_, (low, high)), true in zip(each, ELO * strengths, strict=True)
    ]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.04)


def test_a_clean_sweep_is_not_a_certainty():
    rate, (low, high) = rate_and_interval(np.ones(20))
    assert (rate, high) == (1, 1)
    assert 0.8 < low < 0.9
    rating, (low, high) = ratings([(0, 1)], np.ones((1, 20)), 2)[0]
    assert 0 < low < rating < high < 1000


def test_the_decks_that_would_settle_a_difference():
    assert decks_to_settle(np.tile([11.0, -9.0], 5000)) == 780
    assert decks_to_settle(np.zeros(5)) is None


def test_no_two_purposes_share_a_stream():
    starts = np.concatenate(
        [streams(purpose, seed, 500, branch) for purpose in Purpose for seed in range(4) for branch in range(4)]
    )
    assert len(set(starts)) == len(starts)
