"""Moves as text, and refusals in a player's words."""

from meldzoo.common.checks import unknown
from meldzoo.common.errors import BadInput
from meldzoo.envs.cards import SUIT_NAMES, read_suit, tidy
from meldzoo.envs.pinochle import moves
from meldzoo.envs.pinochle.cards import PACK, minus, names_in, suit_of
from meldzoo.envs.pinochle.melds import MARRIAGES, NAMES, NEEDS, TYPE_NAMES, TYPES
from meldzoo.envs.pinochle.moves import DIX, FIRST_MELD, PASS
from meldzoo.envs.state import State

MOVES = (*(f"play {card}" for card in PACK.names), *(f"meld {name}" for name in NAMES), "dix", "pass")
FORMS = {"play": "play AS", "meld": "meld run, or meld marriage H", "dix": "dix", "pass": "pass"}


def write_move(state: State, action: int) -> str:
    return MOVES[action]


def read_move(state: State, text: str) -> int:
    match tidy(text).lower().split():
        case ["play", card]:
            return PACK.read(card.upper())
        case ["meld", "marriage", suit]:
            return FIRST_MELD + read_suit(suit)
        case ["meld", *words] if words and words[0] != "marriage":
            name = "_".join(words)
            if name not in NAMES[MARRIAGES:]:
                raise BadInput(unknown("meld", name, NAMES))
            return FIRST_MELD + NAMES.index(name)
        case ["dix"]:
            return DIX
        case ["pass"]:
            return PASS
        case [verb, *_] if verb in FORMS:
            raise BadInput(f"write it like this: {FORMS[verb]}")
        case words:
            raise BadInput(unknown("move", words[0] if words else "", FORMS))


def explain(state: State, action: int, refusal: int) -> str:
    meld = action - FIRST_MELD
    match refusal:
        case moves.NOT_HELD:
            return f"you do not hold {PACK.names[action]}"
        case moves.MUST_FOLLOW_SUIT:
            return f"you must follow suit: {SUIT_NAMES[suit_of(state.trick[state.leader])]} were led"
        case moves.MUST_TRUMP:
            return f"you cannot follow suit, so you must play a trump ({SUIT_NAMES[state.trump]})"
        case moves.MUST_BEAT:
            return f"you must beat {PACK.names[state.trick[state.taker]]}, since you can"
        case moves.MUST_DECLARE_OR_PASS:
            return "you won the trick, so declare or pass before you lead"
        case moves.NOT_DECLARING:
            return "play a card: you declare or pass only on winning a trick with something to declare, before the draw"
        case moves.NEVER_DECLARING:
            return "play a card: with three or four players, melds and dixes count by themselves"
        case moves.MELD_NOT_HELD:
            return (
                f"that meld needs {' '.join(names_in(minus(NEEDS[state.trump, meld], state.hand[state.to_move])))} too"
            )
        case moves.ALREADY_SERVED:
            return (
                f"one of its cards has served already: a card serves in one {TYPE_NAMES[TYPES[meld]]} only, "
                "and in no marriage after a run"
            )
        case moves.NO_CONCEALED_CARD:
            return "every meld needs at least one concealed card"
        case moves.ONE_DIX_A_TRICK:
            return "only one dix may be declared a trick"
        case _:
            return f"a dix needs a concealed nine of trumps ({SUIT_NAMES[state.trump]})"
