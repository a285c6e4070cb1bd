"""The vector environment's two autoreset modes, and Gymnasium's wrappers around them."""

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import vector as wrappers

from meldzoo import agents, envs

pytestmark = pytest.mark.lowest
needs_modes = pytest.mark.skipif(not hasattr(gymnasium.vector, "AutoresetMode"), reason="it needs Gymnasium 1.1")

ILLEGAL = 10**6


def next_step(n=3, variant="pinochle-2p", **keywords):
    return agents.make_vector(variant, n, seed=0, autoreset_mode="NextStep", **keywords)


def first_legal(info):
    return info["action_mask"].argmax(axis=1)


def until_some_games_end(tables):
    """The info and the finished rows at the first step at which some games end and others go on."""
    _, info = tables.reset()
    while True:
        _, _, done, _, info = tables.step(first_legal(info))
        if done.any() and not done.all():
            return info, done


def transitions(mode, variant, keywords, games=3):
    """For each row, all that the learner is told in its first games."""
    tables = agents.make_vector(variant, 3, seed=0, autoreset_mode=mode, **keywords)
    (before, info), resting = tables.reset(), np.zeros(3, bool)
    rows, ended = [[], [], []], np.zeros(3, int)
    while ended.min() < games:
        masks = info["action_mask"]
        after, rewards, terminated, truncated, info = tables.step(np.where(resting, ILLEGAL, first_legal(info)))
        done = terminated | truncated
        assert info["action_mask"].any(axis=1).all()
        assert np.array_equal(tables.action_masks(), info["action_mask"])
        assert tables.observation_space.contains(after)
        assert not rewards[resting].any()
        assert not done[resting].any()
        assert ("final_obs" in info) == (mode == "SameStep" and done.any())
        for row in np.flatnonzero(~resting & (ended < games)):
            last = info["final_obs"][row] if mode == "SameStep" and done[row] else after[row]
            told = before[row], masks[row], last, rewards[row], terminated[row], truncated[row]
            rows[row].append([each.tolist() for each in told])
        before, resting, ended = after, done & (mode == "NextStep"), ended + done
    return rows


@needs_modes
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("variant", "keywords"),
    [
        ("pinochle-2p", {"on_illegal": "raise"}),
        ("pinochle-2p", {"match": True, "target": 20}),  # Some of these end before the learner has moved.
        ("auction-pinochle-3p", {}),
        ("pinella-4p", {"match": True, "max_deals": 1}),
    ],
)
def test_both_modes_play_the_same_games(variant, keywords):
    assert transitions("NextStep", variant, keywords) == transitions("SameStep", variant, keywords)


def test_a_finished_game_is_shown_for_one_step_and_then_the_next_one_is_shown_unplayed():
    tables, heuristic = next_step(1), agents.load("heuristic")
    _, info = tables.reset()
    game = tables.batch.game(0)
    while not game.over:
        game.step(actions := first_legal(info))
        while game.to_move:
            game.play(heuristic.choose(game))
        last, rewards, terminated, _, info = tables.step(actions)
    assert (terminated[0], rewards[0]) == (True, pytest.approx((game.scores[0] - game.scores[1]) / 100))
    fresh = tables.batch.game(0).observe(0)
    assert np.array_equal(tables.batch.observations[0], fresh["observation"])
    first, rewards, terminated, truncated, info = tables.step(first_legal(info))
    assert np.array_equal(last[0], game.observe(0)["observation"])
    assert np.array_equal(first[0], fresh["observation"])
    assert np.array_equal(info["action_mask"][0], fresh["action_mask"])
    assert (rewards[0], terminated[0], truncated[0]) == (0, False, False)


def test_an_illegal_action_beside_an_ignored_one_is_refused_by_its_own_row_and_moves_no_game():
    tables = next_step(8, on_illegal="raise")
    info, done = until_some_games_end(tables)
    actions, before = np.where(done, ILLEGAL, first_legal(info)), tables.batch.observations.copy()
    row = np.flatnonzero(~done)[-1]
    with pytest.raises(envs.IllegalMove, match=f"game {row} "):
        tables.step(np.where(np.arange(8) == row, ILLEGAL, actions))
    assert np.array_equal(tables.batch.observations, before)
    assert np.array_equal(tables.step(actions)[0][done], before[done])


def test_a_forfeit_ends_a_game_like_any_other_ending_and_a_reset_cancels_the_ignored_step():
    tables = next_step(2)
    first, info = tables.reset()
    with pytest.warns(UserWarning, match="game 0 is forfeited") as caught:
        last, rewards, terminated, _, _ = tables.step([ILLEGAL, first_legal(info)[1]])
    assert (caught[0].filename, terminated.tolist(), rewards[0] < -10) == (__file__, [True, False], True)
    assert np.array_equal(last[0], first[0])
    assert tables.step([ILLEGAL, ILLEGAL])[2].tolist() == [False, True]
    tables.reset()
    assert tables.step([ILLEGAL, ILLEGAL])[2].tolist() == [True, True]


def test_the_opponents_keep_their_history_while_some_rows_rest():
    class Counting:
        history = True

        def act(self, batch):
            deals = (batch.history(400)[:, :, 1] == batch.spec.event_kinds.index("deal")).sum(axis=1)
            assert deals.tolist() == [1] * len(batch)
            return batch.masks.argmax(axis=1)

    tables = next_step(8, opponent=Counting())
    info, _ = until_some_games_end(tables)
    for _ in range(5):
        *_, info = tables.step(first_legal(info))


@pytest.mark.parametrize(
    ("wrap", "expected"),
    [
        (wrappers.FlattenObservation, lambda seen: seen[-1]),
        (lambda env: wrappers.DtypeObservation(env, np.float64), lambda seen: seen[-1]),
        (lambda env: wrappers.ReshapeObservation(env, (2, 345)), lambda seen: seen[-1].reshape(3, 2, -1)),
        (lambda env: wrappers.TransformObservation(env, np.negative), lambda seen: -seen[-1]),
        (
            wrappers.NormalizeObservation,
            lambda seen: (seen[-1] - np.mean(seen, axis=(0, 1))) / np.sqrt(np.var(seen, axis=(0, 1)) + 1e-8),
        ),
    ],
    ids=["flatten", "dtype", "reshape", "transform", "normalize"],
)
def test_an_observation_wrapper_transforms_the_same_games(wrap, expected):
    plain, wrapped = next_step(), wrap(next_step())
    (observations, info), _ = plain.reset(), wrapped.reset()
    seen, endings = [observations], 0
    for _ in range(60):
        transformed, *told, _ = wrapped.step(actions := first_legal(info))
        observations, *plainly_told, info = plain.step(actions)
        assert np.array_equal(told, plainly_told)
        seen.append(observations)
        endings += told[1].sum()
    assert endings >= 3
    np.testing.assert_allclose(transformed, expected(seen), atol=0.02)


def test_wrappers_count_each_games_return_and_length_without_the_ignored_step():
    tables = wrappers.NormalizeReward(wrappers.RecordEpisodeStatistics(next_step()))
    # In Gymnasium 1.0, DictInfoToList cannot read what RecordEpisodeStatistics adds, whatever the environment.
    listed, lengths, resting, endings = wrappers.DictInfoToList(next_step()), np.zeros(3, int), np.zeros(3, bool), 0
    (_, info), _ = tables.reset(), listed.reset()
    while endings < 6:
        *_, info = tables.step(actions := first_legal(info))
        _, rewards, done, _, infos = listed.step(actions)
        assert np.array_equal([each["action_mask"] for each in infos], info["action_mask"])
        lengths = np.where(resting, 0, lengths + 1)
        for row in np.flatnonzero(done):
            assert (info["episode"]["r"][row], info["episode"]["l"][row]) == (rewards[row], lengths[row])
        resting, endings = done, endings + done.sum()


@needs_modes
def test_the_mode_is_a_name_or_gymnasiums_enum_and_same_step_by_default():
    modes = gymnasium.vector.AutoresetMode
    assert agents.make_vector("pinochle-2p", 1).metadata["autoreset_mode"] is modes.SAME_STEP
    for mode in (modes.SAME_STEP, modes.NEXT_STEP):
        for given in (mode, mode.value):
            assert agents.make_vector("pinochle-2p", 1, autoreset_mode=given).metadata["autoreset_mode"] is mode
    with pytest.raises(ValueError, match=r"must be 'SameStep' or 'NextStep', not .*Disabled"):
        agents.make_vector("pinochle-2p", 1, autoreset_mode=modes.DISABLED)


@pytest.mark.parametrize("mode", ["next_step", "Disabled", None, 1, ["NextStep"], np.zeros(2)], ids=repr)
def test_any_other_mode_is_refused(mode):
    with pytest.raises(ValueError, match="autoreset_mode must be 'SameStep' or 'NextStep', not "):
        agents.make_vector("pinochle-2p", 1, autoreset_mode=mode)


def test_a_gymnasium_without_modes_has_next_step_and_says_so(monkeypatch):
    monkeypatch.delattr(gymnasium.vector, "AutoresetMode", raising=False)
    assert next_step().reset()[1]["action_mask"].any(axis=1).all()
    with pytest.raises(ValueError, match=r"needs Gymnasium 1\.1 .* autoreset_mode='NextStep'"):
        agents.make_vector("pinochle-2p", 1)
