"""Outside programs as agents."""

import json
import os
import sys
import time
from pathlib import Path

import psutil
import pytest

from meldzoo import agents, envs, train
from meldzoo.cli import main
from meldzoo.common.processes.piped import Piped, close_all, split_command

FIRST_MOVE = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    with open("requests.jsonl", "a") as file:
        file.write(line)
    print(json.dumps({"id": request["id"], "move": request["legal"][0]}), flush=True)
"""


def name_of(script, here):
    (here / "a, b+c.py").write_text(script)
    return f'program,command="{sys.executable}" "a, b+c.py",seconds=60'


def test_it_is_told_what_its_seat_knows_of_the_current_deal(here):
    game = envs.new_game("pinella-2p", seed=0, match=True, hand_size=15)
    while game.table(0)["deal"] == 1 or len(game.legal_moves()) == 1:
        game.play(agents.load("heuristic").choose(game))
    with agents.load(name_of(FIRST_MOVE, here)) as program:
        assert program.choose(game) == game.legal_moves()[0]
    request, seat = json.loads((here / "requests.jsonl").read_text()), game.to_move
    assert (
        request.pop("events") == game.events(seat)[-len(json.loads((here / "requests.jsonl").read_text())["events"]) :]
    )
    assert request == {
        "id": 1,
        "format": 1,
        "variant": "pinella-2p",
        "rules": game.options,
        "seat": seat,
        "scores": list(game.scores),
        "legal": game.legal_moves(),
        "table": game.table(seat),
        "view": game.view(seat),
    }


WITH_A_CHILD = """
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
open("pids", "w").write(f"{os.getpid()} {child.pid}")
print("my last words", file=sys.stderr, flush=True)
"""


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("rest", "seconds", "cause"),
    [
        ("time.sleep(600)", 2, "gave no answer in 2 seconds"),
        ("sys.exit(3)", 600, "ended with the status 3"),
        ("print('Welcome!', flush=True); time.sleep(600)", 600, "printed 'Welcome!'"),
        ("while True: print('x' * 9999, end='')", 600, "more than 1,000,000 bytes"),
        ('print(\'{"id": 5, "move": "pass"}\', flush=True); time.sleep(600)', 600, "with the id 5"),
        ('print(\'{"error": "no idea"}\', flush=True); time.sleep(600)', 600, "the error 'no idea'"),
    ],
)
@pytest.mark.slow
def test_a_program_that_fails_gets_a_fault_with_its_last_words_and_leaves_no_process(rest, seconds, cause, here):
    program = agents.Program([sys.executable, "-c", WITH_A_CHILD + rest], seconds, name="bad")
    with pytest.raises(agents.AgentFault, match=f"the agent bad .*{cause}.*my last words"):
        program.choose(envs.new_game("pinochle-2p", seed=0))
    pids, deadline = [int(pid) for pid in (here / "pids").read_text().split()], time.monotonic() + 30
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not any(map(is_running, pids))


def test_an_illegal_move_is_a_fault_and_after_any_other_the_program_starts_anew(here):
    script = 'import sys; input(); print(\'{"move": "dix"}\')'
    program, game = agents.Program([sys.executable, "-c", script]), envs.new_game("pinochle-2p", seed=0)
    for cause in ("moved illegally", "ended with the status 0", "moved illegally"):
        with pytest.raises(agents.AgentFault, match=cause):
            program.choose(game)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("program", "command is missing"),
        ("program,command=", "needs a command"),
        ('program,command=a "b', "No closing quotation"),
        ("program,command=a,seconds=0", "greater than 0"),
        ("program,comand=a", "command"),
        ("program,command=no-such-program; echo", "could not be started"),
    ],
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        agents.load(name).choose(envs.new_game("pinochle-2p", seed=0))


@pytest.mark.parametrize("form", ["{}", "search,base=champion+{}", "{}+random"])
def test_a_saved_game_never_runs_a_command(form, here, capsys):
    players = [None, *[form.format(name_of(FIRST_MOVE, here))] * 3]
    (here / "a.json").write_text(json.dumps(envs.new_game("pinochle-4p").record() | {"players": players}))
    assert main(["play", "--resume", "a.json"]) == 2
    assert ("never runs a command" in capsys.readouterr().err, (here / "requests.jsonl").exists()) == (True, False)


def test_a_command_is_found_in_its_folder_and_split_as_the_system_would(here, monkeypatch):
    (folder := here / "O'Brien").mkdir()
    is_windows = sys.platform == "win32"
    (folder / "bot.py").write_text(FIRST_MOVE)
    script = folder / ("bot.cmd" if is_windows else "bot")
    script.write_text(("@" if is_windows else "#!/bin/sh\n") + f'"{sys.executable}" bot.py\n')
    script.chmod(0o755)
    game = envs.new_game("pinochle-2p", seed=0)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    for command in (f"./{script.name}", "bot", f'"{sys.executable}" "{folder / "bot.py"}"'):
        with agents.Program(command, folder=folder) as program:
            assert program.choose(game) == game.legal_moves()[0]
    monkeypatch.setattr(sys, "platform", "win32")
    command = r"""node C:\Users\O'Brien\bot.js "a b" #1"""
    assert split_command(command) == ["node", r"C:\Users\O'Brien\bot.js", "a b", "#1"]


def test_a_program_that_answers_and_ends_without_reading_is_heard():
    script = 'import os; os.close(0); print(\'{"move": "draw"}\')'
    piped = Piped([sys.executable, "-c", script], Path.cwd(), 100)
    while piped.status is None:
        time.sleep(0.01)
    assert json.loads(piped.ask(b"{}\n", 60)) == {"move": "draw"}
    close_all([piped])


def test_it_can_be_trained_against(here, quick):
    settings = quick | {"deals": 4, "opponents": {"self": 0, name_of(FIRST_MOVE, here): 1}, "evaluation.against": []}
    train.run("pinochle-2p", steps=1, settings=settings)
    assert len((here / "requests.jsonl").read_text().splitlines()) > 4 * 12
