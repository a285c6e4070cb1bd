import json
from pathlib import Path

import numpy as np
import pytest
from fingerprints import features
from positions import pinella_position, pinochle_game, played

from meldzoo import envs

RELEASED = json.loads((Path(__file__).parents[1] / "samples" / "features.json").read_text())


def features_of(game):
    """Those of the position by name, and those of each move."""
    batch = envs.batch_of([game])
    found = batch.features()
    by_move = {
        game.move_of(action): dict(zip(found.action_names, row.tolist(), strict=True))
        for action, row in zip(batch.legal.actions, found.actions, strict=True)
    }
    return dict(zip(found.position_names, found.positions[0].tolist(), strict=True)), by_move


@pytest.mark.parametrize("variant", RELEASED)
def test_a_version_of_the_features_never_changes(variant):
    assert features(variant)[: len(RELEASED[variant])] == [
        {kind: pytest.approx(means, rel=1e-4, abs=1e-7) for kind, means in version.items()}
        for version in RELEASED[variant]
    ]


@pytest.mark.parametrize(
    ("hand", "melds", "loose"),
    [
        ("5H 6H 7H 9C 9D 9S KD", [], 1),
        ("5H 6H 7H 8H 8C 8D", [], 0),  # The set takes an eight that the run can spare.
        ("KH AH 3H", [], 3),  # A run does not wrap around.
        ("4H 5H 7H 8H JK QC", [], 1),
        ("9H TH QC", ["5H 6H 7H"], 3),
        ("9H TH QC JK", ["5H 6H 7H"], 1),  # The joker stands for the eight.
        ("6H QC QD", ["5H JK=6H 7H"], 0),  # The freed joker joins the queens.
        ("9S 4D", ["9H 9C 9D"], 1),
        ("JK 4D", ["9H 9C 9D"], 2),  # A set takes no wild.
    ],
)
def test_pinella_counts_the_cards_that_a_hand_cannot_lay(hand, melds, loose):
    position, _ = features_of(pinella_position(hand, *melds))
    assert position["loose"] == pytest.approx(loose / 5)


def test_pinella_gives_the_chance_to_close_after_the_next_draw():
    _, by_move = features_of(pinella_position("5C 6C QD", "9H 9C 9D"))
    # Two each of 4C and 7C, and eight wilds, of the 98 cards that are unseen.
    assert by_move["discard QD"]["draw_closes"] == pytest.approx(12 / 98)
    assert by_move["discard 5C"]["draw_closes"] == 0


def test_two_plain_marriages_are_about_their_own_suits():
    game = played(pinochle_game("AS KH QH KC QC KS KD", "9S", upcard="JD"), "play AS,play 9S")
    cards = game.spec.action_cards_of(1)
    about = [game.spec.cards[cards[game.action_of(f"meld marriage {suit}")]] for suit in "HC"]
    _, by_move = features_of(game)
    assert about == ["KH", "KC"]
    assert game.spec.action_cards_of(0)[game.action_of("meld marriage H")] == -1
    assert (by_move["meld marriage H"]["reveals"], by_move["meld marriage H"]["best_meld"]) == pytest.approx((0.5, 0.8))


def test_the_features_of_a_match_are_zero_in_a_single_deal(variant):
    match = envs.make_batch(variant, 4, seed=0, match=True, scores=[700] * envs.spec(variant).sides)
    with_score, without = match.features(), match.copy(match=False).features()
    of_match = np.char.startswith(without.position_names, "match")
    assert with_score.positions[:, of_match].any()
    assert np.array_equal(without.positions, with_score.positions * ~of_match)
