import json
import sys

import pytest
import safetensors.torch
import user_networks

from meldzoo import agents, envs, train
from meldzoo.cli import main


def weights(run):
    return safetensors.torch.load_file(run / "bot.safetensors")


@pytest.mark.parametrize(("name", "algorithm"), [("Tied", "ppo"), ("Tied", "dmc"), ("Lazy", "ppo"), ("Odd", "ppo")])
@pytest.mark.lowest
def test_an_ordinary_module_trains_saves_and_repeats(here, quick_without_ppo, name, algorithm):
    settings = quick_without_ppo | {"network.class": f"user_networks:{name}", "algorithm": algorithm}
    settings |= {"opponents.pool": 1, "pool.size": 1, algorithm: {"anneal": False, "minibatches": 2}}
    run = train.run("pinochle-2p", steps=1, settings=settings)
    early = {key: tensor.clone() for key, tensor in weights(run).items()}
    late, unbroken = (
        weights(train.resume(run, steps=4000)),
        weights(train.run("pinochle-2p", steps=4000, settings=settings)),
    )
    assert [key for key in late if not late[key].equal(unbroken[key])] == []
    assert [key for key in late if late[key].equal(early[key])] == ["own.floor"] * (name == "Odd")
    game = envs.new_game("pinochle-2p", seed=0)
    assert agents.load(run, network=getattr(user_networks, name)).choose(game) in game.legal_moves()


def test_a_bot_file_imports_nothing(here, quick, monkeypatch):
    run = train.run("pinochle-2p", steps=1, settings=quick | {"network.class": "user_networks:Tied"})
    monkeypatch.delitem(sys.modules, "user_networks")
    with pytest.raises(ValueError, match="pass the class"):
        agents.load(run)
    assert "user_networks" not in sys.modules


def test_scores_of_the_wrong_shape_are_refused(here, quick):
    settings = quick | {"network.class": "user_networks:Tied", "network.arguments.extra": 1}
    with pytest.raises(ValueError, match="must return scores of shape"):
        train.run("pinochle-2p", steps=1, settings=settings)


def test_each_bot_finds_its_class_among_those_named(here, quick, capsys):
    for name in ("Tied", "Lazy"):
        train.run("pinochle-2p", out=name, steps=1, settings=quick | {"network.class": f"user_networks:{name}"})
    both = ["--network=user_networks:Lazy", "--network=user_networks:Tied"]
    assert main(["benchmark", "pinochle-2p", "Tied", "Lazy", "--deals=2", "--json", *both]) == 0
    assert len(json.loads(capsys.readouterr().out)["ratings"]) == 2
    small = ["--steps=1", *(f"--set={name}={value}" for name, value in quick.items()), *both]
    assert main(["train", "pinochle-2p", "--out=c", "--set=opponents.Tied=1", "--set=start_from=Lazy", *small]) == 0
    assert main(["train", "--resume=c", "--steps=3000"]) == 0
    assert main(["exploit", "pinochle-2p", "Tied", "--deals=2", *small]) == 0
    assert weights(here / "c").keys() == weights(here / "Lazy").keys()
