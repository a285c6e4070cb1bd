"""From text to words in capitals, in which cards are spelt as the rules spell them."""

import re

from meldzoo.envs.core.cards import SUIT_NAMES, tidy

NUMBERS = ("TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE")
RANKS = {"ACE": "A", "KING": "K", "QUEEN": "Q", "JACK": "J", "TEN": "T", "10": "T"} | {
    name: str(number) for number, name in enumerate(NUMBERS, 2)
}

_RANK = rf"(?:{'|'.join(RANKS)}|[2-9ATKQJ])"
_SUIT = rf"(?:{'|'.join(name.upper() + '?' for name in SUIT_NAMES)})"
_SYMBOL = "[♠♥♦♣♤♡♢♧]"
# In order. Each is a pattern, and what it becomes.
_REWRITES = (
    (r"[\ufe0e\ufe0f]", ""),  # Phones put a variation selector after a suit symbol.
    (r"```\w+\n|\\(?:TEXT|TEXTBF|MATHRM)\b|[\s*_`\"'\u2018\u2019\u201c\u201d<>\[\](){}$#\\,]", " "),  # Markup.
    (r" +", " "),
    (r"^ ?- |[.!] ?$", ""),
    (rf"\b({_RANK}) OF ({_SUIT})\b", lambda found: _card(found[1], found[2])),
    (rf"\b({_RANK})({_SYMBOL})", lambda found: _card(found[1], found[2])),
    (rf"({_SYMBOL})({_RANK})\b", lambda found: _card(found[2], found[1])),
    (rf"\b({_RANK}) ({_SYMBOL})", lambda found: _card(found[1], found[2])),
    (r"\b10([SHDC])\b", r"T\1"),
    (rf"\b{_SUIT}\b|{_SYMBOL}", lambda found: f" {tidy(found[0])[0]} "),
    (r"\bJOKER\b", "JK"),
    (r"\bPINELLA\b", "PN"),
    (r"\b(JK|PN) *(?:=| (?:AS|FOR) (?:THE )?) *(\w[SHDC])\b", r"\1=\2"),
    (r"\bTOP CARD\b", "1"),
)
REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]


def _card(rank: str, suit: str) -> str:
    return f" {RANKS.get(rank, rank)}{tidy(suit)[0]} "


def words_of(text: str) -> list[str]:
    """Only markup and a last full stop are dropped. Any other sign stays, so that "AS?" is not taken for a card."""
    text = text.upper()
    for pattern, replacement in REWRITES:
        text = pattern.sub(replacement, text)
    return text.split()
