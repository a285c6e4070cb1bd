import itertools

import numpy as np
import pytest
from scipy.special import expit

from meldzoo import arena
from meldzoo.arena.duplicate import Duel
from meldzoo.arena.plan import Plan
from meldzoo.arena.statistics import ELO, decks_to_settle, mean_and_interval, rate_and_interval, ratings
from meldzoo.arena.summary import is_known, pair_of
from meldzoo.envs.seeds import Purpose, streams


def test_an_interval_by_hand():
    mean, interval = mean_and_interval(np.array([1.0, 2, 3, 6]))
    assert (mean, interval) == (3, pytest.approx((3 - 3.4374, 3 + 3.4374), abs=1e-3))


def test_the_interval_covers_a_known_margin_95_times_in_100():
    """Two random players are equal, so their true margin is 0."""
    pairs = [arena.benchmark("pinochle-2p", ["random", "random"], 40, seed).pairs[0] for seed in range(400)]
    assert np.mean([pair.within_noise for pair in pairs]) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize("shared", [True, False], ids=["the pairs share their luck", "they do not"])
@pytest.mark.parametrize("strengths", [(-0.8, 0.1, 0.7), (1.3, 0.7, -2), (2.5, 1.5, -4), (2, 2, 1.5, 1, 0, -1, -5.5)])
def test_ratings_have_a_mean_of_0_and_their_intervals_cover_known_strengths(strengths, shared):
    random, pairs = np.random.default_rng(0), list(itertools.combinations(range(len(strengths)), 2))
    chances, covered = np.array([[expit(strengths[a] - strengths[b])] for a, b in pairs]), []
    for _ in range(200):
        found = ratings(pairs, (random.random((1 if shared else len(pairs), 300)) < chances) * 1.0, len(strengths))
        assert sum(rating for rating, _ in found) == pytest.approx(0, abs=1e-6)
        covered += [low <= ELO * true <= high for (_, (low, high)), true in zip(found, strengths, strict=True)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)


def test_the_intervals_of_ratings_do_not_depend_on_who_is_named_first():
    wins = (np.random.default_rng(0).random((3, 30)) < 0.8) * 1.0
    one = ratings([(0, 1), (0, 2), (1, 2)], wins, 3)
    other = ratings([(1, 0), (0, 2), (1, 2)], np.vstack([1 - wins[:1], wins[1:]]), 3)
    assert np.array([ends for _, ends in one]) == pytest.approx(np.array([ends for _, ends in other]))


@pytest.mark.parametrize(
    ("wins", "verdict"),
    [
        ([0.0, 0.0, 0.5], "b is stronger."),
        ([1.0, 0.0, 0.5, 0.5, 1.0, 0.0, 0.5, 0.0, 1.0, 0.6], "matches would settle it."),
    ],
)
def test_in_matches_the_verdict_follows_the_wins_and_not_the_points(wins, verdict):
    duel = duel_of(np.resize([10.0, 11.0], 60), np.resize(wins, 60))
    assert pair_of(plan_of(), ("a", "b"), duel).verdict == "a is stronger."
    assert pair_of(plan_of(rules={"match": True}), ("a", "b"), duel).verdict.endswith(verdict)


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


def plan_of(**fields):
    return Plan.model_construct(**{"variant": "pinochle-2p", "rules": {"match": False}} | fields)


def duel_of(margins, wins):
    decks = len(margins)
    return Duel(margins, wins, np.zeros(decks, int), *np.zeros((3, 2, decks), int), np.zeros((2, 2)), np.ones((2, 2)))


@pytest.mark.parametrize("kind", ["normal", "seldom differing", "skewed"])
def test_between_equal_agents_until_clear_names_a_winner_in_at_most_one_run_of_twenty(kind):
    random, runs, limit = np.random.default_rng(0), 1000, 5000
    margins = {
        "normal": lambda: random.normal(size=(runs, limit)),
        "seldom differing": lambda: random.standard_t(3, (runs, limit)) * (random.random((runs, limit)) < 0.1),
        "skewed": lambda: random.exponential(size=(runs, limit)) - 1,
    }[kind]()
    looks = list(Plan.model_construct(deals=limit, until_clear=True, precision=None).interim_checks())

    def names_a_winner(run, sequential):
        intervals = (mean_and_interval(run[:decks], sequential=sequential)[1] for decks in looks)
        return any(not low <= 0 <= high for low, high in intervals)

    assert np.mean([names_a_winner(run, True) for run in margins]) <= 0.05
    assert np.mean([names_a_winner(run, False) for run in margins[:200]]) > 0.15  # As with a look at plain intervals.


def test_an_anchor_is_exactly_0_and_the_others_intervals_are_those_of_their_leads():
    wins = np.random.default_rng(0).binomial(2, [[0.6], [0.9], [0.85]], (3, 400)) / 2
    free, anchored = (ratings([(0, 1), (0, 2), (1, 2)], wins, 3, anchor) for anchor in (None, 1))
    assert anchored[1] == (0, (0, 0))
    assert [rating for rating, _ in anchored] == pytest.approx([rating - free[1][0] for rating, _ in free])
    alone = ratings([(0, 1)], wins[:1], 2, 1)[0]
    assert alone[1][0] < anchored[0][0] < alone[1][1]


def stopped(plan, margins, adjusted=None):
    """The pair at the first interim check at which the plan is satisfied."""
    for decks in plan.interim_checks():
        duel = duel_of(margins[:decks], np.full(decks, 0.5))._replace(
            adjusted=None if adjusted is None else adjusted[:decks]
        )
        if is_known(pair := pair_of(plan, ("a", "b"), duel), plan):
            break
    return pair


# By name, the share of the decks on which the agents differ, and the mean and the deviation of the margin there.
MARGINS = {
    "always": (1, 20, 90),
    "seldom": (0.06, -12, 60),
    "hardly ever": (0.005, -150, 60),
    "rare blunders": (0.03, -150, 130),
}


@pytest.mark.slow
@pytest.mark.parametrize("luck_adjusted", [False, True])
@pytest.mark.parametrize("kind", MARGINS)
def test_a_benchmark_that_stops_at_a_precision_covers_the_true_margin_95_times_in_100(kind, luck_adjusted):
    (share, mean, deviation), random, covered = MARGINS[kind], np.random.default_rng(0), []
    plan = plan_of(deals=3000, precision=10 if share == 1 else 2)
    for _ in range(1500):
        adjusted = random.normal(mean, deviation / 2, 3000) * (differs := random.random(3000) < share)
        margins = adjusted + random.normal(0, deviation * 0.87, 3000) * differs
        low, high = stopped(plan, margins, adjusted if luck_adjusted else None).best_interval
        covered.append(low <= share * mean <= high)
    assert np.mean(covered) >= 0.95


@pytest.mark.parametrize("stop", [{"precision": 10}, {"until_clear": True}, {}], ids=str)
def test_with_luck_adjustment_one_test_names_the_winner_so_equal_agents_get_a_false_one_once_in_twenty(stop):
    random, plan, named = np.random.default_rng(0), plan_of(deals=200, **stop), []
    for _ in range(1000):
        adjusted = random.normal(0, 25, 200)
        pair = stopped(plan, adjusted + random.normal(0, 80, 200), adjusted)
        named.append("is stronger" in pair.verdict)
        assert named[-1] != (pair.adjusted_interval[0] <= 0 <= pair.adjusted_interval[1])
    assert np.mean(named) <= (0.05 if stop else 0.05 + 2 * np.sqrt(0.05 * 0.95 / 1000))


def test_a_few_small_differences_are_not_taken_for_a_certainty():
    pair = pair_of(plan_of(), ("a", "b"), duel_of(np.r_[np.full(5, 3.0), np.zeros(195)], np.full(200, 0.5)))
    assert pair.within_noise
