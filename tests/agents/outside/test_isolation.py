"""No process of a program is shown a deck from two seats, or twice."""

import json
import shlex
import sys
from collections import defaultdict
from pathlib import Path

import psutil
import pytest
from positions import random_positions

from meldzoo import agents, arena, envs, train
from meldzoo.play.session import Session

# It tells a game by its seat and hand, and notes how long the game was at each request.
WITNESS = """
import json, os, sys
with open(f"{os.getpid()}.seen", "a", buffering=1) as file:
    for line in sys.stdin:
        request = json.loads(line)
        hand = next(each["cards"] for each in request["events"] if each["kind"] == "hand" and each["cards"])
        shown = [each for each in request["events"] if each["kind"] == "show"]
        print(json.dumps([request["seat"], sorted(hand), len(request["events"]), shown]), file=file)
        print(json.dumps({"move": request["legal"][0]}), flush=True)
"""


@pytest.fixture
def witness(here):
    (here / "witness.py").write_text(WITNESS)
    return [Path(sys.executable).as_posix(), "-S", "witness.py"]


def name_of(command):
    return f"program,command={shlex.join(command)}"


def viewpoints_of(records):
    """By each seat's dealt hand, a number for its deck."""
    decks = {}
    for record in records:
        game = envs.replay(record)
        hands = [(seat, tuple(sorted(dealt_hand(game, seat)))) for seat in range(game.spec.seats)]
        decks |= dict.fromkeys(hands, hands[0])
    return decks


def dealt_hand(game, seat):
    return next(each["cards"] for each in game.events(seat) if each["kind"] == "hand" and each["cards"])


def check_processes(here, decks=None):
    """Without `decks`, each hand is its own. Returns how many times a process was shown one."""
    shown = 0
    for path in here.glob("*.seen"):
        by_deck = defaultdict(list)
        for seat, hand, events, _ in map(json.loads, path.read_text().splitlines()):
            by_deck[decks[seat, tuple(hand)] if decks else tuple(hand)].append((seat, events))
        for requests in by_deck.values():
            assert len({seat for seat, _ in requests}) == 1
            assert requests == sorted(set(requests))  # One game, which only grows.
        shown += len(by_deck)
    return shown


@pytest.mark.parametrize(
    ("variant", "viewpoints"), [("pinochle-2p", 2), ("pinochle-3p", 9), ("pinochle-4p", 4), ("pinochle-4p-solo", 16)]
)
def test_in_the_arena_each_seat_of_each_game_has_a_process_that_is_new_to_the_deck(variant, viewpoints, witness, here):
    with agents.Program(witness) as program:
        arena.benchmark(variant, [program, "heuristic", "random"], 3, workers=2, games="games.jsonl")
        running = [child for child in psutil.Process().children() if "witness.py" in child.cmdline()]
    records = map(json.loads, (here / "games.jsonl").read_text().splitlines())
    assert check_processes(here, viewpoints_of(records)) == 3 * 2 * viewpoints
    assert len(running) == min(2 * viewpoints, 16)
    assert not any(child.is_running() for child in running)


def test_it_holds_against_itself_in_a_second_benchmark_and_with_few_processes(witness, here):
    with agents.Program(witness, processes=3) as program:
        arena.benchmark("pinochle-2p", [program, program], 2, games="games.jsonl")
        arena.benchmark("pinochle-2p", [program, "heuristic"], 2)
        assert sum("witness.py" in child.cmdline() for child in psutil.Process().children()) == 3
    records = map(json.loads, (here / "games.jsonl").read_text().splitlines())
    assert check_processes(here, viewpoints_of(records)) >= 2 * (4 + 2)


def test_one_process_serves_many_decks(witness, here):
    with agents.Program(witness) as program:
        program.act(envs.make_batch("pinochle-2p", 20, seed=0, history=True))
    assert (len([*here.glob("*.seen")]), check_processes(here)) == (1, 20)


def test_a_deck_is_known_by_the_same_bytes_all_through_its_deal(variant):
    assert len({game.state_array["deck"].tobytes() for game in random_positions(variant, 0)}) == 1


def test_it_holds_at_a_persons_table(witness, here):
    with agents.Program(witness) as program:
        session = Session(envs.new_game("pinochle-4p", seed=0), [None, *[program] * 3], agents.load("heuristic"))
        while not session.game.over:
            if not next(session.advance(), None):
                session.play(session.game.legal_moves()[0])
    assert check_processes(here, viewpoints_of([session.record()])) == 3


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_it_holds_in_training_where_each_evaluation_has_the_same_decks(workers, witness, here, quick):
    settings = {"opponents": {name_of(witness): 1}, "evaluation.against": [name_of(witness)], "evaluation.deals": 2}
    train.run("pinochle-4p", steps=300, settings=quick | settings | {"deals": 8, "workers": workers})
    assert check_processes(here) > 16
    for path in here.glob("*.seen"):  # Here the melds that were shown tell a deck.
        requests = [json.loads(line) for line in path.read_text().splitlines()]
        viewpoints = {(str(opening), seat) for seat, _, _, opening in requests if opening}
        assert len(viewpoints) == len(dict(viewpoints))
