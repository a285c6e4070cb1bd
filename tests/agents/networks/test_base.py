import numpy as np
import pytest
import safetensors.torch
import torch
from user_networks import Misshapen, OnFeatures, Privileged, Remembering

from meldzoo import agents, envs, train
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer


def test_the_softmax_over_legal_actions_survives_extreme_scores():
    chances = agents.log_softmax(torch.tensor([1e4, -1e4, -1e4, -1e4, -1e4]), torch.tensor([0, 0, 1, 1, 1])).exp()
    assert chances.tolist() == pytest.approx([1, 0, 1 / 3, 1 / 3, 1 / 3])


def weights(run):
    return safetensors.torch.load_file(run / "bot.safetensors")


@pytest.mark.parametrize(
    ("network", "more"),
    [
        (OnFeatures, {"algorithm": "dmc"}),
        (Remembering, {"opponents.pool": 1, "pool.size": 1}),
        (Privileged, {}),
        (Privileged, {"precision": "bfloat16"}),
    ],
)
@pytest.mark.lowest
def test_a_subclass_trains_every_weight_resumes_exactly_and_plays(here, quick_without_ppo, network, more):
    section = {more.get("algorithm", "ppo"): {"anneal": False, "minibatches": 2}}
    settings = quick_without_ppo | more | section | {"network.class": network}
    run = train.run("pinochle-2p", steps=1, settings=settings)
    early = {key: tensor.clone() for key, tensor in weights(run).items()}
    late = weights(train.resume(run, steps=3000))
    unbroken = weights(train.run("pinochle-2p", steps=3000, settings=settings))
    assert [key for key in late if not late[key].equal(unbroken[key]) or late[key].equal(early[key])] == []
    bot, game = agents.load(run, network=network), envs.new_game("pinochle-2p", seed=0)
    assert bot.choose(game) in game.legal_moves()
    assert ("losses/belief" in read_metrics(run)[-1]) == (network is Privileged)


def test_a_network_is_given_what_the_batch_shows():
    batch = envs.make_batch("pinella-2p", 4, seed=0, history=True)
    inputs, features = agents.inputs_of(batch, network := Remembering("pinella-2p")), batch.features()
    shown = [batch.observations, features.positions, batch.legal.actions, features.actions, batch.legal.rows]
    shown = [each.copy() for each in [*shown, batch.history(network.history)]]
    batch.step(batch.masks.argmax(axis=1))
    assert all(map(np.array_equal, inputs, shown))


def test_the_critic_sees_the_true_hands_in_training_and_nothing_at_the_table(quick):
    trainer = Trainer(resolve("pinochle-2p", quick | {"network.class": Privileged}), Ranks())
    game = envs.new_game("pinochle-2p", seed=0)
    trainer.collector.act(envs.batch_of([game]))
    other = trainer.network.shown.pop().hands[0, 1].int()
    assert np.repeat(game.spec.cards, other).tolist() == sorted(game.hand(1 - game.to_move), key=game.spec.cards.index)
    trainer.network.shown.clear()
    assert trainer.bot().evaluate(envs.batch_of([game])).values.shape == (1,)
    assert trainer.network.shown == []


@pytest.mark.parametrize("features", [True, False])
def test_the_features_can_be_withheld(here, quick, features):
    run = train.run(
        "pinochle-2p", steps=1, settings=quick | {"network.class": OnFeatures, "network.features": features}
    )
    bot = agents.load(run, network=OnFeatures)
    bot.act(envs.make_batch("pinochle-2p", 8, seed=0))
    assert (bot.network.seen.positions.any(), bot.network.seen.action_features.any()) == (features, features)


def test_without_features_the_built_in_network_can_still_tell_actions_apart(here, quick):
    run = train.run("pinella-2p", steps=1, settings=quick | {"network.features": False, "deals": 8})
    game = envs.new_game("pinella-2p", seed=0, forced_opening=False, free_top_card=True)
    with pytest.warns(UserWarning, match="other rules"):
        chances = agents.load(run).weigh(game)
    assert chances["draw"] != chances["take 1"]
    assert not weights(run)["read_summary.weight"][:, -20:].any()


@pytest.mark.parametrize(
    ("fault", "cause"), [("tuple", "must return an agents.Output"), ("short", "scores of shape"), ("", "no values")]
)
def test_a_wrong_output_is_named(here, quick, fault, cause):
    with pytest.raises(ValueError, match=cause):
        train.run(
            "pinochle-2p", steps=1, settings=quick | {"network.class": Misshapen, "network.arguments.fault": fault}
        )


def test_a_class_that_has_no_name_to_import_is_refused(quick):
    class Local(OnFeatures):
        pass

    with pytest.raises(ValueError, match="top of a module"):
        resolve("pinochle-2p", {"network.class": Local})


@pytest.mark.parametrize("rules", ["usual", "named"])
def test_history_true_shows_the_whole_deal(variant, rules):
    class Reading(agents.Network):
        history = True

        def __init__(self):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.zeros(1))

    spec, player = envs.spec(variant), agents.load("random", 0)
    options = next(iter(spec.named_rules.values()), {}) if rules == "named" else {}
    batch, network = envs.make_batch(variant, 16, seed=0, history=True, **options), Reading()
    while len(batch):
        kinds = agents.inputs_of(batch, network).history[..., 1]
        assert (kinds == spec.event_kinds.index("deal")).any(dim=1).all()
        batch = batch.take(np.flatnonzero(~batch.step(player.act(batch))[1]))


@pytest.mark.parametrize(("variant", "move"), [("pinella-2p", "take 1"), ("double-deck-pinochle-4p", "bid")])
def test_the_longest_kinds_of_deal_fit_the_history(variant, move):
    """Pinella goes on to its last discard, and an auction through every bid."""
    game = envs.new_game(
        variant, seed=0, **({"free_top_card": True, "forced_opening": False} if "take" in move else {"min_bid": 100})
    )
    while not game.over:
        moves = game.legal_moves()
        game.play(next((each for each in moves if each.startswith((move, "discard"))), moves[0]))
    assert game.spec.deal_rows / 3 < sum(len(event["cards"]) or 1 for event in game.events(0)) <= game.spec.deal_rows
