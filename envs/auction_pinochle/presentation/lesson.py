"""The rules in force as short steps with cards, for a beginner."""

from meldzoo.envs.auction_pinochle.notation import bid_steps
from meldzoo.envs.auction_pinochle.presentation.help import SAVING
from meldzoo.envs.auction_pinochle.rules.actions import DOUBLE_DECK_BIDS, SINGLE_DECK_BIDS
from meldzoo.envs.auction_pinochle.rules.options import (
    BY_MULTIPLE,
    COUNTERS,
    MULTIPLES,
    CutthroatOptions,
    DoubleDeckOptions,
    Options,
)
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.tabletop import Step, shown
from meldzoo.envs.tricks.lesson import TRICKS, counters_step, duty_step, meld_steps, ranks_step


def lesson(options: Options) -> list[Step]:
    is_double, values = isinstance(options, DoubleDeckOptions), options.values
    multiples = {key: [values[prefix + key] for prefix in MULTIPLES[1 : options.COPIES]] for key in BY_MULTIPLE}
    return [
        Step("The aim", "Score more than the others, by melds and by taking tricks. The highest bidder names trumps."),
        ranks_step("ATKQJ" + "9" * (not is_double), f"The pack has {'four' if is_double else 'two'} of each card."),
        Step(
            "Bidding",
            f"A bid promises that your side will score so many points. Bids begin at {scaled(options.min_bid)}, must "
            f"rise, and are {bid_steps(list(DOUBLE_DECK_BIDS if is_double else SINGLE_DECK_BIDS))}. Once you pass, you "
            "bid no more. If all the others pass first, the dealer must take the lowest bid.",
        ),
        _declaring(options),
        *meld_steps(values, multiples, has_dix=not is_double),
        Step(
            "Showing the melds",
            "All the melds are shown and counted. The declarer may then concede, and otherwise leads."
            + " Beside a run, each spare king or queen of trumps is worth a marriage in trumps." * options.run_extras
            + f" A side's meld under {scaled(options.min_meld)} counts for nothing." * (options.min_meld > 0),
        ),
        TRICKS,
        duty_step(options.must_beat),
        counters_step(COUNTERS[options.counters], options.last_trick),
        *_scoring(options),
    ]


def _declaring(options: Options) -> Step:
    text = "The last bidder left is the declarer."
    if isinstance(options, CutthroatOptions):
        text += " It takes the widow, which is three spare cards that all may see."
    text += " It names trumps."
    if options.trump_needs_marriage:
        text += " It must hold a marriage in that suit, and with no marriage it loses the bid at once."
    if isinstance(options, CutthroatOptions):
        text += " It then buries three cards, which count as if it had taken them in tricks."
    elif options.pass_cards:
        text += f" Its partner then gives it {options.pass_cards} of their cards, and gets as many back."
    return Step("Naming trumps", text, [shown("KH QH", "A marriage")] * options.trump_needs_marriage)


def _scoring(options: Options) -> list[Step]:
    saving = SAVING[options.meld_needs]
    steps = [
        Step(
            "The score",
            "Each side adds its meld to its tricks."
            + f" It loses its meld if it wins {saving}." * bool(saving)
            + f" With under {scaled(options.min_tricks)} in tricks, it scores nothing." * (options.min_tricks > 0),
        ),
        Step(
            "Being set",
            "If the declarer's side falls short of the bid, it scores nothing, and the bid is taken off its score. "
            "That happens without play if it concedes"
            + f", if its meld is under {scaled(options.min_meld)}," * (options.min_meld > 0)
            + " or if the bid is out of reach. The others then score their melds.",
        ),
    ]
    winning = (
        f"Declarers who make their bid and reach {scaled(options.target)} win, even if others have more. Otherwise the "
        "highest score wins, once it is as high as that."
    )
    return steps + [Step("Winning the match", winning)] * options.match
