"""The rules of a trick, for the cards of some pack given as text."""

from collections.abc import Iterable

from meldzoo.common.errors import BadInput
from meldzoo.envs.core.bits import members
from meldzoo.envs.core.cards import Pack, read_suit
from meldzoo.envs.tricks.following import MustBeat, duty, must_beat_code, taking_index


def trick_winner_in(pack: Pack, cards: Iterable[str], trump: str) -> int:
    trick = pack.read_all(cards)
    if not trick:
        raise BadInput("a trick with no cards has no winner")
    return taking_index(trick, read_suit(trump))


def playable_in(pack: Pack, hand: Iterable[str], trick: Iterable[str], trump: str, must_beat: MustBeat) -> list[str]:
    held, cards, suit = sum(1 << card for card in set(pack.read_all(hand))), pack.read_all(trick), read_suit(trump)
    if cards:
        held = duty(held, cards[0], cards[taking_index(cards, suit)], suit, must_beat_code(must_beat))[0]
    return pack.write(members(held))
