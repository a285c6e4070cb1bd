"""The rules in force as short steps with cards, for a beginner."""

from itertools import groupby

from meldzoo.envs.core.tabletop import Spread, Step, shown
from meldzoo.envs.pinella.presentation.help import NEEDS
from meldzoo.envs.pinella.rules.options import Options, TwoHandOptions
from meldzoo.envs.pinella.rules.scoring import NO_MELD_PENALTY
from meldzoo.envs.pinella.rules.state import MOST_DISCARDS


def lesson(options: Options) -> list[Step]:
    pack = options.pack if isinstance(options, TwoHandOptions) else None
    return [
        Step(
            "The aim",
            f"You are dealt {options.hand_size} cards. Lay them on the table in groups, which are called melds. Laid "
            "cards score for you, and cards that are left in your hand score against you."
            + f" After a deal, the highest score wins the match if it is {options.target} or more."
            * options.match,
            [shown(" ".join(pack), "This small pack has only these cards")] if pack else [],
        ),
        Step(
            "Wild cards",
            "A wild stands for any card. Every other card is a natural. The black twos are wild, and the red twos are "
            "not used.",
            [shown("JK", "A joker"), shown("PN", "A pinella")],
        ),
        Step(
            "Melds",
            "A new meld is three cards with at most one wild, or three jokers, or three pinelle. In a run, the ace "
            "comes before the three or after the king. "
            + ("A run never holds two wilds." if options.single_wild else "Two wilds never lie side by side in a run."),
            [shown("4H 5H 6H", "A run"), shown("9S JK=TS JS", "A run with a wild"), shown("QS QH QC", "A set")],
        ),
        Step(
            "Your turn",
            "First draw from the stock, or take from the pile. Then lay as many cards as you like. Last, discard one, "
            "so always keep a card for that.",
        ),
        Step(
            "Taking from the pile",
            "You take a card with all that lie on it. That card is owed"
            + ", unless it was the top one" * options.free_top_card
            + ": your next move must put it in a new meld, or attach it to one.",
            [shown("8H KS 3C", "For the eight, take all three")],
        ),
        Step(
            "Adding to melds",
            "Your first meld opens you"
            + ", and you must open as soon as you can" * options.forced_opening
            + ". Once open, you may attach cards to your side's melds: at either end of a run, or the fourth suit to a "
            "set that has no wild.",
            [shown("4H 5H 6H 7H", "A longer run"), shown("QS QH QC QD", "A poker")],
        ),
        Step(
            "Freeing a wild",
            "Once open, you may swap a natural for the joker that stands for it, in any meld. "
            + ("A pinella can be freed only from your side's melds." if options.swap_pinelle else "A pinella stays.")
            + " The freed wild is owed, and must go into another meld.",
            [shown("9S JK=TS JS", "This joker is freed"), shown("TS", "by this card")],
        ),
        *_scoring(options),
    ]


def _scoring(options: Options) -> list[Step]:
    needs, bonus = NEEDS[options.close_needs], options.closing_bonus
    sesta = " ".join(f"{rank}D" for rank in "3456789TJQKA"[: options.sesta_length])
    penalty = NO_MELD_PENALTY if options.no_meld_penalty == "flat" else "twice your hand"
    return [
        Step("What cards are worth", "They count the same on the table and in the hand.", _values(options)),
        Step(
            "Double points",
            f"A poker counts double. So does a sesta, which is {options.sesta_length} or more naturals in a row.",
            [shown(sesta, "A sesta")],
        ),
        Step(
            "The end of a deal",
            f"Discard your last card to close. That earns {bonus}, or {2 * bonus} in the turn in which you opened."
            + f" Your side must first have laid {needs}, and until then you keep two cards." * bool(needs)
            + " The deal also ends with the turn that empties the stock"
            + f", or with the {MOST_DISCARDS}th discard" * options.free_top_card
            + f". If you never opened, you lose {penalty} in place of your hand.",
        ),
    ]


def _values(options: Options) -> list[Spread]:
    cards = [(name if name in ("JK", "PN") else f"{name}C", points) for name, points in options.values.items()]
    alike = groupby(sorted(cards, key=lambda card: card[1]), key=lambda card: card[1])
    return [Spread([card for card, _ in group], f"{points} each") for points, group in alike]
