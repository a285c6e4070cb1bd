import numpy as np
import pytest

from meldzoo import agents, arena, envs


def test_each_member_plays_its_own_seats():
    batch, team = envs.make_batch("pinochle-4p", 64, seed=0), agents.load("champion+heuristic")
    first, second = (agents.load(name).evaluate(batch) for name in ("champion", "heuristic"))
    seen, is_first = team.evaluate(batch), batch.seats < 2
    assert team.act(batch).tolist() == np.where(is_first, first.actions, second.actions).tolist()
    expected = np.where(is_first[batch.legal.rows], first.probabilities, second.probabilities)
    assert (seen.probabilities, seen.values) == (pytest.approx(expected, abs=1e-5), None)
    assert agents.load("champion+champion").evaluate(batch).values == pytest.approx(first.values, abs=1e-5)


@pytest.mark.parametrize(
    ("variant", "name", "cause"),
    [
        ("pinochle-2p", "random+heuristic", "has no partners"),
        ("pinochle-4p", "random+heuristc", "did you mean 'heuristic'"),
        ("pinochle-4p", "random+random+random", "partnership of two"),
        ("pinochle-4p", "random+", "unknown agent ''"),
    ],
)
def test_what_is_no_partnership_is_refused(variant, name, cause):
    with pytest.raises(ValueError, match=cause):
        arena.benchmark(variant, [name, "random"], 2)
