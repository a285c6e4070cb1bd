"""No legal move lacks an index. The moves on crowded tables are compared with a plain listing of the rules."""

import random
from collections import Counter

import pytest
from positions import LADDER, pinella_position

from meldzoo.envs.pinella.rules.actions import ALL_ACTIONS
from meldzoo.envs.pinella.rules.cards import PACK

WILDS = ("JK", "PN")


def every_meld():
    for three in ([rank + suit for rank in LADDER[low : low + 3]] for suit in "SHDC" for low in range(11)):
        yield three
        yield from ([f"{wild}={card}" if card == gap else card for card in three] for gap in three for wild in WILDS)
    for three in ([rank + suit for suit in "SHDC" if suit != lacking] for rank in LADDER[1:] for lacking in "SHDC"):
        yield three
        yield from ([*(card for card in three if card != gap), f"{wild}={gap}"] for gap in three for wild in WILDS)
    yield from ([wild] * 3 for wild in WILDS)


EVERY_MELD = list(every_meld())


def needs(meld):
    return Counter(card[:2] for card in meld)


def attachments(meld):
    """Each card that the meld would take, with the end."""
    meanings = [card[-2:] for card in meld]
    if meanings[0][0] == meanings[1][0]:
        if meanings == meld and meld[0] not in WILDS:
            yield from ((meld[0][0] + suit, "") for suit in "SHDC" if meld[0][0] + suit not in meld)
        return
    low = LADDER.index("".join(card[0] for card in meanings))
    for end, rung, neighbour in ((" low", low - 1, meld[0]), (" high", low + len(meld), meld[-1])):
        if 0 <= rung < len(LADDER):
            yield LADDER[rung] + meanings[0][1], end
            yield from ((wild, end) for wild in WILDS if "=" not in neighbour)


def lays(hand, own, banned=None):
    """Each meld and attach, with the cards that it uses."""
    for meld in EVERY_MELD:
        if needs(meld) <= hand and hand.total() > 3:
            yield f"meld {' '.join(meld)}", needs(meld)
    for number, meld in enumerate(own, 1):
        for card, end in attachments(meld):
            if hand[card] and hand.total() > 1 and number != banned:
                yield f"attach {card} {number}{end}", [card]


def swaps(hand, own, theirs):
    for number, meld in enumerate(own + theirs, 1):
        for wild, _, card in (card.partition("=") for card in meld):
            if hand[card] and (wild == "JK" or number <= len(own)):
                after = hand - Counter([card]) + Counter([wild])
                if any(wild in cards for _, cards in lays(after, own, number)):
                    yield f"swap {card} {number}"


def takes(hand, own, pile):
    for depth in range(1, len(pile) + 1):
        if any(pile[-depth] in cards for _, cards in lays(hand + Counter(pile[-depth:]), own)):
            yield f"take {depth}"


def check(hand, own, theirs, pile):
    """Returns the highest ordinal among the legal actions."""
    laying = (
        [f"discard {card}" for card in hand] + [move for move, _ in lays(hand, own)] + list(swaps(hand, own, theirs))
    )
    ordinals = []
    for is_laying, expected in ((True, laying), (False, ["draw", *takes(hand, own, pile)])):
        texts = {"theirs": list(map(" ".join, theirs)), "pile": " ".join(pile), "other": ""}
        game = pinella_position(" ".join(hand.elements()), *map(" ".join, own), laying=is_laying, **texts)
        assert sorted(game.legal_moves()) == sorted(expected)
        assert len({game.action_of(move) for move in expected}) == len(expected)
        ordinals += [ALL_ACTIONS[game.action_of(move)].ordinal for move in expected]
    return max(ordinals)


@pytest.mark.parametrize("seed", range(60))
def test_a_crowded_table(seed):
    """Most melds come from a few neighbouring cards, so that many want the same one."""
    chance, pack = random.Random(seed), Counter(PACK.write(PACK.cards))
    low = chance.randrange(9)
    near = {rank + "H" for rank in LADDER[low : low + 4]}
    hand = Counter(chance.sample([*WILDS, *(rank + "H" for rank in LADDER[1:])], 6))
    melds = []
    for meld in sorted(EVERY_MELD * 2, key=lambda meld: chance.random() - 2 * len(near & {card[-2:] for card in meld})):
        if needs(meld) <= pack - hand and len(melds) < 12 + seed // 2:
            pack -= needs(meld)
            melds.append(meld)
    left = list((pack - hand).elements())
    chance.shuffle(left)
    own = chance.choice([len(melds), len(melds) // 2])
    check(hand + Counter(left[:5]), melds[:own], melds[own:], left[5:25])


@pytest.mark.parametrize(
    ("hand", "melds", "pile"),
    [
        ("4H JK KS", "5H JK=6H 7H, 5H PN=6H 7H, JK=5H 6H PN=7H 8H, PN=5H 6H JK=7H 8H", ""),
        ("5H KS", "4H JK=5H 6H, JK=5H 6H 7H, 5S 5D JK=5H, 5S 5C JK=5H", ""),
        ("4H 5H KS", "9S TS JS", "JK JK JK JK"),
    ],
)
def test_the_fourth_of_four_rivals_has_an_index(hand, melds, pile):
    assert check(Counter(hand.split()), [meld.split() for meld in melds.split(",")], [], pile.split()) == 3


def test_both_of_two_equal_sets_can_become_a_poker():
    assert check(Counter(["7C", "KS"]), [["7S", "7H", "7D"]] * 2, [], []) == 1


def test_a_table_of_34_melds():
    melds = [[rank + suit for rank in ranks] for suit in "SHDC" for ranks in ("345", "678", "9TJ", "QKA")] * 2
    melds += [["JK"] * 3, ["PN"] * 3]
    game = pinella_position("JK PN", *map(" ".join, melds), other="")
    assert check(Counter(WILDS), melds, [], []) == 1
    game.play("attach JK 32 low")
    assert game.table(0)["melds"][31]["cards"] == ["JK=JC", "QC", "KC", "AC"]
