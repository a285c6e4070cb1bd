import re

import numpy as np
import pytest
from drawn_rules import drawn_rules
from positions import random_positions

from meldzoo import envs
from meldzoo.envs.core.scale import in_units_of
from meldzoo.envs.text.prompt import lesson_in, rules_in_force
from meldzoo.envs.text.story import phrases
from meldzoo.play.scales import Scale

DOUBLE_DECK = envs.spec("double-deck-pinochle-4p")


@pytest.mark.parametrize(
    ("is_clubs", "name", "given", "wanted"),
    [
        (True, "min_bid", 50, 500),
        (True, "last_trick", 2.5, 25),
        (True, "meld_values", {"run": 25, "double_run": 150}, {"run": 250, "double_run": 1500}),
        (True, "pass_cards", 3, 3),
        (False, "target", 3500, 3500),
        (True, "target", 5000, "5000 is on the full scale.* so give 500, or start with --scale full"),
        (True, "meld_values", {"run": 150}, "run of 150 is on the full scale"),
        (False, "target", 500, "500 is on the club's scale.* so give 5000"),
        (False, "min_meld", 20, "so give 200"),
    ],
)
def test_an_option_is_read_on_the_tables_scale_or_refused(is_clubs, name, given, wanted):
    scale = Scale(DOUBLE_DECK, is_clubs)
    if isinstance(wanted, str):
        with pytest.raises(ValueError, match=wanted):
            scale.read_option(name, given)
    else:
        assert (scale.read_option(name, given), scale.shown_option(name, wanted)) == (wanted, given)


def test_no_words_of_a_deal_have_a_figure_of_the_full_scale():
    """Points have two digits or more on the full scale. So have only the counts of cards, which are left out."""
    for seed in range(4):
        for game in random_positions(DOUBLE_DECK.name, seed, match=True, max_deals=1):
            state, table, tabletop = game.state_array[0], game.table(0), DOUBLE_DECK.presentation.tabletop

            def words(game=game, state=state, table=table, tabletop=tabletop):
                board = tabletop.board(table)
                told = [phrase for _, phrase in phrases(DOUBLE_DECK, state, game.events(0))]
                said = [game.view(0), board.facts, board.notes, tabletop.standing(state, 0), told]
                if game.over:
                    story, items = tabletop.recount(state, game.events(0), 0)
                    said += [story, [item.label for item in items]]
                return re.findall(r"(?<![\w-])-?\d+\b(?! cards| aces| tens| kings)", str(said))

            full = words()
            with in_units_of(10):
                assert words() == [each.removesuffix("0") if len(each.lstrip("-")) > 1 else each for each in full]


def test_the_rules_are_on_the_clubs_scale():
    options = DOUBLE_DECK.options({"match": True})
    with in_units_of(10):
        text = rules_in_force(DOUBLE_DECK, options) + str(lesson_in(DOUBLE_DECK, options, "club"))
    assert "Bids begin at 50, must rise, and are whole numbers up to 60, and then multiples of 5 up to 300" in text
    assert max(map(int, re.findall(r"\d+", text))) == 500


def test_a_lesson_has_short_steps_with_cards_of_the_game_and_changes_with_every_option(variant):
    spec, random = envs.spec(variant), np.random.default_rng(0)
    usual = lesson_in(spec, spec.options({"match": True}))
    assert max(len(step.text.split()) for step in usual) <= 65
    assert {card[:2] for step in usual for each in step.examples for card in each.cards} <= set(spec.cards)
    for _ in range(10):
        for name, value in drawn_rules(variant, random).items():
            options = spec.options({"match": True, name: value})
            if rules_in_force(spec, options) != rules_in_force(spec, spec.options({"match": True})):
                assert lesson_in(spec, options) != usual, (name, value)
