import numpy as np
import pytest

from meldzoo import agents, envs


def any_legal(info, random):
    return (info["action_mask"] * (1 + random.random(info["action_mask"].shape))).argmax(axis=1)


@pytest.mark.parametrize(
    ("variant", "keywords"), [("pinochle-2p", {}), ("pinella-4p", {"match": True, "max_deals": 1}), ("pinochle-3p", {})]
)
def test_each_row_is_a_game_in_which_the_heuristic_has_the_other_seats(variant, keywords):
    tables, heuristic = agents.make_vector(variant, 3, seed=0, **keywords), agents.load("heuristic")
    (observations, info), random, endings = tables.reset(), np.random.default_rng(0), 0
    while endings < 4:
        assert tables.observation_space.contains(observations)
        games, actions, held = [tables.batch.game(row) for row in range(3)], any_legal(info, random), observations
        before = held.copy()
        observations, rewards, terminated, truncated, info = tables.step(actions)
        assert np.array_equal(held, before)
        for row, game in enumerate(games):
            assert (game.to_move, game.observe(0)["observation"].tolist()) == (0, before[row].tolist())
            game.step(actions[row])
            while game.to_move:
                game.play(heuristic.choose(game))
            assert (terminated[row], truncated[row]) == (game.over and not keywords, game.over and bool(keywords))
            seen = info["final_obs"][row] if game.over else observations[row]
            assert np.array_equal(seen, game.observe(0)["observation"])
            margin = game.scores[0] - np.mean(game.scores[1:])
            assert rewards[row] == pytest.approx(margin / 100 * terminated[row])
            endings += game.over


def test_a_seed_fixes_the_games_and_the_opponents():
    def course(**seeds):
        tables = agents.make_vector("pinochle-2p", 8, opponent="random", seed=seeds.get("made"))
        _, info = tables.reset(seed=seeds.get("reset"))
        for _ in range(40):
            observations, *_, info = tables.step(info["action_mask"].argmax(axis=1))
        return observations.tolist()

    assert course(made=1) == course(reset=1) != course(made=2)


def test_an_illegal_action_forfeits_its_own_game_or_moves_none():
    for on_illegal in ("forfeit", "raise"):
        tables = agents.make_vector("pinochle-2p", 3, seed=0, on_illegal=on_illegal)
        observations, info = tables.reset()
        actions = info["action_mask"].argmax(axis=1)
        actions[1] = 10**6
        if on_illegal == "raise":
            with pytest.raises(envs.IllegalMove, match="game 1"):
                tables.step(actions)
            assert np.array_equal(tables.batch.observations, observations)
            continue
        with pytest.warns(UserWarning, match="game 1 is forfeited"):
            _, rewards, terminated, _, info = tables.step(actions)
        assert (terminated.tolist(), rewards[1] < -10, info["action_mask"].any(axis=1).all()) == ([0, 1, 0], True, True)


def test_the_partner_and_the_opponent_have_their_seats_and_their_history():
    class Noting:
        history = True

        def __init__(self):
            self.seats = set()

        def act(self, batch):
            self.seats |= set(batch.seats.tolist())
            assert (batch.history(200)[:, :, 1] == batch.spec.event_kinds.index("deal")).sum(axis=1).tolist() == [
                1
            ] * len(batch)
            return batch.masks.argmax(axis=1)

    opponent, partner = Noting(), Noting()
    tables = agents.make_vector("pinochle-4p", 4, opponent=opponent, partner=partner, seed=0)
    _, info = tables.reset()
    for _ in range(20):
        *_, info = tables.step(info["action_mask"].argmax(axis=1))
    assert (opponent.seats, partner.seats) == ({1, 3}, {2})
