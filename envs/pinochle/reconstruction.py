"""What `from_events` needs to know of Pinochle."""

from meldzoo.envs.core.bits import has, size
from meldzoo.envs.core.contracts import Reconstruction
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import ALLOWED, State
from meldzoo.envs.pinochle.rules.actions import DIX, FIRST_MELD, PASS
from meldzoo.envs.pinochle.rules.cards import both_copies, count, minus, names_in
from meldzoo.envs.pinochle.rules.melds import NAMES, NEEDS
from meldzoo.envs.pinochle.rules.showing import first_hand
from meldzoo.envs.pinochle.rules.state import FOLLOWING
from meldzoo.envs.tricks.trick import duty_now


def moves_meant(state: State, event: Event) -> list[str]:
    if event["kind"] == "meld":
        by_name = zip(NAMES, NEEDS[state.trump], strict=True)
        return [f"meld {name}" for name, needs in by_name if sorted(names_in(needs)) == sorted(event["cards"])]
    return [f"play {card}" for card in event["cards"]] if event["kind"] in ("lead", "play") else [event["kind"]]


@compiled
def misfit(state: State, action: int, refusal: int) -> int:
    hand, faults = state.hand[state.to_move], int(refusal != ALLOWED)
    if action < FIRST_MELD:
        # The cards that the duty would have made the seat play in place of this one.
        in_the_way = duty_now(state, 1 << action)[1] * (state.phase == FOLLOWING)
        faults += size(hand & both_copies(in_the_way)) + (not has(hand, action))
        faults += has(state.lacks[state.to_move], action)
    elif action < DIX:
        faults += size(minus(NEEDS[state.trump, action - FIRST_MELD], hand))
    return faults


@compiled
def first_copies(state: State, seat: int, card: int) -> int:
    return count(first_hand(state, seat), card)


TWO_HAND = Reconstruction(
    {
        "deal": ("hand", "turn_up", "score"),
        "lead": (),
        "play": ("trick", "draw", "score"),
        "meld": ("draw", "score"),
        "dix": ("take", "draw", "score"),
        "pass": ("draw",),
    },
    moves_meant,
    misfit,
    first_copies,
    "the draws follow a trick at once unless its winner can declare, and a meld needs a concealed card",
    unnoticed_action=PASS,
)
THREE_OR_FOUR = Reconstruction(
    {"deal": ("hand", "turn_up", "dix", "take"), "lead": ("show",), "play": ("trick", "score")},
    moves_meant,
    misfit,
    first_copies,
    "a seat shows every meld and dix that it holds, and follows suit, trumps and beats whenever the duty says so",
)
