"""What every variant must do."""

import copy
import itertools
import json
import pickle
import random
from collections import Counter, defaultdict

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from positions import random_positions
from soak import house_rules

from meldzoo import agents, envs
from meldzoo.envs import batch_of
from meldzoo.envs.core.audit import all_cards_are_there
from meldzoo.envs.history.of_game import Entry
from meldzoo.envs.registry import rows_by_variant


@pytest.fixture(params=rows_by_variant())
def variant(request):
    """The toy game too."""
    return request.param


def pytest_generate_tests(metafunc):
    """A test with `options` gets the default rules, and each set of house rules in a match."""
    if "options" in metafunc.fixturenames:
        sets = {name: [{}, *house_rules(name)] for name in rows_by_variant()}
        cases = {f"{name}-{number}": (name, each) for name in sets for number, each in enumerate(sets[name])}
        is_long = metafunc.function.__name__.startswith(("test_nothing_that_a_seat", "test_no_event_of_a_move"))
        marked = [pytest.param(*case, marks=[pytest.mark.slow] * bool(is_long and case[1])) for case in cases.values()]
        metafunc.parametrize(("variant", "options"), marked, ids=cases)


def some_positions(variant, seed, most, options):
    """Of one game, or of several if a small pack makes them short."""
    games = (random_positions(variant, seed + more, **options) for more in range(10 if "pack" in options else 1))
    return itertools.islice(itertools.chain.from_iterable(games), most)


def seats_of(game):
    return range(game.spec.seats)


def shown_to(game, seat):
    seen = game.observe(seat)
    return (
        seen["observation"].tolist(),
        seen["action_mask"].tolist(),
        game.table(seat),
        game.view(seat),
        game.events(seat),
    )


@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.lowest
def test_pettingzoo_accepts_it(variant, capsys):
    api_test(envs.make(variant), num_cycles=200)
    seed_test(lambda: envs.make(variant), num_cycles=50)
    render_test(lambda render_mode=None: envs.make(variant, render_mode=render_mode))
    assert "Passed API test" in capsys.readouterr().out


@pytest.mark.parametrize("variant", envs.VARIANTS)
def test_pettingzoos_registry_knows_it(variant):
    assert pettingzoo.make("aec", f"meldzoo/{variant}-v0").metadata["name"] == f"meldzoo/{variant}-v0"


def test_the_state_stays_within_its_space(variant):
    env = envs.make(variant)
    env.reset(seed=0)
    while not env.game.over:
        assert env.state_space.contains(env.state())
        env.step(env.action_space(env.agent_selection).sample(env.observe(env.agent_selection)["action_mask"]))


def test_cards_are_conserved_at_every_step(variant, options):
    batch, agent = envs.make_batch(variant, 32, seed=0, **options), agents.load("random", seed=0)
    for _ in range(200):
        assert all_cards_are_there(batch.spec.definition, batch.state_array)
        batch.step(agent.act(batch))


def test_the_count_of_cards_notices_a_doubled_one(variant):
    batch = envs.make_batch(variant, 1, seed=0)
    batch.state_array["drawn"] -= 1
    assert not all_cards_are_there(batch.spec.definition, batch.state_array)


def test_legal_moves_match_the_mask_one_to_one(variant, options):
    for game in random_positions(variant, 1, **options):
        moves = game.legal_moves()
        assert bool(moves) != game.over
        for seat in seats_of(game):
            allowed = np.flatnonzero(game.observe(seat)["action_mask"]).tolist()
            assert allowed == ([game.action_of(move) for move in moves] if seat == game.to_move else [])
        assert [game.move_of(game.action_of(move)) for move in moves] == moves


def test_every_action_outside_the_mask_is_refused_with_a_reason(variant, options):
    for game in itertools.islice(random_positions(variant, 2, **options), 0, 90, 3):
        if not game.over:
            for action in np.flatnonzero(game.observe(game.to_move)["action_mask"] == 0):
                try:
                    game.move_of(action)
                except envs.IllegalMove as refusal:
                    reason = str(refusal).partition(": ")[2]
                else:
                    reason = ""
                assert reason, action


def test_game_batch_and_environment_agree_and_rewards_add_up(variant, options):
    game, env = envs.new_game(variant, seed=3, **options), envs.make(variant, **options)
    batch, agent = envs.make_batch(variant, 1, seed=3, **options), agents.load("random", seed=0)
    env.reset(seed=3)
    while not game.over:
        seen = game.observe(game.to_move)
        assert (env.agent_selection, batch.seats[0]) == (f"player_{game.to_move}", game.to_move)
        assert np.array_equal(env.last()[0]["observation"], seen["observation"])
        assert np.array_equal(batch.observations[0], seen["observation"])
        assert np.array_equal(batch.masks[0], seen["action_mask"])
        assert np.array_equal(batch.states()[0], env.state())
        assert not any(env.rewards.values())
        actions = agent.act(batch)
        game.play(game.move_of(actions[0]))
        env.step(actions[0])
        rewards, done = batch.step(actions)
        assert done[0] == game.over

    scores, sides = np.array(game.scores), len(game.scores)
    by_side = (scores - (scores.sum() - scores) / (sides - 1)) / game.spec.definition.points_per_reward
    if options:
        by_side = (
            np.zeros(sides) if game.winner is None else np.where(np.arange(sides) == game.winner, 1, -1 / (sides - 1))
        )
    expected = [by_side[seat % sides] for seat in seats_of(game)]
    assert rewards[0] == pytest.approx(expected, abs=1e-5)
    assert batch.truncated[0] == env.truncations["player_0"] == (bool(options) and game.winner is None)
    collected = {}
    for name in env.agent_iter():
        collected[name] = env.last()[1]
        env.step(None)
    assert [collected[f"player_{seat}"] for seat in seats_of(game)] == pytest.approx(expected)


def test_a_deals_score_is_the_sum_of_its_items(variant):
    *_, game = random_positions(variant, 8)
    assert tuple(sum(items.values()) for items in game.table(0)["last_score"]) == game.scores


def test_a_copy_a_pickle_and_a_record_carry_on_identically(variant, options):
    positions = random_positions(variant, 4, **options)
    made = min(11, sum(1 for _ in random_positions(variant, 4, **options)) // 2)  # A small pack's deal is short.
    game = next(itertools.islice(positions, made, None))
    twins = [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    twins.append(envs.replay(json.loads(json.dumps(game.record()))))
    *_, game = positions
    for twin in twins:
        assert len(twin.record()["moves"]) == made
        for move in game.record()["moves"][made:]:
            twin.play(move)
        assert (shown_to(twin, 0), twin.record()) == (shown_to(game, 0), game.record())


def test_a_copied_environment_and_batch_carry_on(variant):
    env, batch, agent = envs.make(variant), envs.make_batch(variant, 4, seed=0), agents.load("heuristic")
    env.reset(seed=0)
    twin_env, twin_batch = copy.deepcopy(env), pickle.loads(pickle.dumps(batch))
    env.step(env.game.action_of(agent.choose(env.game)))
    assert twin_env.game.record()["moves"] == []
    for _ in range(80):
        assert np.array_equal(batch.observations, twin_batch.observations)
        twin_batch.step(agent.act(batch))
        batch.step(agent.act(batch))


def test_nothing_that_a_seat_is_shown_changes_with_the_cards_it_cannot_know(variant, options):
    moved = 0
    for number, game in enumerate(some_positions(variant, 5, 150, options)):
        for seat in seats_of(game):
            world = game.resample(seat, number)
            assert shown_to(world, seat) == shown_to(game, seat)
            moved += any(world.hand(other) != game.hand(other) for other in seats_of(game))
            if seat == game.to_move:
                for version in range(game.spec.features_version + 1):
                    seen, true = (batch_of([each]).features(version)[:2] for each in (world, game))
                    assert [each.tobytes() for each in seen] == [each.tobytes() for each in true]
    assert moved > 10


def test_a_resampled_world_owes_nothing_to_the_true_cards_and_can_be_played(variant, options):
    agent = agents.load("random", seed=0)
    for number, game in enumerate(itertools.islice(random_positions(variant, 6, **options), 0, None, 4)):
        seat = number % len(seats_of(game))
        world, other_world = game.resample(seat, 1), game.resample(seat, 2).resample(seat, 1)
        assert [world.hand(each) for each in seats_of(game)] == [other_world.hand(each) for each in seats_of(game)]
        if not game.over:
            assert np.array_equal(batch_of([world]).states(), batch_of([other_world]).states())
            assert all_cards_are_there(world.spec.definition, world.state_array)
        while not world.over:
            world.play(agent.choose(world))
        with pytest.raises(ValueError, match="no record"):
            world.record()


def test_a_seeded_reset_keeps_the_options_and_nothing_else(variant, options):
    env, fresh = envs.make(variant, **options), envs.new_game(variant, seed=7, **options)
    env.reset(seed=1)
    while not env.game.over and len(env.game.actions) < 9:
        env.step(env.game.legal_actions()[0])
    env.reset(seed=7)
    assert (shown_to(env.game, 0), env.game.record()) == (shown_to(fresh, 0), fresh.record())


def test_the_segments_tile_the_observation(variant):
    end = 0
    for segment in envs.segments(variant).values():
        assert segment.start == end
        end += np.prod(segment.shape)
    assert end == len(envs.new_game(variant).observe(0)["observation"])


def test_a_forfeit_pays_less_than_any_play_and_warns_once(variant):
    env = envs.make(variant, on_illegal="forfeit")
    with pytest.warns(UserWarning, match="forfeits") as warnings:  # noqa: PT031
        for seed in (0, 1):
            env.reset(seed=seed)
            offender = env.agent_selection
            env.step(int(np.argmin(env.observe(offender)["action_mask"])))
    assert len(warnings) == 1
    assert all(env.terminations.values())
    definition = env.game.spec.definition
    assert env.rewards[offender] < -definition.widest_margin(env.game.rule_options) / definition.points_per_reward
    assert env.rewards[offender] < -25 or variant not in envs.VARIANTS
    assert set(env.rewards.values()) == {env.rewards[offender], 0}


def leaks_of(variant, options):
    """The moves after which a seat's events tell apart two worlds that show it the same table; and the moves tried."""
    leaks, tried = [], 0
    for number, game in enumerate(some_positions(variant, 9, 100, options)):
        for seat in seats_of(game):
            worlds = [game.copy(), game.resample(seat, number)]
            for move in [move for move in game.legal_moves() if move in worlds[1].legal_moves()][:1]:
                for world in worlds:
                    world.play(move)
                table = worlds[0].table(seat)
                # The last stock card of two-hand Pinochle is shown, and then no card is hidden any more.
                all_known = all(len(each["known"]) == each["cards"] for each in table["seats"])
                if table == worlds[1].table(seat) and not all_known:
                    tried += 1
                    leaks += [move] * (worlds[0].events(seat) != worlds[1].events(seat))
    return leaks, tried


def test_no_event_of_a_move_shows_a_hidden_card(variant, options):
    leaks, tried = leaks_of(variant, options)
    assert (leaks, tried > 20) == ([], True)


def test_that_check_notices_a_card_that_is_shown(monkeypatch):
    monkeypatch.setattr(Entry, "as_seen_by", lambda entry, seat: entry)
    assert "draw" in leaks_of("pinella-2p", {"forced_opening": False})[0] + leaks_of("pinella-4p", {})[0]


def test_no_event_of_the_deal_shows_a_hidden_card(variant):
    pack, chance, tried = envs.spec(variant).pack, random.Random(0), 0
    deck = chance.sample(pack.write(pack.cards), len(pack.cards))
    game = envs.new_game(variant, decks=[deck], dealer=0)
    for _ in range(40):
        one, other = chance.sample(range(len(deck)), 2)
        swapped = [deck[{one: other, other: one}.get(place, place)] for place in range(len(deck))]
        world = envs.new_game(variant, decks=[swapped], dealer=0)
        for seat in seats_of(game):
            if world.table(seat) == game.table(seat):
                tried += 1
                assert world.events(seat) == game.events(seat)
    assert tried > 20


def test_events_are_json_that_only_grows_and_tells_of_every_card_that_comes_to_hand(variant, options):
    watched, hands = defaultdict(list), defaultdict(Counter)
    for game in random_positions(variant, 10, **options):
        for seat in seats_of(game):
            news, hand = game.events(seat, len(watched[seat])), Counter(game.hand(seat))
            assert hand - hands[seat] <= Counter(card for event in news for card in event["cards"])
            watched[seat], hands[seat] = watched[seat] + news, hand
    for seat in seats_of(game):
        assert watched[seat] == json.loads(json.dumps(envs.replay(game.record()).events(seat)))
        kinds = [event["kind"] for event in watched[seat]]
        assert kinds.count("deal") == kinds.count("score") == game.table(0)["deal"]
        assert watched[seat][-1] == {"seat": None, "kind": "score", "cards": [], "scores": list(game.scores)}


def test_a_resampled_copy_keeps_nothing_of_the_others_events_that_the_seat_did_not_watch(variant):
    game = next(itertools.islice(random_positions(variant, 11), 9, None))
    own = game.events(0)
    for event in game.resample(0, 0).events(1):
        assert event in own or event | {"cards": []} == event
    assert game.resample(0, 0).events(1) == game.resample(0, 1).resample(0, 2).events(1) != game.events(1)
