import numpy as np
import pytest

from meldzoo.envs.batches.legal_actions import LegalActions

DRAWS = 20_000


def test_samples_follow_the_softmax_however_large_the_scores():
    legal = LegalActions(np.tile(np.arange(5), DRAWS), np.cumsum([0, *[4, 1] * DRAWS]))
    scores = np.tile(np.log([0.2, 1e-30, 0.5, 0.3, 1]) + 500, DRAWS)
    chosen = legal.sample(scores, np.random.default_rng(0))
    assert np.bincount(chosen[::2]) / DRAWS == pytest.approx([0.2, 0, 0.5, 0.3], abs=0.01)
    assert not chosen[1::2].any()


def test_scores_that_cannot_be_sampled_are_refused():
    legal, random = LegalActions(np.arange(3), np.array([0, 3])), np.random.default_rng(0)
    for bad in (np.nan, np.inf, -np.inf):
        with pytest.raises(FloatingPointError, match="not finite"):
            legal.sample(np.array([0, bad, 0]), random)
    with pytest.raises(ValueError, match="3 choices need as many scores"):
        legal.sample(np.zeros(2), random)


def test_positions_are_selected_as_numpy_would_index_them():
    legal = LegalActions(np.arange(10, 16), np.array([0, 1, 4, 6]))
    for positions in ([0, 2], [-3, -1], [True, False, True]):
        selected, places = legal.select(positions)
        assert (selected.actions.tolist(), selected.rows.tolist(), places.tolist()) == (
            [10, 14, 15],
            [0, 1, 1],
            [0, 4, 5],
        )
    with pytest.raises(IndexError):
        legal.select([3])
