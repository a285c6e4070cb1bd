"""The central formula of each algorithm, on a case that is small enough to work out on paper."""

from math import e, log

import numpy as np
import pytest
import torch

from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.train.algorithms import dmc, dqn, mmd, nfsp, ppo, psro, rnad
from meldzoo.train.rollout import Rollout


@pytest.fixture
def game():
    """Two seats decide in turn, twice each, between two actions."""
    return Rollout(
        legal=LegalActions(np.tile([0, 1], 4), np.arange(0, 9, 2)),
        chosen=np.zeros(4, np.int64),
        scores=np.float32([0, 1, 2, 0, -1, 3, 0.5, 0]),
        values=np.float32([1, 0, 2, -1]),
        successors=np.array([2, 3, -1, -1]),
        turns=np.array([0, 0, 1, 1]),
        rewards=np.float32([1, -1, 2, -2]),
        games=np.zeros(4, np.int64),
        seats=np.array([0, 1, 0, 1]),
        actors=np.zeros(4, np.int64),
        buffer=None,
    )


def test_ppo_gives_no_credit_beyond_the_clip_and_all_the_blame():
    ratios, advantages = torch.tensor([1.5, 1.5, 0.5, 0.5]), torch.tensor([2.0, -2, 2, -2])
    assert ppo.clipped_gain(ratios, advantages, 0.2).item() == pytest.approx((2.4 - 3 + 1 - 1.6) / 4)


def test_dmc_fits_the_rewards_to_come_whatever_the_values(game):
    assert dmc.rewards_to_come(game) == pytest.approx([3, -3, 2, -2])


def test_mmds_loss_is_least_at_the_papers_closed_form():
    """That is in proportion to (old * magnet ** (t / p) * exp(q / p)) ** (p / (p + t)). Here t = p = 1 / 2."""
    values, old, magnet = torch.tensor([1.0, 0]), torch.tensor([0.2, 0.8]).log(), torch.tensor([0.5, 0.5]).log()

    def loss(first):
        policy = torch.tensor([first, 1 - first])
        to_magnet, to_old = (mmd.divergence(policy.log(), other) for other in (magnet, old))
        return mmd.policy_loss(policy @ values, to_magnet, to_old, temperature=0.5, proximal=0.5).item()

    assert min(np.arange(1, 200) / 200, key=lambda first: loss(float(first))) == pytest.approx(e / (e + 2), abs=0.005)


def test_in_rnad_a_seat_pays_for_its_own_divergence_and_is_paid_for_its_opponents(game):
    costs = np.float32([1, 10, 100, 1000])
    assert rnad.transfers(game, costs, sides=2) == pytest.approx([-1 + 10, -10 + 100, -100 + 1000, -1000])


def test_neurd_moves_each_logit_by_its_force_but_not_further_beyond_the_threshold():
    logits = torch.tensor([0.0, 3, 3, -3], requires_grad=True)
    rnad.neurd_loss(logits, torch.tensor([0.5, 1, -1, -2]), threshold=2).backward()
    assert (-logits.grad).tolist() == [0.5, 0, -1, 0]


@pytest.mark.parametrize(("q_lambda", "first_two"), [(0, [6, -1.5]), (0.5, [4.5, -2.25]), (1, [3, -3])])
def test_dqns_target_is_the_reward_and_the_seats_next_best_value(game, q_lambda, first_two):
    """The best values at the last two decisions are 2 + 3 and -1 + 0.5."""
    assert dqn.q_targets(game, q_lambda) == pytest.approx([*first_two, 2, -2])


def test_nfsps_average_policy_makes_each_move_as_often_as_the_responses_did():
    logits = torch.tensor([log(3), 0], requires_grad=True)
    loss = nfsp.imitation_loss(logits.log_softmax(0), torch.tensor([0, 0, 0, 1]))
    loss.backward()
    assert loss.item() == pytest.approx((3 * log(4 / 3) + log(4)) / 4)
    assert logits.grad.tolist() == pytest.approx([0, 0], abs=1e-6)


def test_psro_solves_rock_paper_scissors_with_a_double_stake_and_a_dominated_member():
    margins = np.array([[0.0, -1, 2, 1], [1, 0, -1, 1], [-2, 1, 0, 1], [-1, -1, -1, 0]])
    assert psro.equilibrium_of(margins) == pytest.approx([0.25, 0.5, 0.25, 0])
