import numpy as np
import pytest
import torch

from meldzoo.envs.legal_actions import LegalActions
from meldzoo.train.algorithms.ppo import log_softmax


def test_the_softmax_over_legal_actions_survives_extreme_scores():
    chances = log_softmax(
        LegalActions.with_counts(np.arange(5), np.array([2, 3])), torch.tensor([1e4, -1e4, 0, 0, 0])
    ).exp()
    assert chances.tolist() == pytest.approx([1, 0, 1 / 3, 1 / 3, 1 / 3])
