import itertools

import pytest
from positions import pinella_position as position
from positions import played, random_positions, refused

from meldzoo import envs
from meldzoo.envs.pinella.rules.cards import PACK


def moves(game, verb):
    return {move.partition(" ")[2] for move in game.legal_moves() if move.startswith(verb)}


def test_thirteen_cards_are_dealt_singly_from_the_dealers_left_and_the_next_starts_the_pile():
    deck = PACK.write(PACK.cards)
    game = envs.new_game("pinella-3p", decks=[deck], dealer=0)
    assert (game.to_move, game.hand(1), game.table(0)["pile"]) == (1, deck[:39:3], [deck[39]])


def test_a_turn_is_to_get_cards_then_lay_then_discard():
    game = position("4H 5H 6H KS", stock="9C", laying=False)
    assert refused(game, "meld 4H 5H 6H", "first draw")
    game.play("draw")
    assert refused(game, "draw", "already got")
    played(game, "meld 4H 5H 6H, discard 9C")
    assert (game.to_move, game.hand(0)) == (1, ["KS"])


@pytest.mark.parametrize(
    ("hand", "melds"),
    [
        ("AH 3H 4H 9C", {"AH 3H 4H"}),
        ("QH KH AH 9C", {"QH KH AH"}),
        ("KH AH 3H 9C", set()),
        ("7S 7H 7H 9C", set()),
        ("7S 7H 7D 7C", {"7S 7H 7D", "7S 7H 7C", "7S 7D 7C", "7H 7D 7C"}),
        ("7S 7H JK 3C", {"7S 7H JK=7D", "7S 7H JK=7C"}),
        ("4H 5H PN 9C", {"PN=3H 4H 5H", "4H 5H PN=6H"}),
        ("4H JK PN 9C", set()),
        ("JK JK JK 9C", {"JK JK JK"}),
        ("JK JK PN 9C", set()),
    ],
)
def test_what_makes_a_meld(hand, melds):
    assert moves(position(hand), "meld") == melds


def test_only_a_set_of_three_naturals_takes_a_card():
    game = position("7C 8C JK KS", "7S 7H 7D", "8S 8H PN=8D", "JK JK JK")
    assert moves(game, "attach") == {"7C 1"}
    assert refused(game, "attach JK 1", "no wild is ever attached to a set")
    assert refused(game, "attach 8C 2", "a set with a wild")
    assert refused(game, "swap 8C 3", "three wilds")


def test_two_wilds_never_lie_side_by_side():
    game = position("PN KS", "4H 5H JK=6H")
    assert moves(game, "attach") == {"PN 1 low"}
    assert refused(game, "attach PN 1 high", "side by side")


def test_with_single_wild_a_run_holds_only_one():
    assert refused(position("PN KS", "4H 5H JK=6H", single_wild=True), "attach PN 1 low", "at most one wild")


def test_a_run_does_not_wrap_around_but_may_have_both_aces():
    assert moves(position("3H JK KS", "QH KH AH"), "attach") == {"JK 1 low"}
    assert moves(position("AH KS", "3H 4H 5H 6H 7H 8H 9H TH JH QH KH"), "attach") == {"AH 1 low", "AH 1 high"}


def test_a_player_attaches_only_to_their_own_sides_melds():
    assert refused(position("7H KS", "9S 9H 9D", theirs=["4H 5H 6H"]), "attach 7H 2 high", "another side")


def test_a_partners_meld_does_not_open_a_player():
    game = position("7H 5H KS 9C", "4H JK=5H 6H", variant="pinella-4p", opened=False)
    assert refused(game, "attach 7H 1 high", "not opened yet")
    assert refused(game, "swap 5H 1", "not opened yet")


def test_the_deepest_card_taken_is_owed_and_laid_by_the_very_next_move():
    game = position("4H 5H 9S 9H 9D", pile="KS 6H QC", laying=False)
    assert moves(game, "take") == {"2"}
    assert refused(game, "take 1", "QC, would be owed")
    game.play("take 2")
    assert refused(game, "meld 9S 9H 9D", "6H is owed")
    assert refused(game, "discard QC", "6H is owed")
    assert game.legal_moves() == ["meld 4H 5H 6H"]


def test_a_card_cannot_be_taken_for_a_place_that_is_not_open_yet():
    assert moves(position("7H KS", "4H 5H 6H", pile="8H", laying=False), "take") == set()


def test_a_wild_standing_for_the_owed_card_does_not_pay():
    game = played(position("JK KS", "4H 5H 6H", pile="7H", laying=False), "take 1")
    assert game.legal_moves() == ["attach 7H 1 high"]


def test_with_free_top_card_nothing_is_owed_for_it():
    game = played(position("4H KS", pile="9D QC", laying=False, free_top_card=True), "take 1")
    assert moves(game, "discard") == {"4H", "KS", "QC"}


def test_a_joker_is_freed_from_any_side_and_the_natural_scores_where_it_lies():
    game = played(position("5H KS", "9S TS JS", theirs=["4H JK=5H 6H"]), "swap 5H 2")
    assert (game.table(1)["melds"][1]["points"], game.table(1)["seats"][0]["known"]) == (15, ["JK"])
    assert game.legal_moves() == ["attach JK 1 low", "attach JK 1 high"]


def test_a_pinella_is_freed_only_from_the_players_own_side():
    assert refused(position("5H KS", "9S TS JS", theirs=["4H PN=5H 6H"]), "swap 5H 2", "pinella of another side")
    assert moves(position("5H KS", "9S TS JS", "4H PN=5H 6H"), "swap") == {"5H 2"}


def test_a_freed_wild_must_be_laid_and_not_where_it_came_from():
    assert refused(position("5H KS", "4H JK=5H 6H"), "swap 5H 1", "could not lay it")
    game = played(position("5H KS", "4H JK=5H 6H", "9S TS JS"), "swap 5H 1")
    assert refused(game, "attach JK 1 high", "may not go back")


def test_of_two_wilds_for_one_ace_the_swap_takes_the_lower_but_skips_another_sides_pinella():
    run = "PN=AH 3H 4H 5H 6H 7H 8H 9H TH JH QH KH JK=AH"
    assert played(position("AH KS", "9S TS JS", run), "swap AH 2").table(0)["owed"] == "PN"
    assert played(position("AH KS", "9S TS JS", theirs=[run]), "swap AH 2").table(0)["owed"] == "JK"


def test_a_card_is_always_kept_for_the_discard():
    assert refused(position("4H 5H 6H", "9S TS JS"), "meld 4H 5H 6H", "keep a card for the discard")
    assert refused(position("QS", "9S TS JS"), "attach QS 1 high", "keep a card for the discard")
    assert moves(position("4H 5H", "9S TS JS", pile="6H", laying=False), "take") == set()


def test_a_player_who_can_open_must_unless_the_rule_is_off():
    assert refused(position("4H 5H 6H KS"), "discard KS", "lay a meld before you discard")
    assert "KS" in moves(position("4H 5H 6H KS", forced_opening=False), "discard")


@pytest.mark.parametrize(
    ("meld", "points"),
    [
        ("7S 7H 7D", 30),
        ("7S 7H JK=7D", 45),
        ("JK JK JK", 75),
        ("3S 3H 3D 3C", 40),
        ("AS AH AD AC", 120),
        ("3H 4H 5H 6H 7H 8H", 80),
        ("3H 4H 5H 6H 7H 8H PN=9H TH", 110),
        ("3H 4H 5H JK=6H 7H 8H", 60),
        ("3H 4H 5H 6H 7H 8H 9H TH JH QH KH AH", 210),
        ("AH 3H 4H 5H 6H 7H 8H 9H TH JH QH KH AH", 240),
        ("AH 3H 4H 5H 6H 7H JK=8H 9H TH JH QH KH AH", 245),
    ],
)
def test_a_meld_scores_its_cards_and_a_poker_or_sesta_double(meld, points):
    game = position("KS", meld, theirs=["9S TS JS"], other="QC AC")
    assert game.scores == (0, 0)
    game.play("discard KS")
    assert (game.scores, game.winner) == ((points + 100, 30 - 25), 0)


def test_closing_in_the_turn_of_opening_earns_200_and_never_opening_costs_200():
    assert played(position("4H 5H 6H KS"), "meld 4H 5H 6H, discard KS").scores == (215, -200)


def test_the_double_penalty_is_twice_the_hand():
    assert played(position("KS", "4H 5H 6H", other="QC JK", no_meld_penalty="double"), "discard KS").scores[1] == -70


def test_the_deal_ends_with_the_discard_after_the_last_draw():
    game = played(position("KS", "4H 5H 6H", stock="3C", stock_size=1, laying=False), "draw")
    assert played(game, "discard KS").scores == (15 - 5, -200)


def test_the_deal_ends_with_the_200th_discard():
    game = envs.new_game("pinella-2p", seed=0, free_top_card=True, forced_opening=False)
    for _ in range(200):
        played(game, f"take 1, discard {game.table(0)['pile'][-1]}")
    assert (game.over, game.scores, game.winner) == (True, (-200, -200), None)


def test_a_match_is_won_by_the_highest_score_at_the_target():
    assert played(position("KS", "4H 5H 6H", match=True, target=115), "discard KS").winner == 0
    game = played(position("KS", "4H 5H 6H", match=True, target=116), "discard KS")
    assert (game.over, game.table(0)["deal"], game.to_move, len(game.hand(0))) == (False, 2, 1, 13)


def test_a_shared_highest_score_plays_on():
    game = position("KS", "4H 5H 6H", theirs=["AS AH AD AC"], other="3C", match=True, target=100)
    assert (played(game, "discard KS").scores, game.over) == ((115, 115), False)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("MELD 7♣ 2s = 7d  7h", "meld 7H 7C PN=7D"),
        ("meld 7c 8c pn", "meld 7C 8C PN=9C"),
        ("attach 10h 1", "attach TH 1 low"),
    ],
)
def test_moves_are_read_kindly(typed, move):
    game = position("7H 7C 8C PN TH", "JH QH KH")
    assert game.move_of(game.action_of(typed)) == move


def test_a_resampled_seat_that_has_not_opened_could_not_have_melded():
    checked = 0
    for game in itertools.chain(*(random_positions("pinella-4p-solo", seed) for seed in range(12))):
        for seat, facts in enumerate(game.table(0)["seats"][1:], 1):
            if facts["last_discard"] and not facts["opened"] and seat != game.to_move:
                hand = " ".join([*game.resample(0, checked).hand(seat), facts["last_discard"]])
                assert moves(position(hand, other=""), "meld") == set()
                checked += 1
    assert checked > 20
