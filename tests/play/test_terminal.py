import io
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from positions import auction_game, pinella_position, played, random_positions

from meldzoo import envs
from meldzoo.cli import main
from meldzoo.envs.records import checked_record
from meldzoo.envs.render.scenes import scenes
from meldzoo.play.saved_game import open_saved_game
from meldzoo.play.typed_moves import moves_meant


@pytest.fixture
def run(here, capsys, monkeypatch):
    def run(command, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status = main(command.split())
        said = capsys.readouterr()
        return said.out if status == 0 else said.err

    return run


def saved(name="meldzoo-game.json"):
    with open(name) as file:  # noqa: PTH123
        return json.load(file)


@pytest.mark.lowest
def test_a_deal_can_be_played_by_number_through_a_pipe_in_80_columns(variant, run):
    said = run(f"play {variant} --seed 1 --scale full", "rules\nhelp\nhint\nnonsense\n999\nmoves\n" + "1\n" * 200)
    game = envs.replay(saved())
    assert game.over
    assert re.search(r"This deal +" + " +".join(re.escape(f"{score:+}") for score in game.scores), said)
    assert re.search(r"Hint from champion\S*: .* \(\d+% sure\)", said)
    assert ("No: 'nonsense'" in said, "\x1b" in said) == (True, False)
    assert max(map(len, said.splitlines())) <= 80


@pytest.mark.parametrize("ending", ["quit\n", ""])
def test_leaving_saves_the_game_and_it_carries_on_as_if_unbroken(run, ending):
    start = "play pinella-4p --match --rule target=300 --seed 2 --against heuristic"
    assert "meldzoo play --resume meldzoo-game.json" in run(start, "1\n" * 5 + ending)
    run("play --resume", "1\n" * 2000)
    run(start, "1\n" * 2000)
    assert saved() == saved("meldzoo-game-2.json")
    assert (saved()["players"], envs.replay(saved()).over) == ([None, "heuristic", "champion", "heuristic"], True)


def test_ctrl_c_saves_too(run, monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert "The game is saved" in run("play pinochle-2p --against random")
    assert envs.replay(saved()).to_move == 0


@pytest.mark.parametrize("name", ["this:Bot", "search,base=this:Bot"])
def test_a_saved_game_imports_nothing(run, here, name):
    (here / "a.json").write_text(json.dumps(envs.new_game("pinella-2p").record() | {"players": [None, name]}))
    assert "never imports code" in run("play --resume a.json")
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        ("ks", "discard KS"),
        ("dis k♠", "discard KS"),
        ("qs", "discard QS"),
        ("I'll throw the king of spades", "discard KS"),
        ("a qs to meld 1", "attach QS 1 high"),
        ("attach qs", "attach QS 1 high"),
        ("attach ks qs 1", "attach QS 1 high, attach KS 1 high"),
        ("meld 7h 4h 6h 5h; 7s", "meld 4H 5H 6H, attach 7H 2 high, discard 7S"),
        ("meld 4h 5h 6h jk 8h", "meld 4H 5H 6H, attach JK 2 high, attach 8H 2 high"),
        ("m 7s, 7h, 7d, 7c", "meld 7S 7H 7D, attach 7C 2"),
    ],
)
def test_moves_are_typed_kindly(line, moves):
    assert moves_meant(pinella_position("4H 5H 6H 7H 8H 7S 7D 7C QS KS JK", "9S TS JS"), line) == (
        moves.split(", "),
        "",
    )


def a_suit_each(**options):
    return auction_game(*(" ".join(rank + suit for rank in "ATKQJ9" * 2) for suit in "SHDC"), **options)


@pytest.mark.parametrize(
    ("before", "line", "moves"),
    [
        ("pass", "300", "bid 300"),
        ("pass", "2", "bid 250"),
        ("pass, pass, pass", "h", "trump H"),
        ("pass, pass, pass, trump C", "ah ah 10h kh", "give AH, give AH, give TH, give KH"),
    ],
)
def test_bids_trumps_and_given_cards_are_typed_kindly(before, line, moves):
    assert moves_meant(played(a_suit_each(), before), line) == (moves.split(", "), "")


def test_a_line_stops_where_the_others_show_their_melds():
    game = played(a_suit_each(pass_cards=0), "pass, pass, pass")
    assert moves_meant(game, "trump c; ac") == (["trump C"], " ac")


def test_h_is_a_hint_unless_it_names_hearts(run):
    said = run("play auction-pinochle-3p --seed 2 --against heuristic", "h\n1000\nh\n")
    assert (said.count("Hint from"), saved()["moves"][-1]) == (1, "trump H")


def test_the_rules_that_are_told_are_those_in_force(run):
    said = " ".join(run("play pinella-2p --rules pinellone --against random", "rules\n").split())
    assert saved()["options"]["close_needs"] == "sesta"
    assert ("15 cards" in said, "3000" in said) == (True, True)


def test_a_long_run_starts_with_the_card_owed():
    game = pinella_position("4H 5H 6H 7H KS", pile="8H", laying=False)
    laid = ["take 1", "meld 6H 7H 8H", "attach 5H 1 low", "attach 4H 1 low"]
    assert moves_meant(game, "take 1; meld 4h 5h 6h 7h 8h") == (laid, "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("meld 4h 5h 6h 7h", "keep a card"), ("meld 4h 5h 6h 9c", "no run"), ("meld", "could be"), ("9c", "do not hold")],
)
def test_a_line_with_a_fault_moves_nothing(line, cause):
    game = pinella_position("4H 5H 6H 7H", "9S TS JS")
    with pytest.raises(ValueError, match=cause):
        moves_meant(game, line)
    assert len(game.hand(0)) == 4


def test_a_replay_from_one_seat_hides_the_others_passes_and_hands():
    games = ([*random_positions("pinochle-2p", seed)][-1] for seed in range(50))
    record = checked_record(next(game.record() for game in games if "pass" in game.record()["moves"]))
    passes = [[scene.caption for scene in scenes(record, seat) if "pass" in scene.caption] for seat in (0, 1)]
    assert all(caption == f"Seat {seat} says pass" for seat in (0, 1) for caption in passes[seat])
    assert len(passes[0] + passes[1]) == record.moves.count("pass")
    assert (scenes(record, 0)[0].hands, len(scenes(record, 0, all_open=True)[0].hands)) == (None, 2)


@pytest.mark.parametrize("variant", ["pinochle-3p", "pinella-2p"])
@pytest.mark.lowest
def test_replay_prints_every_move_or_writes_a_frame_for_each(variant, run, here):
    *_, game = random_positions(variant, 0)
    (here / "a.json").write_text(json.dumps(game.record()))
    assert run("replay a.json --open").count("Seat 1's hand") == len(game.record()["moves"]) + 1
    run("replay a.json --gif a.gif")
    with Image.open("a.gif") as gif:
        assert gif.n_frames == len(game.record()["moves"]) + 1


def test_a_picture_shows_nothing_that_its_seat_cannot_know(variant):
    env = envs.make(variant, render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    for _ in range(9):
        env.step(env.game.legal_actions()[0])
    picture, env._game = env.render(), env.game.resample(env.game.to_move, 0)
    assert (picture.shape, picture.dtype) == ((660, 960, 3), np.uint8)
    assert (np.array_equal(picture, env.render()), np.array_equal(picture, first)) == (True, False)


@pytest.mark.parametrize("end", ["; x", "", "; discard 4D"])
def test_nothing_typed_tells_a_hidden_card_without_making_the_move(end):
    for top in ("4D", "5D"):
        game = pinella_position("9C KS", stock=top, laying=False)
        assert moves_meant(game, "draw; discard 4D" + end) == (["draw"], " discard 4D" + end)


def test_the_rest_of_a_line_is_read_once_the_card_is_drawn(run):
    start = "play pinella-2p --seed 1 --against heuristic --rule forced_opening=false"
    assert "No: 'x'" in run(start, "draw; x\n")
    before = saved()["moves"]
    assert before[-1] == "draw"
    discard = envs.replay(saved()).legal_moves()[0]
    run(start, f"draw; {discard}\n")
    assert saved("meldzoo-game-2.json")["moves"][: len(before) + 1] == [*before, discard]


def test_a_game_that_has_moved_on_in_another_terminal_is_not_overwritten(run, monkeypatch):
    run("play pinochle-2p --seed 1 --against heuristic")
    newer = []

    def move_elsewhere_first(prompt):
        other = open_saved_game(Path("meldzoo-game.json"))
        other.game.play(other.game.legal_moves()[-1])
        other.save(other.game.record())
        newer.append(saved())
        return "1"

    monkeypatch.setattr("builtins.input", move_elsewhere_first)
    assert "changed elsewhere" in run("play --resume")
    assert [saved()] == newer


@pytest.mark.filterwarnings("ignore:passed over")
@pytest.mark.parametrize("content", ["", "{", "[]"])
def test_resume_passes_over_a_newer_file_that_is_damaged(run, here, content):
    run("play pinochle-2p --seed 1 --against heuristic")
    (here / "meldzoo-game-2.json").write_text(content)
    assert "--resume meldzoo-game.json" in run("play --resume")


def test_an_advisers_own_figures_are_shown(run, here):
    (here / "my_adviser.py").write_text(
        "class Bot:\n    def choose(self, game): return game.legal_moves()[0]\n"
        "    def weigh(self, game): return dict(zip(game.legal_moves(), [0.7, 0.3]))\n"
    )
    assert re.search(
        r"\(70% sure\); or .* \(30%\)", run("play pinochle-2p --seed 1 --adviser my_adviser:Bot", "hint\n")
    )


def test_double_deck_is_typed_and_shown_on_the_clubs_scale_and_saved_on_the_full_one(run):
    start = "play double-deck-pinochle-4p --seed 4 --match --rule target=350"
    assert "min_bid of 500 is on the full scale" in run(f"{start} --rule min_bid=500")
    said = " ".join(run(start, "rules\n900\n1\n61\nhint\n90\nquit\n").split())
    for words in ("a match to 350", "900 is on the full scale", "No: bids begin at 50", "90 (means to play it)"):
        assert words in said
    assert (saved()["options"]["target"], "bid 900" in saved()["moves"]) == (3500, True)
    assert saved()["players"] == [None, *["champion,bidding=club"] * 3]
    assert [
        "bids 90\n" in run(f"replay meldzoo-game.json --scale {scale}").replace(",", "\n") for scale in ("club", "full")
    ] == [True, False]
