"""The script that makes the champions, on a tiny scale."""

import champions
import distil
import numpy as np
import pytest
from champions import RECIPES, Distil, Run, Teacher, Widen
from drawn_rules import mix_file
from widen import widen

from meldzoo import agents, envs
from meldzoo.agents.bots.champion import champion_file
from meldzoo.train.config import Request
from meldzoo.train.effects import check_effects


@pytest.mark.parametrize("variant", ["pinella-4p", "pinochle-2p"])
def test_a_widened_bot_scores_every_move_as_it_did(variant, here):
    widen(champion_file(variant, "champion@0.2"), here / "wide.safetensors", width=160, action_width=96)
    narrow, wide = agents.load("champion@0.2"), agents.load(here / "wide.safetensors")
    assert (wide.metadata.network.width, wide.metadata.network.action_width) == (160, 96)
    batch = envs.make_batch(variant, 16, seed=0)
    for _ in range(20):
        np.testing.assert_allclose(wide.scores(batch), narrow.scores(batch), atol=1e-3)
        batch.step(narrow.act(batch))


@pytest.mark.parametrize("variant", envs.VARIANTS)
def test_each_recipe_has_valid_settings_and_trains_a_teacher_before_it_names_one(variant):
    teachers = {champions.FIRST, "itself", None}
    for step in RECIPES[variant]:
        if isinstance(step, Run | Teacher):
            source = mix_file(variant) if isinstance(step, Run) else variant
            settings = (champions.with_allowed_mix(step, variant) if isinstance(step, Run) else step).settings
            config = (request := Request.read(source, {"variant": variant} | settings)).config()
            check_effects([(request, config)])
            assert bool(config.rule_mix) == isinstance(step, Run)
        if isinstance(step, Teacher):
            teachers.add(step.name)
        if isinstance(step, Distil):
            assert set(step) <= teachers


@pytest.mark.slow
def test_every_kind_of_step_leads_to_a_bot_that_mostly_plays_as_the_champion(here, monkeypatch):
    monkeypatch.setattr(distil, "GAMES", 32)
    monkeypatch.setattr(distil, "RATE", 1e-4)
    small = {"deals": 32, "evaluation.against": [], "ppo.learning_rate": 1e-4}
    recipe = [
        Run(0.002, small),
        Widen({"action_width": 80}),
        Teacher("sesta", 0.002, champions.TEACHING | champions.PINELLONE | small),
        Distil("itself", pinellone="sesta"),
    ]
    bot = agents.load(champions.follow(recipe, "pinella-2p", here))
    assert bot.metadata.network.action_width == 80
    assert "sesta" in bot.metadata.rule_mix["close_needs"]
    first, batch, agreed = agents.load(champions.FIRST), envs.make_batch("pinella-2p", 64, seed=0), []
    for _ in range(40):
        agreed.append(bot.act(batch) == (actions := first.act(batch)))
        batch.step(actions)
    assert np.mean(agreed) > 0.8
