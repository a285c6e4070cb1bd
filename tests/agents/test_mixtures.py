"""Bots that play by chance, and those that draw a member for each deal."""

import numpy as np
import pytest
import torch

from meldzoo import agents, arena, envs, train
from meldzoo.agents.bots.mixture import Mixture

GAME = "pinochle-2p"
TINY = envs.spec(GAME).named_rules["tiny"]


class Extremes(train.Algorithm):
    """Its bot is one of two networks, which rank the actions in opposite orders."""

    def mixture(self, learner):
        opposite = learner.companion("opposite")
        opposite.follow(learner)
        with torch.no_grad():
            opposite.network.score[-1].weight.neg_()
        return [(0.25, learner), (0.75, opposite)]

    def update(self, rollout, learner):
        pass


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    settings = {"algorithm": Extremes, "rules": "tiny", "deals": 4, "evaluation.against": []}
    return train.run(GAME, out=tmp_path_factory.mktemp("mixture"), steps=1, settings=settings) / "bot.safetensors"


def test_a_mixtures_exact_margin_weighs_its_members_and_is_what_the_arena_finds(stored):
    bot = agents.load(stored)
    assert (type(bot), [chance for chance, _ in bot.mixture()]) == (Mixture, [0.25, 0.75])
    exact = sum(chance * arena.exact_margin(GAME, each, "heuristic", **TINY) for chance, each in bot.mixture())
    low, high = arena.benchmark(GAME, [stored, "heuristic"], 4000, **TINY).pairs[0].interval
    assert arena.exact_margin(GAME, stored, "heuristic", **TINY) == pytest.approx(exact)
    assert (low + high) / 2 == pytest.approx(exact, abs=high - low)


@pytest.mark.parametrize("is_rebuilt", [False, True], ids=["one game", "from events, as in the engine"])
def test_one_member_plays_a_whole_deal(stored, is_rebuilt):
    bot, firsts = agents.load(stored, seed=0), []
    members = [member for _, member in bot.mixture()]
    for seed in range(60):
        game, agree = envs.new_game(GAME, seed=seed, **TINY), np.ones(2, bool)
        while not game.over:
            shown = envs.from_events(GAME, 0, game.events(0), **TINY) if is_rebuilt and game.to_move == 0 else game
            move = bot.choose(shown)
            if game.to_move == 0:
                agree &= [member.choose(game) == move for member in members]
            game.play(move)
        assert agree.sum() == 1
        firsts.append(agree[0])
    assert 5 < sum(firsts) < 26


@pytest.mark.filterwarnings("ignore:.*does not build this module")
@pytest.mark.parametrize("by_chance", [False, True])
def test_a_saved_module_plays_as_its_file_says(by_chance, here):
    spec = envs.spec(GAME)
    module = torch.nn.Linear(spec.observation_size, spec.actions)
    path = agents.save(module, "bot.safetensors", variant=GAME, by_chance=by_chance)
    bot, game = agents.load(path, network=module), envs.new_game(GAME, seed=0)
    assert (len({bot.choose(game) for _ in range(20)}) > 1, bot.is_deterministic) == (by_chance, not by_chance)
    assert agents.load(f"{path},temperature=0", network=module).is_deterministic
