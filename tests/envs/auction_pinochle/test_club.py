"""The club's convention, beside the judge in `benchmarks/club_player.py`, which shares no code with it."""

import random
from itertools import chain

import numpy as np
import pytest
from club_player import Auction, marriages, meld_of
from positions import played

from meldzoo import envs
from meldzoo.envs.auction_pinochle.club import CLUB

VARIANT = "double-deck-pinochle-4p"


def allowed(game):
    return [game.move_of(action) for action in envs.Decisions(envs.batch_of([game]), bidding="club").legal.actions]


def auctions(deals, **options):
    """Each position of some auctions in which random players keep to the convention."""
    for seed in range(deals):
        game, chance = envs.new_game(VARIANT, seed=seed, **options), random.Random(seed)
        while not game.over and game.table(0)["phase"] == "bidding":
            yield game
            game.play(chance.choice(allowed(game)[:3]))


def test_the_convention_allows_just_the_true_calls_and_makes_an_asked_player_answer():
    seen = set()
    double_aces = next(
        game for seed in range(5000) if Auction.of(game := envs.new_game(VARIANT, seed=seed)).meld_bids()[-1:] == [590]
    )
    for game in chain([double_aces], auctions(400)):
        auction, bids = Auction.of(game), [int(move.split()[1]) for move in game.legal_moves()[1:]]
        own = [bid for bid in bids if not auction.is_meld_bid(bid)] * bool(marriages(auction.hand))
        calls = {f"bid {bid}" for bid in auction.meld_bids()}
        assert set(allowed(game)) == calls | (
            set() if auction.must_answer() else {"pass", *(f"bid {bid}" for bid in own)}
        )
        seen |= {(bool(auction.last), bid) for bid in auction.meld_bids()} | {auction.must_answer(), bool(own)}
    assert seen >= {True, False, (False, 510), (False, 520), (False, 580), (False, 590), (True, 590)}


@pytest.mark.parametrize(
    ("before", "bid", "tells"),
    [
        ("", 500, "wants to name trumps"),
        ("pass", 500, "wants to name trumps, or saves the dealer"),
        ("", 510, "aces around, under 200 meld"),
        ("", 530, "300 meld"),
        ("", 580, "800 meld or more"),
        ("", 590, "double aces"),
        ("bid 520", 530, "wants to name trumps"),
        ("bid 510", 550, "400 meld"),
        ("bid 570", 590, "200 meld or more"),
        ("bid 520, bid 530, pass, pass", 560, "wants to name trumps"),
        ("bid 590", 600, "means to play it"),
    ],
)
def test_what_a_bid_tells(before, bid, tells):
    game = envs.new_game(VARIANT, seed=0)
    game = played(game, before) if before else game
    assert CLUB.tells(game.state_array[0], game.action_of(f"bid {bid}")) == tells


@pytest.mark.parametrize(("lowest", "last_message"), [(250, 340), (550, 590), (600, 0)])
def test_under_another_lowest_bid_the_messages_are_the_first_ten_that_rise_in_tens(lowest, last_message):
    game = envs.new_game(VARIANT, seed=0, min_bid=lowest)
    told = {move: CLUB.tells(game.state_array[0], game.action_of(move)) for move in game.legal_moves()[1:]}
    assert max((int(move[4:]) for move in told if told[move] != "means to play it"), default=0) == last_message
    assert all(allowed(each) for each in auctions(40, min_bid=lowest))


def test_worlds_that_are_dealt_by_the_convention_have_the_melds_that_were_shown_and_tell_no_hidden_card():
    games = [played(envs.new_game(VARIANT, seed=0, dealer=3), "bid 540, pass, bid 560")]
    games.append(games[0].resample(3, 1))
    worlds = [envs.batch_of([game] * 50).resample(0, bidding="club") for game in games]
    assert np.array_equal(worlds[0].states(), worlds[1].states())
    for world in map(worlds[0].game, range(50)):
        assert (380 <= meld_of(world.hand(0)) < 500, 180 <= meld_of(world.hand(2)) < 300) == (True, True)
        assert world.hand(3) == games[0].hand(3)
        assert sorted(card for seat in range(4) for card in world.hand(seat)) == sorted(
            world.spec.pack.write(world.spec.pack.cards)
        )


def test_a_convention_that_a_variant_lacks_is_refused():
    with pytest.raises(ValueError, match="pinochle-2p has no bidding=club"):
        envs.Decisions(envs.make_batch("pinochle-2p", 1, seed=0), bidding="club")
