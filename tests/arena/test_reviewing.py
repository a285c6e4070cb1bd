import json

import pytest
from positions import played_out, sample_record

from meldzoo import agents, arena, envs
from meldzoo.arena.reviewing import judge, reviewer
from meldzoo.cli import main

QUICK = "search,base=heuristic,budget=16"


def a_record(variant="pinochle-2p", **options):
    return played_out(envs.new_game(variant, seed=1, **options)).record()


def test_each_choice_of_the_seat_is_judged_and_forced_moves_are_not(variant):
    game, chance = envs.new_game(variant, seed=2), agents.load("random", 0)
    choices = []
    while not game.over and len(choices) < 3:
        move = chance.choose(game)
        choices += [(len(game.actions) + 1, move, game.legal_moves())] * (
            game.to_move == 1 and len(game.legal_moves()) > 1
        )
        game.play(move)
    decisions = arena.review(game.record(), seat=1, by=QUICK)
    assert [(each.number, each.move) for each in decisions] == [choice[:2] for choice in choices]
    for each, (_, _, legal) in zip(decisions, choices, strict=True):
        assert (each.best in legal, each.best != each.move) == (True, each.loss > 0)
        assert each.interval[0] <= each.loss == max(0, each.unbiased_loss) <= each.interval[1]


def test_a_review_owes_nothing_to_hindsight():
    """The seat has the same cards and makes the same move, but all the other cards lie differently."""
    pack = envs.spec("pinochle-4p").pack
    deck = pack.write(pack.cards[[7 * place % 48 for place in range(48)]])
    other = [deck[place + {1: 4, 2: -4}.get(place // 4 % 4, 0)] for place in range(48)]
    games = [envs.new_game("pinochle-4p", decks=[each], dealer=3) for each in (deck, other)]
    first, second = (
        [arena.review(game.record() | {"moves": [move]}, by=QUICK)[0] for move in game.legal_moves()] for game in games
    )
    assert (games[0].hand(1) != games[1].hand(1), any(each.loss for each in first), first) == (True, True, second)


def test_the_exact_losses_of_an_ending_add_up_to_what_best_play_would_have_changed():
    game = envs.new_game("pinochle-2p", seed=1)
    while not game.table(0)["must_follow"]:
        game.play(game.legal_moves()[0])
    start, best, solver = len(game.actions), game.copy(), agents.load(QUICK)
    while not best.over:
        best.play(solver.choose(best))
    endings = [
        [each for each in arena.review(played_out(game).record(), seat, by=QUICK) if each.number > start]
        for seat in (0, 1)
    ]
    lost = [sum(each.loss for each in ending) for ending in endings]
    assert all(each.interval == (each.loss, each.loss) for each in endings[0])
    assert min(lost) > 0
    assert best.scores[0] - best.scores[1] - lost[0] + lost[1] == pytest.approx(game.scores[0] - game.scores[1])


def test_far_from_the_target_a_loss_in_a_match_is_about_that_in_a_single_deal():
    record = a_record("pinochle-4p")
    as_match = record | {"options": {"match": True, "target": 100_000}}
    single, match = ([each.unbiased_loss for each in arena.review(given, by=QUICK)] for given in (record, as_match))
    assert match == pytest.approx(single, abs=1)
    assert max(single) > 3


def test_random_play_loses_more_than_the_heuristic_by_kind_of_move():
    weak, strong = (arena.review_agent("pinochle-4p", name, 12, by=QUICK) for name in ("random", "heuristic"))
    assert {each.kind for each in weak} == {"lead", "play"}
    assert sum(each.loss for each in weak) > sum(each.loss for each in strong) + 5
    assert weak[0].interval[0] < weak[0].loss < weak[0].interval[1]


def test_the_command_prints_the_same_as_a_table_or_as_json(here, capsys):
    (here / "a.json").write_text(json.dumps(record := a_record("pinochle-3p")))
    expected = arena.review(record, 2, by=QUICK)
    assert main(["review", "a.json", "--seat=2", f"--by={QUICK}", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [(each["move"], each["best"], each["loss"]) for each in printed["decisions"]] == [
        (each.move, each.best, each.loss) for each in expected
    ]
    assert main(["review", "a.json", "--seat=2", f"--by={QUICK}"]) == 0
    assert f"{max(each.loss for each in expected):.1f}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("a.json --seat 2", "from 0 to 1"),
        ("a.json --by heuristic", "by a search"),
        ("pinella-2p", "go with --agent"),
        ("b.json", "cannot read"),
    ],
)
def test_the_command_names_bad_input(here, capsys, flags, cause):
    (here / "a.json").write_text(json.dumps(a_record()))
    assert main(["review", *flags.split()]) == 2
    assert cause in capsys.readouterr().err


def test_a_solved_ending_of_a_match_is_judged_by_the_match():
    record, search = sample_record("decided-match"), reviewer("search,base=heuristic")
    match = envs.replay(record | {"moves": record["moves"][:148]})
    single = envs.batch_of([match]).copy(match=False).game(0)
    assert [judge(search, game, record["moves"][148], 149).loss for game in (match, single)] == [0, pytest.approx(58)]


def test_one_games_losses_add_up_by_kind_and_no_sum_is_negative():
    decisions = [arena.Decision(1, 1, "lead", "a", "b", max(0, lead), (0, 0), lead) for lead in (3.0, -5.0)]
    assert [arena.losses_by_kind([decisions] * games)[0].loss for games in (1, 2)] == [3, 0]
