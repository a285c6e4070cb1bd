import numpy as np
import pytest
from costly import every_variant
from positions import random_positions

from meldzoo import agents, arena, envs
from meldzoo.agents.heuristics import Heuristic
from meldzoo.agents.search import determinized
from meldzoo.agents.search.endings import solver_for
from meldzoo.envs import batch_of


def solved(game, move):
    batch, solver = batch_of([game]), solver_for("pinochle-2p")
    _, proposed, best = solver.solve(batch.state_array, batch.legal.actions, batch.legal.bounds, [game.action_of(move)])
    return proposed[0], best[0]


def brute_force(game, move):
    """The mover's margin from here on, with best play."""
    seat, after = game.to_move, game.copy()
    after.play(move)
    gained = np.subtract(after.scores, game.scores)
    later = max((brute_force(after, reply) for reply in after.legal_moves()), default=0)
    return gained[seat] - gained[1 - seat] + (later if after.to_move == seat else -later)


@pytest.mark.parametrize("must_beat", ["never", "trump", "always"])
@pytest.mark.parametrize("seed", range(8))
def test_the_solver_agrees_with_brute_force(seed, must_beat):
    for game in random_positions("pinochle-2p", seed, must_beat=must_beat):
        if not game.over and len(game.hand(0) + game.hand(1)) <= 9:
            expected = [brute_force(game, move) for move in game.legal_moves()]
            assert [solved(game, move) for move in game.legal_moves()] == [(each, max(expected)) for each in expected]


def test_best_play_gets_exactly_what_the_solver_promises_over_twelve_tricks():
    searcher = agents.load("search,base=heuristic")
    for seed in range(10):
        game = next(game for game in random_positions("pinochle-2p", seed) if game.table(0)["must_follow"])
        seat, before, promised = game.to_move, game.scores, solved(game, game.legal_moves()[0])[1]
        while not game.over:
            game.play(searcher.choose(game))
        gained = np.subtract(game.scores, before)
        assert gained[seat] - gained[1 - seat] == promised


def test_search_gives_nothing_away_in_the_ending_and_random_play_does():
    assert arena.given_away("pinochle-2p", "search,base=heuristic,budget=8,moves=2", 6) == (0, (0, 0))
    assert arena.given_away("pinochle-2p", "random", 50)[1][0] > 10
    with pytest.raises(ValueError, match="only the endings of pinochle-2p"):
        arena.given_away("pinella-2p", "random")


@pytest.mark.parametrize("variant", every_variant())
@pytest.mark.slow
def test_search_improves_on_a_weak_base(variant):
    deals = 8 if variant.startswith("pinella") else 24
    assert arena.benchmark(variant, ["search,base=random,budget=16", "random"], deals).pairs[0].points_per_deal > 0


def test_a_large_search_is_made_in_bounded_parts(monkeypatch):
    sizes, act = [], Heuristic.act
    monkeypatch.setattr(Heuristic, "act", lambda self, batch: sizes.append(len(batch)) or act(self, batch))
    game, name = envs.new_game("pinochle-4p", seed=0), "search,base=heuristic,budget=200,moves=1000"
    whole, largest = agents.load(name, 0).choose(game), max(sizes)
    sizes.clear()
    monkeypatch.setattr(determinized, "MOST_ROLLOUTS", 100)
    assert agents.load(name, 0).choose(game) == whole
    assert max(sizes) <= 100 < largest


def test_search_goes_by_beliefs_on_a_network_unless_it_is_told_otherwise(trained):
    names = ["search", f"search,base={trained}", "search,beliefs=false", "search,base=heuristic"]
    assert [agents.load(name).settings.beliefs for name in names] == [True, True, False, False]


@pytest.mark.parametrize("seconds", [0.5, 2])
def test_a_budget_in_seconds_is_mostly_used_and_never_passed(seconds, monkeypatch):
    """The clock is one that each sampled world moves on by a millisecond."""
    clock, resample = [0.0], envs.Batch.resample

    def timed(batch, seed, bidding):
        clock[0] += len(batch) / 1000
        return resample(batch, seed)

    monkeypatch.setattr(envs.Batch, "resample", timed)
    monkeypatch.setattr(determinized, "monotonic", lambda: clock[0])
    monkeypatch.setattr(determinized, "LAG", 100)
    agents.load(f"search,base=heuristic,seconds={seconds}", 0).choose(envs.new_game("pinochle-4p", seed=0))
    assert 0.9 * seconds < clock[0] <= seconds


def wins_with(game, move):
    """With the heuristic playing on for both."""
    after, heuristic = game.copy(), agents.load("heuristic")
    after.play(move)
    while not after.over:
        after.play(heuristic.choose(after))
    return after.winner == game.to_move


def test_in_a_close_match_search_counts_out_first_even_at_the_cost_of_points():
    searcher, sacrifices = agents.load("search,base=heuristic,budget=8,moves=12", 0), 0
    for seed in range(30):
        game = next(game for game in random_positions("pinochle-2p", seed) if len(game.hand(0) + game.hand(1)) == 12)
        match = envs.new_game("pinochle-2p", seed=seed, match=True, scores=[999 - score for score in game.scores])
        for move in game.record()["moves"]:
            match.play(move)
        if any(wins_with(match, move) for move in match.legal_moves()):
            assert wins_with(match, searcher.choose(match))
            sacrifices += not wins_with(match, searcher.choose(game))
    assert sacrifices > 0
