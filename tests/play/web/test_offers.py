import pytest
from positions import auction_game, pinella_position, played, random_positions

from meldzoo import envs
from meldzoo.play.web.catalogue import options_of
from meldzoo.play.web.frames import scene
from meldzoo.play.web.offers import offers_for, refusal, single_moves


def test_every_legal_move_is_offered_for_the_cards_that_it_uses_and_no_other_is(variant):
    for game in list(map(envs.Game.copy, random_positions(variant, 0)))[:-1:7]:
        singles = single_moves(game, game.legal_moves())
        for cards in {tuple(each.cards) for each in singles} | {(card,) for card in game.hand(game.to_move)}:
            offered = {move for each in offers_for(game, cards) for move in each.moves if len(each.moves) == 1}
            assert offered == {each.moves[0] for each in singles if sorted(each.cards) == sorted(cards)}
            assert offered or refusal(game, cards, "")


def test_a_scene_owes_nothing_to_unseen_cards(variant):
    for number, game in enumerate(random_positions(variant, 1)):
        seat, names = number % game.spec.seats, ["a"] * game.spec.seats
        assert scene(game, seat, names) == scene(game.resample(seat, number), seat, names)


def test_the_form_has_every_option(variant):
    found = envs.spec(variant)
    assert {*found.presentation.tabletop.options, "match", "target", "max_deals"} == set(found.options({}).model_dump())


def test_the_form_gives_points_as_text():
    assert options_of("pinella-2p", {"card_values": "A=20, 3=0,"})["card_values"] == {"A": 20, "3": 0}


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
        ("KD", "meld:9", "the table has 2 melds"),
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
