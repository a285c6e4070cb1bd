"""The rules in force, for a reader who has never played."""

from meldzoo.envs.pinochle.rules.cards import PACK
from meldzoo.envs.pinochle.rules.options import Options, TwoHandOptions
from meldzoo.envs.tricks.presentation import DUTIES, TAKING

TRICKS = (
    "Pinochle has two copies of A T K Q J 9 in each suit, ranked in that order, where T is the ten. You score for "
    f"tricks and for melds. A turned card names the trump suit. {TAKING} In your tricks an ace scores 11, a ten 10, a "
    "king 4, a queen 3 and a jack 2, and the last trick 10 more."
)
MELDS = (
    "A meld is a combination of cards in the hand. A run (A T K Q J of trumps) scores {run}, or doubled {double_run}. "
    "Four aces, kings, queens or jacks in different suits score {aces}, {kings}, {queens} or {jacks}, and all eight "
    "{eight_aces}, {eight_kings}, {eight_queens} or {eight_jacks}. A marriage (K and Q of a suit) scores {marriage}, "
    "or in trumps {royal_marriage}. A pinochle (QS and JD) scores {pinochle}, or doubled {double_pinochle}. The dix "
    "(the nine of trumps) scores {dix}. The four types of meld are marriages, runs, arounds (four or eight of a rank) "
    "and pinochles. A card serves once in each type, and in no marriage after a run."
)


def for_two(options: TwoHandOptions) -> str:
    free_tricks = len(options.pack or PACK.cards.tolist()) // 2 - options.hand_size
    small = f"Here the pack has only these cards: {' '.join(options.pack)}. " if options.pack else ""
    return _rules(
        options,
        f"{small}Each hand has {options.hand_size} cards, and the turned card, the upcard, lies face up under the "
        f"stock. If it is a dix, the dealer scores it. For the first {_tricks(free_tricks)} you may play any card. The "
        "winner of each may declare a dix, which is exchanged for the upcard, and one meld that uses a card not yet "
        "laid; or may pass. Melded cards lie face up and can still be played. Then both draw a card, the winner first. "
        f"In the last {_tricks(options.hand_size)} nothing is declared, and only there does this duty hold: "
        + DUTIES[options.must_beat],
        "play AS; meld marriage H; meld run; meld aces; meld pinochle; dix; pass",
    )


def _tricks(count: int) -> str:
    return {1: "trick", 12: "twelve tricks"}.get(count, f"{count} tricks")


def for_three_or_four(options: Options) -> str:
    pooled = " Partners count their melds as one hand." * options.partners_pool
    play = (
        "All the cards are dealt, and the dealer's last is the turned card. Each seat scores the dixes that it was "
        "dealt. Unless the turned card is one, the first other seat with a dix gives that to the dealer for it. "
        f"{DUTIES[options.must_beat]} Every hand's melds are shown after the first lead, with no move, and score once "
        f"its side has won a trick.{pooled}"
    )
    return _rules(options, play, "play AS")


def _rules(options: Options, play: str, moves: str) -> str:
    ending = f" The first side to reach {options.target}, at any moment, wins the match." * options.match
    return "\n\n".join([TRICKS, MELDS.format(**options.values), play + ending, f"Moves: {moves}."])
