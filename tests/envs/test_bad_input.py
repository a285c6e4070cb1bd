"""Bad input gets an error that names the cause, and changes nothing."""

import json

import numpy as np
import pytest
from positions import random_positions

from meldzoo import agents, envs
from meldzoo.envs.pinochle.rules.cards import PACK
from meldzoo.envs.records import read_record

DECK = PACK.write(PACK.cards)


@pytest.mark.parametrize(
    ("variant", "arguments", "cause"),
    [
        ("pinocle-2p", {}, "did you mean 'pinochle-2p'"),
        ("pinochle-2p", {"must_beet": "trump"}, "did you mean 'must_beat'"),
        ("pinochle-2p", {"must_beat": "trumps"}, "did you mean 'trump'"),
        ("pinochle-2p", {"meld_values": {"runn": 160}}, "did you mean 'run'"),
        ("pinochle-2p", {"match": "yes"}, "match should be a valid boolean"),
        ("pinochle-2p", {"target": 0}, "target should be greater"),
        ("pinochle-2p", {"decks": [[*DECK, "AS"]]}, "deck 1: there are 3 of AS"),
        ("pinochle-2p", {"decks": [DECK, DECK[1:]]}, "deck 2 has 47 cards, not 48: it lacks AS"),
        ("pinochle-2p", {"decks": DECK}, "cards come as a list"),
        ("pinochle-2p", {"dealer": 2}, "dealer must be a whole number from 0 to 1"),
        ("pinochle-2p", {"seed": -1}, "seed must be"),
        ("pinella-2p", {"must_beat": "trump"}, "unknown option 'must_beat'"),
        ("pinella-2p", {"no_meld_penalty": "doubled"}, "did you mean 'double'"),
    ],
)
def test_a_bad_set_up(variant, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        envs.new_game(variant, **arguments)


@pytest.mark.parametrize(
    "move", ["", "pley AS", "play", "play ZZ", "take x", "take 99", "meld 3H", "swap 5H 0", 3, None]
)
def test_a_mistyped_move(variant, move):
    game = envs.new_game(variant, seed=0)
    before = game.state_array.tobytes()
    with pytest.raises(envs.IllegalMove) as refusal:
        game.play(move)
    assert game.state_array.tobytes() == before
    assert str(refusal.value) == f"{move!r}: " * isinstance(move, str) + refusal.value.reason


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (-1, "out of range"),
        (10**30, "out of range"),
        (1.0, "not the float"),
        (True, "not the bool"),
        (None, "NoneType"),
    ],
)
def test_a_bad_action(variant, action, cause):
    env = envs.make(variant)
    env.reset(seed=0)
    with pytest.raises(envs.IllegalMove, match=cause):
        env.step(action)
    assert env.game.record()["moves"] == []


def test_one_illegal_action_moves_no_game_of_a_batch(variant):
    batch = envs.make_batch(variant, 4, seed=0)
    actions, before = agents.load("random").act(batch), batch.state_array.tobytes()
    for wrong in (np.argmin(batch.masks[3]), -1, 10**6):
        with pytest.raises(envs.IllegalMove, match="game 3 of the batch"):
            batch.step([*actions[:3], wrong])
    with pytest.raises(envs.IllegalMove, match="shape"):
        batch.step(actions[:3])
    with pytest.raises(envs.IllegalMove, match="not float64"):
        batch.step(actions * 1.0)
    assert batch.state_array.tobytes() == before


def test_calls_out_of_order(variant):
    *_, game = random_positions(variant, 0)
    with pytest.raises(envs.IllegalMove, match="the game is over"):
        game.play("draw")
    env = envs.make(variant)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)
    env.reset(seed=0)
    for move in game.record()["moves"]:
        env.step(env.game.action_of(move))
    with pytest.raises(envs.IllegalMove, match="the episode is over"):
        env.step(0)


@pytest.fixture
def record():
    *_, game = random_positions("pinella-2p", 0)
    return game.record()


@pytest.mark.parametrize("move", ["take 70", "", 5, None])
def test_a_record_with_a_bad_move_is_refused_by_its_number(record, move):
    record["moves"][6] = move
    with pytest.raises(envs.IllegalMove, match="move 7 of the record"):
        envs.replay(record)


def test_a_record_from_a_later_format_or_without_a_field_is_refused(record):
    with pytest.raises(ValueError, match="format 2"):
        envs.replay(record | {"format": 2})
    del record["seed"]
    with pytest.raises(ValueError, match="seed is missing"):
        envs.replay(record)


def test_a_record_file_that_is_cut_short_huge_or_deep_is_refused(record, tmp_path):
    path, text = tmp_path / "game.json", json.dumps(record | {"moves": record["moves"][:5]})
    for content, cause in [
        (text[:-4], "at move 5"),
        (text + " " * 10**7, "larger than 10 MB"),
        ("[" * 10**5, "too deep"),
    ]:
        path.write_text(content)
        with pytest.raises(ValueError, match=cause):
            read_record(path)
    path.write_text(text, encoding="utf-16")
    assert read_record(path).moves == record["moves"][:5]
