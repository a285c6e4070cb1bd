import random
from functools import partial
from itertools import product

import numpy as np
import pytest
from exact import exploitabilities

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


def laid(state, deck):
    """The state once chance has laid a deck."""
    for card in deck:
        state.apply_action(state.string_to_action(card))
    return state


def shuffled(variant, seed):
    pack = envs.spec(variant).pack
    return pack.write(np.random.default_rng(seed).permutation(pack.cards))


def test_the_information_state_tensor_is_the_observation_and_shows_no_hidden_card(variant):
    spiel_game, chance = pyspiel.load_game(f"meldzoo_{variant.replace('-', '_')}"), random.Random(0)
    state, size = spiel_game.new_initial_state(), envs.spec(variant).observation_size
    assert spiel_game.get_type().provides_information_state_tensor
    assert spiel_game.information_state_tensor_shape() == [size]
    assert state.information_state_tensor(0) == [0] * size  # Deep CFR sizes its networks by this one.
    laid(state, shuffled(variant, 0))
    others_changed = False
    for _ in range(12):
        for seat in range(state.num_players()):
            world, other = state.resample_from_infostate(seat, chance.random), (seat + 1) % state.num_players()
            expected = state.game.observe(seat)["observation"].tolist()
            assert state.information_state_tensor(seat) == world.information_state_tensor(seat) == expected
            others_changed |= world.information_state_tensor(other) != state.information_state_tensor(other)
        state.apply_action(chance.choice(state.legal_actions()))
        if state.is_terminal():
            break
    assert others_changed


def test_the_text_recalls_the_order_of_tricks_and_the_tensor_does_not(openspiel):
    def after_two_tricks(order):
        game = envs.new_game("pinochle-2p", decks=[deck], dealer=0)
        for lead, follow in order:
            game.play(f"play {lead}")
            game.play(f"play {follow}")
            if "pass" in game.legal_moves():
                game.play("pass")
        return openspiel.state_of(game)

    # Seat 1 is dealt the first cards and seat 0 the next packet, so seat 1 leads both aces and takes both tricks.
    deck = shuffled("pinochle-2p", 0)
    for place, card in [(0, "AS"), (1, "AH"), (4, "9S"), (5, "9H")]:
        found = deck.index(card, place)
        deck[place], deck[found] = card, deck[place]
    tricks = [("AS", "9S"), ("AH", "9H")]
    one, other = after_two_tricks(tricks), after_two_tricks(tricks[::-1])
    assert one.information_state_tensor(0) == other.information_state_tensor(0)
    assert one.information_state_string(0) != other.information_state_string(0)


def test_openspiels_rl_environment_reads_what_psro_reads_from_a_state():
    from open_spiel.python import rl_environment

    env = rl_environment.Environment("meldzoo_pinochle_2p")
    env.seed(0)
    seen = env.reset().observations["info_state"]
    assert env.observation_spec()["info_state"] == (envs.spec("pinochle-2p").observation_size,)
    for seat in (0, 1):
        assert seen[seat] == env.get_state.information_state_tensor(seat) == env.get_state.observation_tensor(seat)


@pytest.mark.parametrize(
    "name",
    [
        "pinochle-2p",
        *(pytest.param(name, marks=pytest.mark.slow) for name in envs.VARIANTS if name != "pinochle-2p"),
    ],
)
def test_a_playthrough_is_generated_to_the_end(name):
    from open_spiel.python.algorithms.generate_playthrough import playthrough

    text = playthrough(f"meldzoo_{name.replace('-', '_')}", None, seed=0)
    assert f"InformationStateTensorSize() = {envs.spec(name).observation_size}\n" in text
    assert (text.count("IsTerminal() = True"), "PublicObservationString" in text) == (1, False)


def test_an_observer_that_is_not_one_seats_view_is_none_and_parameters_are_refused():
    from open_spiel.python.observation import make_observation

    game, private = pyspiel.load_game("meldzoo_pinochle_2p"), pyspiel.PrivateInfoType
    for recall, public, whose in product([False, True], [False, True], private.__members__.values()):
        kind = pyspiel.IIGObservationType(perfect_recall=recall, public_info=public, private_info=whose)
        assert (make_observation(game, kind) is not None) == (public and whose == private.SINGLE_PLAYER)
    for make in (partial(make_observation, game, None), game.make_observer):
        with pytest.raises(ValueError, match=r"no parameters.*depth"):
            make({"depth": 1})


@pytest.mark.parametrize("name", ["pinochle-2p", "pinochle-3p", "auction-pinochle-4p", "pinella-2p"])
def test_the_state_of_a_match_is_its_current_deal_alone(openspiel, name):
    decks, heuristic, spec = [shuffled(name, seed) for seed in range(2)], agents.load("heuristic"), envs.spec(name)
    scores = [40 * side for side in range(spec.sides)]
    match = envs.new_game(name, decks=decks, dealer=0, match=True, target=10**5, scores=scores)
    while match.table(0)["deal"] == 1:
        match.play(heuristic.choose(match))
    deal = envs.new_game(name, decks=decks[1:], dealer=1)
    for _ in range(3):
        match.play(move := heuristic.choose(deal))
        deal.play(move)
    before, state = match.table(0), openspiel.state_of(match)
    while True:
        expected = openspiel.state_of(deal)
        assert (state.current_player(), state.returns()) == (expected.current_player(), expected.returns())
        for seat in range(spec.seats):
            assert state.information_state_string(seat) == expected.information_state_string(seat)
            assert state.information_state_tensor(seat) == expected.information_state_tensor(seat)
            assert state.game.table(seat) == deal.table(seat)
        if deal.over:
            break
        deal.step(action := deal.action_of(heuristic.choose(deal)))
        state.apply_action(action)
    assert state.returns()[0] == pytest.approx((deal.scores[0] - np.mean(deal.scores[1:])) / spec.points_per_reward)
    assert (match.table(0), state.game.options["match"]) == (before, False)


def test_the_state_of_a_finished_match_pays_its_last_deal(openspiel):
    match = envs.new_game("pinochle-2p", seed=0, match=True, scores=[950, 0], max_deals=1)
    while not match.over:
        match.step(match.legal_actions()[0])
    state, margin = openspiel.state_of(match), match.scores[0] - 950 - match.scores[1]
    assert (state.is_terminal(), state.returns()) == (True, pytest.approx([margin / 100, -margin / 100]))
    assert state.game.winner == (margin < 0)


def test_state_of_says_that_it_needs_a_game(openspiel):
    with pytest.raises(ValueError, match="needs a meldzoo Game"):
        openspiel.state_of(envs.make("pinochle-2p"))


def test_our_rollouts_have_the_mean_of_openspiels(openspiel):
    from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

    game = envs.new_game("pinochle-2p", seed=0)
    for _ in range(40):
        game.step(game.legal_actions()[0])
    state, generator = openspiel.state_of(game), np.random.RandomState(0)
    ours = np.mean([openspiel.RolloutEvaluator(generator).evaluate(state) for _ in range(400)], axis=0)
    assert ours == pytest.approx(RandomRolloutEvaluator(400, generator).evaluate(state), abs=0.06)


def test_ismcts_enters_the_arena_and_repeats():
    one, other = (arena.benchmark("pinochle-4p", ["ismcts,simulations=2", "random"], 2).pairs for _ in range(2))
    assert one == other


@pytest.mark.parametrize("variant", ["pinochle-2p", "pinella-2p"])
def test_a_small_pack_is_named_or_spelt_out_and_each_deal_is_one_outcome(variant):
    name = f"meldzoo_{variant.replace('-', '_')}"
    game, tiny = pyspiel.load_game(f"{name}(rules=tiny)"), envs.spec(variant).named_rules["tiny"]
    assert game.options == pyspiel.load_game(name, {"pack": " ".join(tiny["pack"]), "hand_size": 3}).options
    assert pyspiel.load_game(str(game)).options == game.options
    assert sum(chance for _, chance in game.new_initial_state().chance_outcomes()) == pytest.approx(1)
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)


@pytest.mark.parametrize("agent", ["random", "champion,temperature=1"])
@pytest.mark.parametrize("variant", ["pinochle-2p", "pinella-2p"])
@pytest.mark.filterwarnings("ignore:.*was trained under other rules")
@pytest.mark.release
def test_openspiels_own_exploitability_is_ours(variant, agent):
    theirs, ours = exploitabilities(variant, agent)
    assert theirs.value == pytest.approx(ours.value, abs=1e-6)
