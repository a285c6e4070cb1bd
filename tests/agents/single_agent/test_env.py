import os
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from meldzoo import agents, envs
from meldzoo.envs.pinochle.rules.cards import PACK


def make(variant, **arguments):
    return gymnasium.make(f"meldzoo.agents:meldzoo/{variant}-v0", **arguments)


@pytest.mark.filterwarnings("ignore:.*forfeits")
@pytest.mark.lowest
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
    assert rewards == pytest.approx(
        [0] * (len(rewards) - 1) + [(own - np.mean(others)) / envs.spec(variant).points_per_reward]
    )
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


@pytest.mark.lowest
@pytest.mark.slow
def test_async_environments_do_not_hang_after_pytorch_has_started_its_threads():
    code = """
import gymnasium, torch
torch.set_num_threads(2)
torch.ones(10**6).sum()
games = gymnasium.make_vec("meldzoo.agents:meldzoo/pinochle-4p-v0", 2, "async", opponent="champion")
games.step(games.reset(seed=0)[1]["action_mask"].argmax(axis=1))
games.close()
print(torch.get_num_threads())
"""
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, timeout=300, text=True) == "2\n"


@pytest.mark.parametrize("name", ["random", "search,base=random,budget=8,moves=2"])
def test_one_loaded_opponent_plays_the_same_in_sync_and_async_environments(name):
    seen = []
    for mode in ("sync", "async"):
        games = gymnasium.make_vec("meldzoo.agents:meldzoo/pinochle-2p-v0", 3, mode, opponent=agents.load(name))
        observations, info = games.reset(seed=0)
        for _ in range(5):
            observations, *_, info = games.step(info["action_mask"].argmax(axis=1))
        games.close()
        seen.append(observations)
    assert np.array_equal(*seen)


@pytest.mark.filterwarnings("ignore:.*forfeits")
def test_the_mask_may_come_inside_the_observation():
    env, plain = make("pinella-2p", mask_in_observation=True), make("pinella-2p")
    check_env(env.unwrapped, skip_render_check=True)
    seen, (observation, info) = env.reset(seed=0)[0], plain.reset(seed=0)
    assert (seen["obs"].tolist(), seen["mask"].tolist()) == (observation.tolist(), info["action_mask"].tolist())


def test_reset_deals_the_given_decks():
    deck, env = PACK.write(PACK.cards), make("pinochle-2p")
    env.reset(options={"decks": [deck], "dealer": 1})
    assert env.unwrapped.game.hand(0) == envs.new_game("pinochle-2p", decks=[deck], dealer=1).hand(0)


def test_a_library_can_drop_the_keyword_that_it_offered():
    with pytest.raises(TypeError, match="unexpected keyword argument 'from_pixels'"):
        make("pinochle-2p", from_pixels=True)


@pytest.mark.parametrize("mask_in_observation", [False, True])
def test_under_the_defaults_of_make_vec_no_mask_is_empty(mask_in_observation):
    games = gymnasium.make_vec("meldzoo.agents:meldzoo/pinochle-4p-v0", 2, mask_in_observation=mask_in_observation)
    (seen, info), endings = games.reset(seed=0), 0
    for _ in range(30):
        masks = seen["mask"] if mask_in_observation else info["action_mask"]
        assert masks.any(axis=1).all()
        assert np.array_equal(games.call("action_masks"), masks)
        seen, _, terminated, _, info = games.step(masks.argmax(axis=1))
        endings += terminated.sum()
    assert endings == 4
