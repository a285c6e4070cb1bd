"""A batch's history, checked against the events of single games."""

import pickle

import numpy as np
import pytest
from positions import random_positions
from soak import house_rules

from meldzoo import agents, envs
from meldzoo.envs.history.loops import MOST_KEPT
from meldzoo.envs.registry import rows_by_variant


def rows_of(game, length):
    spec, own = game.spec, game.to_move
    rows = [
        [
            -1 if event["seat"] is None else (event["seat"] - own) % spec.seats,
            spec.event_kinds.index(event["kind"]),
            -1 if card is None else spec.cards.index(card),
        ]
        for event in game.events(own)
        for card in event["cards"] or [None]
    ]
    return ([[-1] * 3] * length + rows)[-length:]


@pytest.mark.parametrize("variant", rows_by_variant())
@pytest.mark.parametrize("is_match", [False, True])
def test_a_batch_keeps_the_events_that_a_game_tells(variant, is_match):
    options = house_rules(variant)[-1] | {"max_deals": 2} if is_match else {}
    game, batch = (
        envs.new_game(variant, seed=3, **options),
        envs.make_batch(variant, 1, seed=3, history=True, **options),
    )
    agent = agents.load("random", 0)
    while not game.over:
        if len(game.actions) % 7 == 0:
            assert batch.history(300)[0].tolist() == rows_of(game, 300)
            assert np.array_equal(envs.batch_of([game]).history(300), batch.history(300))
            assert batch.game(0).events(1) == game.events(1)
            assert envs.batch_of([game], history=True).game(0).events(0) == game.events(0)
        game.step(action := agent.act(batch))
        batch.step(action)
    assert [event["kind"] for event in batch.game(0).events(0)].count("deal") == 1


@pytest.mark.parametrize("kept", [False, True])
def test_a_resampled_batch_has_nothing_of_what_the_others_alone_watched(variant, kept):
    game = next(game for game in random_positions(variant, 0) if len(game.actions) == 9)
    seat, batch = game.to_move, envs.batch_of([game], history=kept)
    worlds, expected = batch.take([0, 0]).resample(1), game.resample(seat)
    assert worlds.game(1).events(seat) == game.events(seat)
    assert np.array_equal(worlds.history(99)[1], batch.history(99)[0])
    for other in range(game.spec.seats):
        assert worlds.game(1).events(other) == expected.events(other)


def test_a_long_match_keeps_its_last_rows():
    options = {"match": True, "target": 10**6, "max_deals": 30}
    game, batch = (
        envs.new_game("pinochle-2p", seed=0, **options),
        envs.make_batch("pinochle-2p", 1, seed=0, history=True, **options),
    )
    for _ in range(1500):
        game.step(action := batch.legal.actions[:1])
        batch.step(action)
    assert rows_of(game, MOST_KEPT + 1)[0] != [-1] * 3
    for each in (batch, envs.batch_of([game]), pickle.loads(pickle.dumps(batch))):
        assert each.history(MOST_KEPT)[0].tolist() == rows_of(game, MOST_KEPT)
    assert batch.game(0).events(0)[-500:] == game.events(0)[-500:]


def test_a_history_is_kept_only_when_asked_for():
    game = envs.new_game("pinochle-2p", seed=0)
    unasked, asked = envs.batch_of([game]), envs.batch_of([game])
    before = asked.history(50)
    game.step(game.legal_actions()[0])
    assert np.array_equal(unasked.take([0]).history(50), before)
    for batch in (unasked, asked):
        batch.step(game.actions)
    assert asked.history(50)[0].tolist() == rows_of(game, 50)
    for batch in (unasked, envs.make_batch("pinochle-2p", 1), asked.copy(history=False)):
        with pytest.raises(ValueError, match="history=True"):
            batch.history(1)
    with pytest.raises(ValueError, match="from 1 to 4096"):
        asked.history(MOST_KEPT + 1)


def test_an_agent_in_the_arena_is_told_the_events_that_the_game_itself_tells(variant):
    options = house_rules(variant)[-1] | {"max_deals": 2, "target": 10**6}
    game, batch = (
        envs.new_game(variant, seed=4, **options),
        envs.make_batch(variant, 1, seed=4, history=True, **options),
    )
    told = []

    class Listener:
        def choose(self, shown):
            told.append(shown.events(shown.to_move))
            return shown.legal_moves()[0]

    listener, heuristic = agents.load(Listener(), 0), agents.load("heuristic")
    while not game.over:
        if len(game.actions) % 9 == 0:
            listener.act(batch)
            listener.choose(game)
            assert told[-2:] == [game.events(game.to_move)] * 2
        game.step(action := heuristic.act(batch))
        batch.step(action)
    assert {"move", "scores"} <= {name for event in told[-1] for name in event}
