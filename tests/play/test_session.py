import pytest

from meldzoo import agents, envs
from meldzoo.play.session import Session


def test_a_session_plays_a_game_with_no_input_or_output(variant, capsys):
    game = envs.new_game(variant, seed=0, match=True, max_deals=2)
    session = Session(game, [None, *[agents.load("heuristic")] * (game.spec.seats - 1)], agents.load("heuristic"))
    watched, updates = game.events(0), []
    while not game.over:
        updates += session.advance()
        if session.awaits_person:
            updates.append(session.play(session.advice()[0].move.lower()))
    assert watched + [event for update in updates for event in update.events] == game.events(0)
    assert (sum(update.ends_deal for update in updates), session.record()) == (2, game.record())
    assert capsys.readouterr().out == ""


def test_the_person_cannot_move_or_get_a_hint_for_another_seat():
    session = Session(envs.new_game("pinella-2p", seed=0, dealer=0), [None, agents.load("random")])
    for attempt in (lambda: session.play("draw"), lambda: list(session.play_line("1")), session.advice):
        with pytest.raises(envs.IllegalMove, match="your turn is over"):
            attempt()
    assert session.record()["moves"] == []
