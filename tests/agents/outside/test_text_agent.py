"""Text agents, and users' agents that are `async` or take arguments."""

import asyncio
import json
import re
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from meldzoo import agents, arena, envs
from meldzoo.arena.tables import print_result


def first_legal(prompt):
    return f"Let me see.\nMove: {re.search('The legal moves are: ([^;.]*)', prompt)[1]}"


class FirstLegal:
    def choose(self, game):
        return game.legal_moves()[0]


def test_it_plays_what_it_answers_and_is_not_asked_for_a_forced_move(variant):
    prompts = []
    agent = agents.TextAgent(lambda prompt: prompts.append(prompt) or first_legal(prompt), name="model")
    text, twin = arena.benchmark(variant, [agent, FirstLegal()], 2, against="heuristic").pairs
    assert (text.a, text.points_per_deal) == ("model", twin.points_per_deal)
    assert all(re.search("The legal moves are: .*;", prompt) for prompt in prompts)


def test_a_refused_answer_is_sent_back_with_its_rule_and_is_then_a_fault():
    game, prompts = envs.new_game("pinochle-2p", seed=0), []
    answers = iter(["dix", game.legal_moves()[1], "dix", "pass"])
    agent = agents.TextAgent(lambda prompt: prompts.append(prompt) or next(answers))
    assert agent.choose(game) == game.legal_moves()[1]
    assert prompts[1].startswith(prompts[0])
    assert "you declare or pass only on winning a trick" in prompts[1]
    with pytest.raises(agents.AgentFault, match="moved illegally: 'pass'"):
        agent.choose(game)


def transcript(folder):
    return [json.loads(line) for path in sorted(Path(folder).glob("*.jsonl")) for line in path.read_text().splitlines()]


def test_refusals_are_in_every_form_of_the_result_and_the_journal_has_each_call(here, capsys):
    calls = []

    def ask(prompt):
        calls.append((prompt, first_legal(prompt) if "was refused" in prompt or len(prompt) % 2 else "<b>Hm ♠</b>"))
        return calls[-1][1]

    model = agents.TextAgent(ask, concurrency=2, name="model", version="1")
    arena.benchmark("pinochle-2p", ["random", model], 2, out="out")
    result = arena.benchmark("pinochle-2p", ["random", model], 3, out="out")
    refused = sum("Hm" in answer for _, answer in calls)
    assert (result.answers, result.refusals, result.faults) == ({"model": len(calls)}, {"model": refused}, {})
    assert 0 < refused < len(calls) / 2

    lines = transcript("out/answers")
    assert sorted((line["prompt"], line["answer"]) for line in lines) == sorted(calls)
    assert {(line["agent"], line["deck"], line["lineup"]) for line in lines} == {
        ("model", deck, lineup) for deck in (1, 2, 3) for lineup in (1, 2)
    }
    assert all(line["refusal"] if "Hm" in line["answer"] else line["answer"].endswith(line["move"]) for line in lines)

    page = arena.write_report(result, "report").read_text(encoding="utf-8")
    print_result(result)
    assert arena.load("out").refusals == arena.load("report").refusals == result.refusals
    for text in (page, capsys.readouterr().out, result.as_markdown(), result.as_latex()):
        assert re.search(f"Refusals.*model.*{len(calls)}.*{refused}", text, re.DOTALL)


def test_a_last_refusal_is_a_fault_also_in_a_partnership_and_a_stopped_run_keeps_its_answers(here):
    model = agents.TextAgent(lambda prompt: "Hm.", retries=2, concurrency=1, name="model", version="1")
    result = arena.benchmark("pinochle-4p", [model, "random"], 2, cross_play=True, on_fault="random")
    for name in ("model", "model+random"):
        assert (result.answers[name], result.refusals[name]) == (3 * result.faults[name], 2 * result.faults[name])
    with pytest.raises(agents.AgentFault):
        arena.benchmark("pinochle-2p", [model, "random"], 2, out="out")
    assert (transcript("out/answers"), len(transcript("out/answers/unfinished"))) == ([], 3)


def test_no_retry_is_sent_once_nobody_waits_for_it():
    meeting, may_answer, calls = threading.Barrier(2, timeout=60), threading.Event(), []

    def ask(prompt):
        calls.append(threading.current_thread())
        meeting.wait()
        if first in prompt:
            raise KeyboardInterrupt
        may_answer.wait(60)
        return "Hm."

    batch = envs.make_batch("pinochle-2p", 2, seed=0)
    first = batch.game(0).view(batch.seats[0])
    with pytest.raises(KeyboardInterrupt):
        agents.TextAgent(ask).act(batch)
    may_answer.set()
    for thread in calls:
        thread.join(60)
    assert len(calls) == 2


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGINT")
@pytest.mark.parametrize(
    "wait", ["def ask(prompt): say(); time.sleep(900)", "async def ask(p): say(); await sleep(900)"]
)
def test_ctrl_c_does_not_wait_for_the_calls_under_way(wait):
    script = (
        "import os, time\nfrom asyncio import sleep\nfrom meldzoo import agents, arena\n"
        f"def say(): os.write(1, b'asked\\n')\n{wait}\n"
        "arena.benchmark('pinochle-2p', [agents.TextAgent(ask), 'random'])"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert b"Stopped" in process.communicate(timeout=300)[1]
        finally:
            process.kill()


class ChatServer(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard.add((self.path, body["model"], self.headers["Authorization"]))
        if form := body.get("response_format"):
            answer = json.dumps({"move": form["json_schema"]["schema"]["properties"]["move"]["enum"][0]})
        else:
            answer = first_legal(body["messages"][0]["content"])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": answer}}]}).encode())

    def log_message(self, *_):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--constrained"]])
def test_the_example_for_a_server_benchmarks_what_it_answers(flags, monkeypatch):
    monkeypatch.setenv("MY_KEY", "secret")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), ChatServer) as server:
        server.heard = set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        example = Path(__file__).parents[3] / "examples/served_model.py"
        arguments = [f"http://127.0.0.1:{server.server_port}/v1", "FirstLegal", "--deals=2", "--key-in=MY_KEY", *flags]
        printed = subprocess.check_output([sys.executable, example, *arguments], text=True)
        server.shutdown()
    assert server.heard == {("/v1/chat/completions", "FirstLegal", "Bearer secret")}
    twin = arena.benchmark("pinochle-2p", [FirstLegal(), "random"], 2)
    assert printed.splitlines()[:3] == twin.as_markdown().splitlines()[:3]


def test_calls_run_side_by_side_up_to_the_limit():
    meeting, threads = threading.Barrier(4, timeout=60), set()

    def ask(prompt):
        meeting.wait()
        threads.add(threading.get_ident())
        return first_legal(prompt)

    batch = envs.make_batch("pinochle-2p", 12, seed=0)
    assert agents.TextAgent(ask, concurrency=4).act(batch).tolist() == batch.legal.actions[batch.legal.starts].tolist()
    assert len(threads) == 4


def test_async_functions_share_one_loop_even_when_called_from_inside_another():
    meeting, batch = asyncio.Barrier(4), envs.make_batch("pinochle-2p", 4, seed=0)

    async def ask(prompt):
        await asyncio.wait_for(meeting.wait(), 60)
        return first_legal(prompt)

    class Waiting:
        async def choose(self, game):
            await asyncio.wait_for(meeting.wait(), 60)
            return game.legal_moves()[0]

    async def notebook():
        return [agents.load(agent).act(batch).tolist() for agent in (agents.TextAgent(ask), Waiting())]

    assert asyncio.run(notebook()) == [batch.legal.actions[batch.legal.starts].tolist()] * 2


def test_a_name_gives_keywords_to_a_users_class(here):
    (here / "with_keywords.py").write_text(
        "class Bot:\n    def __init__(self, depth=1, **more):\n        self.given = depth, more\n"
        "    def choose(self, game): ...\n"
    )
    agent = agents.load("with_keywords:Bot,depth=3,widths=[1,2], rate=1e+3,model=gpt-x")
    assert agent.player.given == (3, {"widths": [1, 2], "rate": 1000.0, "model": "gpt-x"})
    assert agents.load("with_keywords:Bot,depth=3+random").members[0].player.given == (3, {})
    with pytest.raises(ValueError, match="write name=value, not 'deep'"):
        agents.load("with_keywords:Bot,deep")
    with pytest.raises(ValueError, match="Bot,self=1 raised TypeError"):
        agents.load("with_keywords:Bot,self=1")
