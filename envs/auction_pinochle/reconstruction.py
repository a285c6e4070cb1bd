"""What `from_events` needs to know of Pinochle with bidding."""

from meldzoo.envs.auction_pinochle.rules.actions import FIRST, NO_MARRIAGE, PLAY, TRUMP, VERB
from meldzoo.envs.auction_pinochle.rules.bags import count
from meldzoo.envs.auction_pinochle.rules.melds import couple
from meldzoo.envs.auction_pinochle.rules.state import PLAYING, first_hand
from meldzoo.envs.core.bits import has, size
from meldzoo.envs.core.contracts import Reconstruction
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import ALLOWED, State
from meldzoo.envs.tricks.trick import duty_now


def moves_meant(state: State, event: Event) -> list[str]:
    verb = "play" if event["kind"] == "lead" else event["kind"]
    return [verb] if verb in ("pass", "concede") else [f"{verb} {card}" for card in event["cards"] if verb != "trump"]


@compiled
def misfit(state: State, action: int, refusal: int) -> int:
    hand, faults = state.hand[state.to_move], int(refusal != ALLOWED)
    if VERB[action] == PLAY and state.phase == PLAYING:
        # The duty would have made the seat play any of `duty_now(...)[1]` in place of this card.
        faults += count(hand, duty_now(state, 1 << action)[1]) + (not has(hand[0], action))
        faults += has(state.lacks[state.to_move], action)
    elif refusal == NO_MARRIAGE:
        faults += size(couple(action - FIRST[TRUMP]) & ~hand[0])
    return faults


@compiled
def first_copies(state: State, seat: int, card: int) -> int:
    return count(first_hand(state, seat), 1 << card)


RECONSTRUCTION = Reconstruction(
    {
        "deal": ("hand",),
        **dict.fromkeys(("bid", "pass"), ("declare", "widow", "throw_in", "score")),
        **dict.fromkeys(("trump", "bury"), ("show", "throw_in", "score")),
        "give": ("receive", "show", "throw_in", "score"),
        "concede": ("score",),
        "lead": (),
        "play": ("trick", "score"),
    },
    moves_meant,
    misfit,
    first_copies,
    "a seat keeps the cards that it receives, shows every meld and dix that it holds, and follows suit, trumps and "
    "beats whenever the duty says so",
    face_down_kinds=("give", "bury"),
)
