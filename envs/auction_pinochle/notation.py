"""Moves as text."""

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import unknown
from meldzoo.envs.auction_pinochle.rules.actions import BID, FIRST, TRUMP, VERB, VERBS
from meldzoo.envs.auction_pinochle.rules.bags import SINGLE_PACK
from meldzoo.envs.auction_pinochle.rules.state import bid_at, levels
from meldzoo.envs.core.cards import SUITS, read_suit, tidy
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.state import State

NAMES = tuple(VERBS)
FORMS = dict(zip(NAMES, ("play AS", "give AS", "bury 9C", "trump H", "concede", "pass", "bid 260"), strict=True))


def spell_move(action: int, amount: int) -> str:
    verb = int(VERB[action])
    name, index = NAMES[verb], action - int(FIRST[verb])
    if verb == BID:
        return f"{name} {amount}"
    if verb == TRUMP:
        return f"{name} {SUITS[index]}"
    return f"{name} {SINGLE_PACK.names[index]}" if verb < TRUMP else name


def read_move(state: State, text: str) -> int:
    match tidy(text).lower().split():
        case ["play" | "give" | "bury" as verb, card]:
            index = SINGLE_PACK.read(card.upper())
        case ["trump" as verb, suit]:
            index = read_suit(suit)
        case ["bid" as verb, amount]:
            index = _level(state, amount)
        case ["concede" | "pass" as verb]:
            index = 0
        case [verb, *_] if verb in FORMS:
            raise BadInput(f"write it like this: {FORMS[verb]}")
        case words:
            raise BadInput(unknown("move", words[0] if words else "", FORMS))
    return int(FIRST[NAMES.index(verb)]) + index


def bid_steps(bids: list[int]) -> str:
    """How the bids of a pack rise, in words."""
    in_tens = [bid for step, bid in enumerate(bids) if bid - bids[0] == 10 * step]
    first = "whole numbers" if scaled(10) == 1 else "multiples of 10"
    then = f", and then {'multiples ' * (scaled(10) == 1)}of {scaled(50)} up to {scaled(bids[-1])}"
    return f"{first} up to {scaled(in_tens[-1])}{then * (in_tens != bids)}"


def _level(state: State, amount: str) -> int:
    bids = [int(bid_at(state, level)) for level in range(levels(state))]
    if amount not in map(str, bids):
        raise BadInput(f"bids begin at {scaled(state.min_bid)}, and are {bid_steps(bids)}")
    return bids.index(int(amount))
