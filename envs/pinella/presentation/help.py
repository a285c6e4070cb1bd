"""The rules in force, for a reader who has never played."""

from itertools import groupby

from meldzoo.envs.pinella.rules.options import Options, TwoHandOptions
from meldzoo.envs.pinella.rules.scoring import NO_MELD_PENALTY
from meldzoo.envs.pinella.rules.state import MOST_DISCARDS

NEEDS = {"nothing": "", "sesta": "a sesta", "sesta_and_poker": "a sesta and a poker"}
MOVES = (
    "Moves: draw; take 3 (the top three cards of the pile); meld 4H JK=5H 6H (the joker stands for 5H); attach 7H 2 "
    "high (to that end of meld 2, or for a set just attach 7H 4); swap 5H 2; discard KS."
)


def rules_in_force(options: Options) -> str:
    opening = (
        f"Pinella is rummy with two packs, and {options.hand_size} cards each. The four jokers (JK) and the four "
        "pinelle (PN) are wild, and stand for any card. A pinella is a black two, and there are no red twos. Every "
        "other card is a natural, and T is the ten. The stock lies face down, and the pile of discards face up."
    )
    if isinstance(options, TwoHandOptions) and options.pack:
        opening += f" Here the pack has only these cards: {' '.join(options.pack)}."
    return "\n\n".join([opening, _turn(options), _melds(options), _score(options), MOVES])


def _turn(options: Options) -> str:
    return (
        "A turn has three parts. First draw a card from the stock, or take any number from the top of the pile. Then "
        "lay as many cards as you like. Last, discard one, for which you must always keep a card. The deepest card "
        f"that you take is owed{', unless you take just one' * options.free_top_card}: your very next move must lay it."
    )


def _melds(options: Options) -> str:
    pinella = "a pinella only from your side's" if options.swap_pinelle else "but never a pinella"
    wilds = "A run never holds more than one" if options.single_wild else "Two wilds never lie side by side in a run"
    return (
        "A meld is a set (one rank in different suits) or a run (cards of one suit in a row, on A 3 4 5 6 7 8 9 T J Q "
        f"K A). It is laid as three cards, with one wild at most, or as three jokers or three pinelle. {wilds}. Your "
        f"first meld opens you{', and you must open when you can' * options.forced_opening}. Once open, you may attach "
        "cards to your side's melds: at the ends of a run, or the fourth suit to a set without a wild, which makes a "
        f"poker. You may also swap a natural for the wild that stands for it: a joker from any meld, {pinella}. That "
        "wild is then owed, and must go into another meld."
    )


def _score(options: Options) -> str:
    needs, bonus = NEEDS[options.close_needs], options.closing_bonus
    penalty = NO_MELD_PENALTY if options.no_meld_penalty == "flat" else "twice your hand"
    return (
        "The deal ends when someone closes by discarding their last card, or with the turn that empties the stock"
        + f", or with the {MOST_DISCARDS}th discard" * options.free_top_card  # Only then can a deal last so long.
        + f". Laid cards then score for you, and cards in your hand against you: {_values(options)}. A poker counts "
        f"double, and so does a sesta, which is {options.sesta_length} or more naturals in a row. "
        + f"To close, your side must have laid {needs}: until then you keep two cards. "
        * bool(needs)
        + f"Closing earns {bonus}, or {2 * bonus} in the turn that you opened. Never opening costs {penalty}, in place "
        "of the hand."
        + f" After a deal, the highest score wins the match if it is {options.target} or more."
        * options.match
    )


def _values(options: Options) -> str:
    *naturals, joker, pinella = options.values.items()
    spans = [([rank for rank, _ in alike], points) for points, alike in groupby(naturals, key=lambda rank: rank[1])]
    named = [(ranks[0] + f" to {ranks[-1]}" * (len(ranks) > 1), points) for ranks, points in spans]
    return ", ".join(f"{name} at {points}" for name, points in [*named, pinella, joker])
