import pytest
from positions import pinochle_game, played, random_positions

from meldzoo import envs
from meldzoo.envs.pinochle import meld_points, playable, trick_winner


@pytest.mark.parametrize(
    ("cards", "winner"),
    [("KH TH", 1), ("TH AH", 1), ("9H AD", 0), ("AH 9S", 1), ("AH AH", 0), ("AH 9S JS JS", 2), ("9H AD JH AC", 2)],
)
def test_the_highest_trump_or_card_of_the_suit_led_wins_and_of_twins_the_first(cards, winner):
    assert trick_winner(cards.split(), "S") == winner


@pytest.mark.parametrize(
    ("hand", "trick", "must_beat", "allowed"),
    [
        ("AH 9H AS AD", "KH", "never", "AH 9H"),
        ("AS 9S AD", "KH", "never", "AS 9S"),
        ("AD 9C 9C", "KH", "always", "AD 9C"),
        ("AH 9H", "KH", "trump", "AH 9H"),
        ("AS 9S", "KS", "trump", "AS"),
        ("AH 9H", "KH", "always", "AH"),
        ("KH 9H", "KH", "always", "KH 9H"),
        ("AH 9H", "KH 9S", "always", "AH 9H"),
        ("AS 9S", "KH JS", "always", "AS"),
    ],
)
def test_the_duty_is_to_follow_else_to_trump_and_perhaps_to_beat(hand, trick, must_beat, allowed):
    assert playable(hand.split(), trick.split(), "S", must_beat) == allowed.split()


@pytest.mark.parametrize(
    ("hand", "classic", "american"),
    [
        ("9H 9H 9S", 20, 20),
        ("KS QS KS QS", 40, 40),
        ("KH QH", 40, 40),
        ("AH TH KH QH JH", 150, 150),
        ("AH TH KH QH JH KH QH", 190, 190),
        ("AH TH KH QH JH " * 2, 300, 1500),
        ("AS AH AD AC", 100, 100),
        ("KS KH KD KC QS QH QD QC", 240, 240),
        ("JS JH JD JC QS", 80, 80),
        ("AS AH AD AC " * 2, 1000, 1000),
        ("KS KH KD KC " * 2, 800, 800),
        ("QS QH QD QC " * 2, 400, 600),
        ("JS JH JD JC " * 2, 400, 400),
        ("QS JD QS JD", 400, 300),
        ("TS TH TD TC", 0, 0),
    ],
)
def test_meld_points_with_hearts_as_trumps(hand, classic, american):
    assert (meld_points(hand.split(), "H"), meld_points(hand.split(), "H", "american")) == (classic, american)


def declarations(game):
    return {move for move in game.legal_moves() if not move.startswith("play")}


def two_hands(hand, upcard="TH", stock="TD TD TS TS", **options):
    """Hearts are trumps. Seat 0 can win two tricks with its aces of clubs."""
    return pinochle_game(f"AC AC {hand}", "9C 9C JC JC 9D 9D 9S 9S JS JS TC TC", upcard=upcard, stock=stock, **options)


RUN = "AH TH KH QH JH AS AS QD QD QC"
FIRST, SECOND = "play AC, play 9C", "play AC, play 9C"


def test_a_nine_turned_up_scores_the_dealers_dix_at_once():
    assert two_hands(RUN, upcard="9H").scores == (0, 10)


def test_there_is_no_duty_while_there_is_a_stock():
    assert "play 9D" in played(two_hands(RUN), "play AC").legal_moves()


def test_the_winner_declares_one_meld_and_then_draws_first():
    game = played(two_hands(RUN, stock="TD TS"), FIRST)
    assert declarations(game) == {"meld marriage H", "meld run", "pass"}
    game.play("meld run")
    assert (game.scores, declarations(game)) == ((161, 0), set())
    assert ("TD" in game.hand(0), "TS" in game.hand(1), "AH" in game.hand(0)) == (True, True, True)


def test_a_marriage_may_grow_into_a_run_but_none_comes_out_of_one():
    assert declarations(played(two_hands(RUN), f"{FIRST}, meld marriage H, {SECOND}")) == {"meld run", "pass"}
    assert declarations(played(two_hands(RUN), f"{FIRST}, meld run, {SECOND}")) == set()


def test_a_pinochle_does_not_grow_into_a_double():
    game = played(two_hands("QS QS JD JD AS AS AD AD QD QD"), FIRST)
    assert "meld double_pinochle" in declarations(game)
    played(game, f"meld pinochle, {SECOND}")
    assert declarations(game) == {"meld pinochle", "pass"}


def test_every_meld_needs_a_concealed_card():
    game = two_hands("KS KH KD KC QS JD AH AH AS AS")
    played(game, f"{FIRST}, meld kings, {SECOND}, meld pinochle, play AH, play 9D")
    assert declarations(game) == set()


def test_a_dix_buys_the_upcard_and_a_meld_may_follow():
    game = played(two_hands("9H 9H KH AS AS AD AD QD QD QC", upcard="QH"), f"{FIRST}, dix")
    assert (game.table(1)["upcard"], game.table(1)["seats"][0]["known"], game.scores) == ("9H", ["QH"], (21, 0))
    assert declarations(game) == {"meld marriage H", "pass"}
    with pytest.raises(envs.IllegalMove, match="one dix"):
        game.play("dix")
    played(game, f"pass, {SECOND}, dix")
    assert game.table(1)["seats"][0]["laid"] == ["9H"]


def test_the_opponent_cannot_tell_a_pass_from_nothing_to_declare():
    passed = played(two_hands(RUN), f"{FIRST}, pass")
    nothing = played(two_hands("AH TH QH QH JH AS AS QD QD QC"), FIRST)
    assert passed.table(1) == nothing.table(1)
    assert (passed.observe(1)["observation"] == nothing.observe(1)["observation"]).all()


def test_a_card_played_is_the_laid_copy():
    game = played(two_hands("KS KS QS AS AS AD AD QD QD QC"), f"{FIRST}, meld marriage S, play KS")
    assert game.table(1)["seats"][0]["laid"] == ["QS"]


def test_meld_values_are_laid_over_the_table():
    assert played(two_hands(RUN, meld_values={"run": 160}), f"{FIRST}, meld run").scores == (171, 0)


@pytest.mark.parametrize("seats", ["2p", "3p", "4p"])
def test_the_table_shows_the_cards_of_this_trick_and_the_last_in_the_order_played(seats):
    plays, size = [], int(seats[0])
    game = envs.new_game(f"pinochle-{seats}", seed=0)
    for _ in range(3 * size):
        complete, table = len(plays) - len(plays) % size, game.table(0)
        assert (table["last_trick"], table["trick"]) == (plays[:complete][-size:], plays[complete:])
        verb, _, card = (move := game.legal_moves()[0]).partition(" ")
        plays += [{"seat": game.to_move, "card": card}] * (verb == "play")
        game.play(move)


def test_once_the_stock_is_gone_both_hands_are_known():
    game = next(game for game in random_positions("pinochle-2p", 0) if game.table(0)["must_follow"])
    assert game.table(0)["seats"][1]["known"] == game.hand(1) == game.resample(0, 0).hand(1)
    assert len(game.hand(1)) == 12


@pytest.mark.parametrize("seats", ["2p", "3p", "4p", "4p-solo"])
def test_the_tricks_of_a_deal_come_to_250(seats):
    *_, game = random_positions(f"pinochle-{seats}", 0)
    assert sum(side["tricks"] for side in game.table(0)["last_score"]) == 250


def test_a_two_hand_match_stops_the_moment_that_the_target_is_reached():
    game = played(two_hands(RUN, match=True, target=11), FIRST)
    assert (game.over, game.winner) == (True, 0)
    assert two_hands(RUN, upcard="9H", match=True, target=10).winner == 1


FOUR_HANDS = (
    "AS AS TS TS KS KS JS JS 9S 9S KD 9C",
    "QS QS AC AC TC TC KC KC JC JC 9C 9H",
    "AD AD TD TD QD JD JD 9D 9D QC QC AH",
    "KD QD AH TH TH KH KH QH QH JH 9H JH",
)


def four_hands(**options):
    return pinochle_game(*FOUR_HANDS, **{"variant": "pinochle-4p"} | options)


def test_the_first_seat_with_a_dix_gives_it_for_the_turned_card():
    game = four_hands()
    assert ("JH" in game.hand(1), game.hand(3).count("9H"), game.table(0)["dix_giver"]) == (True, 2, 1)


def test_melds_are_shown_once_the_first_card_is_led():
    game = four_hands()
    assert game.table(0)["seats"][3]["shown"] == []
    game.play("play AS")
    assert {"KD", "QD", "AH", "9H"} <= set(game.table(0)["seats"][3]["shown"])


def test_a_sides_melds_score_with_its_first_trick():
    game = played(four_hands(), "play AS, play QS, play AH")
    assert game.scores == (0, 0)
    with pytest.raises(envs.IllegalMove, match="must play a trump"):
        game.play("play KD")
    game.play("play 9H")
    assert game.scores == (25, 0)  # The ace of trumps took it, and its side has no meld.
    played(game, "play AD, play KD, play KD, play JH")
    assert game.scores == (25, 21 + 150 + 40 + 20 + 20)


def test_partners_may_pool_their_melds():
    assert played(four_hands(partners_pool=True), "play AS, play QS, play AH, play 9H").scores == (25 + 20, 0)


def test_a_resampled_hand_respects_a_shown_void():
    game = played(four_hands(), "play AS, play QS, play AH, play 9H")
    assert not any(card[1] == "S" for seed in range(20) for card in game.resample(1, seed).hand(2))


def test_a_match_passes_the_deal_left_and_is_cut_off_with_no_winner():
    dealers = {}
    for game in random_positions("pinochle-3p", 0, dealer=1, match=True, target=10**6, max_deals=3):
        dealers[game.table(0)["deal"]] = game.table(0)["dealer"]
    assert (dealers, game.winner) == ({1: 1, 2: 2, 3: 0}, None)


def test_moves_are_read_kindly():
    assert two_hands(RUN).action_of("  PLAY   10♥ ") == two_hands(RUN).action_of("play TH")
