import errno
import io
import json
import os
import shutil
import signal
import socket
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from positions import pinochle_game, played_out
from serving import Server, saved_in

from meldzoo import envs
from meldzoo.cli import main
from meldzoo.envs.records import record_json
from meldzoo.play.timeline import Timeline
from meldzoo.play.web import folder
from meldzoo.play.web.api import Api, calls
from meldzoo.play.web.roster import Roster
from meldzoo.play.web.seat import Seat
from meldzoo.play.web.uploads import Upload


def a_game(variant="pinochle-2p", **options):
    return envs.new_game(variant, seed=1, dealer=envs.spec(variant).seats - 1, **options)


def processes_of(server):
    """On Windows the first may be only a virtual environment's launcher, which runs the server as its child."""
    first = psutil.Process(server.process.pid)
    return [first, *first.children(recursive=True)]


def test_it_listens_on_the_loopback_address_alone(server):
    connections = [each for process in processes_of(server) for each in process.net_connections()]
    listening = [each.laddr for each in connections if each.status == "LISTEN"]
    assert (server.address, listening) == (
        f"http://127.0.0.1:{server.port}/?{server.query}",
        [("127.0.0.1", server.port)],
    )


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "127.0.0.1.example.com"},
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
def test_its_own_page_is_answered_under_either_name_and_on_a_forwarded_port(server):
    for host in (f"127.0.0.1:{server.port}", f"localhost:{server.port}", "localhost:9000"):
        assert server.request("/api/lobby", "{}", Host=host, Origin=f"http://{host}")[0] == 200
    assert server.request("/../api.py")[0] == 404


@pytest.mark.lowest
def test_a_move_that_is_sent_twice_is_made_once(server):
    name, path = server.put(a_game("pinella-2p"))
    at = server.call("table", game=name)["at"]
    with ThreadPoolExecutor() as pool:
        frames = list(pool.map(lambda _: server.call("play", game=name, at=at, moves=["draw"]), range(4)))
    assert (saved_in(path).record()["moves"], frames) == (["draw"], [frames[0]] * 4)


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_terminal_and_the_page_take_turns_at_one_game(server, monkeypatch, capsys):
    name = server.call("begin", variant="pinochle-2p", agents=[2])["game"]
    (file,) = (each["file"] for each in server.call("saved_games")["games"] if each["id"] == name)
    before = server.call("table", game=name)
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n1\nquit\n"))
    assert main(["play", "--resume", str(server.folder / file)]) == 0
    assert "(heuristic)" in capsys.readouterr().out
    game, frame = saved_in(server.folder / file), server.call("table", game=name)
    assert (frame["at"] > before["at"], frame["seats"][0]["cards"]) == (True, game.hand(0))
    server.call("play", game=name, at=frame["at"], moves=game.legal_moves()[:1])
    assert len(saved_in(server.folder / file).actions) > len(game.actions)


@pytest.mark.slow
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
    assert json.loads(server.call("record", viewing=viewing)["text"]) == game.record() | {
        "players": [None, "heuristic"]
    }


def test_in_a_match_the_table_is_shown_as_the_deal_left_it(server):
    game = a_game(match=True)
    while len(game.hand(0)) > 1 or game.to_move:
        game.play(game.legal_moves()[0])
    name, _ = server.put(game)
    frame = server.call("play", game=name, at=len(game.events(0)), moves=game.legal_moves())
    frame = frame if frame["deal_end"] else server.call("advance", game=name, at=frame["at"])
    assert [len(each["seats"][0]["cards"]) for each in (frame["deal_end"], frame)] == [0, 12]
    assert frame["sheet"]["rows"] == [{"label": "Deal 1", "points": frame["sheet"]["scores"], "deal": 1}]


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
    assert "larger than 1,000 MB" in server.request("/api/upload", "", **{"Content-Length": "1000000001"})[1]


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


@pytest.mark.slow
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
@pytest.mark.slow
def test_ctrl_c_stops_it(here):
    with Server(here) as own:
        assert own.request("/")[0] == 200
        own.process.send_signal(signal.SIGINT)
        assert own.process.wait(60) == 130


def test_a_port_that_is_taken_is_named(server, capsys):
    assert main(["serve", "--no-browser", f"--port={server.port}"]) == 2
    assert f"cannot listen on port {server.port}" in capsys.readouterr().err


@pytest.mark.slow
def test_every_game_is_listed_with_how_it_stands(here):
    finished = record_json(played_out(a_game()).record())
    for number in range(14):
        (here / f"finished-{number}.json").write_bytes(finished)
    (here / "old.json").write_bytes(record_json(a_game(match=True, scores=[300, 40]).record()))
    os.utime(here / "old.json", (1, 1))
    (here / "cut.json").write_bytes(finished[:200])
    (here / "many.json").write_text(f"{json.dumps(a_game().record())}\n" * 2)
    (here / "package.json").write_text("{}")
    with Server(here) as own:
        listing = own.call("saved_games")
    by_file = {game["file"]: game for game in listing["games"]}
    assert (len(by_file), "cut short" in by_file["cut.json"]["why_not"]) == (17, True)
    assert by_file["many.json"]["why_not"].startswith("It holds many games")
    assert by_file["old.json"]["standing"] == "Unfinished match to 1000, deal 1: 300 to 40"


def test_a_saved_record_keeps_its_players_and_its_seed_and_can_be_played_on(server):
    game = envs.new_game("pinochle-2p", seed=2**64 - 1)
    game.play(game.legal_moves()[0])
    record = game.record() | {"players": ["heuristic", None]}
    viewing = server.call("upload", json.dumps(record))["viewing"]
    assert json.loads(server.call("record", viewing=viewing)["text"]) == record
    assert server.call("frame", viewing=viewing)["is_unfinished"]
    frame = server.call("table", game=server.call("play_on", viewing=viewing)["game"])
    assert (frame["seat"], frame["seats"][1]["cards"], frame["seats"][0]["player"]) == (1, game.hand(1), "heuristic")


def test_the_files_of_the_folder_never_open_an_unfinished_game_of_the_persons(server):
    assert "once the game is over" in server.call("open_file", game=server.put(a_game())[0])["error"]


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_a_move_that_cannot_be_saved_is_not_made_and_says_so(number, here, monkeypatch):
    (path := here / "game.json").write_bytes(record_json((game := a_game()).record()))
    seat, move = Seat(path, Roster([], [], None), clubs_scale=True), game.legal_moves()[:1]
    before = seat.frame()

    def refuse(file):
        raise OSError(number, os.strerror(number))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        with pytest.raises(OSError, match=f"^The move was not made, because .*{os.strerror(number).lower()}"):
            seat.play(before["at"], move)
    assert seat.frame() == before
    assert (seat.play(before["at"], move)["at"] > before["at"], saved_in(path).record()["moves"]) == (True, move)


@pytest.mark.slow
def test_a_review_does_not_approve_of_moves_in_a_match_that_is_all_but_lost(server):
    game = a_game("pinochle-4p", match=True, scores=[0, 980])
    game.play(game.legal_moves()[0])
    viewing = server.call("upload", json.dumps(game.record()))["viewing"]
    assert [each["is_moot"] for each in server.call("review", viewing=viewing)["decisions"]] == [True]


@pytest.mark.slow
def test_memory_grows_in_step_with_a_records_moves_and_what_is_no_longer_shown_is_freed(here):
    def held(moves):
        game = envs.new_game("pinochle-4p", seed=0, match=True, target=10**6)
        tracemalloc.start()
        timeline = Timeline(game)
        for _ in range(moves):
            timeline.add(timeline.position(len(timeline.moves)).legal_moves()[0])
        return tracemalloc.get_traced_memory()[0], tracemalloc.stop()

    held(50)
    assert held(1600)[0] < 4.4 * held(400)[0]
    api = Api(None, Roster([], [], None))
    api._readiness.require = lambda variant: None
    for number in range(20):
        (path := here / f"{number}.json").write_bytes(record_json(a_game().record()))
        api.upload(Upload(path, "", 1))
        api._folder.seat(folder._id(Path(f"{number}.json")))
    assert (len(api._viewings), len(api._folder._seats)) == (16, 8)


def test_it_sends_an_answer_without_waiting_for_an_acknowledgement(here, monkeypatch):
    options = []

    def accept_one(_, listeners):
        with socket.create_connection(listeners[0].getsockname()), listeners[0].accept()[0] as connection:
            options.append(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))

    monkeypatch.setattr("uvicorn.Server.run", accept_one)
    assert (main(["serve", "--no-browser", "--port=0"]), options) == (0, [1])


@pytest.mark.parametrize("query", ["", "token=", "token=" + "0" * 32, "token=%C3%A9"])
def test_another_user_of_the_machine_gets_nothing_without_the_token(server, query, monkeypatch):
    assert len(server.query) >= len("token=") + 32
    monkeypatch.setattr(server, "query", query)
    assert server.request("/")[0] == 403
    assert {server.request(f"/api/{name}", "{}")[0] for name in calls()} == {403}
