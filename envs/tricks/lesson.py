"""The steps of the rules that the Pinochle games share, for a beginner."""

from collections.abc import Mapping, Sequence

from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.tabletop import Spread, Step, shown

WHEN_TO_BEAT = {
    "never": "",
    "trump": " When a trump is led, you must beat it if you can.",
    "always": " Within that, you must play a card that takes the trick, if you have one.",
}
TRICKS = Step(
    "Taking a trick",
    "One player leads a card, and each of the others plays one. The highest trump takes the trick. With no trump, the "
    "highest card of the suit that was led takes it. Of two equal cards, the first wins. The winner leads next.",
    [shown("KS TS", "The ten beats the king"), shown("AS JH", "If hearts are trumps, the jack wins")],
)


def ranks_step(ranks: str, pack: str) -> Step:
    cards = " ".join(f"{rank}S" for rank in ranks)
    return Step("The cards", f"{pack} The ten ranks just below the ace.", [shown(cards, "From highest to lowest")])


def duty_step(must_beat: str, when: str = "") -> Step:
    return Step(
        "What you must play",
        f"{when}You must play a card of the suit that was led. If you have none, you must play a trump. If you have "
        f"neither, play any card.{WHEN_TO_BEAT[must_beat]}",
    )


def counters_step(points: Sequence[int], last_trick: int) -> Step:
    return Step(
        "Points in tricks",
        "Your side scores these cards in the tricks that it takes."
        + f" The last trick is worth {scaled(last_trick)} more." * (last_trick > 0),
        [shown(f"{rank}D", str(scaled(each))) for rank, each in zip("ATKQJ", points, strict=False) if each],
    )


def meld_steps(values: Mapping[str, int], multiples: Mapping[str, Sequence[int]], *, has_dix: bool) -> list[Step]:
    """`multiples` has, for each meld that has them, the points of the double and of any more."""

    def meld(key: str, name: str, cards: str) -> Spread:
        more = zip(("double", "triple", "quadruple"), multiples.get(key, ()), strict=False)
        return shown(cards, f"{name}: {scaled(values[key])}" + "".join(f", {how} {scaled(n)}" for how, n in more))

    in_a_suit = [
        meld("run", "A run in trumps", "AH TH KH QH JH"),
        meld("royal_marriage", "A marriage in trumps", "KH QH"),
        meld("marriage", "Any other marriage", "KC QC"),
        *[meld("dix", "The dix, or nine of trumps", "9H")] * has_dix,
    ]
    arounds = [
        meld(key, f"{key.capitalize()} around", " ".join(rank + suit for suit in "SHCD"))
        for key, rank in zip(("aces", "kings", "queens", "jacks"), "AKQJ", strict=True)
    ]
    return [
        Step(
            "Melds in one suit",
            "A meld is a group of cards in your hand that scores. Here hearts are trumps.",
            in_a_suit,
        ),
        Step(
            "Melds across the suits",
            "A card may count once in each kind of meld. So one queen can be in a marriage, a pinochle and queens "
            "around.",
            [meld("pinochle", "A pinochle", "QS JD"), *arounds],
        ),
    ]
