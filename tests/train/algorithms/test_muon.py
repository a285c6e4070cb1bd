from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from torch import nn

from meldzoo.train.algorithms.muon import Muon, hidden_matrices, orthogonalized
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.runtime.rendezvous import Rendezvous
from meldzoo.train.runtime.worker_group import join, lead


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
    network = nn.Sequential(nn.Linear(70, 64, bias=False), nn.Linear(64, 63))
    assert [each.shape for each in hidden_matrices(network)] == [(64, 70)]
    muon, target = Muon(hidden_matrices(network), Ranks()), torch.randn(64, 70) / 2
    for _ in range(300):
        network.zero_grad()
        (network[0].weight - target).square().sum().backward()
        muon.step(0.05)
    assert (network[0].weight - target).abs().max() < 0.15


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.lowest
def test_workers_between_them_make_the_step_that_one_makes_on_their_mean_gradient(count):
    shapes, generator = [(8, 40), (30, 10), (4, 4), (2, 140_000)], torch.Generator().manual_seed(0)
    gradients = [torch.randn(count, *shape, generator=generator) for shape in shapes]
    rendezvous = Rendezvous(count)

    def stepped(rank):
        ranks, matrices = Ranks(), [nn.Parameter(torch.zeros(shape)) for shape in shapes]
        if rank is not None:
            ranks.join_workers(join(rendezvous.address, rank) if rank else lead(rendezvous))
        for matrix, gradient in zip(matrices, gradients, strict=True):
            matrix.grad = gradient.mean(0) if rank is None else gradient[rank].clone()
        ranks.average([each.grad for each in matrices])
        Muon(matrices, ranks).step(1)
        ranks.barrier()
        ranks.leave()
        return torch.cat([each.detach().flatten() for each in matrices])

    with ThreadPoolExecutor(count) as threads:
        first, *others = threads.map(stepped, range(count))
    rendezvous.close()
    assert all(first.equal(each) for each in others)
    assert first.allclose(stepped(None), atol=1e-3)


def test_the_momentum_of_a_dead_unit_fades_to_zero_and_never_to_denormal_numbers():
    matrix = nn.Parameter(torch.zeros(2, 2))
    muon, matrix.grad = Muon([matrix], Ranks()), torch.ones(2, 2)
    for _ in range(600):
        muon.step(0.05)
        matrix.grad[0] = 0
    assert muon.state[matrix]["momentum"].ne(0).tolist() == [[False, False], [True, True]]
