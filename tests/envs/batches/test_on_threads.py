"""The number of threads changes no result."""

import copy

import numpy as np
import pytest

from meldzoo import agents, envs

GAMES = 401  # Enough for three threads, whose parts are then unequal.


@pytest.fixture(autouse=True)
def all_work_is_shared(monkeypatch):
    monkeypatch.setattr("meldzoo.common.threads.FEWEST_ROWS", 128)


def arrays_of(batch, rewards, done):
    legal, features = batch.legal, batch.features()
    return (
        *(rewards, done, batch.seats, batch.truncated, batch.observations, batch.masks, legal.actions, legal.bounds),
        *(features.positions, features.actions, batch.deal_leads(), agents.load("heuristic").scores(batch)),
        *(legal.sample(features.actions[:, -1], np.random.default_rng(0)), batch.history(8)),
    )


def test_every_array_is_the_same_bit_for_bit(variant):
    rules = {"match": True, "max_deals": 1, "history": True}
    one, three = (envs.make_batch(variant, GAMES, seed=0, threads=count, **rules) for count in (1, 3))
    agent, ended = agents.load("random", 0), 0
    for step in range(400):
        actions = agent.act(one)
        results = [(batch, *batch.step(actions)) for batch in (one, three)]
        if (ended := ended + results[0][2].sum()) or step % 32 == 0:
            assert [each.tobytes() for each in arrays_of(*results[0])] == [
                each.tobytes() for each in arrays_of(*results[1])
            ]
        if ended:
            break
    assert ended


def test_an_illegal_action_in_the_last_part_moves_no_game_in_the_first():
    batch = envs.make_batch("pinochle-2p", GAMES, seed=0, threads=3)
    before, actions = batch.states(), batch.masks.argmax(axis=1)
    actions[-1] = batch.masks[-1].argmin()
    with pytest.raises(envs.IllegalMove, match=f"game {GAMES - 1} of the batch"):
        batch.step(actions)
    assert np.array_equal(batch.states(), before)


def test_copies_keep_the_threads():
    batch = envs.make_batch("pinochle-2p", 4, threads=3)
    copies = [batch.take([0]), batch.copy(), batch.resample(0), batch.until_next_deal(), copy.deepcopy(batch)]
    assert {each.threads for each in [*copies, batch.without(np.zeros(4, bool))]} == {3}
    assert envs.make_batch("pinochle-2p", 4).threads == 1


def test_the_vector_environment_and_its_bot_play_the_same():
    def last_step(threads):
        env = agents.make_vector("pinochle-2p", GAMES, opponent="champion", seed=0, threads=threads)
        env.reset()
        observations = [env.step(env.action_masks().argmax(axis=1))[0] for _ in range(4)]
        assert env.batch.threads == threads
        return observations

    assert np.array_equal(last_step(1), last_step(3))


@pytest.mark.parametrize("threads", [0, 1.5, "2", True, 257])
@pytest.mark.parametrize("make", [envs.make_batch, agents.make_vector])
def test_a_bad_number_of_threads_is_refused(make, threads):
    with pytest.raises(ValueError, match="threads must be a whole number from 1 to 256"):
        make("pinochle-2p", 2, threads=threads)
