"""Who takes a trick, and the duty to follow."""

from typing import Literal, get_args

from meldzoo.envs.core.bits import has
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.tricks.cards import EVERY_CARD, suit_cards, suit_of

MustBeat = Literal["never", "trump", "always"]
NEVER, ON_TRUMP_LEAD, ALWAYS = range(3)


def must_beat_code(option: MustBeat) -> int:
    """The option as NEVER, ON_TRUMP_LEAD or ALWAYS."""
    return get_args(MustBeat).index(option)


@compiled
def beating(best: int, trump: int) -> int:
    """The set of cards that take a trick from `best`. An equal card does not."""
    higher = suit_cards(suit_of(best)) & ((1 << best) - 1)
    return higher if suit_of(best) == trump else higher | suit_cards(trump)


@compiled
def duty(hand: int, led: int, best: int, trump: int, must_beat: int) -> tuple[int, int]:
    """The set of cards that the hand may play, and the set that it must therefore lack, or it would have had to.

    `led` is the first card of the trick, and `best` the one that takes it as it stands.
    """
    suit, trumps = suit_cards(suit_of(led)), suit_cards(trump)
    has_to_beat = must_beat == ALWAYS or (must_beat == ON_TRUMP_LEAD and suit == trumps)
    winners = beating(best, trump) if has_to_beat else 0
    passed_over = 0
    for wanted in (suit & winners, suit, trumps & winners, trumps):
        if hand & wanted:
            return hand & wanted, passed_over
        passed_over |= wanted
    return hand & EVERY_CARD, passed_over


def taking_index(cards: list[int], trump: int) -> int:
    """Which of the cards, in the order played, takes the trick."""
    best = 0
    for index, card in enumerate(cards):
        if has(beating(cards[best], trump), card):
            best = index
    return best
