"""The course of a deal: the auction, trumps, the exchange, the melds and the play."""

from meldzoo.envs.auction_pinochle.rules.actions import BID, CONCEDE, FIRST, PASS, PLAY, TRUMP, VERB
from meldzoo.envs.auction_pinochle.rules.bags import EMPTY, Bag, plus, store, total, with_cards, without
from meldzoo.envs.auction_pinochle.rules.melds import count_melds
from meldzoo.envs.auction_pinochle.rules.moves import suits_to_name
from meldzoo.envs.auction_pinochle.rules.scoring import end_deal
from meldzoo.envs.auction_pinochle.rules.state import (
    BIDDING,
    GIVING,
    NAMING,
    NO_SUIT,
    PLAYING,
    PUTTING_AWAY,
    WIDOW,
    bid_at,
    declarers,
    has_widow,
    partner_of,
)
from meldzoo.envs.core.bits import has, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, left_of, next_card, side_of, stock_size
from meldzoo.envs.tricks.cards import RANKS, nine_of
from meldzoo.envs.tricks.trick import add_to_trick, begin_tricks, duty_now, gather_trick


@compiled
def next_cards(state: State, cards: int) -> Bag:
    bag = EMPTY
    for _ in range(cards):
        bag = with_cards(bag, 1 << next_card(state))
    return bag


@compiled
def clear_table(state: State) -> None:
    state.phase, state.trump, state.bid, state.declarer, state.passed = BIDDING, NO_SUIT, 0, NOBODY, 0
    state.next_level = (state.min_bid - bid_at(state, 0)) // 10
    for level in range(len(state.bidders)):
        state.bidders[level] = NOBODY
    for seat in range(state.seats):
        state.first_bids[seat] = state.last_bids[seat] = state.jumps[seat] = 0
        state.lacks[seat] = state.melds[seat] = state.trick_points[seat] = 0
        store(state.hand[seat], EMPTY)
        store(state.shown[seat], EMPTY)
        store(state.played[seat], EMPTY)
    store(state.received, EMPTY)
    store(state.put_away, EMPTY)


@compiled
def deal(state: State) -> None:
    """A packet has a card for each seat. The widow stays in the deck until it is shown."""
    clear_table(state)
    store(state.unplayed, next_cards(state, len(state.deck)))
    seat, state.drawn = state.dealer, 0
    while stock_size(state) > WIDOW * has_widow(state):
        seat = left_of(state, seat, 1)
        store(state.hand[seat], plus(state.hand[seat], next_cards(state, state.seats)))
    begin_tricks(state, left_of(state, state.dealer, 1))


@compiled
def bid(state: State, level: int) -> None:
    seat = state.to_move
    state.bid, state.declarer, state.bidders[level] = bid_at(state, level), seat, seat
    state.first_bids[seat], state.last_bids[seat] = state.first_bids[seat] or state.bid, state.bid
    state.jumps[seat], state.next_level = max(state.jumps[seat], level - state.next_level), level + 1


@compiled
def go_round(state: State) -> None:
    """To the next seat that has not passed. If that is the last one left, it declares."""
    seat = left_of(state, state.to_move, 1)
    while has(state.passed, seat):
        seat = left_of(state, seat, 1)
    state.to_move = seat
    if size(state.passed) == state.seats - 1:
        state.phase, state.declarer, state.bid = NAMING, seat, max(state.bid, state.min_bid)
        store(state.received, next_cards(state, stock_size(state)))
        store(state.hand[seat], plus(state.hand[seat], state.received))
        if not suits_to_name(state, seat):
            end_deal(state, False)


@compiled
def show_melds(state: State) -> None:
    """The declarer then leads, unless its bid is out of reach."""
    state.phase = PLAYING
    begin_tricks(state, state.declarer)
    for seat in range(state.seats):
        points, shown = count_melds(state.hand[seat], state.trump, state.meld_table)
        store(state.shown[seat], shown)
        state.melds[side_of(state, seat)] += points
        state.lacks[seat] = 1 << nine_of(state.trump) & ~shown[0]
    own = state.melds[declarers(state)]
    for side in range(state.sides):
        state.melds[side] *= state.melds[side] >= state.min_meld
    if own < state.min_meld or state.bid > own + state.deal_points:
        end_deal(state, False)


@compiled
def exchange(state: State, card: int) -> None:
    """A card leaves its hand at once, and all of them arrive together."""
    seat, partner = state.to_move, partner_of(state, state.to_move)
    cards = state.received if state.phase == GIVING else state.put_away
    store(state.hand[seat], without(state.hand[seat], 1 << card))
    store(cards, with_cards(cards, 1 << card))
    if total(cards) == state.exchange:
        if partner != seat:
            store(state.hand[partner], plus(state.hand[partner], cards))
        state.phase, state.to_move = state.phase + 1, state.declarer


@compiled
def play(state: State, card: int) -> None:
    seat = state.to_move
    state.lacks[seat] |= duty_now(state, state.hand[seat, 0])[1]
    store(state.hand[seat], without(state.hand[seat], 1 << card))
    store(state.unplayed, without(state.unplayed, 1 << card))
    store(state.played[seat], with_cards(state.played[seat], 1 << card))
    if add_to_trick(state, card):
        is_last = not state.hand[seat, 0]
        points = state.last_trick_points * is_last
        for other in range(state.seats):
            points += state.counters[state.trick[other] % RANKS]
        state.trick_points[side_of(state, state.taker)] += points
        gather_trick(state)
        if is_last:
            end_deal(state, True)


@compiled
def apply(state: State, action: int) -> None:
    verb = VERB[action]
    index = action - FIRST[verb]
    if verb == PLAY:
        play(state, index)
    elif verb == CONCEDE:
        end_deal(state, False)
    elif verb == BID:
        bid(state, index)
        go_round(state)
    elif verb == PASS:
        state.passed |= 1 << state.to_move
        go_round(state)
    else:
        if verb == TRUMP:
            state.trump, state.to_move = index, partner_of(state, state.declarer)
            state.phase = PLAYING if not state.exchange else PUTTING_AWAY if has_widow(state) else GIVING
        else:
            exchange(state, index)
        if state.phase == PLAYING:
            show_melds(state)
