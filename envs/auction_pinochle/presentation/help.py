"""The rules in force, for a reader who has never played."""

from meldzoo.envs.auction_pinochle.notation import bid_steps
from meldzoo.envs.auction_pinochle.rules.actions import DOUBLE_DECK_BIDS, SINGLE_DECK_BIDS
from meldzoo.envs.auction_pinochle.rules.options import (
    COUNTERS,
    MULTIPLES,
    CutthroatOptions,
    DoubleDeckOptions,
    Options,
)
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.tricks.presentation import DUTIES, TAKING

MELDS = {
    "run": "a run (A T K Q J of trumps)",
    "pinochle": "a pinochle (QS and JD)",
    "aces": "aces in all four suits",
    "kings": "kings",
    "queens": "queens",
    "jacks": "jacks",
}
SAVING = {"nothing": "", "trick": "no trick", "counter": "no points in tricks"}


def rules_in_force(options: Options) -> str:
    paragraphs = [_auction(options), _melds(options), _play(options), _score(options)]
    exchange = "bury 9C; " if isinstance(options, CutthroatOptions) else "give AS; " * (options.pass_cards > 0)
    return "\n\n".join(
        [*paragraphs, f"Moves: bid {scaled(options.min_bid)}; pass; trump H; {exchange}concede; play AS."]
    )


def _auction(options: Options) -> str:
    is_double = isinstance(options, DoubleDeckOptions)
    exchange = ""
    if isinstance(options, CutthroatOptions):
        exchange = (
            " The declarer first gets the widow, three spare cards which all see. After naming trumps it buries three "
            "cards, which count as if it had won them in tricks."
        )
    elif options.pass_cards:
        exchange = f" Its partner then gives it {options.pass_cards} of their cards, one a move, and gets as many back."
    marriage = ", in a suit in which it holds a marriage. With no marriage, its side loses the bid at once"
    return (
        f"The pack has {'four copies of A T K Q J' if is_double else 'two copies of A T K Q J 9'} in each suit, ranked "
        "in that order, where T is the ten. A deal begins with an auction. A bid promises that your side will score "
        f"so many points in melds and tricks. Bids begin at {scaled(options.min_bid)}, must rise, and are "
        f"{bid_steps(list(DOUBLE_DECK_BIDS if is_double else SINGLE_DECK_BIDS))}. Whoever passes bids no more. "
        "The last seat left is the declarer, which if nobody bids is the dealer, at the lowest bid. The declarer "
        f"names trumps{marriage * options.trump_needs_marriage}.{exchange}"
    )


def _melds(options: Options) -> str:
    values, is_double = options.values, isinstance(options, DoubleDeckOptions)
    prefixes = MULTIPLES[: 4 if is_double else 2]
    table = (
        f"{name} {', '.join(str(scaled(values[prefix + key])) for prefix in prefixes)}" for key, name in MELDS.items()
    )
    return (
        "A meld is a combination of cards in one hand. All the melds are now shown and counted, with no move. "
        f"They score, {'from single to quadruple' if is_double else 'single or double'}: "
        f"{'; '.join(table)}. A marriage (K and Q of a suit) is {scaled(values['marriage'])}, and in trumps beyond a "
        f"run {scaled(values['royal_marriage'])}."
        + " Beside a run, each spare king or queen of trumps is as much by itself." * options.run_extras
        + f" The dix (nine of trumps) is {scaled(values['dix'])}." * (not is_double)
        + f" A side's meld under {scaled(options.min_meld)} counts for nothing." * (options.min_meld > 0)
    )


def _play(options: Options) -> str:
    counters = (
        f"{rank} {scaled(points)}" for rank, points in zip("ATKQJ", COUNTERS[options.counters], strict=False) if points
    )
    return (
        f"The declarer then concedes, or leads to the first trick. {TAKING} {DUTIES[options.must_beat]} Cards in your "
        "tricks score "
        f"{', '.join(counters)}, and the last trick {scaled(options.last_trick)}."
    )


def _score(options: Options) -> str:
    saving = SAVING[options.meld_needs]
    return (
        "A side scores its meld and its tricks"
        + f", but loses its meld if it wins {saving}" * bool(saving)
        + f". With less than {scaled(options.min_tricks)} in tricks it scores nothing" * (options.min_tricks > 0)
        + ". If the declarer's side falls short of the bid, it is set: it scores nothing and loses the bid. So it "
        "does at once if it concedes"
        + f", if its meld is under {scaled(options.min_meld)}," * (options.min_meld > 0)
        + " or if the bid is out of reach, and the others then score their melds."
        + f" Declarers who make their bid and reach {scaled(options.target)} win the match, whatever the others "
        "have. Failing that, the highest score wins it, if it is as high." * options.match
    )
