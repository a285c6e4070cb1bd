import pytest
from positions import pinella_position as position
from positions import played, refused

from meldzoo import agents, arena, envs

PINELLONE = envs.spec("pinella-2p").named_rules["pinellone"]
FIVE, SESTA, POKER = "3H 4H 5H 6H 7H", "3H 4H 5H 6H 7H 8H", "KS KH KD KC"


@pytest.mark.parametrize("size", [12, 19])
def test_a_hand_has_the_size_asked_for(size):
    game = envs.new_game("pinella-4p", seed=0, hand_size=size)
    assert ([len(game.hand(seat)) for seat in range(4)], game.table(0)["stock"]) == ([size] * 4, 103 - 4 * size)


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({}, 80 + 45 + 100),
        ({"sesta_length": 7}, 40 + 45 + 100),
        ({"closing_bonus": 0}, 80 + 45),
        ({"card_values": {"3": 0, "JK": 50}}, 70 + 70 + 100),
    ],
)
def test_the_score_of_a_side_that_closes(options, score):
    assert played(position("QD", SESTA, "9S 9H JK=9D", **options), "discard QD").scores[0] == score


def test_the_closing_bonus_is_doubled_in_the_turn_of_opening():
    assert played(position("3S 4S 5S QD", closing_bonus=30), "meld 3S 4S 5S, discard QD").scores[0] == 15 + 60


@pytest.mark.parametrize(
    ("needs", "melds", "may_close"),
    [
        ("nothing", [FIVE], True),
        ("sesta", [FIVE], False),
        ("sesta", [f"{FIVE} JK=8H"], False),
        ("sesta", [SESTA], True),
        ("sesta_and_poker", [SESTA], False),
        ("sesta_and_poker", [POKER], False),
        ("sesta_and_poker", [SESTA, POKER], True),
    ],
)
def test_two_cards_are_kept_until_the_side_has_what_closing_needs(needs, melds, may_close):
    game = position("QS 3D", "9S TS JS", *melds, close_needs=needs)
    assert ("attach QS 1 high" in game.legal_moves()) == may_close
    assert may_close or refused(game, "attach QS 1 high", "sesta|poker")


def test_the_card_that_completes_the_sesta_may_leave_one():
    assert played(position("8H 3D", FIVE, close_needs="sesta"), "attach 8H 1 high, discard 3D").over


def test_another_sides_sesta_does_not_count():
    assert "attach QS 1 high" not in position("QS 3D", "9S TS JS", theirs=[SESTA], close_needs="sesta").legal_moves()


def test_a_sesta_that_a_swap_completes_counts_when_the_wild_is_laid():
    game = position("5H 3D", "3H 4H JK=5H 6H 7H 8H", "9S TS JS", close_needs="sesta")
    assert played(game, "swap 5H 1, attach JK 2 high, discard 3D").over


@pytest.mark.parametrize(("wild", "allowed"), [("JK", True), ("PN", False)])
def test_without_swap_pinelle_only_a_joker_can_be_freed(wild, allowed):
    game = position("5H 3D KD", f"4H {wild}=5H 6H", "9S TS JS", swap_pinelle=False)
    assert ("swap 5H 1" in game.legal_moves()) == allowed


def test_under_pinellone_the_heuristic_plays_better_for_knowing_the_rule():
    """It lays fewer sestas, and loses, if it is shown the same cards as though closing needed nothing."""

    class Unaware:
        def act(self, batch):
            blind = batch.copy()
            blind.state_array["lacking"] = 0
            wanted, allowed = agents.load("heuristic").act(blind), batch.masks
            return [each if allowed[row, each] else allowed[row].argmax() for row, each in enumerate(wanted)]

    assert arena.benchmark("pinella-2p", ["heuristic", Unaware()], 300, **PINELLONE).pairs[0].interval[0] > 0
