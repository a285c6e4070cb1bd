import numpy as np
import pytest

from meldzoo import envs
from meldzoo.arena.playing import play_games
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.train.algorithms.ppo import normalized, thinned
from meldzoo.train.config import resolve
from meldzoo.train.rollout import Rollout
from meldzoo.train.rollout_loops import LAST
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer


def test_advantages_run_along_each_seats_own_decisions():
    values, rewards = np.float32([1, 5, 2, 4]), np.float32([0.5, 0, 3, 1])
    rollout = Rollout(None, None, None, values, np.array([2, 3, LAST, LAST]), None, rewards, *[None] * 4)
    # The first seat: 3 - 2 = 1, then 0.5 + 0.9 * 2 - 1 + 0.9 * 0.5 * 1. The second likewise.
    assert rollout.advantages(gamma=0.9, gae_lambda=0.5) == pytest.approx([1.75, -2.75, 1, -3])


def test_shaped_rewards_add_up_to_the_real_one_less_a_constant(variant, quick):
    trainer = Trainer(resolve(variant, quick), Ranks())
    played = play_games(envs.make_batch(variant, 16, seed=0), [trainer.collector], lanes=2, in_order=False).outcomes
    rollout = trainer.collector.rollout(played.rewards)
    players, leads = (
        np.concatenate([getattr(step, name) for step in trainer.collector._steps]) for name in ("players", "potentials")
    )
    to_come = rollout.advantages(gamma=1, gae_lambda=1) + rollout.values
    assert to_come + leads == pytest.approx(
        played.rewards[players // trainer.variant.seats, players % trainer.variant.seats], abs=1e-4
    )
    assert (rollout.legal.counts > 1).all()
    assert rollout.turns.tolist() == [(players[:now] == player).sum() for now, player in enumerate(players)]


def test_by_turn_a_quiet_ending_weighs_as_much_as_a_noisy_opening():
    turns = np.arange(20_000) % 2
    estimates = (np.random.default_rng(0).normal(size=len(turns)) * np.where(turns, 1, 4)).astype(np.float32)
    advantages, weights = normalized(estimates, turns)
    assert [advantages[turns == turn].std() for turn in (0, 1)] == pytest.approx([1, 1], abs=0.02)
    assert weights[1] / weights[0] == pytest.approx(4, rel=0.03)


def test_pruning_keeps_what_was_played_and_shows_the_network_the_same_choices(quick):
    trainer = Trainer(resolve("pinella-2p", quick | {"precision": "float32"}), Ranks())
    played = play_games(envs.make_batch("pinella-2p", 2, seed=0), [trainer.collector], lanes=2).outcomes
    whole = trainer.collector.rollout(played.rewards)
    pruned = whole.pruned(0.05).pruned(0.1)
    assert len(whole) < len(pruned.scores) < len(whole.scores)
    assert np.array_equal(*(each.legal.actions[each.legal.starts + each.chosen] for each in (whole, pruned)))
    minibatch = trainer.learner(None).evaluate(pruned, np.arange(len(pruned)))
    assert minibatch.scores.tolist() == pytest.approx(pruned.scores, abs=1e-5)


@pytest.mark.parametrize(("best", "kept", "chosen"), [(1, [1, 3, 4, 5], [1, 0]), (2, [0, 1, 3, 4, 5], [2, 0])])
def test_pruning_keeps_the_likely_the_played_and_the_first_of_the_best(best, kept, chosen):
    legal = LegalActions(np.arange(7), np.array([0, 4, 7]))
    scores = np.log(np.float32([0.02, 0.95, 0.02, 0.01, 0.85, 0.11, 0.04]))
    pruned = Rollout(legal, np.array([3, 0]), scores, *[None] * 8).pruned(0.1, best)
    assert (pruned.legal.actions.tolist(), pruned.places.tolist(), pruned.chosen.tolist()) == (kept, kept, chosen)


def test_thinning_keeps_every_large_advantage_and_leaves_any_mean_as_it_was():
    random = np.random.default_rng(0)
    advantages, decisions = random.normal(size=200_000).astype(np.float32), np.arange(0, 200_000, 2)
    kept, weights = thinned(decisions, advantages, 1.0, random)
    assert set(decisions[abs(advantages[decisions]) >= 1]) < set(kept) < set(decisions)
    assert len(kept) / len(decisions) == pytest.approx(0.65, abs=0.02)
    for figure in (abs(advantages), abs(advantages) < 0.1):
        assert (figure * weights)[kept].mean() == pytest.approx(figure[decisions].mean(), rel=0.04)


def test_a_log_barrier_brings_back_an_action_that_was_all_but_ruled_out(quick):
    def chance_to_bid(log_barrier):
        trainer = Trainer(
            resolve("auction-pinochle-3p", quick | {"ppo.log_barrier": log_barrier, "ppo.minibatches": 16}), Ranks()
        )
        inputs = trainer.network.action_inputs
        inputs.at_first_scale = lambda *given: 40 * type(inputs).at_first_scale(inputs, *given)  # The bids' prior.
        for _ in range(4):
            trainer.update()
        batch = envs.make_batch("auction-pinochle-3p", 8, seed=0)
        return np.log(batch.legal.softmax(trainer.model.infer_all(batch)[0])[1])

    assert chance_to_bid(0.5) > chance_to_bid(0) + 1


def test_each_phase_is_timed_and_no_time_is_counted_twice(quick):
    trainer = Trainer(resolve("pinochle-2p", quick), Ranks())
    phases = [spent for name, spent in trainer.update().items() if name.startswith("seconds/")]
    assert (len(phases), min(phases) > 0, sum(phases) <= trainer.counters.seconds) == (7, True, True)
