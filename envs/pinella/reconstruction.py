"""What `from_events` needs to know of Pinella."""

from meldzoo.envs.core.bits import size
from meldzoo.envs.core.contracts import Reconstruction
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import ALLOWED, State
from meldzoo.envs.pinella.notation import ENDS, melds_of
from meldzoo.envs.pinella.rules.actions import DISCARD, KIND, NEEDS, VERB, WILD
from meldzoo.envs.pinella.rules.cards import JOKER, PINELLA
from meldzoo.envs.pinella.rules.debts import meldable
from meldzoo.envs.pinella.rules.melds import THREE_WILDS
from meldzoo.envs.pinella.rules.refusals import CANNOT_LAY_DEEPEST, CANNOT_LAY_FREED


def moves_meant(state: State, event: Event) -> list[str]:
    kind, cards, numbers = event["kind"], event["cards"], range(1, state.meld_count + 1)
    match kind:
        case "draw":
            return ["draw"]
        case "take":
            return [f"take {len(cards)}"]
        case "meld":
            return [f"meld {' '.join(meld)}" for meld in melds_of(cards)]
        case "attach":
            return [f"attach {card} {number} {end}" for card in cards for number in numbers for end in ("", *ENDS)]
        case "swap":
            return [f"swap {card} {number}" for card in cards for number in numbers]
    return [f"discard {card}" for card in cards]


@compiled
def misfit(state: State, action: int, refusal: int) -> int:
    """A take or a swap is let through even if the owed card cannot be laid, since the next move shows how it is."""
    seat = state.to_move
    if refusal in (ALLOWED, CANNOT_LAY_DEEPEST, CANNOT_LAY_FREED):
        return 0
    in_the_way = 0
    if state.forced_opening and not state.opened[seat] and VERB[action] == DISCARD:
        in_the_way = size(meldable(state.held[seat], max(state.hand[seat, JOKER], state.hand[seat, PINELLA])))
    lacking = size(NEEDS[action] & ~state.held[seat])
    if KIND[action] == THREE_WILDS:
        lacking = max(0, 3 - state.hand[seat, WILD[action]])
    return 1 + in_the_way + lacking


@compiled
def first_copies(state: State, seat: int, card: int) -> int:
    return state.hand[seat, card]


RECONSTRUCTION = Reconstruction(
    {
        "deal": ("hand", "turn_up"),
        **dict.fromkeys(("draw", "take", "meld", "attach"), ()),
        "swap": ("receive",),
        "discard": ("score",),
    },
    moves_meant,
    misfit,
    first_copies,
    "an owed card must be laid at once, and under forced_opening a seat that can open must do so",
)
