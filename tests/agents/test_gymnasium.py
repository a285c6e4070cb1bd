import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from meldzoo import envs


def make(variant, **arguments):
    return gymnasium.make(f"meldzoo.agents:meldzoo/{variant}-v0", **arguments)


@pytest.mark.filterwarnings("ignore:.*forfeits")
def test_gymnasiums_checker_accepts_it(variant):
    env = make(variant, opponent="random")
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert env.action_masks().any()


def test_an_episode_pays_seat_0_its_margin_at_the_end(variant):
    env, rewards, over = make(variant), [], False
    env.reset(seed=0)
    while not over:
        assert env.unwrapped.game.to_move == 0
        _, reward, over, _, _ = env.step(np.argmax(env.action_masks()))
        rewards.append(reward)
    own, *others = env.unwrapped.game.scores
    assert rewards == pytest.approx([0] * (len(rewards) - 1) + [(own - np.mean(others)) / 100])
    with pytest.raises(envs.IllegalMove, match="call reset"):
        env.step(0)


@pytest.mark.parametrize(("variant", "mode"), [*((name, "sync") for name in envs.VARIANTS), ("pinella-4p", "async")])
def test_it_runs_in_a_vector_environment(variant, mode):
    games, ended = gymnasium.make_vec(f"meldzoo.agents:meldzoo/{variant}-v0", 2, mode), 0
    games.reset(seed=0)
    for _ in range(150):
        ended += games.step(np.argmax(games.call("action_masks"), axis=1))[2].sum()
    games.close()
    assert ended >= 2


def test_the_partner_has_seat_2():
    class Partner:
        def choose(self, game):
            seats.append(game.to_move)
            return game.legal_moves()[0]

    seats, env = [], make("pinochle-4p", partner=Partner())
    env.reset(seed=0)
    for _ in range(12):
        env.step(np.argmax(env.action_masks()))
    assert seats == [2] * 12


def test_reset_deals_again_if_the_game_ends_before_the_learner_moves():
    env = make("pinochle-2p", match=True, target=1)
    assert all(env.reset(seed=seed)[1]["action_mask"].any() for seed in range(40))
