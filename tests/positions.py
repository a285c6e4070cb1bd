"""Games and positions for tests, set up in card text."""

import json
import random
from collections import Counter
from pathlib import Path

import numba
import numpy as np
import pytest

from meldzoo import envs
from meldzoo.envs.pinella.rules import cards as pinella
from meldzoo.envs.pinella.rules.laying import survey
from meldzoo.envs.pinella.rules.melds import RUN, SET, THREE_WILDS
from meldzoo.envs.pinella.rules.state import receive
from meldzoo.envs.pinella.rules.turns import clear_table, put_on_pile
from meldzoo.envs.pinochle.rules import cards as pinochle

LADDER = "A3456789TJQKA"


def random_positions(variant, seed, **options):
    """One game, yielded at each of its positions, the last included. It bids low, so that most deals are played."""
    game, chance = envs.new_game(variant, seed=seed, **options), random.Random(seed)
    yield game
    while not game.over:
        moves = game.legal_moves()
        game.play(chance.choice(["pass", *moves[:3]] if moves[-1].startswith("bid") else moves))
        yield game


def played(game, moves):
    for move in moves.split(","):
        game.play(move)
    return game


def _rest(pack, *texts):
    rest = Counter(pack.write(pack.cards))
    rest.subtract(card.partition("=")[0] for text in texts for card in text.split())
    assert min(rest.values()) >= 0, "the position has more of a card than the pack"
    return list(rest.elements())


def pinochle_game(*hands, variant="pinochle-2p", upcard="", stock="", **options):
    """Seat 0 leads. Short hands and the stock are filled up with the lowest cards left, so name those that matter.

    With three or four, the last card of the last hand names trumps.
    """
    rest = sorted(_rest(pinochle.PACK, *hands, upcard, stock), key=lambda card: "ATKQJ9".index(card[0]))
    size = 16 if len(hands) == 3 else 12
    full = [[rest.pop() for _ in range(size - len(hand.split()))] + hand.split() for hand in hands]
    deck = [card for first in range(0, size, 4) for hand in full for card in hand[first : first + 4]]
    return envs.new_game(
        variant, decks=[deck + upcard.split() + stock.split() + rest], dealer=len(hands) - 1, **options
    )


def auction_game(*hands, widow="", **options):
    """The last seat deals. The variant is the one with such hands."""
    hands = [hand.split() for hand in hands]
    seats, size = len(hands), len(hands[0])
    variant = {12: "auction-pinochle-4p", 15: "auction-pinochle-3p", 20: "double-deck-pinochle-4p"}[size]
    deck = [card for first in range(0, size, seats) for hand in hands for card in hand[first : first + seats]]
    return envs.new_game(variant, decks=[deck + widow.split()], dealer=seats - 1, **options)


def played_out(game):
    """With each seat's first legal move."""
    while not game.over:
        game.play(game.legal_moves()[0])
    return game


def refused(game, move, reason):
    with pytest.raises(envs.IllegalMove, match=reason):
        game.play(move)
    return move not in game.legal_moves()


def pinella_position(
    hand,
    *melds,
    variant="pinella-2p",
    theirs=(),
    other="KC",
    pile="",
    stock="",
    laying=True,
    opened=None,
    stock_size=None,
    **options,
):
    """Seat 0 is to move, its side has `melds`, and side 1 has `theirs`, numbered after them. Seat 1 holds `other`.

    The pile is given bottom first, and the stock top first. By default a seat has opened if its side has a meld.
    """
    game = envs.new_game(variant, seed=0, dealer=int(variant[8]) - 1, **options)
    state, read = game.state_array[0], lambda text: np.array(pinella.PACK.read_all(text.split()), np.int64)
    _arrange(game.state_array, read(hand), read(other), read(pile))
    for side, text in [*((0, meld) for meld in melds), *((1, meld) for meld in theirs)]:
        state.melds[state.meld_count] = (side, *_meld(text.split()))
        state.meld_count += 1
        for card in text.split():
            state.on_table[side, pinella.PACK.read(card[:2])] += 1
    _survey(game.state_array)
    state.opened[:2] = bool(melds) if opened is None else opened, bool(theirs)
    state.laying = laying
    left = (stock.split() + _rest(pinella.PACK, hand, other, pile, stock, *melds, *theirs))[:stock_size]
    state.drawn = len(state.deck) - len(left)
    state.deck[state.drawn :] = read(" ".join(left))
    return game


def _meld(cards):
    meanings = [card[-2:] for card in cards]
    if meanings[0] in ("JK", "PN"):
        kind, line, places = THREE_WILDS, 0, [0, 1, 2]
    elif meanings[0][0] == meanings[1][0]:
        kind, line, places = SET, LADDER[1:].index(meanings[0][0]), ["SHDC".index(card[1]) for card in meanings]
    else:
        low = LADDER.index("".join(card[0] for card in meanings))
        kind, line, places = RUN, "SHDC".index(meanings[0][1]), range(low, low + len(cards))
    filled = [
        sum(1 << place for place, card in zip(places, cards, strict=True) if card.startswith(wild))
        for wild in ("", "JK", "PN")
    ]
    return kind, line, *filled


@numba.njit(_nrt=False)
def _arrange(states, hand, other, pile):
    clear_table(states[0])
    for seat, cards in enumerate((hand, other)):
        for card in cards:
            receive(states[0], seat, card)
    for card in pile:
        put_on_pile(states[0], card)


@numba.njit(_nrt=False)
def _survey(states):
    for side in range(2):
        survey(states[0], side)


def sample_record(name):
    return json.loads((Path(__file__).parent / "samples" / "positions" / f"{name}.json").read_text())


def saved_position(name):
    """One of the samples, in which seat 0 is to move."""
    return envs.replay(sample_record(name))
