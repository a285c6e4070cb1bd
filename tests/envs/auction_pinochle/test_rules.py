import pytest
from positions import auction_game, played, played_out, refused

from meldzoo import envs
from meldzoo.envs.auction_pinochle import meld_points, playable, trick_winner


def suit(name, ranks="ATKQJ9", copies=2):
    return " ".join(rank + name for rank in ranks * copies)


def a_suit_each(**options):
    """With its own suit as trumps, a seat melds 1520. Otherwise it melds two marriages."""
    return auction_game(*map(suit, "SHDC"), **options)


def cutthroat(**options):
    hands = (f"{suit('S')} 9C 9C JC", f"{suit('H')} JC QC QC", f"{suit('D')} KC KC TC")
    return auction_game(*hands, widow="AC AC TC", **options)


def double_deck(**options):
    return auction_game(*(suit(name, "ATKQJ", 4) for name in "SHDC"), **options)


def bids(game):
    return [int(move.split()[1]) for move in game.legal_moves() if move != "pass"]


TO_SEAT_0 = "bid 250, pass, pass, pass"


@pytest.mark.parametrize(
    ("hand", "points", "with_extras"),
    [
        ("9H 9H 9S", 20, 20),
        ("KS QS KS QS KH QH", 80, 80),
        ("AH TH KH QH JH", 150, 150),
        ("AH TH KH QH JH KH", 150, 190),
        ("AH TH KH QH JH KH QH", 190, 230),
        ("KH KH QH", 40, 40),
        ("AH TH KH QH JH " * 2, 1500, 1500),
        ("AH TH KH QH JH " * 3 + "KH QH", 2290, 2330),
        ("KS KH KD KC QS QH QD QC", 240, 240),
        ("JS JH JD JC QS", 80, 80),
        ("QS JD " * 2, 300, 300),
        ("QS JD " * 3, 600, 600),
        ("AS AH AD AC " * 2 + "AS", 1000, 1000),
        ("JS JH JD JC " * 4, 800, 800),
        ("TS TH TD TC", 0, 0),
    ],
)
def test_meld_points_with_hearts_as_trumps(hand, points, with_extras):
    assert (meld_points(hand.split(), "H"), meld_points(hand.split(), "H", run_extras=True)) == (points, with_extras)


def test_a_meld_value_changes_its_own_entry_alone():
    assert [meld_points(["QS", "JD"] * times, "H", {"pinochle": 50}) for times in (1, 2)] == [50, 300]


def test_of_equal_cards_the_first_wins_and_a_player_must_beat_by_default():
    assert trick_winner(["KH", "AH", "AH", "AH"], "S") == 1
    assert playable(["AH", "JH", "AS"], ["KH"], "S") == ["AH"]


def test_a_bid_is_any_step_above_the_last():
    game = a_suit_each()
    assert (game.to_move, bids(game)) == (0, list(range(250, 1501, 10)))
    assert refused(game, "bid 240", "lowest bid is 250")
    assert refused(played(game, "bid 300"), "bid 300", "above 300")
    assert bids(played(double_deck(), "bid 580")) == [590, *range(600, 3001, 50)]
    assert played(a_suit_each(), "bid 1500").legal_moves() == ["pass"]


def test_a_seat_that_has_passed_is_skipped_and_the_last_one_left_declares():
    game = played(a_suit_each(), "pass, bid 250, pass, bid 260")
    assert game.to_move == 1
    table = played(game, "pass").table(0)
    assert (table["declarer"], table["bid"], game.legal_moves()) == (3, 260, [f"trump {name}" for name in "SHDC"])


def test_if_nobody_bids_the_dealer_declares_at_the_lowest_bid_without_a_move():
    game = played(a_suit_each(min_bid=190), "pass, pass, pass")
    assert (game.to_move, game.table(0)["declarer"], game.table(0)["bid"]) == (3, 3, 190)


def test_trumps_may_need_a_marriage():
    game = played(a_suit_each(trump_needs_marriage=True), TO_SEAT_0)
    assert refused(game, "trump H", "need a marriage")
    assert game.legal_moves() == ["trump S"]


def test_a_declarer_with_no_marriage_is_set_at_once_and_the_others_score_nothing():
    hands = (" ".join(suit(name, ranks) for name in suits) for ranks in ("AT9", "KQJ") for suits in ("SH", "DC"))
    game = played(auction_game(*hands, trump_needs_marriage=True), TO_SEAT_0)
    assert (game.over, game.scores) == (True, (-250, 0))


def test_given_cards_arrive_together_and_may_be_given_back():
    game = played(a_suit_each(pass_cards=2), f"{TO_SEAT_0}, trump S, give AD")
    assert (game.to_move, len(game.hand(2)), "AD" in game.hand(0)) == (2, 11, False)
    assert (played(game, "give 9D").to_move, game.table(0)["received"]) == (0, ["AD", "9D"])
    played(game, "give 9D, give 9S")
    assert ("AD" in game.hand(0), game.hand(2).count("9D"), "9S" in game.hand(2)) == (True, 2, True)
    assert [event["cards"] for event in game.events(1) if event["kind"] in ("give", "receive")] == [[]] * 6


def test_the_widow_is_shown_and_the_buried_cards_are_not():
    game = played(cutthroat(), "bid 250, pass, pass")
    assert (len(game.hand(0)), game.table(1)["received"]) == (18, ["AC", "AC", "TC"])
    played(game, "trump S, bury 9S, bury AC, bury TC")
    assert [game.table(seat)["put_away"] for seat in range(3)] == [["9S", "AC", "TC"], [], []]


def test_a_seat_shows_the_fewest_cards_that_prove_its_melds_and_partners_add_theirs():
    table = played(a_suit_each(pass_cards=0), f"{TO_SEAT_0}, trump S").table(3)
    assert (table["melds"], table["seats"][1]["shown"]) == ([1560, 80], ["KH", "KH", "QH", "QH"])


def test_only_the_declarers_first_move_may_be_to_concede_and_the_others_then_score_their_melds():
    game = played(a_suit_each(pass_cards=0, min_tricks=100), f"{TO_SEAT_0}, trump S")
    assert refused(played(game.copy(), "play AS"), "concede", "only the declarer")
    assert played(game, "concede").scores == (-250, 80)


@pytest.mark.parametrize(("bid", "over"), [(330, False), (340, True)])
def test_a_bid_beyond_the_meld_and_every_trick_is_lost_at_once(bid, over):
    game = played(a_suit_each(pass_cards=0), f"bid {bid}, pass, pass, pass, trump H")
    assert (game.over, game.scores) == (over, (-bid, 1560) if over else (0, 0))


def test_a_meld_under_the_minimum_counts_for_nothing_and_ends_the_declarers_deal():
    game = played(double_deck(trump_needs_marriage=False), "bid 500, pass, pass, pass, trump H")
    assert (game.over, game.scores) == (True, (-500, 3080))


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        ({}, (1810, 0)),
        ({"meld_needs": "trick"}, (1810, 0)),
        ({"meld_needs": "nothing"}, (1810, 80)),
        ({"meld_needs": "nothing", "min_tricks": 10}, (1810, 0)),
        ({"meld_needs": "nothing", "min_meld": 90}, (1810, 0)),
        ({"counters": "fives", "last_trick": 30}, (1830, 0)),
        ({"counters": "classic", "meld_values": {"double_run": 300}}, (610, 0)),
    ],
)
def test_the_score_when_the_declarer_takes_every_trick(options, scores):
    assert played_out(played(a_suit_each(pass_cards=0, **options), f"{TO_SEAT_0}, trump S")).scores == scores


def test_declarers_who_fall_short_lose_their_bid():
    assert played_out(played(a_suit_each(pass_cards=0), f"{TO_SEAT_0}, trump H")).scores == (-250, 1810)


def test_buried_counters_are_the_declarers():
    game = played(cutthroat(), "bid 250, pass, pass, trump S, bury AC, bury AC, bury TC")
    scores = played_out(game).scores
    assert scores[0] == 1520 + game.table(0)["trick_points"][0] + 30


def test_eighty_cards_have_500_points_in_tricks():
    assert played_out(played(double_deck(), "bid 500, pass, pass, pass, trump S")).scores == (3580, 0)


@pytest.mark.parametrize(("trump", "winner"), [("S", 0), ("H", 1)])
def test_declarers_who_make_their_bid_and_reach_the_target_win_whatever_the_others_have(trump, winner):
    game = a_suit_each(pass_cards=0, meld_needs="nothing", match=True, target=3000, scores=[1190, 2990])
    played_out(played(game, f"{TO_SEAT_0}, trump {trump}"))
    assert (game.winner, game.scores[1] > game.scores[0]) == (winner, True)


@pytest.mark.parametrize(
    ("variant", "options", "cause"),
    [
        ("auction-pinochle-3p", {"pass_cards": 3}, "no partner"),
        ("auction-pinochle-4p", {"min_bid": 255}, "multiple of 10"),
        ("double-deck-pinochle-4p", {"meld_values": {"triple_pinocle": 1}}, "triple_pinochle"),
    ],
)
def test_a_bad_option_is_refused(variant, options, cause):
    with pytest.raises(ValueError, match=cause):
        envs.new_game(variant, **options)


def test_a_bid_on_the_scale_of_tens_is_told_ours():
    with pytest.raises(ValueError, match="four aces are 100, so give 250"):
        envs.new_game("auction-pinochle-4p", min_bid=25)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("variant", "most"), [("auction-pinochle-3p", 250), ("double-deck-pinochle-4p", 490)])
def test_a_minimum_that_no_deal_can_reach_is_refused(variant, most):
    envs.new_game(variant, min_tricks=most, last_trick=10)
    with pytest.raises(ValueError, match=f"tricks hold only {most} points"):
        envs.new_game(variant, min_tricks=most + 1, last_trick=10)
