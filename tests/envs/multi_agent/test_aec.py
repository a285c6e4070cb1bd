"""The environment as other libraries use it."""

import numpy as np
import pytest
from pettingzoo.utils.wrappers import BaseWrapper, TerminateIllegalWrapper

from meldzoo import arena, envs
from meldzoo.envs.pinochle.rules.cards import PACK

DECK = PACK.write(PACK.cards)


class TimeLimit(BaseWrapper):
    def __init__(self, env, flags, everyone):
        super().__init__(env)
        self.flags, self.everyone, self.steps = flags, everyone, 0

    def step(self, action):
        super().step(action)
        self.steps += 1
        if self.steps == 4:
            for agent in self.agents if self.everyone else [self.agent_selection]:
                getattr(self.unwrapped, self.flags)[agent] = True


def paid(env, choose=np.argmax):
    rewards = {}
    for agent in env.agent_iter(1000):
        seen, rewards[agent], terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else choose(seen["action_mask"]))
    assert not env.agents
    return list(rewards.values())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("on_illegal", ["raise", "forfeit"])
@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("everyone", [True, False])
def test_when_a_wrapper_ends_the_episode_the_agents_retire_unpaid(on_illegal, flags, everyone):
    env = TimeLimit(envs.make("pinochle-3p", on_illegal=on_illegal), flags, everyone)
    env.reset(seed=0)
    assert (paid(env), len(env.unwrapped.game.record()["moves"])) == ([0, 0, 0], 4)
    env.reset(seed=0)
    assert any(paid(env))


def test_pettingzoos_own_forfeit_pays_what_it_says():
    env = TerminateIllegalWrapper(envs.make("pinochle-2p"), illegal_reward=-1)
    env.reset(seed=0)
    assert sorted(paid(env, np.argmin)) == [-1, 0]


@pytest.mark.parametrize("seed", [None, 3])
def test_reset_deals_the_given_decks_for_one_episode_and_accepts_other_keys(seed):
    env, game = envs.make("pinochle-2p"), envs.new_game("pinochle-2p", decks=[DECK], dealer=1)
    env.reset(seed=seed, options={"decks": [DECK], "dealer": 1, "options": 1})
    assert env.game.table(0) == game.table(0)
    with pytest.raises(ValueError, match="deck 1 has 47 cards"):
        env.reset(options={"decks": [DECK[1:]]})
    with pytest.raises(ValueError, match="give it to make"):
        env.reset(options={"must_beat": "trump"})
    env.reset()
    assert env.game.record()["decks"] == []


def test_decks_that_leave_no_move_are_refused():
    deck = DECK.copy()
    deck.insert(24, deck.pop(deck.index("9S")))
    with pytest.raises(ValueError, match="before its first move"):
        envs.make("pinochle-2p", match=True, target=10).reset(options={"decks": [deck]})


@pytest.mark.parametrize(
    "make",
    [
        envs.make,
        envs.new_game,
        lambda variant, **more: envs.make_batch(variant, 1, **more),
        lambda variant, **more: arena.benchmark(variant, ["random", "random"], **more),
    ],
)
def test_an_unknown_keyword_is_pythons_usual_type_error_and_bad_input_too(make):
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as fault:
        make("pinochle-2p", frameskip=1)
    assert isinstance(fault.value, ValueError)


def test_an_action_may_come_as_an_array_of_one():
    env, batch = envs.make("pinochle-2p", on_illegal="forfeit"), envs.make_batch("pinochle-2p", 1, seed=0)
    env.reset(seed=0)
    for shape in [(), (1,), (1, 1)]:
        action = batch.masks.argmax()
        env.step(np.full(shape, action))
        batch.step([[action]])
    assert np.array_equal(env.last()[0]["observation"], batch.observations[0])
    assert len(env.game.record()["moves"]) == 3
