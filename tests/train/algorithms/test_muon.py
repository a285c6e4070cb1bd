import pytest
import torch
from torch import nn

from meldzoo.train.algorithms.muon import Muon, hidden_matrices, orthogonalized


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_a_step_keeps_its_directions_and_evens_out_their_sizes(shape):
    left, _, right = torch.linalg.svd(
        torch.randn(shape, generator=torch.Generator().manual_seed(0)), full_matrices=False
    )
    sizes = left.T @ orthogonalized(left * torch.logspace(-2, 0, 8) * 1e-6 @ right) @ right.T
    assert 0.65 < sizes.diag().min() <= sizes.diag().max() < 1.25
    assert (sizes - sizes.diag().diag()).abs().max() < 1e-3
    assert not orthogonalized(torch.zeros(shape)).any()


def test_it_takes_the_hidden_matrices_and_fits_a_linear_map():
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(6, 4, bias=False), nn.Linear(4, 1))
    assert [each.shape for each in hidden_matrices(network)] == [(4, 6)]
    muon, target = Muon(hidden_matrices(network), 0.05), torch.randn(4, 6)
    for _ in range(300):
        muon.zero_grad()
        (network[0].weight - target).square().sum().backward()
        muon.step()
    assert (network[0].weight - target).abs().max() < 0.15
