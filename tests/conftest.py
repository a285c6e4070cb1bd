import os
import signal

import pytest

from meldzoo import envs
from meldzoo.envs import registry

os.environ["OMP_NUM_THREADS"] = "1"  # Or one busy core slows every network many times over.
os.environ |= {"MLFLOW_DISABLE_TELEMETRY": "true", "WANDB_ERROR_REPORTING": "false"}
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it, and some tests send it.


registry.GAMES.append(registry.Row("toy_game", ("toy-5p",)))


def pytest_collection_modifyitems(items):
    """Compiling for another processor takes the longest, so it begins first, while the other core does the rest."""
    items.sort(key=lambda item: "on_another_processor" not in item.name)


@pytest.fixture(scope="session", autouse=True)
def own_data_folder(tmp_path_factory):
    """The runs that the tests begin are not added to those that the user trusts."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(params=envs.VARIANTS)
def variant(request):
    return request.param


@pytest.fixture(scope="session")
def quick():
    """Settings for a run of a second or so."""
    return {"device": "cpu", "deals": 32, "ppo.minibatches": 2, "evaluation.deals": 8, "evaluation.every": 3000}


@pytest.fixture(scope="session")
def quick_without_ppo(quick):
    return {name: value for name, value in quick.items() if not name.startswith("ppo.")}


@pytest.fixture(scope="session")
def trained(tmp_path_factory, quick):
    """A finished run of pinochle-2p. Copy it before changing it."""
    from meldzoo import train

    return train.run("pinochle-2p", out=tmp_path_factory.mktemp("trained"), steps=8000, seed=1, settings=quick)


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
