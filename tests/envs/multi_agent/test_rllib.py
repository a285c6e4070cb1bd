"""The manual's RLlib script, in an environment of its own, since RLlib pins another version of Gymnasium."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import pytest

pytestmark = pytest.mark.release

MANUAL = Path(__file__).parents[3] / "docs/libraries.md"

EVERY_SEAT_IS_PAID = """
import numpy as np
from rllib_ppo import MultiAgentEnvRunner, config, envs

for keywords in [*({"variant": name} for name in envs.VARIANTS), {"variant": "pinochle-2p", "match": True}]:
    config.environment(env_config=keywords).env_runners(num_envs_per_env_runner=1)
    runner, spec = MultiAgentEnvRunner(config), envs.spec(keywords["variant"])
    (episode,) = runner.sample(num_episodes=1)
    game = runner.env.envs[0].unwrapped.get_sub_environments.game
    assert game.over and len(episode.agent_episodes) >= 2, keywords
    for agent, own in episode.agent_episodes.items():
        side = int(agent.removeprefix("player_")) % spec.sides
        margin = (game.scores[side] - np.delete(game.scores, side).mean()) / spec.points_per_reward
        expected = (1 if side == game.winner else -1) if "match" in keywords else margin
        assert own.is_terminated and np.isclose(own.get_return(), expected), (keywords, agent)
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python beside the manual's script, with RLlib installed as the manual says. It downloads about 200 MB."""
    folder, text = tmp_path_factory.mktemp("rllib"), MANUAL.read_text(encoding="utf-8")
    (script,) = re.findall(r"```python\n(# rllib_ppo\.py\n.*?)```", text, re.DOTALL)
    (requirement,) = re.findall(r"pip install '(ray\[rllib\][^']*)'", text)
    (folder / "rllib_ppo.py").write_text(script, encoding="utf-8")
    # With this setting, a call that needs a Ray cluster fails instead of starting one.
    environment = os.environ | {"RAY_ENABLE_AUTO_CONNECT": "0"}

    def run(*arguments):
        command = [folder / "venv/bin/python", *arguments]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=1200)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    try:
        # The new environment borrows this one's libraries, so that PyTorch is not downloaded again.
        borrow = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
        (next(folder.glob("venv/lib/*/site-packages")) / "libraries.pth").write_text(borrow, encoding="utf-8")
        run("-m", "pip", "install", "--quiet", "--no-compile", requirement, f"torch=={version('torch')}")
        yield run
    finally:
        shutil.rmtree(folder / "venv")


def test_the_manuals_script_learns_to_beat_random_play(python):
    print(python("rllib_ppo.py"))  # The script itself asserts that its lead is beyond the noise.


def test_rllib_plays_every_variant_legally_and_credits_each_seat_with_its_own_reward(python):
    python("-c", EVERY_SEAT_IS_PAID)
