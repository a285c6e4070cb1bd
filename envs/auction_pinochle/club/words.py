"""The convention in a player's words."""

from meldzoo.envs.auction_pinochle.club.meanings import (
    A_STEP,
    ACES,
    ASKS,
    DOUBLE_ACES,
    FIRST_IN_FIFTIES,
    LEAST_STEPS,
    MELD,
    MESSAGES,
    ROUNDING,
    last_level,
    message_of,
    told_by,
)
from meldzoo.envs.auction_pinochle.rules.actions import BID, FIRST, VERB
from meldzoo.envs.auction_pinochle.rules.options import Options
from meldzoo.envs.auction_pinochle.rules.state import partner_of
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.state import NOBODY, State
from meldzoo.envs.core.tabletop import Spread, Step

LEAST_MELD = A_STEP * LEAST_STEPS


def tells(state: State, action: int) -> str | None:
    if VERB[action] != BID:
        return None
    has_shown = told_by(state, state.to_move).shown.meaning != NOBODY
    meaning, meld, or_more = message_of(state, action - FIRST[BID], last_level(state), has_shown)
    may_only_save = not state.bid and partner_of(state, state.to_move) == state.dealer
    return {
        ASKS: "wants to name trumps" + ", or saves the dealer" * bool(may_only_save),
        ACES: f"aces around, under {scaled(LEAST_MELD)} meld",
        MELD: f"{scaled(meld)} meld" + " or more" * bool(or_more),
        DOUBLE_ACES: "double aces",
    }.get(meaning, "means to play it")


def steps(options: Options) -> list[Step]:
    lowest, end = options.min_bid, min(options.min_bid + 10 * MESSAGES, FIRST_IN_FIFTIES)
    if lowest == end:
        return []
    one, least, a_step = scaled(10), scaled(LEAST_MELD), scaled(A_STEP)
    last_meld = min(end, lowest + 10 * (MESSAGES - 1)) - 10
    openings = [
        f"An opening bid of {scaled(lowest)} says: I want to name trumps, so tell me your meld. From the dealer's "
        "partner, it may only save the dealer from a forced bid.",
        f"{scaled(lowest + 10)} shows aces around, and under {least} meld." * (lowest + 10 < end),
        f"{scaled(lowest + 20)} to {scaled(last_meld)} show {a_step} meld for each {one} over {scaled(lowest)}."
        * (lowest + 20 <= last_meld),
        f"{scaled(lowest + 90)} shows double aces." * (lowest + 90 < end),
    ]
    return [
        Step(
            "The club's bidding",
            f"A bid under {scaled(end)} is also a message to your partner. A bid of {scaled(end)} or more says: I mean "
            "to play it. Count your meld as if no suit were trumps, so that a run counts only its marriage. Round it "
            f"down to a multiple of {a_step}, but you may show {scaled(LEAST_MELD - ROUNDING)} as {least}, and so on.",
        ),
        Step(
            "Opening the bidding", " ".join(filter(None, openings)), [Spread(["AS", "AH", "AD", "AC"], "Aces around")]
        ),
        Step(
            "Answering a bid",
            f"{one} over the last bid says: I want to name trumps. Never say so without a marriage. A jump of "
            f"{scaled(20)} or more shows {a_step} meld for each {one} of the jump, or as much as fits. Show your meld "
            f"only once. If your partner has asked and has not passed, always show {least} or more if there is room.",
        ),
    ]
