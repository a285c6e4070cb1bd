"""Three or four hands: the exchange of the dix and the counting of melds, which happen without a move."""

from meldzoo.envs.core.bits import has, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, left_of, side_of
from meldzoo.envs.pinochle.rules.cards import both_copies, count, minus, plus
from meldzoo.envs.pinochle.rules.melds import count_melds
from meldzoo.envs.tricks.cards import nine_of


@compiled
def exchange_dix(state: State) -> None:
    """The first seat with a nine of trumps gives it to the dealer for the turned card. All see who does not."""
    dealer, nine, turned = state.dealer, 1 << nine_of(state.trump), 1 << state.turned
    state.known[dealer] = nine
    if turned == nine:
        return
    for places in range(1, state.seats):
        seat = left_of(state, dealer, places)
        if state.hand[seat] & nine:
            state.hand[seat] = plus(minus(state.hand[seat], nine), turned)
            state.hand[dealer] = plus(minus(state.hand[dealer], turned), nine)
            state.known[seat], state.dix_giver = turned, seat
            return
        state.lacks[seat] = nine
    state.known[dealer] = turned | both_copies(nine)


@compiled
def first_hand(state: State, seat: int) -> int:
    """The bag that the seat held before the first lead."""
    return plus(state.hand[seat], state.played[seat])


@compiled
def melds_of(state: State, seat: int) -> tuple[int, int]:
    """The meld points that a seat counts for its side, dixes aside, and the bag that it shows."""
    hand = first_hand(state, seat)
    nines = hand & both_copies(1 << nine_of(state.trump))
    if not state.partners_pool:
        points, cards = count_melds(hand, state.trump, state.meld_values)
        return points, cards | nines
    partners = first_hand(state, left_of(state, seat, 2))
    points, cards = count_melds(plus(hand, partners), state.trump, state.meld_values)
    if seat == left_of(state, state.dealer, 1) or seat == left_of(state, state.dealer, 2):
        return points, (cards & hand) | nines
    return 0, minus(cards, partners) | nines


@compiled
def show_melds(state: State) -> None:
    """Count and show every hand, as the first card is led. A dix belongs to the seat that was dealt it."""
    nine = nine_of(state.trump)
    for seat in range(state.seats):
        points, shown = melds_of(state, seat)
        dixes = count(shown, nine)
        if state.dix_giver != NOBODY:
            dixes += int(seat == state.dix_giver) - int(seat == state.dealer)
        state.pending[side_of(state, seat)] += points + dixes * state.dix_value
        state.shown[seat] = shown
        state.known[seat] |= shown
        if not has(shown, nine):
            state.lacks[seat] |= 1 << nine


@compiled
def misshown(state: State, seat: int) -> int:
    """How many cards the seat would have shown or kept back differently, had it held the hand that it holds now."""
    return size(melds_of(state, seat)[1] ^ state.shown[seat])
