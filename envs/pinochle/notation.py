"""Moves as text."""

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import unknown
from meldzoo.envs.core.cards import read_suit, tidy
from meldzoo.envs.core.state import State
from meldzoo.envs.pinochle.rules.actions import DIX, FIRST_MELD, PASS
from meldzoo.envs.pinochle.rules.cards import PACK
from meldzoo.envs.pinochle.rules.melds import MARRIAGES, NAMES

MOVES = (*(f"play {card}" for card in PACK.names), *(f"meld {name}" for name in NAMES), "dix", "pass")
FORMS = {"play": "play AS", "meld": "meld run, or meld marriage H", "dix": "dix", "pass": "pass"}


def spell_move(action: int, number: int) -> str:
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
