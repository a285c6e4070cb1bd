import pytest
import torch

from meldzoo import agents


def test_the_softmax_over_legal_actions_survives_extreme_scores():
    chances = agents.log_softmax(torch.tensor([1e4, -1e4, -1e4, -1e4, -1e4]), torch.tensor([0, 0, 1, 1, 1])).exp()
    assert chances.tolist() == pytest.approx([1, 0, 1 / 3, 1 / 3, 1 / 3])
