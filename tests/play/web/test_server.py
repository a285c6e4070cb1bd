import io
import json
import shutil
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from positions import pinochle_game, played_out
from serving import Server, saved_in

from meldzoo import envs
from meldzoo.cli import main


def a_game(variant="pinochle-2p", **options):
    return envs.new_game(variant, seed=1, dealer=envs.spec(variant).seats - 1, **options)


def processes_of(server):
    """On Windows the first may be only a virtual environment's launcher, which runs the server as its child."""
    first = psutil.Process(server.process.pid)
    return [first, *first.children(recursive=True)]


def test_it_listens_on_the_loopback_address_alone(server):
    connections = [each for process in processes_of(server) for each in process.net_connections()]
    listening = [each.laddr for each in connections if each.status == "LISTEN"]
    assert (server.address, listening) == (f"http://127.0.0.1:{server.port}/", [("127.0.0.1", server.port)])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_host_or_origin_is_refused(server, headers):
    assert server.request("/api/lobby", "{}", **headers)[0] == 403
    assert server.request("/main.js", **headers)[0] == 403


@pytest.mark.lowest
def test_its_own_page_is_answered_under_either_name(server):
    for host in (f"127.0.0.1:{server.port}", f"localhost:{server.port}"):
        assert server.request("/api/lobby", "{}", Host=host, Origin=f"http://{host}")[0] == 200
    assert server.request("/../api.py")[0] == 404


@pytest.mark.lowest
def test_a_move_that_is_sent_twice_is_made_once(server):
    name, path = server.put(a_game("pinella-2p"))
    at = server.call("table", game=name)["at"]
    with ThreadPoolExecutor() as pool:
        frames = list(pool.map(lambda _: server.call("play", game=name, at=at, moves=["draw"]), range(4)))
    assert (saved_in(path).record()["moves"], frames) == (["draw"], [frames[0]] * 4)


def test_the_table_says_when_its_bots_have_not_met_the_rules(server):
    said = [
        server.call("table", game=server.put(a_game(**rules))[0])["caveats"]
        for rules in ({}, {"meld_values": {"dix": 900}})
    ]
    assert (said[0], len(said[1]), said[1][0].startswith("champion was trained under other rules")) == ([], 1, True)


def test_several_moves_are_made_all_or_none(server):
    name, path = server.put(game := a_game())
    moves = [game.legal_moves()[0], "pass"]
    assert "turn would be over" in server.call("play", game=name, at=len(game.events(0)), moves=moves)["error"]
    assert saved_in(path).record()["moves"] == []


def test_the_terminal_and_the_page_take_turns_at_one_game(server, monkeypatch, capsys):
    name = server.call("begin", variant="pinochle-2p", agents=[2])["game"]
    (file,) = (each["file"] for each in server.call("lobby")["games"] if each["id"] == name)
    before = server.call("table", game=name)
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n1\nquit\n"))
    assert main(["play", "--resume", str(server.folder / file)]) == 0
    assert "(heuristic)" in capsys.readouterr().out
    game, frame = saved_in(server.folder / file), server.call("table", game=name)
    assert (frame["at"] > before["at"], frame["seats"][0]["cards"]) == (True, game.hand(0))
    server.call("play", game=name, at=frame["at"], moves=game.legal_moves()[:1])
    assert len(saved_in(server.folder / file).actions) > len(game.actions)


def test_an_opponent_that_declares_nothing_cannot_be_told_from_one_that_has_nothing(here):
    (here / "shy.py").write_text("class Bot:\n    def choose(self, game):\n        return game.legal_moves()[-1]\n")
    frames = []
    with Server(here, "--agent=shy:Bot") as own:
        for hand in ("QS JD", "QS QD"):
            game = pinochle_game(
                "9C 9S 9S JS JS 9H 9H 9D 9D JH JH 9C",
                f"{hand} TS TS TH TH TD TD AS AD AH AC",
                upcard="KH",
                stock="KD KC",
            )
            name, path = own.put(game, "shy:Bot")
            frame = own.call("play", game=name, at=len(game.events(0)), moves=["play 9C"])
            frames.append((own.call("advance", game=name, at=frame["at"]), saved_in(path).record()["moves"]))
    assert [moves[2:] for _, moves in frames] == [["pass"], []]
    assert frames[0][0] == frames[1][0]


def test_the_record_is_shown_only_once_the_game_is_over(server):
    assert "once the game is over" in server.call("look_back", game=server.put(a_game())[0])["error"]
    viewing = server.call("look_back", game=server.put(game := played_out(a_game()))[0])["viewing"]
    assert server.call("record", viewing=viewing) == game.record()


def test_in_a_match_the_table_is_shown_as_the_deal_left_it(server):
    game = a_game(match=True)
    while len(game.hand(0)) > 1 or game.to_move:
        game.play(game.legal_moves()[0])
    name, _ = server.put(game)
    frame = server.call("play", game=name, at=len(game.events(0)), moves=game.legal_moves())
    frame = frame if frame["deal_end"] else server.call("advance", game=name, at=frame["at"])
    assert [len(each["seats"][0]["cards"]) for each in (frame["deal_end"], frame)] == [0, 12]
    assert frame["sheet"]["deals"] == [frame["sheet"]["scores"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "nests too deep"),
        ("[]", "a record is the mapping"),
        (json.dumps(a_game().record() | {"moves": ["play AS"] * 9})[:-20], "cut short"),
        (json.dumps(a_game().record() | {"moves": ["draw"]}), "move 1 of the record is refused"),
        (json.dumps(a_game().record() | {"variant": "this"}), "unknown variant"),
        (json.dumps(a_game().record() | {"moves": [""] * 20_001}), "up to 20,000 moves"),
    ],
    ids=range(7),
)
def test_a_damaged_upload_gets_its_cause(server, content, cause):
    assert cause in server.call("upload", content)["error"]


def test_an_oversized_upload_is_refused_before_it_is_read(server):
    assert "larger than 10 MB" in server.request("/api/upload", "", **{"Content-Length": "10000001"})[1]


def test_an_upload_imports_nothing_and_opens_no_file(server):
    (server.folder / "trap.py").write_text("open('sprung', 'w')")
    record = played_out(a_game()).record() | {"players": ["trap:Bot", None]}
    record["bot_files"] = {"trap:Bot": {"path": "trap.py", "sha256": ""}}
    opened = server.call("upload", json.dumps(record).encode("utf-16"))
    frame = server.call("frame", viewing=opened["viewing"], seat=opened["seat"])
    assert (frame["seat"], frame["seats"][0]["player"]) == (1, "trap:Bot")
    assert "never imports code" in server.call("table", game=server.put(a_game(), "trap:Bot")[0])["error"]
    assert not (server.folder / "sprung").exists()


@pytest.mark.parametrize(
    ("call", "fields", "cause"),
    [
        ("begin", {"variant": "pinochle-2p", "agents": ["trap:Bot"]}, "valid integer"),
        ("begin", {"variant": "pinochle-2p", "agents": [99]}, "agent's number"),
        ("begin", {"variant": "pinochle-2p", "agents": []}, "needs an agent"),
        ("begin", {"variant": "pinochle-2p", "agents": [0], "options": {"seed": 1}}, "unknown option"),
        ("table", {"game": "../meldzoo-game.json"}, "no such game"),
        ("frame", {"viewing": "gone"}, "no longer open"),
    ],
)
def test_a_bad_request_gets_its_cause(server, call, fields, cause):
    assert cause in server.call(call, **fields)["error"]


def test_a_watched_game_shows_from_one_seat_only_what_that_seat_saw(server):
    viewing = server.call("watch", variant="pinella-2p", agents=[0, 1])["viewing"]
    while (frame := server.call("frame", viewing=viewing, number=2))["moves"] < 3:
        pass
    idle = 1 - frame["to_move"]
    closed, opened = (server.call("frame", viewing=viewing, number=2, seat=idle, open=each) for each in (False, True))
    assert ["??" in each["seats"][1 - idle]["cards"] for each in (closed, opened)] == [True, False]
    assert (closed["next"], bool(opened["next"])) == (None, True)


def test_a_run_is_offered_for_its_own_variant_and_a_killed_server_loses_no_move(trained, here):
    shutil.copytree(trained, "my run")
    with Server(here, "--agent", "my run") as first:
        lobby = first.call("lobby")
        run = lobby["agents"].index("my run")
        assert [each["name"] for each in lobby["variants"] if run in each["agents"]] == ["pinochle-2p"]
        name = first.call("begin", variant="pinochle-2p", agents=[run])["game"]
        frame = first.call("advance", game=name, at=first.call("table", game=name)["at"])
        frame = first.call("play", game=name, at=frame["at"], moves=[f"play {frame['playable'][0]}"])
        helpers = processes_of(first)[1:]
        first.process.kill()
    deadline = time.monotonic() + 60
    while any(map(is_alive, helpers)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (bool(helpers), any(map(is_alive, helpers))) == (True, False)
    with Server(here) as second:
        assert second.call("table", game=name) == frame


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process alone")
def test_ctrl_c_stops_it(here):
    with Server(here) as own:
        assert own.request("/")[0] == 200
        own.process.send_signal(signal.SIGINT)
        assert own.process.wait(60) == 130


def test_a_port_that_is_taken_is_named(server, capsys):
    assert main(["serve", "--no-browser", f"--port={server.port}"]) == 2
    assert f"cannot listen on port {server.port}" in capsys.readouterr().err
