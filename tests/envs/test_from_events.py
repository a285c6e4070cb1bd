"""A game from one seat's events."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from engine import knowledge, rebuilt_positions, varied_positions
from positions import auction_game, pinochle_game, played

from meldzoo import agents, envs
from meldzoo.agents.outside.requests import game_of
from meldzoo.envs.core.audit import all_cards_are_there


def test_under_drawn_rules_and_with_events_left_out_the_seat_knows_what_it_knew(variant):
    random, checked = np.random.default_rng(1), 0
    while checked < 40:
        checked += len([*rebuilt_positions(variant, random, share=0.1)])


def late_game(variant, moves=40, **options):
    return [game.copy() for game in varied_positions(variant, np.random.default_rng(3), **options)][:-1][:moves][-1]


def test_it_is_the_world_that_resample_gives_so_any_agent_plays_from_it(variant):
    game = late_game(variant)
    seat = game.to_move
    rebuilt, resampled = envs.from_events(variant, seat, game.events(seat), seed=5), game.resample(seat, 5)
    assert all_cards_are_there(game.spec.definition, rebuilt.state_array)
    for other in range(game.spec.seats):
        assert (rebuilt.hand(other), rebuilt.events(other)) == (resampled.hand(other), resampled.events(other))
    assert agents.load("champion").weigh(rebuilt) == agents.load("champion").weigh(game)
    assert agents.load("search,base=heuristic,budget=8").choose(rebuilt) in game.legal_moves()


def test_a_match_may_begin_with_the_current_deal(variant):
    game = next(
        each for each in varied_positions(variant, np.random.default_rng(0), match=True) if each.table(0)["deal"] == 2
    )
    events = game.events(0)
    first = max(index for index, event in enumerate(events) if event["kind"] == "deal")
    rebuilt = envs.from_events(variant, 0, events[first:], match=True, scores=game.opening_scores)
    assert np.array_equal(rebuilt.observe(0)["observation"], game.observe(0)["observation"])
    assert rebuilt.table(0) == game.table(0) | {"deal": 1, "last_score": None}


def test_a_match_goes_on_past_its_target_only_while_the_lead_is_shared():
    events = envs.new_game("pinella-2p", seed=0).events(0)
    assert envs.from_events("pinella-2p", 0, events, match=True, scores=[1600, 1600]).scores == (1600, 1600)
    with pytest.raises(ValueError, match="short of the target"):
        envs.from_events("pinella-2p", 0, events, match=True, scores=[1600, 1595])


@pytest.mark.parametrize("twin", ["KS", "QS"])
def test_the_concealed_twin_that_a_meld_lays_is_told(twin):
    game = pinochle_game(
        "AH AH TH TH KS QS KD KC KH QD QC QH", "9S 9S JS JS 9D 9D 9C 9C JC JC", upcard="9H", stock=f"{twin} AD"
    )
    played(game, "play AH, play 9S, meld kings, play AH, play 9S, meld queens, play TH, play JS, meld marriage S")
    assert [event["twin"] for event in game.events(1) if "twin" in event] == [twin]
    for seed in range(5):
        assert knowledge(envs.from_events("pinochle-2p", 1, game.events(1), seed=seed), 1) == knowledge(game, 1)
    without = [[{name: event[name] for name in event.keys() - {"twin"}} for event in game.events(s)] for s in (0, 1)]
    assert knowledge(envs.from_events("pinochle-2p", 0, without[0]), 0) == knowledge(game, 0)
    with pytest.raises(ValueError, match=r'event \d+: .*send that card, like "twin"'):
        envs.from_events("pinochle-2p", 1, without[1])


def test_no_card_that_the_seat_saw_is_invented(variant):
    game = late_game(variant, moves=30)
    for seat in range(game.spec.seats):
        events = game.events(seat)
        for place, event in enumerate(events):
            is_own_gift = (event["kind"], event["seat"]) == ("receive", seat)
            if event["cards"] and (is_own_gift or event["kind"] in ("hand", "turn_up", "widow", "draw")):
                bare = {"seat": event["seat"], "kind": event["kind"], "move": event.get("move", "turn_up JD")}
                with pytest.raises(ValueError, match=f'event {place + 1}: .*send .*"cards"'):
                    envs.from_events(variant, seat, [*events[:place], bare, *events[place + 1 :]])


def as_a_program_might(events, left_out):
    """A lead is a play, all of an exchange is one event, and the kinds `left_out` are there only with cards."""
    kept = []
    for event in events:
        if event["kind"] in ("give", "bury") and (kept[-1]["seat"], kept[-1]["kind"]) == (event["seat"], event["kind"]):
            kept[-1] = move(event["seat"], event["kind"], *kept[-1]["cards"], *event["cards"])
        elif event["cards"] or event["kind"] != left_out:
            kept.append(event | {"kind": event["kind"].replace("lead", "play")})
    return kept


@pytest.mark.parametrize("variant", [name for name in envs.VARIANTS if "pinochle" in name])
def test_the_natural_forms_of_events_are_taken(variant):
    changed, agent = 0, agents.load("heuristic")
    for seed in range(4):
        game = envs.new_game(variant, seed=seed)
        while not game.over and (len(game.actions) < 20 or not game.table(0)["trick"]):
            game.play("pass" if "pass" in game.legal_moves() else agent.choose(game))
        for seat in range(game.spec.seats):
            events = as_a_program_might(game.events(seat), "pass" if variant == "pinochle-2p" else "show")
            assert knowledge(envs.from_events(variant, seat, events), seat) == knowledge(game, seat)
            changed += events != game.events(seat)
    assert changed


@pytest.mark.parametrize("with_receive", [False, True])
def test_a_partners_cards_may_come_in_its_give(with_receive):
    game = played(envs.new_game("auction-pinochle-4p", seed=0, dealer=3), "pass, pass, pass, trump S")
    before, cards = game.events(3), game.hand(1)[:4]
    played(game, ", ".join(f"give {card}" for card in cards))
    more = [move(1, "give", move=f"give {' '.join(cards)}")] + [move(3, "receive", *cards)] * with_receive
    assert knowledge(envs.from_events(game.variant, 3, before + more), 3) == knowledge(game, 3)
    with pytest.raises(ValueError, match="seat 0 cannot see the card"):
        envs.from_events(game.variant, 0, [*game.events(0)[: len(before)], more[0]])


@pytest.mark.parametrize("kind", ["hand", "turn_up", "trick", "draw", "score", "take", "nonsense"])
def test_stray_events_are_refused_before_any_search(kind, monkeypatch):
    game = envs.new_game("pinochle-2p", seed=0)
    game.play(game.legal_moves()[0])
    monkeypatch.setattr("meldzoo.envs.reconstruction.rebuilding.fit_loop", lambda *_: None)
    with pytest.raises(ValueError, match=f"event {len(game.events(0)) + 1}: "):
        envs.from_events("pinochle-2p", 0, game.events(0) + [{"seat": 0, "kind": kind}] * 30_000)


def test_the_move_that_ends_a_deal_of_pinella_tells_the_penalties():
    *_, game = varied_positions("pinella-2p", np.random.default_rng(0))
    *events, last, score = game.events(0)
    assert last["penalties"] == [-items["hands"] for items in game.table(0)["last_score"]]
    without = {name: value for name, value in last.items() if name != "penalties"}
    assert envs.from_events("pinella-2p", 0, [*events, without, score]).table(0) == game.table(0)
    with pytest.raises(ValueError, match=f"event {len(events) + 1}: this ends the deal"):
        envs.from_events("pinella-2p", 0, [*events, without])


def contract():
    """Seat 3 declares in clubs with no passing, and leads an ace. Seat 0 has no diamond."""
    hands = (
        "AS AS TS TS JS JS 9S 9S AH AH 9C 9C",
        "KS QS KS TH TH JH JH 9H 9H AD 9D 9D",
        "QS KH KH QH QH TD TD KD KD JD JD JC",
    )
    game = auction_game(*hands, "AD QD QD AC AC TC TC KC KC QC QC JC", pass_cards=0)
    return played(game, "pass, pass, pass, trump C, play AD, play 9C, play 9D, play JD")


def test_melds_may_be_shown_with_more_cards_than_the_fewest():
    game = contract()
    events = [
        event | {"cards": [*event["cards"], "KS"]} if (event["kind"], event["seat"]) == ("show", 1) else event
        for event in game.events(0)
    ]
    assert knowledge(envs.from_events(game.variant, 0, events, pass_cards=0), 0) == knowledge(game, 0)


def move(seat, kind, *cards, **more):
    return {"seat": seat, "kind": kind, "cards": list(cards), **more}


@pytest.mark.parametrize(
    ("more", "rule"),
    [
        ([move(1, "lead", "AD")], "the turn of seat 0"),
        ([move(0, "lead", "AS"), move(1, "play", "KS"), move(2, "play", "AS")], "you do not hold AS|no hands agree"),
        ([move(0, "lead", "AS"), move(1, "play", "9H")], "must follow suit"),
        (
            [
                move(0, "lead", "AH"),
                move(1, "play", "KS"),
                move(2, "play", "KH"),
                move(3, "play", "JC"),
                move(3, "lead", "QD"),
                move(0, "play", "9C"),
                move(1, "play", "9D"),
                move(2, "play", "JD"),
                move(0, "lead", "AH"),
                move(1, "play", "9H"),
            ],
            None,
        ),
        ([move(0, "lead", "AS"), move(0, "trick", "AS")], "a trick by seat 0 cannot come here"),
        ([move(0, "lead", "AS", move="play TS")], "has TS here, and not AS"),
        ([move(0, "lead", "1S")], "'1S' is not a card"),
        ([move(0, "laed", "AS")], "did you mean 'lead'"),
        ([move(7, "lead", "AS")], "its seat must be"),
        (["play AS"], "an event is a mapping"),
        ([move(0, "bid")], "needs its move"),
        ([move(0, "deal")], "has not ended"),
    ],
)
def test_the_first_impossible_event_is_named_with_its_rule(more, rule):
    events = contract().events(2)
    if rule is None:  # Seat 1 plays no heart to a heart, while seat 2 cannot yet tell that it has one.
        envs.from_events("auction-pinochle-4p", 2, events + more[:-1], pass_cards=0)
    with pytest.raises(ValueError, match=f"event {len(events + more)}: .*({rule or 'no hands agree'})") as refusal:
        envs.from_events("auction-pinochle-4p", 2, events + more + [move(0, "lead", "AS")] * bool(rule), pass_cards=0)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda events: events[1:], "event 1: the events begin with a deal"),
        (lambda events: [events[0], *events[2:]], "event 4: a hand by seat 0 must come here"),
        (
            lambda events: [events[0], events[1] | {"cards": events[1]["cards"][1:]}, *events[2:4]],
            "event 2: .*13 cards",
        ),
        (lambda events: [events[0], events[1] | {"cards": ["AS"] * 13}, *events[2:4]], "event 2: there are 13 of AS"),
        (lambda events: [*events[:2], events[2] | {"cards": ["AS"]}, events[3]], "event 3: seat 0 sees no cards"),
        (lambda events: [*events[:4], move(0, "draw", move="draw")], "event 5: seat 0 sees the cards"),
        (lambda events: [*events, move(0, "meld", "4H", "5H", "JK")], "event 6: .*more than one move fits"),
        (lambda events: [], "begins with a deal"),
        (lambda events: json.dumps(events), "are a list"),
        (lambda events: events * 20_000, "there may be 50,000 events"),
    ],
)
def test_events_that_leave_out_what_the_seat_saw_are_refused(change, cause):
    events = played(envs.new_game("pinella-2p", seed=0, dealer=1), "draw").events(0)
    with pytest.raises(ValueError, match=cause):
        envs.from_events("pinella-2p", 0, change(events))


def test_the_manual_names_every_key_of_a_table_and_every_kind_of_event(variant):
    page, game = (Path(__file__).parents[2] / "docs/programs.md").read_text(encoding="utf-8"), late_game(variant)
    table = game.table(0)
    assert [key for key in (*table, *table["seats"][0], *game.spec.event_kinds) if f"`{key}`" not in page] == []


def test_the_requests_of_release_0_3_are_still_understood():
    for line in (Path(__file__).parents[1] / "samples/requests-1.jsonl").read_text().splitlines():
        request = json.loads(line)
        game = game_of(request, seed=0)
        assert game.legal_moves() == request["legal"]
        assert game.table(request["seat"]).items() >= request["table"].items()
