"""The rules in force as short steps with cards, for a beginner."""

from meldzoo.envs.core.tabletop import Step, shown
from meldzoo.envs.pinochle.rules.cards import LAST_TRICK, PACK, POINTS
from meldzoo.envs.pinochle.rules.options import Options, TwoHandOptions
from meldzoo.envs.tricks.lesson import TRICKS, counters_step, duty_step, meld_steps, ranks_step

DOUBLES = {"run": "double_run", "pinochle": "double_pinochle"} | {
    rank: f"eight_{rank}" for rank in ("aces", "kings", "queens", "jacks")
}


def lesson(options: Options) -> list[Step]:
    values = options.values
    pack = options.pack if isinstance(options, TwoHandOptions) else None
    aim = "Score more than the others, by taking tricks and by melds."
    return [
        Step("The aim", aim + f" The first side to reach {options.target}, at any moment, wins." * options.match),
        Step("The cards", "This small pack has only these. The ten ranks just below the ace.", [shown(" ".join(pack))])
        if pack
        else ranks_step("ATKQJ9", "The pack has two copies of each card."),
        TRICKS,
        counters_step(POINTS.tolist(), LAST_TRICK),
        *meld_steps(values, {key: [values[double]] for key, double in DOUBLES.items()}, has_dix=True),
        *(_for_two(options) if isinstance(options, TwoHandOptions) else _for_three_or_four(options)),
    ]


def _for_two(options: TwoHandOptions) -> list[Step]:
    return [
        Step(
            "While there is a stock",
            f"Each hand has {options.hand_size} cards. The card that lies face up under the stock names trumps, and if "
            "it is the dix the dealer scores it. You may play any card. After each trick both draw, the winner first.",
        ),
        Step(
            "Declaring",
            "After you take a trick, you may declare a dix, and then one meld. The dix is exchanged for the card under "
            "the stock. A meld needs a card that you have not yet laid, and no card of a run can then be in a "
            "marriage. Laid cards can still be played.",
        ),
        duty_step(options.must_beat, "Once the stock is gone, nothing more is declared. "),
    ]


def _for_three_or_four(options: Options) -> list[Step]:
    return [
        Step(
            "The deal",
            f"All {len(PACK.cards)} cards are dealt, and the dealer's last card names trumps. Each dix scores for the "
            "player who was dealt it. Unless the last card is a dix, the first other player who has one trades it for "
            "that card.",
        ),
        duty_step(options.must_beat),
        Step(
            "Scoring your melds",
            "All the melds are shown after the first lead. They score once your side has taken a trick."
            + " Partners count their melds as one hand." * options.partners_pool,
        ),
    ]
