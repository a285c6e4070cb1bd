"""A match that is taken up at a score."""

import numpy as np
import pytest
from positions import random_positions

from meldzoo import agents, arena, envs


def test_it_goes_on_from_there_and_its_record_replays(variant):
    scores = [700, -30, 0, 5][: envs.spec(variant).sides]
    *_, game = random_positions(variant, 1, match=True, max_deals=1, target=5000, scores=scores)
    *_, plain = random_positions(variant, 1, match=True, max_deals=1, target=5000)
    assert np.subtract(game.scores, plain.scores).tolist() == scores
    assert envs.replay(game.record()).scores == game.scores == tuple(game.events(0)[-1]["scores"])
    assert ("scores" in plain.record(), "scores" in game.options) == (False, False)


def test_every_match_of_a_batch_begins_there():
    batch, agent = (
        envs.make_batch("pinella-2p", 64, seed=0, match=True, scores=np.array([0, 1490])),
        agents.load("heuristic"),
    )
    assert arena.play_out(batch, agent)[:, 1].mean() > 0.9
    done = np.zeros(64, bool)
    while not done.any():
        rewards, done = batch.step(agent.act(batch))
    ended = batch.outcomes(rewards, done)
    assert np.array_equal(ended.won, ended.scores >= 1500)
    assert batch.game(done.argmax()).scores == (0, 1490)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"scores": [1, 2]}, "need match=True"),
        ({"scores": [1, 2, 3, 4], "match": True}, "each of its 2 sides"),
        ({"scores": "12", "match": True}, "each of its 2 sides"),
        ({"scores": [0, 1000], "match": True}, "short of the target"),
        ({"scores": [0, 0.5], "match": True}, "whole number"),
    ],
)
def test_other_scores_are_refused(keywords, cause):
    for make in (envs.new_game, lambda variant, **keywords: envs.make_batch(variant, 1, **keywords)):
        with pytest.raises(ValueError, match=cause):
            make("pinochle-4p", **keywords)
