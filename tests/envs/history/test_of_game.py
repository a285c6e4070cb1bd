"""The events of particular moves."""

from positions import pinella_position, pinochle_game, played

from meldzoo import envs


def told(game, seat, start):
    return [(event["seat"], event["kind"], " ".join(event["cards"])) for event in game.events(seat, start)]


def test_a_trick_a_dix_a_meld_and_the_draws():
    game = pinochle_game("AH 9H KS QS", "JC", upcard="TH", stock="AD KD")
    assert [event[:2] for event in told(game, 0, 0)] == [(1, "deal"), (0, "hand"), (1, "hand"), (1, "turn_up")]
    played(game, "play AH, play JC, dix, meld marriage S")
    assert told(game, 1, 4) == [
        (0, "lead", "AH"),
        (1, "play", "JC"),
        (0, "trick", "AH JC"),
        (0, "dix", "9H"),
        (0, "take", "TH"),
        (0, "meld", "KS QS"),
        (0, "draw", ""),
        (1, "draw", "KD"),
    ]
    assert game.events(1)[-3]["move"] == "meld marriage S"


def test_to_the_opponent_a_pass_looks_like_having_nothing_to_declare():
    passing = played(pinochle_game("AH KS QS", "JC", upcard="TH", stock="AD KD"), "play AH, play JC, pass")
    assert [kind for _, kind, _ in told(passing, 0, 4)] == ["lead", "play", "trick", "pass", "draw", "draw"]
    assert [kind for _, kind, _ in told(passing, 1, 4)] == ["lead", "play", "trick", "draw", "draw"]


def test_a_take_a_swap_and_a_draw():
    arranged = pinella_position(
        "5H KS 9C 3D", "9S TS JS", theirs=["4H JK=5H 6H"], pile="QS 7D", stock="AC", laying=False
    )
    game = played(
        envs.batch_of([arranged]).copy(history=False).game(0),
        "take 2, attach QS 1, swap 5H 2, attach JK 1 low, discard 3D, draw",
    )
    assert told(game, 0, 0) == [
        (0, "take", "QS 7D"),
        (0, "attach", "QS"),
        (0, "swap", "5H"),
        (0, "receive", "JK"),
        (0, "attach", "JK"),
        (0, "discard", "3D"),
        (1, "draw", ""),
    ]
    assert game.events(1)[-1] == {"seat": 1, "kind": "draw", "cards": ["AC"], "move": "draw"}


def test_changing_the_events_that_one_is_given_changes_nothing():
    game = envs.new_game("pinella-2p", seed=0)
    game.events(0)[-1]["cards"].clear()
    assert len(game.events(0)[-1]["cards"]) == 1
