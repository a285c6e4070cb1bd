"""The path that feeds a GPU, followed as far as it can be without one."""

from unittest.mock import Mock

import numpy as np
import pytest
import torch

from meldzoo import envs
from meldzoo.agents.networks.built_in import BuiltInNetwork
from meldzoo.arena.playing import play_games
from meldzoo.train import trainer as training
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.config import resolve
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.runtime.transfer import DeviceTransfer
from meldzoo.train.trainer import Trainer


def pretend_to_pin(monkeypatch):
    """Memory that is staged begins as rubbish, so that all of it must be written."""
    build, staged = DeviceTransfer.__init__, []

    def with_pins(transfer, device):
        build(transfer, device)
        transfer._pins = transfer.is_needed = True

    def staging(transfer, shape, dtype):
        staged.append(dtype)
        return torch.full(shape, torch.nan if dtype.is_floating_point else -9999, dtype=dtype)

    monkeypatch.setattr(DeviceTransfer, "__init__", with_pins)
    monkeypatch.setattr(DeviceTransfer, "staging", staging)
    monkeypatch.setattr(torch.Tensor, "is_pinned", lambda tensor: False)
    monkeypatch.setattr(torch.cuda, "current_stream", Mock())
    return staged


@pytest.mark.parametrize("more", [{"precision": "bfloat16"}, {"network.class": "user_networks:Tied"}], ids=str)
def test_staged_inputs_give_the_weights_of_those_that_are_written_in_place(more, quick, monkeypatch):
    def weights():
        trainer = Trainer(resolve("pinochle-2p", quick | more | {"deals": 4, "opponents.heuristic": 1}), Ranks())
        trainer.lanes = 2
        trainer.update()
        return torch.nn.utils.parameters_to_vector(trainer.network.parameters())

    in_place, staged = weights(), pretend_to_pin(monkeypatch)
    assert weights().equal(in_place)
    assert torch.int32 in staged


@pytest.mark.parametrize(
    ("variant", "more"),
    [("auction-pinochle-4p", {}), ("pinella-2p", {"algorithm": "dmc"})],
    ids=str,
)
def test_an_update_never_waits_for_the_device_until_its_steps_are_made(variant, more, quick, monkeypatch):
    """Tensors on PyTorch's `meta` device have no values, so reading one fails, and so does mixing it with the CPU's."""
    arrangement = Trainer(resolve(variant, quick), Ranks()).network.arrangement()
    monkeypatch.setattr(training, "pick_device", lambda name: torch.device("meta"))
    monkeypatch.setattr(training, "seeded", lambda *_: torch.enable_grad())
    monkeypatch.setattr("meldzoo.agents.networks.building.seeded", lambda *_: torch.enable_grad())
    monkeypatch.setattr(BuiltInNetwork, "arrangement", lambda network: arrangement)
    monkeypatch.setattr("meldzoo.train.algorithms.adam.FUSED_ON", ["meta"])
    monkeypatch.setattr(
        DeviceTransfer, "fetch", lambda _, *tensors: lambda: [np.zeros(len(each), "f4") for each in tensors]
    )
    monkeypatch.setattr(Learner, "figures", lambda learner: {"value_loss": 0})
    trainer = Trainer(resolve(variant, quick | more | {"dmc.minibatches": 2}), Ranks())
    played = play_games(envs.make_batch(variant, 2, seed=0), [trainer.collector], lanes=trainer.lanes)
    learner = trainer.learner(np.random.default_rng(0))
    trainer.algorithm.update(trainer.collector.rollout(played.outcomes.rewards), learner)
    assert len(trainer.optimizer._norms) == 2
    with pytest.raises(RuntimeError, match="meta"):
        trainer.optimizer.check()


def test_one_lane_is_stepped_while_the_other_is_being_decided():
    calls = []

    def start_acting(batch, rows):
        calls.append(("start", lane := int(batch.origins[0])))
        return lambda: calls.append(("finish", lane)) or batch.masks.argmax(axis=1)

    play_games(envs.make_batch("pinochle-2p", 2, seed=0), [Mock(start_acting=start_acting)], lanes=2)
    assert calls[:6] == [("start", 0), ("start", 1), ("finish", 0), ("start", 0), ("finish", 1), ("start", 1)]


def test_spare_rows_do_not_share_one_index():
    sent = DeviceTransfer(torch.device("cpu")).send_indices(np.array([5, 6, 7]), 8)
    assert sent.tolist() == [5, 6, 7, 5, 6, 7, 5, 6]


def test_calibration_and_an_algorithms_state_get_tensors_where_they_are_used(quick_without_ppo, monkeypatch):
    trainer = Trainer(resolve("pinochle-2p", quick_without_ppo), Ranks())
    trainer.algorithm = Mock(
        state_dict=lambda: {"average": torch.ones(1), "replay": torch.ones(1)}, load_state_dict=Mock()
    )
    checkpoint = trainer.checkpoint()
    trainer.device, trainer.network.calibrate = torch.device("meta"), Mock()
    trainer.calibrate()
    trainer.restore(
        checkpoint._replace(counters=checkpoint.counters.model_copy(update={"algorithm_on_cpu": ["replay"]}))
    )
    (state,), (inputs,) = (
        each.call_args.args for each in (trainer.algorithm.load_state_dict, trainer.network.calibrate)
    )
    assert {name: tensor.device.type for name, tensor in state.items()} == {"average": "meta", "replay": "cpu"}
    assert inputs.positions.is_meta
