"""The rules in force, for a person at the table."""

from itertools import groupby

from meldzoo.envs.pinella.rules.options import Options
from meldzoo.envs.pinella.rules.scoring import NO_MELD_PENALTY

NEEDS = {"nothing": "", "sesta": "a sesta", "sesta_and_poker": "a sesta and a poker"}
MOVES = "Moves: draw; take 3; meld 4H 5H JK 7H; attach 8H 9H 2; swap 6H 2; discard KS."


def rules_in_force(options: Options) -> str:
    opening = (
        f"Pinella is rummy with two packs, and {options.hand_size} cards each. Jokers (JK) and pinelle (PN) are wild."
    )
    return "\n\n".join([opening, _turn(options), _melds(options), _score(options), MOVES])


def _turn(options: Options) -> str:
    return (
        "A turn: draw from the stock, or take cards from the top of the pile; lay as much as you like; discard one "
        f"card. The deepest card that you take is owed{', unless you take just one' * options.free_top_card}: your "
        "very next move must lay it."
    )


def _melds(options: Options) -> str:
    pinella = "a pinella only on your own side" if options.swap_pinelle else "but never a pinella"
    return (
        "A meld is a set (three of a rank in different suits; a fourth makes a poker) or a run (three or more of a "
        f"suit, on A 3 4 5 6 7 8 9 T J Q K A). It {'holds' if options.single_wild else 'starts with'} one wild at "
        f"most. Your first meld opens you{', and you must open when you can' * options.forced_opening}. Once open, you "
        "may attach to your side's melds, and swap a natural for the wild that stands for it: a joker anywhere, "
        f"{pinella}. That wild is then owed."
    )


def _score(options: Options) -> str:
    needs, bonus = NEEDS[options.close_needs], options.closing_bonus
    penalty = NO_MELD_PENALTY if options.no_meld_penalty == "flat" else "twice your hand"
    return (
        "The deal ends when someone closes by discarding their last card, or with the stock. "
        + f"To close, your side must have laid {needs}: until then you keep two cards. " * bool(needs)
        + f"Laid cards score for you, and cards in your hand against you: {_values(options)}. A poker counts double, "
        f"and so do {options.sesta_length} or more naturals in a row (a sesta). Closing earns {bonus}, or {2 * bonus} "
        f"in the turn that you opened. Never opening costs {penalty}. A match is to {options.target}."
    )


def _values(options: Options) -> str:
    *naturals, joker, pinella = options.values.items()
    spans = [([rank for rank, _ in alike], points) for points, alike in groupby(naturals, key=lambda rank: rank[1])]
    named = [(ranks[0] + f" to {ranks[-1]}" * (len(ranks) > 1), points) for ranks, points in spans]
    return ", ".join(f"{name} at {points}" for name, points in [*named, pinella, joker])
