"""The rules in force, for a person at the table."""

from meldzoo.envs.pinochle.rules.options import Options
from meldzoo.envs.tricks.presentation import DUTIES, TAKING

MELDS = (
    "Melds: a run (A T K Q J of trumps) {run}, or doubled {double_run}; four aces, kings, queens or jacks in different "
    "suits {aces}, {kings}, {queens}, {jacks}, or all eight {eight_aces}, {eight_kings}, {eight_queens}, "
    "{eight_jacks}; a marriage (K and Q) {marriage}, in trumps {royal_marriage}; a pinochle (QS and JD) {pinochle}, "
    "or doubled {double_pinochle}; the dix (nine of trumps) {dix}. A card serves once in each type of meld."
)


def for_two(options: Options) -> str:
    return _rules(
        options,
        "Play any card while there is a stock. The winner of a trick may declare a dix, which buys the upcard, and one "
        f"meld; then both draw. In the last twelve tricks nothing is declared. {DUTIES[options.must_beat]}",
        "play AS; meld marriage H; meld run; meld aces; meld pinochle; dix; pass",
    )


def for_three_or_four(options: Options) -> str:
    pooled = " Partners count their melds as one hand." * options.partners_pool
    play = f"{DUTIES[options.must_beat]} Melds count by themselves, once your side has won a trick.{pooled}"
    return _rules(options, play, "play AS")


def _rules(options: Options, play: str, moves: str) -> str:
    tricks = (
        f"Pinochle has two each of A T K Q J 9, high to low. {TAKING} In your tricks an ace scores 11, a ten 10, a "
        "king 4, a queen 3, a jack 2, and the last trick 10 more."
    )
    ending = f"{play} The first side to reach {options.target} wins a match."
    return "\n\n".join([tricks, MELDS.format(**options.values), ending, f"Moves: {moves}."])
