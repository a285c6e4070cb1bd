"""What the table says of the score agrees with the rules, over many deals."""

import numpy as np
import pytest
from drawn_rules import drawn_rules
from engine import varied_positions
from positions import pinochle_game, played_out, saved_position

from meldzoo import agents, envs
from meldzoo.play.timeline import Timeline
from meldzoo.play.web.sheets import recount_of, score_sheet
from meldzoo.play.web.telling import log_of


def timeline_of(game):
    timeline = Timeline(envs.replay((record := game.record()) | {"moves": []}))
    for move in record["moves"]:
        timeline.add(move)
    return timeline


def test_a_timeline_has_each_position_with_its_events(variant):
    games = [game.copy() for game in varied_positions(variant, np.random.default_rng(0), match=True, max_deals=2)]
    timeline = timeline_of(games[-1])
    for number in range(0, len(games), 9):
        assert timeline.position(number).events(1) == games[number].events(1)
        assert timeline.position(number).table(0) == games[number].table(0)


def test_each_recount_adds_up_to_its_row_and_the_rows_to_the_score(variant):
    random = np.random.default_rng(0)
    for number in range(8):
        options = drawn_rules(variant, random) | {
            "match": True,
            "max_deals": 2,
            "scores": [number] * envs.spec(variant).sides,
        }
        *_, game = varied_positions(variant, random, **options)
        timeline = timeline_of(game)
        for moves in (len(timeline.moves) // 2, len(timeline.moves)):
            sheet = score_sheet(timeline, moves)
            assert (
                np.sum([[0] * game.spec.sides, *(row["points"] for row in sheet["rows"])], axis=0) == sheet["scores"]
            ).all()
        for row in filter(lambda row: row["deal"], sheet["rows"]):
            recount = recount_of(timeline, row["deal"], 0)
            assert [sum(points for _, points in side["items"]) for side in recount["sides"]] == row["points"]
            assert recount["story"]


@pytest.mark.parametrize("variant", envs.VARIANTS[-3:])
def test_the_line_about_the_bid_never_contradicts_the_result(variant):
    random, standing, said = np.random.default_rng(0), envs.spec(variant).presentation.tabletop.standing, set()
    for _ in range(40):
        lines = [
            (game.over, [standing(game.state_array[0], seat) for seat in range(game.spec.seats)])
            for game in varied_positions(variant, random, **drawn_rules(variant, random) | {"min_bid": 150})
        ]
        result = lines[-1][1][0]
        said.update(result)
        for _, by_seat in lines[:-1]:
            assert result == ["The bid is made"] or ["The bid is made"] not in by_seat
        assert all(each == result for each in lines[-1][1])
    assert said == {"The bid is made", "The bid is set"}


def finished(name):
    game, heuristic = saved_position(name), agents.load("heuristic@0.2")
    facts = game.spec.presentation.tabletop.standing(game.state_array[0], 0)
    while not game.over:
        game.play(heuristic.choose(game))
    return facts, recount_of(timeline_of(game), 1, 0)


def test_the_sheet_says_why():
    facts, recount = finished("double-deck-set")
    assert "needed in tricks" in facts[0]
    assert recount["story"][1] == "The bid is set. With under 200 in tricks, nothing counts."
    facts, recount = finished("cutthroat-made")
    assert (facts, recount["story"][1].startswith("The bid is made")) == (["20 short of the bid"], True)
    assert "In the buried cards" in [label for side in recount["sides"] for label, _ in side["items"]]
    assert finished("stock-runs-out")[1]["story"] == ["The stock ran out, and nobody closed."]


def test_the_log_tells_of_the_turned_card_the_dix_each_meld_and_the_score():
    hands = "9H KS QS AS AH AD AC", "JC", "JD", "TH"
    log = log_of(timeline_of(played_out(pinochle_game(*hands, variant="pinochle-4p"))), 0)
    assert log[:4] == ["East deals", "East turns up TH", "South gives the dealer 9H", "South takes TH"]
    assert log[5].endswith(": marriage in spades 20, four aces 100, 2 dixes 20")
    assert log[-1].startswith("The deal is over: South and North +")
    assert log_of(timeline_of(pinochle_game("AS", "JC", upcard="9H")), 0)[-1] == "North scores 10 for the turned card"
