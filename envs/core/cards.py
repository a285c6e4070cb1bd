"""Cards as text. Typed input is read kindly: any letter case, `10H` for `TH`, suit symbols, extra spaces."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief

SUITS = "SHDC"
SUIT_NAMES = ("spades", "hearts", "diamonds", "clubs")

# Phones put a variation selector after a suit symbol.
_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")


def tidy(text: str) -> str:
    return text.translate(_SYMBOLS).strip().upper()


def read_suit(text: object) -> int:
    for suit, name in enumerate(SUIT_NAMES):
        if isinstance(text, str) and tidy(text) in (SUITS[suit], name.upper()):
            return suit
    raise BadInput(f"{brief(text)} is not a suit; write S, H, D or C")


class Pack:
    """The cards of a game. A card is its index in `names`: suit by suit, then any cards that have no suit."""

    def __init__(
        self,
        ranks: str,
        copies: int | Sequence[int],
        suitless: Mapping[str, int] | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        """So many `copies` of all `ranks`, or of each, in each suit; and the given number of each `suitless` card."""
        self.ranks, self.suitless = ranks, tuple(suitless or {})
        by_rank = dict(zip(ranks, np.broadcast_to(copies, len(ranks)).tolist(), strict=True))
        by_name = {rank + suit: by_rank[rank] for suit in SUITS for rank in ranks} | dict(suitless or {})
        self.names = tuple(by_name)
        self.counts = np.array(list(by_name.values()))
        self.cards = np.repeat(np.arange(len(self.names), dtype=np.int8), self.counts)
        self._index = {name: card for card, name in enumerate(self.names)}
        self._index |= {alias: self._index[name] for alias, name in (aliases or {}).items()}

    def only(self, texts: Iterable[str]) -> Self:
        """A part of this pack. Its cards keep their indices."""
        part, cards = copy(self), sorted(self.read_all(texts))
        part.cards, part.counts = np.array(cards, np.int8), np.bincount(cards, minlength=len(self.names))
        return part

    def read(self, text: object) -> int:
        card = self._index.get(tidy(text).replace("10", "T")) if isinstance(text, str) else None
        if card is None:
            raise BadInput(
                f"{brief(text)} is not a card of this game; write a rank ({' '.join(self.ranks)}) and a suit, like TH"
            )
        return card

    def read_all(self, texts: Iterable[str]) -> list[int]:
        """Read cards that lie together, so that there are no more of each than the pack has."""
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            raise BadInput(f"cards come as a list, like ['AS', 'TH'], not {brief(texts)}")
        cards = [self.read(text) for text in texts]
        for card, count in Counter(cards).items():
            if count > self.counts[card]:
                has = f"only {self.counts[card]}" if self.counts[card] else "none"
                raise BadInput(
                    f"there {'are' if count > 1 else 'is'} {count} of {self.names[card]}, and the pack has {has}"
                )
        return cards

    def read_decks(self, decks: Sequence[Sequence[str]]) -> NDArray[np.int8]:
        """Read whole decks into an array [decks, cards]."""
        if isinstance(decks, str) or not isinstance(decks, Sequence | np.ndarray):
            raise BadInput(f"decks must be a list with a list of cards for each deal, not {brief(decks)}")
        result = np.empty((len(decks), len(self.cards)), np.int8)
        for number, deck in enumerate(decks):
            try:
                cards = self.read_all(deck)
            except BadInput as fault:
                raise BadInput(f"deck {number + 1}: {fault}") from None
            if missing := list((Counter(self.cards.tolist()) - Counter(cards)).elements()):
                raise BadInput(
                    f"deck {number + 1} has {len(cards)} cards, not {len(self.cards)}: "
                    f"it lacks {' '.join(self.write(missing))}"
                )
            result[number] = cards
        return result

    def write(self, cards: Iterable[int]) -> list[str]:
        return [self.names[card] for card in cards]
