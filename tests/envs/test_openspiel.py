import random

import numpy as np
import pytest

from meldzoo import agents, arena, envs

pyspiel = pytest.importorskip("pyspiel")


@pytest.fixture(autouse=True)
def openspiel():
    from meldzoo.envs import openspiel

    return openspiel


@pytest.mark.slow
def test_openspiels_own_test_passes(variant):
    game = pyspiel.load_game(f"meldzoo_{variant.replace('-', '_')}")
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    assert game.num_players() == envs.spec(variant).seats


def test_it_is_the_same_game_and_a_resampled_state_looks_the_same_to_its_seat():
    state, chance, deck = (
        pyspiel.load_game("meldzoo_pinochle_2p(must_beat=trump)").new_initial_state(),
        random.Random(0),
        [],
    )
    while state.is_chance_node():
        card = chance.choice(state.legal_actions())
        deck.append(state.action_to_string(card))
        state.apply_action(card)
    game = envs.new_game("pinochle-2p", decks=[deck], dealer=0, must_beat="trump")
    while not game.over:
        seat, world = game.to_move, state.resample_from_infostate(game.to_move, chance.random)
        assert (state.current_player(), state.legal_actions()) == (seat, game.legal_actions())
        assert state.observation_tensor(seat) == game.observe(seat)["observation"].tolist()
        assert world.information_state_string(seat) == state.information_state_string(seat)
        game.step(action := chance.choice(state.legal_actions()))
        state = state.child(action)
    assert state.returns()[0] == pytest.approx((game.scores[0] - game.scores[1]) / 100)


def test_our_rollouts_have_the_mean_of_openspiels(openspiel):
    from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

    game = envs.new_game("pinochle-2p", seed=0)
    for _ in range(40):
        game.step(game.legal_actions()[0])
    state, generator = openspiel.state_of(game), np.random.RandomState(0)
    ours = np.mean([openspiel.RolloutEvaluator(generator).evaluate(state) for _ in range(400)], axis=0)
    assert ours == pytest.approx(RandomRolloutEvaluator(400, generator).evaluate(state), abs=0.06)


def test_ismcts_enters_the_arena_and_repeats(here):
    one, other = (arena.benchmark("pinochle-4p", ["ismcts,simulations=2", "random"], 2).pairs for _ in range(2))
    assert one == other
    (here / "ismcts").mkdir()
    with pytest.raises(ValueError, match="no bot file"):
        agents.load("ismcts")
