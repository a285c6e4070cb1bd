"""What an algorithm may keep and choose: buffers, companions, who acts, and which policy is the bot."""

import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import safetensors.numpy

from meldzoo import agents, arena, envs, train
from meldzoo.agents.networks.storage import read_metadata
from meldzoo.train.config import resolve
from meldzoo.train.config.settings import BUILT_IN_ALGORITHMS
from meldzoo.train.replay import Games, ReplayBuffer
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.checkpoint import Counters
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer

# So that a few updates fill the buffers, change the reference and replace a member.
SOON = {
    "rnad": {"updates": 2},
    "dqn": {"buffer_games": 40, "target_updates": 2},
    "nfsp": {"buffer_games": 40, "reservoir_games": 40},
    "psro": {"updates": 1, "decks": 4, "members": 3},
}


def small(algorithm, **more):
    own = {"minibatches": 2} | SOON.get(algorithm, {})
    evaluation = {"deals": 2, "against": ["random"], "every": 10**9}
    return {"algorithm": algorithm, algorithm: own, "device": "cpu", "deals": 16, "evaluation": evaluation} | more


def tensors(run):
    return {name: each.tobytes() for name, each in safetensors.numpy.load_file(run / "checkpoint.safetensors").items()}


@pytest.mark.parametrize("algorithm", BUILT_IN_ALGORITHMS[2:])
def test_it_learns_in_every_variant(algorithm, variant):
    trainer = Trainer(resolve(variant, small(algorithm, deals=2, steps=10**6)), Ranks())
    before = [weights.clone() for weights in trainer.network.parameters()]
    figures = [trainer.update() for _ in range(2)][-1]
    assert np.isfinite(list(figures.values())).all()
    assert any((now != then).any() for now, then in zip(trainer.network.parameters(), before, strict=True))


@pytest.mark.parametrize("algorithm", BUILT_IN_ALGORITHMS[1:])
def test_it_resumes_bit_for_bit_from_a_checkpoint(algorithm, here):
    settings = small(algorithm, rules="tiny", deals=24) | {"evaluation.every": 900}
    unbroken = train.run("pinochle-2p", steps=2500, settings=settings)
    stopped = train.run("pinochle-2p", steps=2500, settings=settings, callbacks=[lambda steps, _: steps > 900])
    assert read_metrics(stopped)[-1]["steps"] < 2000
    assert tensors(train.resume(stopped)) == tensors(unbroken)


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", [pytest.param("nfsp", marks=pytest.mark.release), "psro"])
def test_two_workers_resume_bit_for_bit_after_being_killed(algorithm, here):
    """These two keep the most: buffers in each worker, companions with optimizers, and tensors of their own."""
    settings = small(algorithm, workers=2, checkpoint_seconds=0)
    unbroken, run = train.run("pinochle-2p", steps=30_000, settings=settings), here / "killed"
    command = [sys.executable, "-m", "meldzoo.cli", "train", unbroken / "config.yaml", "--out", run]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not (path := run / "checkpoint.safetensors").exists() or read_metadata(path, Counters).steps < 8000:
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    assert read_metadata(path, Counters).steps < 30_000
    assert tensors(train.resume(run)) == tensors(unbroken)


@pytest.mark.parametrize(
    "more",
    [
        {"variant": "pinella-2p", "opponents": {"self": 1, "heuristic": 1}},
        {"variant": "auction-pinochle-4p", "rules": {"match": True}, "rule_mix": {"pass_cards": [0, 4]}},
        {"variant": "pinochle-3p", "network": {"architecture": "history-v0"}},
    ],
    ids=lambda more: more["variant"],
)
def test_a_replayed_game_gives_the_rollout_that_it_gave_when_it_was_played(more):
    trainer, seen = Trainer(resolve(more["variant"], small("dqn", deals=4, precision="float32") | more), Ranks()), []

    def update(rollout, learner):
        (buffer := learner.buffer("all", 4)).add(rollout)
        seen.extend([rollout, learner.replay(buffer, 4)])

    trainer.algorithm.update = update
    trainer.update()
    for figures in ("values", "rewards", "scores", "chosen", "turns", "seats"):
        played, replayed = (np.sort(getattr(rollout, figures)) for rollout in seen)
        np.testing.assert_allclose(played, replayed, atol=1e-4, err_msg=figures)


class Numbered:
    """Stands for a rollout whose games are known by their streams."""

    def __init__(self, numbers):
        zeros = np.zeros(len(numbers))
        self.played = lambda: Games(np.uint64(numbers), *[zeros] * 5, np.array([b""] * len(numbers), object))


def kept(capacity, *, reservoir, seed=0):
    random = np.random.default_rng(seed)
    buffer = ReplayBuffer(capacity, reservoir=reservoir, random=lambda: random)
    for numbers in np.arange(100).reshape(4, -1):
        buffer.add(Numbered(numbers))
    return sorted(buffer.sample(1000).streams.tolist())


def test_a_replay_buffer_keeps_the_latest_games_and_no_more():
    assert (kept(10, reservoir=False), kept(500, reservoir=False)) == (list(range(90, 100)), list(range(100)))


def test_a_reservoir_keeps_every_game_with_the_same_chance():
    samples = np.array([kept(10, reservoir=True, seed=seed) for seed in range(400)])
    assert np.bincount(samples.ravel() // 25) / samples.size == pytest.approx([0.25] * 4, abs=0.025)


class Lineup(train.Algorithm):
    """The first side always makes its last legal move, through a companion."""

    def __init__(self):
        self.rollouts = []

    def lineup(self, learner):
        last = train.Actor(learner.companion("other"), lambda scores, legal, random: legal.counts - 1)
        return [train.Actor(learner), last], np.tile([1, 0], (learner.games, 1))

    def update(self, rollout, learner):
        self.rollouts.append(rollout)


def test_a_lineup_says_who_acts_and_how_for_each_side():
    trainer = Trainer(resolve("pinochle-4p", {"algorithm": Lineup, "deals": 4}), Ranks())
    trainer.update()
    (rollout,) = trainer.algorithm.rollouts
    is_last = rollout.chosen == rollout.legal.counts - 1
    assert rollout.actors.tolist() == (1 - rollout.seats % 2).tolist()
    assert (is_last[rollout.actors == 1].all(), is_last[rollout.actors == 0].all()) == (True, False)


@pytest.mark.parametrize(
    ("method", "answer", "said"),
    [
        ("lineup", lambda learner: ([train.Actor(learner)], np.ones((4, 2), int)), "places among its 1 actors"),
        ("lineup", lambda learner: learner.companion("a b"), "letters, digits and underscores"),
        ("lineup", lambda learner: learner.companion("a", rate=1), "rate"),
        ("lineup", lambda learner: learner.replay(learner.buffer("a", 9), 1), "buffer is empty"),
        ("mixture", lambda learner: [(0.5, learner)], "add up to 1"),
    ],
)
def test_a_misuse_of_the_contract_is_named(method, answer, said):
    trainer = Trainer(resolve("pinochle-2p", small("dmc", deals=4)), Ranks())
    setattr(trainer.algorithm, method, answer)
    with pytest.raises(ValueError, match=said):
        trainer.update() if method == "lineup" else trainer.bot()


@pytest.mark.parametrize(("algorithm", "play"), [("mmd", "sampled"), ("psro", "greedy"), ("dqn", "greedy")])
def test_the_bot_file_plays_as_its_curve_says(algorithm, play, here):
    run = train.run("pinochle-2p", steps=4000, settings=small(algorithm, rules="tiny"))
    bot, tiny = shutil.copy(run / "bot.safetensors", here), envs.spec("pinochle-2p").named_rules["tiny"]
    last = read_metrics(run)[-1]
    assert agents.load(bot).is_deterministic == (algorithm == "dqn") or algorithm == "psro"
    for name, tag in {bot: play, f"{bot},temperature=0": "greedy"}.items():
        assert arena.exploitability("pinochle-2p", name, **tiny) == pytest.approx(
            last[f"exploitability/{tag}"], abs=1e-3
        )
