"""Refusals in a player's words."""

from meldzoo.envs.auction_pinochle.rules import actions
from meldzoo.envs.auction_pinochle.rules.actions import CARD
from meldzoo.envs.auction_pinochle.rules.state import BIDDING, GIVING, NAMING, PLAYING, has_widow
from meldzoo.envs.core.cards import SUIT_NAMES
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.state import State
from meldzoo.envs.tricks.cards import suit_of
from meldzoo.envs.tricks.presentation import explain_play

NOW = {
    BIDDING: "the auction is on: bid or pass",
    NAMING: "you have won the auction: name trumps",
    GIVING: "your partner has won the auction: give it a card",
    PLAYING: "play a card",
}


def explain(state: State, action: int, refusal: int) -> str:
    match refusal:
        case actions.NOT_NOW:
            return NOW.get(state.phase, "bury a card" if has_widow(state) else "give your partner a card back")
        case actions.BID_TOO_LOW:
            return (
                f"a bid must be above {scaled(state.bid)}"
                if state.bid
                else f"the lowest bid is {scaled(state.min_bid)}"
            )
        case actions.NO_MARRIAGE:
            return f"trumps need a marriage, and you lack the king or the queen of {SUIT_NAMES[suit_of(CARD[action])]}"
        case actions.TOO_LATE_TO_CONCEDE:
            return "only the declarer may concede, and only before the first lead"
    return explain_play(state, int(CARD[action]), refusal)
