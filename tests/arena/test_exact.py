import json
import random
from collections import defaultdict
from itertools import permutations

import numpy as np
import pytest

from meldzoo import agents, arena, envs, train
from meldzoo.arena.policies import plan_of
from meldzoo.cli import main
from meldzoo.envs.trees import building
from meldzoo.envs.trees.building import tree_of
from meldzoo.train.runtime.folder import trained_for

pytestmark = pytest.mark.filterwarnings("ignore:.*was trained under other rules")

PINOCHLE, PINELLA = "pinochle-2p", "pinella-2p"
TINY = envs.spec(PINOCHLE).named_rules["tiny"]
# From an independent implementation: the information states, the value, and uniform play's two figures.
TRUE = {
    (PINOCHLE, "tiny"): (9696, -1.047, 20.524702, 2.994742),
    (PINELLA, "tiny"): (6139, 224.955, 70.281140, 175.857297),
    (PINELLA, "mini"): (132_924, 168.663, 77.050632, 135.228380),
    (PINOCHLE, "mini"): (1_184_970, -1.416, 30.301778, 2.278635),
}


@pytest.mark.parametrize(
    ("variant", "name"), [pytest.param(*each, marks=[pytest.mark.slow] * (each == (PINOCHLE, "mini"))) for each in TRUE]
)
def test_each_named_set_has_its_true_figures(variant, name):
    states, value, exploitable_by, first_seats_margin = TRUE[variant, name]
    rules = (spec := envs.spec(variant)).named_rules[name]
    uniform = plan_of(agents.load("random"), tree := tree_of(spec, spec.options(rules)))
    assert arena.exploitability(variant, "random", **rules) == pytest.approx(exploitable_by, abs=1e-6)
    assert tree.first_seats_margin(uniform, uniform) == pytest.approx(first_seats_margin, abs=1e-6)
    solution = arena.solve(variant, **rules)
    assert solution.information_states == states
    assert solution.value == pytest.approx(value, abs=0.01)
    assert arena.exploitability(variant, "equilibrium", **rules) == pytest.approx(solution.exploitability)
    assert solution.exploitability < 0.01


def best_response_by_hand(variant, rules, seat):
    """To uniform play, over `Game` and its events alone."""

    def value(worlds):
        total, groups = 0, defaultdict(list)
        while worlds:
            game, reach = worlds.pop()
            if game.over:
                total += reach * (game.scores[seat] - game.scores[1 - seat])
            elif game.to_move == seat:
                groups[json.dumps(game.events(seat))].append((game, reach))
            else:
                worlds += [(after(game, each), reach / len(game.legal_actions())) for each in game.legal_actions()]
        for group in groups.values():
            total += max(
                value([(after(game, each), reach) for game, reach in group]) for each in group[0][0].legal_actions()
            )
        return total

    def after(game, action):
        (game := game.copy()).step(action)
        return game

    orders, by_deal = set(permutations(rules["pack"])), defaultdict(list)
    for deck in orders:
        hands = (deck[:3], deck[3:6]) if variant == PINOCHLE else (deck[:6:2], deck[1:6:2])
        by_deal[*(tuple(sorted(hand)) for hand in hands), deck[6:]].append(deck)
    dealt = [(envs.new_game(variant, decks=[decks[0]], dealer=0, **rules), len(decks)) for decks in by_deal.values()]
    return value(dealt) / len(orders)


@pytest.mark.parametrize(
    ("variant", "rules"),
    [
        (PINOCHLE, {"pack": ["KS", "KS", "QS", "QS", "9S", "9S", "JD", "JD"], "must_beat": "always"}),
        (PINELLA, {"pack": ["5H", "6H", "6H", "7H", "7H", "JK", "JK", "8H"], "forced_opening": False}),
    ],
)
def test_with_dixes_and_wilds_a_best_response_is_the_one_found_by_hand(variant, rules):
    rules = rules | {"hand_size": 3}
    by_hand = np.mean([best_response_by_hand(variant, rules, seat) for seat in range(2)])
    assert arena.exploitability(variant, "random", **rules) == pytest.approx(by_hand)


@pytest.mark.parametrize("agent", ["heuristic", "champion,temperature=3", "equilibrium"])
def test_a_benchmark_estimates_the_exact_margin(agent):
    exact = arena.exact_margin(PINOCHLE, agent, "random", **TINY)
    low, high = arena.benchmark(PINOCHLE, [agent, "random"], deals=4000, **TINY).pairs[0].interval
    assert low - 0.3 < exact < high + 0.3
    assert 0 < exact == -arena.exact_margin(PINOCHLE, "random", agent, **TINY)


def test_a_bot_is_measured_as_it_plays_and_not_by_its_softmax():
    greedy, at_zero, sampled = (
        arena.exploitability(PINOCHLE, f"champion{each}", **TINY) for each in ("", ",temperature=0", ",temperature=1")
    )
    assert greedy == at_zero != sampled


class Highest:
    def act(self, batch):
        return batch.legal.actions[batch.legal.starts]


class Remembering:
    """It plays its last legal action if the first card that it was dealt is an ace."""

    history = True

    def act(self, batch):
        rows, legal = batch.history(64), batch.legal
        first_cards = rows[np.arange(len(batch)), (rows[..., 2] >= 0).argmax(axis=1), 2]
        return legal.actions[legal.starts + (legal.counts - 1) * (first_cards == 0)]


class Coin:
    def act(self, batch):
        legal = batch.legal
        return legal.actions[legal.starts + np.array([random.randrange(count) for count in legal.counts])]


class WeighedCoin(Coin):
    def weigh(self, game):
        return dict.fromkeys(game.legal_moves(), 1 / len(game.legal_moves()))


class SeldomRandom:
    def act(self, batch):
        return np.where(np.random.random(len(batch)) < 0.005, Coin().act(batch), Highest().act(batch))


class Mistaken(Coin):
    def weigh(self, game):
        return {game.legal_moves()[0]: 1}


class BySeat:
    def act(self, batch):
        return batch.legal.actions[batch.legal.starts + (batch.legal.counts - 1) * batch.seats]


@pytest.mark.parametrize("agent", [Highest, Remembering])
def test_a_users_deterministic_agent_has_the_margin_of_its_own_play(agent):
    decks = sorted(set(permutations(TINY["pack"])))
    games = envs.batch_of(
        [envs.new_game(PINOCHLE, decks=[deck], dealer=seat, **TINY) for deck in decks for seat in range(2)],
        history=True,
    )
    margins, heuristic = [], agents.load("heuristic")
    while len(games):
        rewards, done = games.step(np.where(games.seats == 0, agent().act(games), heuristic.act(games)))
        margins += rewards[done, 0].tolist()
        games = games.take(np.flatnonzero(~done))
    assert arena.exact_margin(PINOCHLE, agent(), "heuristic", **TINY) == pytest.approx(100 * np.mean(margins), abs=1e-4)


def test_a_users_agent_that_plays_by_chance_is_measured_by_its_probabilities():
    assert arena.exploitability(PINOCHLE, WeighedCoin(), **TINY) == pytest.approx(20.524702)


@pytest.mark.parametrize(
    "agent", [Coin(), SeldomRandom(), Mistaken(), BySeat(), "search"], ids=lambda each: type(each).__name__
)
def test_an_agent_that_cannot_give_its_probabilities_is_refused(agent):
    with pytest.raises(ValueError, match="plays by chance"):
        arena.exploitability(PINOCHLE, agent, **TINY)


@pytest.mark.parametrize(
    ("variant", "rules", "reason"),
    [
        (PINOCHLE, {}, "too large"),
        (
            PINOCHLE,
            {"pack": "AS AS TS KS KS QS QS AD TD KD JD JD", "hand_size": 3},
            "too large: it may have 40,000,000",
        ),
        (PINELLA, envs.spec(PINELLA).named_rules["tiny"] | {"free_top_card": True}, "endless, since free_top_card"),
        (PINOCHLE, TINY | {"match": True}, "single deals"),
        ("pinella-3p", {}, "only pinochle-2p and pinella-2p"),
    ],
)
def test_rules_without_a_tree_are_refused_with_the_reason(variant, rules, reason):
    with pytest.raises(ValueError, match=reason):
        arena.exploitability(variant, "random", **rules)
    if not rules.get("match"):
        with pytest.raises(ValueError, match=reason):
            agents.load("equilibrium").check(envs.spec(variant), envs.spec(variant).options(rules))


@pytest.mark.parametrize("variant", [PINOCHLE, PINELLA])
def test_the_equilibrium_plays_a_match_and_a_game_that_is_made_from_events(variant):
    rules, agent = (
        envs.spec(variant).named_rules["tiny"] | {"match": True, "max_deals": 4},
        agents.load("equilibrium", 0),
    )
    game = envs.new_game(variant, seed=0, **rules)
    while not game.over:
        told = envs.from_events(variant, game.to_move, game.events(game.to_move), **rules)
        assert agent.weigh(told) == agent.weigh(game)
        game.play(agent.choose(game))


def test_a_tree_is_kept_on_disk_and_built_again_if_that_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "folder_for_results", lambda _: tmp_path)
    spec, builds, built = envs.spec(PINOCHLE), [], building.built
    monkeypatch.setattr(building, "built", lambda *given: builds.append(1) or built(*given))

    def leaves():
        return building._tree.__wrapped__(spec, spec.options(TINY).model_dump_json()).arrays.leaf_margins.tolist()

    assert leaves() == leaves()
    assert len(builds) == 1
    (path,) = tmp_path.iterdir()
    path.write_bytes((content := path.read_bytes())[:5000] + b"damage" + content[5006:])
    assert len(leaves()) == 11_308
    assert len(builds) == 2


def test_training_logs_the_exploitability_that_exploit_and_a_study_then_give(here, quick, capsys):
    settings = {name: value for name, value in quick.items() if name != "evaluation.every"}
    study = train.study(
        {"variant": PINOCHLE, "rules": "tiny", "steps": 3000, "seeds": [1], **settings}, out="study", jobs=1
    )
    last = trained_for(run := here / "study" / "seed=1")
    assert last["exploitability/sampled"] == pytest.approx(
        arena.exploitability(PINOCHLE, f"{run},temperature=1", **TINY)
    )
    assert study.settings[0].exploitability["greedy"].mean == pytest.approx(last["exploitability/greedy"])
    assert "Exploitability, sampled" in study.as_markdown()
    assert (here / "study" / "exploitability.png").is_file()
    capsys.readouterr()
    assert main(["exploit", PINOCHLE, str(run), "--rules", "tiny", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["exact"] == pytest.approx(last["exploitability/greedy"])
    assert not (here / "runs").exists()
