"""Pinochle's rules of melds and tricks, for cards given as text."""

from collections.abc import Iterable

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import validated
from meldzoo.envs.core.cards import read_suit
from meldzoo.envs.pinochle.rules.cards import PACK, bag_of, count, names_in, once
from meldzoo.envs.pinochle.rules.melds import count_melds, meld_values
from meldzoo.envs.pinochle.rules.options import Options
from meldzoo.envs.tricks.cards import nine_of
from meldzoo.envs.tricks.following import duty, must_beat_code, taking_index

__all__ = ["meld_points", "playable", "trick_winner"]


def meld_points(hand: Iterable[str], trump: str, meld_table: str = "classic") -> int:
    """The points of all the melds in a whole hand, dixes included."""
    options = validated(Options, {"meld_table": meld_table}, "option")
    bag, suit = bag_of(PACK.read_all(hand)), read_suit(trump)
    return int(count_melds(bag, suit, meld_values(options))[0] + count(bag, nine_of(suit)) * options.values["dix"])


def trick_winner(cards: Iterable[str], trump: str) -> int:
    """The index of the card that takes a trick, given in the order played."""
    trick = PACK.read_all(cards)
    if not trick:
        raise BadInput("a trick with no cards has no winner")
    return taking_index(trick, read_suit(trump))


def playable(hand: Iterable[str], trick: Iterable[str], trump: str, must_beat: str = "never") -> list[str]:
    """The cards of a hand that may be played to a trick under the duty to follow, each once."""
    options = validated(Options, {"must_beat": must_beat}, "option")
    bag, cards, suit = bag_of(PACK.read_all(hand)), PACK.read_all(trick), read_suit(trump)
    return names_in(
        duty(bag, cards[0], cards[taking_index(cards, suit)], suit, must_beat_code(options.must_beat))[0]
        if cards
        else once(bag)
    )
