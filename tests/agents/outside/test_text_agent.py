"""Text agents, and users' agents that are `async` or take arguments."""

import asyncio
import re
import threading

import pytest

from meldzoo import agents, arena, envs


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
