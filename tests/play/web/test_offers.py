import itertools
import re
from collections import Counter

import numpy as np
import pytest
from engine import varied_positions
from positions import auction_game, pinella_position, played, random_positions, saved_position

from meldzoo import agents, envs
from meldzoo.play.scales import Scale
from meldzoo.play.web.catalogue import catalogue, options_of
from meldzoo.play.web.frames import scene
from meldzoo.play.web.offers import hint, offers_for, refusal, single_moves


def test_every_legal_move_is_offered_for_the_cards_that_it_uses_and_no_other_is(variant):
    for game in list(map(envs.Game.copy, random_positions(variant, 0)))[:-1:7]:
        singles = single_moves(game, game.legal_moves())
        for cards in {tuple(each.cards) for each in singles} | {(card,) for card in game.hand(game.to_move)}:
            offered = {move for each in offers_for(game, cards) for move in each.moves if len(each.moves) == 1}
            assert offered == {each.moves[0] for each in singles if sorted(each.cards) == sorted(cards)}
            assert offered or refusal(game, cards, "pile" * variant.startswith("pinella"))


def test_a_scene_owes_nothing_to_unseen_cards(variant):
    for number, game in enumerate(random_positions(variant, 1)):
        seat, names = number % game.spec.seats, ["a"] * game.spec.seats
        assert scene(game, seat, names) == scene(game.resample(seat, number), seat, names)


def test_the_form_has_every_option(variant):
    found = envs.spec(variant)
    assert {*found.presentation.tabletop.options, "match", "target", "max_deals"} >= set(found.options({}).model_dump())


def test_the_form_gives_points_as_text():
    assert options_of(Scale(envs.spec("pinella-2p"), is_clubs=True), {"card_values": "A=20, 3=0,"})["card_values"] == {
        "A": 20,
        "3": 0,
    }


@pytest.mark.parametrize(
    ("cards", "labels"),
    [
        ("8H 4H 6H 5H 7H", ["Meld 4H 5H 6H 7H 8H"]),
        ("4H 5H JK 7H", ["Meld 4H 5H JK=6H 7H"]),
        ("5H 6H 7H JK", ["Meld 5H 6H 7H JK=8H", "Meld JK=4H 5H 6H 7H"]),
        ("7H 7S 7D 7C", ["Meld 7S 7H 7D 7C"]),
        ("KS QS", ["Make meld 1 9S TS JS QS KS"]),
        ("7S JK", ["Make meld 1 7S JK=8S 9S TS JS"]),
        ("4H 5H 7H", []),
    ],
)
def test_several_cards_are_laid_at_once_in_any_order(cards, labels):
    game = pinella_position("4H 5H 6H 7H 8H 7S 7D 7C QS KS JK", "9S TS JS")
    offers = offers_for(game, cards.split())
    assert sorted(each.label for each in offers) == labels
    for each in offers:
        assert len(played(game.copy(), ",".join(each.moves)).hand(0)) == 11 - len(cards.split())


def test_a_long_run_is_begun_with_the_card_owed():
    game = played(pinella_position("4H 5H 6H 7H KS", pile="8H", laying=False), "take 1")
    assert [each.moves[0] for each in offers_for(game, ["4H", "5H", "6H", "7H", "8H"])] == ["meld 6H 7H 8H"]


@pytest.mark.parametrize(
    ("cards", "target", "rule"),
    [
        ("KD", "meld:1", "KD does not fit either end"),
        ("5H", "meld:2", "pinella of another side"),
        ("", "stock", "already got"),
        ("KD 5H", "pile", "one discard"),
        ("KD 5H 3C", "new", "no meld"),
        ("KD", "meld:9", "no meld 9"),
    ],
)
def test_a_refused_gesture_gives_its_rule(cards, target, rule):
    game = pinella_position("KD 5H 3C 4C", "9S TS JS", theirs=["4H PN=5H 6H"])
    assert rule in refusal(game, cards.split(), target)


def test_cards_are_passed_all_at_once():
    hands = (" ".join(rank + suit for rank in "ATKQJ9" * 2) for suit in "SHDC")
    game = played(auction_game(*hands), "pass, pass, pass, trump C")
    assert offers_for(game, ["AH", "AH"]) == []
    assert offers_for(game, ["AH", "AH", "9H", "KH"])[0].moves == ["give AH", "give AH", "give 9H", "give KH"]


@pytest.mark.parametrize(
    ("position", "cards", "target", "rule"),
    [
        ("pinellone-attach-wild", "JK", "meld:4", "needs a sesta"),
        ("pinellone-run-with-wild", "8H JK 4H 7H 5H", "new", "needs a sesta"),
        ("pinellone-set-with-wild", "PN AS AH", "new", "needs a sesta"),
        ("pinellone-gap", "8H JK", "meld:4", "needs a sesta"),
        ("pinellone-swap", "TD", "meld:2", "needs a sesta"),
        ("pinellone-take", "", "pile:1", "needs a sesta"),
        ("last-joker", "JK", "meld:4", "keep a card"),
        ("whole-hand", "JK 8H 4H 7H 5H", "new", "keep a card"),
        ("two-wilds", "4H JK PN 7H", "new", "side by side"),
    ],
)
def test_a_laying_with_a_wild_is_refused_by_its_own_rule(position, cards, target, rule):
    assert rule in refusal(saved_position(position), cards.split(), target)


def is_meld(cards):
    """By the rule book, in any order, and apart from the engine."""
    wilds = [card for card in cards if card in ("JK", "PN")]
    naturals = [card for card in cards if card not in wilds]
    if len(cards) < 3 or not naturals:
        return len(cards) == 3 and len(set(cards)) == 1
    if len({card[0] for card in naturals}) == 1 and len(set(naturals)) == len(naturals) > 1:
        return len(wilds) <= 4 - len(cards)
    for low in range(14 - len(cards)):
        left, layout = Counter(naturals), ""
        for rank in "A3456789TJQKA"[low : low + len(cards)]:
            layout += "n" if left[rank + naturals[0][1]] > 0 else "w"
            left[rank + naturals[0][1]] -= 1
        if layout.count("w") == len(wilds) and "ww" not in layout and layout != "wnw":
            return True
    return False


def rules_that_apply(game, cards, target):
    """By some words of each reason, whether it is true of these cards."""
    table = game.table(game.to_move)
    left, wilds = len(table["hand"]) - len(cards), sum(card in ("JK", "PN") for card in cards)
    meld = table["melds"][int(target[5:]) - 1] if target.startswith("meld:") else {"cards": [], "kind": None}
    has_wild, is_own = any("=" in card for card in meld["cards"]), meld.get("side") == game.to_move % game.spec.sides
    return {
        "is owed:": table["owed"] is not None,
        "keep two cards": bool(table.get("lacking", [[]] * 4)[game.to_move % game.spec.sides]) and left <= 3,
        "keep a card": left == 0,
        "not opened yet": not table["seats"][game.to_move]["opened"] and target != "new",
        "three cards or more": len(cards) < 3,
        "no meld:|different suits|poker holds no wild": target == "new" and not is_meld(cards),
        "side by side": wilds + has_wild >= 2 or "do not all continue" in (refusal(game, cards, target) or ""),
        "at most one wild": game.options["single_wild"] and wilds + has_wild >= 2,
        "another side": not is_own,
        "is a set|to a set|three wilds": meld["kind"] in ("set", "wilds"),
        "not fit|do not all continue": meld["kind"] == "run",
        "freed|only a joker": has_wild or table["freed_from"] is not None,
    }


@pytest.mark.parametrize(
    "options", [{"hand_size": 15, "close_needs": "sesta"}, {"single_wild": True, "swap_pinelle": False}]
)
@pytest.mark.slow
def test_every_refusal_names_a_rule_that_applies_whatever_the_order_of_the_cards(options):
    random, seen = np.random.default_rng(0), Counter()
    for game in itertools.chain(*(varied_positions("pinella-2p", random, **options) for _ in range(3))):
        if game.over or not (table := game.table(game.to_move))["laying"]:
            continue
        suit = random.choice([*"SHDC"])
        likely = [card for card in table["hand"] if card[1] in suit + "KN" or len(table["hand"]) < 6]
        cards = random.permutation(likely)[: random.integers(1, 5)].tolist()
        targets = ["new", *(f"meld:{number + 1}" for number in random.permutation(len(table["melds"]))[:2])]
        for target in targets * bool(cards):
            reason = refusal(game, cards, target)
            assert (reason is None) == any(each.target == target for each in offers_for(game, cards))
            assert reason == refusal(game, cards[::-1], target)
            if reason:
                named = {
                    words: is_true
                    for words, is_true in rules_that_apply(game, cards, target).items()
                    if re.search(words, reason)
                }
                assert set(named.values()) == {True}, (reason, cards, target, table)
                seen.update(named.keys())
    assert len(seen) >= 7


def test_a_hint_names_all_the_cards_to_bury_and_the_two_ends_for_an_ace_read_apart():
    game = played(saved_position("cutthroat-bury"), "trump S")
    (advice,) = hint(game, agents.load("champion@0.2"))
    assert (len(advice["cards"]), advice["label"]) == (3, f"Bury {' '.join(advice['cards'])}")
    assert len({each.label for each in offers_for(saved_position("ace-both-ends"), ["AS"])}) == 3


def test_the_form_offers_only_the_options_that_apply():
    class NoAgents:
        def playing(self, variant, bidding):
            return []

    offered = {
        each["name"]: {option["name"] for option in each["options"]} for each in catalogue(NoAgents(), clubs_scale=True)
    }
    assert [name for name in offered if offered[name] & {"partners_pool", "pass_cards"}] == [
        "pinochle-4p",
        "auction-pinochle-4p",
        "double-deck-pinochle-4p",
    ]


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"min_bid": None}, "The lowest bid: give a whole number from 100 to 600, in steps of 10"),
        (
            {"meld_values": "run=[1"},
            "Other points for melds: write a name and its points, like run=150, and not 'run=[1'",
        ),
        ({"meld_values": "rum 160"}, "Other points for melds: unknown name 'rum'; did you mean 'run'?"),
        ({"meld_values": "Double Run: 999999"}, "Other points for melds: give a whole number from 0 to 100,000"),
    ],
)
def test_the_forms_faults_are_in_a_players_words(form, said):
    with pytest.raises(ValueError, match=f"^{re.escape(said)}$"):
        options_of(Scale(envs.spec("auction-pinochle-4p"), is_clubs=True), form)
