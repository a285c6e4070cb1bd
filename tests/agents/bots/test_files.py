import json
import re
import shutil

import numpy as np
import pytest
import safetensors.torch
from safetensors import safe_open

from meldzoo import agents, arena, envs, train
from meldzoo.agents.bots.files import write_bot
from meldzoo.play.session import Session
from meldzoo.play.terminal.prompt import hint_text


def rewritten(trained, path, **changes):
    with safe_open(trained / "bot.safetensors", "pt") as file:
        metadata = json.loads(file.metadata()["meldzoo"]) | changes
    safetensors.torch.save_file(
        safetensors.torch.load_file(trained / "bot.safetensors"), path, {"meldzoo": json.dumps(metadata)}
    )
    return path


def test_a_saved_bot_plays_as_before(trained, tmp_path):
    bot, batch = agents.load(trained), envs.make_batch("pinochle-2p", 64, seed=0)
    write_bot(tmp_path / "copy.safetensors", bot)
    assert np.array_equal(agents.load(tmp_path / "copy.safetensors").scores(batch), bot.scores(batch))


@pytest.mark.parametrize("length", [0, 5, 200, -100])
def test_a_file_that_is_cut_short(trained, tmp_path, length):
    (tmp_path / "bot.safetensors").write_bytes((trained / "bot.safetensors").read_bytes()[:length])
    with pytest.raises(ValueError, match="cut short"):
        agents.load(tmp_path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 3}, "upgrade meldzoo"),
        ({"observation_version": 1}, "version 1 of the observation"),
        ({"variant": "auction-3p"}, "needs a later meldzoo"),
        ({"network": {"width": 7}}, "do not fit"),
        ({"network": {"architecture": "card-v9"}}, "needs a later meldzoo"),
        ({"network": {"features_version": 9}}, "needs a later meldzoo"),
        ({"kind": "checkpoint"}, "not a meldzoo bot file"),
    ],
)
def test_a_file_from_elsewhere(trained, tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        agents.load(rewritten(trained, tmp_path / "other.safetensors", **changes))


def test_a_bot_refuses_another_variant_and_warns_of_other_rules(trained):
    with pytest.raises(ValueError, match="plays pinochle-2p, not pinochle-3p"):
        arena.benchmark("pinochle-3p", [trained, "random"], 2)
    with pytest.warns(UserWarning, match="must_beat='never', not 'always'"):
        arena.benchmark("pinochle-2p", [trained, "random"], 2, must_beat="always")


@pytest.mark.parametrize("name", ["bot.safetensors", "checkpoint.safetensors"])
@pytest.mark.parametrize("share", [0.5, 0.001])
@pytest.mark.lowest
def test_a_file_that_is_partly_zeros_is_refused(trained, tmp_path, name, share):
    run = shutil.copytree(trained, tmp_path / "run")
    content = (run / name).read_bytes()
    (run / name).write_bytes(content[: -int(share * len(content))].ljust(len(content), b"\0"))
    with pytest.raises(ValueError, match="does not match its checksum"):
        (agents.load if name.startswith("bot") else train.resume)(run)


def test_so_is_one_that_has_no_checksum(trained, tmp_path):
    content = (path := rewritten(trained, tmp_path / "old.safetensors")).read_bytes()
    agents.load(path)
    path.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))
    with pytest.raises(ValueError, match="wiped"):
        agents.load(path)


def test_a_foreign_file_is_refused_by_its_header(tmp_path):
    resource, size = pytest.importorskip("resource"), 2**31
    header = json.dumps({"big": {"dtype": "U8", "shape": [size], "data_offsets": [0, size]}}).encode()
    with (tmp_path / "big.safetensors").open("wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        file.truncate(8 + len(header) + size)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with pytest.raises(ValueError, match="not a meldzoo bot file"):
        agents.load(tmp_path / "big.safetensors")
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 1.2 * before


def test_action_values_are_not_taken_for_log_odds(quick_without_ppo, here):
    quick = quick_without_ppo
    run = train.run("pinochle-2p", steps=3000, settings=quick | {"algorithm": "dmc"})
    bot, game = agents.load(run), envs.new_game("pinochle-2p", seed=0)
    assert {move: chance for move, chance in bot.weigh(game).items() if chance} == {bot.choose(game): 1}
    seats = [None if seat == game.to_move else bot for seat in range(2)]
    assert re.fullmatch(
        rf"{bot.choose(game)}(; or play .. \(\d+\.\d points less\)){{2}}", hint_text(Session(game, seats, bot).advice())
    )
    assert (bot.prune_margin, agents.load("champion").prune_margin) == (np.inf, 4)
    train.exploit("pinochle-2p", run, out="response", steps=1, settings=quick, deals=2)
    assert agents.load("response").metadata.algorithm == "dmc"
