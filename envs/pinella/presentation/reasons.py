"""Refusals in a player's words."""

from meldzoo.envs.core.bits import has, members
from meldzoo.envs.core.state import State
from meldzoo.envs.pinella.presentation.tables import lacking, table
from meldzoo.envs.pinella.rules import refusals
from meldzoo.envs.pinella.rules.actions import ALL_ACTIONS, SWAP
from meldzoo.envs.pinella.rules.cards import NATURALS, PACK
from meldzoo.envs.pinella.rules.state import own_side

FIXED = {
    refusals.GET_CARDS_FIRST: "first draw from the stock, or take from the pile",
    refusals.ALREADY_GOT_CARDS: "you have already got your cards this turn: lay or discard",
    refusals.MUST_OPEN: "you have not opened, and can: lay a meld before you discard",
    refusals.KEEP_A_DISCARD: "you must keep a card for the discard",
    refusals.NOT_OPENED: "you have not opened yet: lay a meld of your own before you attach or swap",
    refusals.BACK_INTO_MELD: "a freed wild may not go back into the meld that it came from",
}


def explain(state: State, action: int, refusal: int) -> str:
    found = ALL_ACTIONS[action]
    card = PACK.names[found.card]
    match refusal:
        case refusals.NOT_IN_PILE:
            return f"the pile has no {'further ' * (found.ordinal > 0)}{card}"
        case refusals.CANNOT_LAY_DEEPEST:
            why = _why(state, found.card)
            return f"the deepest card taken, {card}, would be owed, and you could not lay it at once{why}"
        case refusals.CARD_OWED:
            return f"{PACK.names[state.owed]} is owed: your next move must meld or attach it"
        case refusals.NOT_HELD:
            missing = PACK.write(members(found.needs & ~int(state.held[state.to_move])))
            return f"you do not hold {' or '.join(missing) or f'three of {card}'}"
        case refusals.NO_MELD_FITS:
            wanted = f"has a {PACK.names[found.wild]} to free with" if found.verb == SWAP else "takes"
            return f"no {'further ' * (found.ordinal > 0)}meld that is open to you {wanted} {card}"
        case refusals.NO_ROOM_FOR_WILD:
            return "a run holds at most one wild" if state.single_wild else "two wilds never lie side by side"
        case refusals.CANNOT_LAY_FREED:
            return f"the freed {PACK.names[found.wild]} would be owed, and you could not lay it at once in another meld"
        case refusals.CANNOT_CLOSE_YET:
            needs = " and a ".join(lacking(state, own_side(state)))
            return f"your side needs a {needs} to close, so until then you must keep two cards"
    return FIXED[refusal]


def _why(state: State, card: int) -> str:
    """The rules that stand in the way, where a card seems to have a place on the table."""
    seat, side, name = int(state.to_move), own_side(state), PACK.names[card]
    fits = [
        bool(has(state.wanted[each], card) if card < NATURALS else state.wild_room[each]) for each in range(state.sides)
    ]
    frees = any(each.endswith(f"={name}") for meld in table(state, seat)["melds"] for each in meld["cards"])
    rules = {
        "swapping it for a wild does not lay it": frees,
        "you have not opened, so you may not attach it": fits[side] and not state.opened[seat],
        "you may attach only to your own side's melds": any(fits) and not fits[side],
    }
    named = ", and ".join(rule for rule, holds in rules.items() if holds)
    return f": {named}" * bool(named)
