from pathlib import Path

import numpy as np
import pytest

from meldzoo import agents, envs, train
from meldzoo.arena.playing import play_games
from meldzoo.train.config import resolve
from meldzoo.train.config.settings import Positions
from meldzoo.train.matches import MatchDeals
from meldzoo.train.positions import Dealer
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer


def played_deals(variant, **options):
    mix, random = envs.RuleMix(variant, options.pop("rule_mix", {}), match=True, **options), np.random.default_rng(0)
    dealer = Dealer(mix, Positions(), Path.cwd(), matches := MatchDeals(mix, 0.25), history=False)
    first = dealer.deal(dealer.draw(np.arange(400, dtype=np.uint64), random), random, 1).until_next_deal()
    outcomes = play_games(first.copy(), [agents.load("heuristic")]).outcomes
    return first, outcomes, matches.rewards(first, outcomes)


@pytest.mark.parametrize("variant", ["pinochle-4p", "pinochle-3p"])
def test_each_game_is_one_deal_which_far_from_the_target_pays_about_its_margin(variant):
    first, outcomes, rewards = played_deals(variant, target=100_000)
    sides, is_match = first.spec.sides, first.state_array["match"]
    gained = outcomes.scores[:, :sides] - first.opening_scores()
    margins = (gained * sides - gained.sum(axis=1, keepdims=True)) / (sides - 1) / 100
    assert (outcomes.deals == 1).all()
    assert 0.18 < 1 - is_match.mean() < 0.32
    assert rewards[~is_match, :sides] == pytest.approx(margins[~is_match], abs=1e-5)
    is_close = is_match & (np.ptp(first.opening_scores(), axis=1) < 1000)
    assert np.corrcoef(rewards[is_close, 0], margins[is_close, 0])[0, 1] > 0.95
    assert rewards[is_close, 0].std() == pytest.approx(margins[is_close, 0].std(), rel=0.2)


def test_the_deal_that_wins_a_match_pays_whatever_its_margin():
    first, outcomes, rewards = played_deals("pinochle-2p")
    won = outcomes.won & first.state_array["match"][:, None]
    gained = outcomes.scores - first.opening_scores()
    assert (won & (gained < gained[:, ::-1])).sum() > 3
    assert (rewards[won] > 0).all()


@pytest.mark.parametrize(
    ("more", "is_by_deal"),
    [({}, True), ({"matches.by_deal": False}, False), ({"reward": "user_hooks:seven"}, False)],
    ids=str,
)
def test_whole_matches_are_kept_for_those_who_ask_and_for_a_reward_function(more, is_by_deal, quick):
    trainer = Trainer(resolve("pinochle-2p", quick | more | {"rules.match": True}), Ranks())
    assert (trainer.games, trainer.bot().metadata.has_match_equity) == (32 if is_by_deal else 4, is_by_deal)
    assert trainer.update()["losses/entropy"] > 0


@pytest.mark.parametrize("variant", ["pinochle-2p", "pinella-2p"])
@pytest.mark.parametrize("match", [False, True])
@pytest.mark.slow
def test_only_a_bot_that_has_met_the_score_heeds_it(variant, match, quick, here):
    bot = agents.load(train.run(variant, steps=1, settings=quick | {"rules.match": match}))
    batch = envs.make_batch(variant, 8, seed=0, match=True, scores=[900, 200])
    assert np.array_equal(bot.scores(batch), bot.scores(batch.copy(match=False))) != match
