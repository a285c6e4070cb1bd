"""The engine, and the two examples in JavaScript."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from meldzoo import agents, arena, envs
from meldzoo.agents.outside.engine import answers
from meldzoo.agents.outside.requests import MOST_LINE_BYTES, request_of

ENGINE = [sys.executable, "-m", "meldzoo.cli", "engine"]
EXAMPLES = Path(__file__).parents[3] / "examples"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def line(game=None, **changes):
    return json.dumps({"id": 7} | request_of(game or envs.new_game("pinochle-2p", seed=0, dealer=1)) | changes).encode()


def test_an_answer_has_the_move_and_the_weights_and_warns_of_unmet_rules():
    game, champion = envs.new_game("pinochle-2p", seed=0, match=True, scores=[900, 950]), agents.load("champion@0.2")
    house = envs.new_game("pinochle-2p", seed=0, must_beat="always")
    with pytest.warns(UserWarning, match="other rules"):
        first, second = answers(champion, io.BytesIO(b"\xef\xbb\xbf" + line(game) + b"\r\n\n" + line(house)))
    assert first == {"id": 7, "move": champion.choose(game), "weights": champion.weigh(game)}
    assert "must_beat" in second["caveats"][0]


@pytest.mark.parametrize(
    ("bad", "number", "cause"),
    [
        (lambda: b"play AS", None, "not JSON"),
        (lambda: b"\xff\xfe\x00", None, "not JSON"),
        (lambda: b"[" * 100_000, None, "not JSON"),
        (lambda: b'{"id": NaN}', None, "not JSON"),
        (lambda: b"[1]", None, "is a JSON object"),
        (lambda: b"x" * (3 * MOST_LINE_BYTES), None, "1,000,000 bytes"),
        (lambda: b'{"id": "a"}', "a", "variant is missing"),
        (lambda: line(format=2), 7, "reads up to 1"),
        (lambda: line(rule={}), 7, "did you mean 'rules'"),
        (lambda: line(rules={"seed": 3}), 7, "unknown option 'seed'"),
        (lambda: line(seat=1), 7, "event 2"),
        (lambda: line(events=envs.new_game("pinochle-2p", seed=0, dealer=0).events(0)), 7, "the turn of seat 1"),
    ],
)
def test_a_bad_line_gets_its_cause_and_the_engine_goes_on(bad, number, cause):
    error, answer = answers(agents.load("heuristic"), io.BytesIO(bad() + b"\n" + line() + b"\n"))
    assert (error["id"], cause in error["error"], answer["id"], "move" in answer) == (number, True, 7, True)


def test_the_manuals_request_is_a_true_one():
    page = (EXAMPLES.parent / "docs/programs.md").read_text(encoding="utf-8")
    request = json.loads(page.split("```json")[1].partition("```")[0])
    assert request == {"id": 1} | request_of(envs.new_game("pinochle-2p", seed=1))


def test_a_line_that_is_too_long_is_refused_before_its_end_has_come():
    requests = io.BytesIO(b"x" * (5 * MOST_LINE_BYTES))
    assert "error" in next(answers(agents.load("random"), requests))
    assert requests.tell() == MOST_LINE_BYTES + 1


def test_standard_output_carries_nothing_but_answers(here):
    (here / "loud.py").write_text(
        "import os\nprint('hello')\n"
        "class Bot:\n"
        "    def __init__(self, place):\n        self.place = place\n"
        "    def choose(self, game):\n        os.write(1, b'noise')\n        return game.legal_moves()[self.place]\n"
    )
    done = subprocess.run([*ENGINE, "loud:Bot,place=1"], input=line() + b"\n", capture_output=True, check=True)
    assert json.loads(done.stdout)["move"] == json.loads(line())["legal"][1]
    assert b"noise" in done.stderr


@pytest.mark.slow
def test_the_engine_as_a_program_plays_move_for_move_as_the_champion():
    champion = agents.load("champion")
    with agents.Program([*ENGINE, "champion"], seconds=600) as program:
        for variant in envs.VARIANTS:
            game = envs.new_game(variant, seed=1, match=True, max_deals=2)
            while not game.over:
                move = champion.choose(game)
                assert program.choose(game) == move
                game.play(move)


@needs_node
@pytest.mark.slow
def test_the_app_in_javascript_gets_its_moves():
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = subprocess.check_output(["node", EXAMPLES / "app.mjs"], env=os.environ | {"PATH": path}, text=True)
    assert printed.count("The bot's move is play") == 2


@needs_node
def test_the_bot_in_javascript_plays_in_the_arena_as_its_twin_in_python():
    class Twin:
        def choose(self, game):
            return "pass" if "pass" in game.legal_moves() else game.legal_moves()[-1]

    with agents.Program(["node", EXAMPLES / "bot.mjs"]) as bot:
        program, twin = arena.benchmark("pinochle-2p", [bot, Twin()], 3, against="heuristic").pairs
    assert program.points_per_deal == twin.points_per_deal != 0
