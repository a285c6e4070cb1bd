"""Batches of positions, as search and researchers use them."""

import itertools

import numpy as np
import pytest
from positions import random_positions

from meldzoo import agents, arena, envs
from meldzoo.agents.self_play import sample_positions


@pytest.fixture
def games(variant):
    positions = (game for seed in itertools.count() for game in random_positions(variant, seed) if not game.over)
    return [game.copy() for game in itertools.islice(positions, 0, 20, 4)]


def test_a_batch_of_games_shows_what_they_do_and_leaves_them_alone(games):
    batch, before, spec = envs.batch_of(games), games[0].record(), envs.spec(games[0].variant)
    assert (batch.observations.shape, batch.masks.shape) == ((5, spec.observation_size), (5, spec.actions))
    assert (spec.seats, spec.sides) == (len(games[0].table(0)["seats"]), len(games[0].scores))
    assert batch.options == games[0].options == envs.replay(before).options
    for row, game in enumerate(games):
        assert batch.game(row).table(0) == game.table(0)
        assert sorted(batch.legal.actions[batch.legal.rows == row]) == [
            game.action_of(move) for move in game.legal_moves()
        ]
    features = batch.features()
    assert features.positions.shape == (5, len(features.position_names))
    assert features.actions.shape == (batch.legal.counts.sum(), len(set(features.action_names)))
    batch.step(batch.masks.argmax(axis=1))
    assert games[0].record() == before


def test_copies_keep_their_ids_and_a_game_that_starts_anew_gets_another(variant):
    batch, agent = envs.make_batch(variant, 3, seed=0), agents.load("random", 0)
    copies = batch.take([2, 2, 0]).resample(1)
    assert copies.ids.tolist() == batch.ids[[2, 2, 0]].tolist()
    assert np.array_equal(copies.observations, batch.observations[[2, 2, 0]])
    assert not np.array_equal(*copies.states()[:2])
    assert np.array_equal(batch.resample(1).states(), batch.resample(1).states())
    done = np.zeros(3, bool)
    while not done.any():
        before, done = batch.ids, batch.step(agent.act(batch))[1]
        assert np.array_equal(batch.ids != before, done)
    assert len({*batch.ids, *envs.make_batch(variant, 3, seed=0).ids}) == 6


def test_play_out_gives_the_rewards_of_playing_each_game_on(games):
    batch, heuristic = envs.batch_of(games), agents.load("heuristic")
    before, rewards = batch.states(), arena.play_out(batch, "heuristic")
    assert np.array_equal(batch.states(), before)
    while not games[-1].over:
        games[-1].play(heuristic.choose(games[-1]))
    own, *others = games[-1].scores
    assert rewards[-1, 0] == pytest.approx((own - np.mean(others)) / batch.spec.points_per_reward)


@pytest.mark.parametrize("name", ["random", "heuristic", "champion"])
def test_an_evaluation_has_a_policy_and_from_a_trained_bot_values(name):
    batch, agent = envs.make_batch("pinochle-2p", 512, seed=0), agents.load(name, 0)
    seen = agent.evaluate(batch)
    assert np.bincount(batch.legal.rows, seen.probabilities) == pytest.approx(1)
    if name == "champion":
        rewards = arena.play_out(batch, agent)[np.arange(512), batch.seats]
        assert np.corrcoef(seen.values, rewards)[0, 1] > 0.25
    else:
        assert seen.values is None


def test_what_cannot_be_a_batch_is_refused():
    one, (*_, over) = envs.new_game("pinochle-2p"), random_positions("pinochle-2p", 0)
    for games, cause in [
        ([], "one or more games"),
        (one, "one or more games"),
        ([one, over], "game 1 is over"),
        ([one, envs.new_game("pinochle-2p", must_beat="trump")], "other options"),
    ]:
        with pytest.raises(ValueError, match=cause):
            envs.batch_of(games)
    for rows, cause in [([1], "rows 0 to 0"), ([0.5], "whole numbers"), (0, "whole numbers")]:
        with pytest.raises(ValueError, match=cause):
            envs.batch_of([one]).take(rows)


def test_a_batch_finds_room_for_more_legal_actions_than_it_expected(monkeypatch):
    expected = envs.make_batch("pinochle-2p", 200, seed=0)
    monkeypatch.setattr("meldzoo.envs.batches.arrays.ROOM_A_GAME", 0)
    assert np.array_equal(envs.make_batch("pinochle-2p", 200, seed=0).masks, expected.masks)


def test_put_is_the_reverse_of_take_history_included():
    game, batch = envs.new_game("pinochle-2p", seed=7), envs.make_batch("pinochle-2p", 3, seed=0, history=True)
    kept, other = batch.observations[[0, 2]], envs.batch_of([game])
    batch.put([1], other)
    assert np.array_equal(batch.observations, [kept[0], other.observations[0], kept[1]])
    assert (batch.ids[1], batch.history(40)[1].tolist()) == (game.id, other.history(40)[0].tolist())
    for rows, games, cause in [([3], other, "rows 0 to 2"), ([0], envs.make_batch("pinella-2p", 1), "same variant")]:
        with pytest.raises(ValueError, match=cause):
            batch.put(rows, games)


def test_a_game_out_of_a_batch_says_truly_why_it_has_no_record():
    with pytest.raises(ValueError, match="not one that was taken out of a batch"):
        envs.make_batch("pinochle-2p", 1, seed=0).game(0).record()


def test_without_keeps_the_other_games_and_their_origins_and_history():
    batch = envs.make_batch("pinella-2p", 9, seed=0, history=True)
    whole, done = batch.copy(), np.isin(np.arange(9), [0, 3, 7])
    rest = batch.without(done)
    assert rest.origins.tolist() == [6, 1, 2, 8, 4, 5]
    assert np.array_equal(rest.states(), whole.states()[rest.origins])
    assert np.array_equal(rest.history(30), whole.history(30)[rest.origins])
    with pytest.raises(ValueError, match="a flag for each of the 6 games"):
        rest.without(np.arange(6))


def test_decisions_show_what_copies_of_their_games_would(variant):
    batch = sample_positions(agents.load("random", 0), envs.make_batch(variant, 8, seed=0), 12, 2)
    decisions, copies = envs.Decisions(batch, rows := [5, -1, 5, 0]), batch.take(rows)
    assert np.array_equal(decisions.legal.actions, copies.legal.actions)
    assert np.array_equal(decisions.legal.rows, copies.legal.rows)
    assert np.array_equal(batch.legal.actions[decisions.places], copies.legal.actions)
    assert np.array_equal(decisions.observations(), copies.observations)
    assert all(map(np.array_equal, decisions.features(0, slice(1, 3)), copies.take([1, 2]).features(0)[:2]))
    with pytest.raises(ValueError, match="the batch has the rows"):
        envs.Decisions(batch, [len(batch)])


def test_decisions_can_keep_only_the_lowest_bids_and_every_other_action():
    game = envs.new_game("auction-pinochle-4p", seed=0)
    actions = envs.Decisions(envs.batch_of([game]), lowest_bids=2).legal.actions
    assert [game.move_of(action) for action in actions] == ["pass", "bid 250", "bid 260"]
    batch = envs.make_batch("pinochle-2p", 2, seed=0)
    assert np.array_equal(envs.Decisions(batch, lowest_bids=1).legal.actions, batch.legal.actions)
