"""In headless Chromium: what the page says is true, is on the club's scale, and names its rule."""

import json
import re

import pytest
from positions import played, played_out, sample_record, saved_position
from serving import DESKTOP, PATIENCE, Person, Server, saved_in

from meldzoo import agents, envs

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE)

DOUBLE_DECK, CLUB = "double-deck-pinochle-4p", "champion,bidding=club"


def open_record(person, record, **look):
    viewing = person.server.call("upload", json.dumps(record))["viewing"]
    person.page.goto(f"{person.server.address}#viewing={viewing}" + "".join(f"&{k}={v}" for k, v in look.items()))


def test_double_deck_takes_and_shows_the_clubs_scale_and_seats_the_club_champion(person, server):
    page = person.page
    page.goto(server.address)
    page.locator(f'[data-key="{DOUBLE_DECK}"]').click()
    page.get_by_role("button", name="A match").click()
    page.locator("summary", has_text="House rules").click()
    for name, wrong, right in [("min_bid", "500", "50"), ("target", "5000", "350")]:
        page.locator(f"[name={name}]").fill(wrong)
        page.keyboard.press("Tab")
        expect(page.get_by_role("alert")).to_contain_text(f"{wrong} is on the full scale")
        page.locator(f"[name={name}]").fill(right)
    page.locator('[data-key="West"]').select_option("club champion, level 1")
    page.get_by_role("button", name="Deal", exact=True).click()
    expect(page.locator("aside thead").first).to_contain_text("To 350")
    record = json.loads((server.folder / server.call("saved_games")["games"][0]["file"]).read_text())
    assert (record["options"]["min_bid"], record["options"]["target"]) == (500, 3500)
    assert record["players"] == [None, f"{CLUB},level=1", CLUB, CLUB]


def test_the_page_says_what_each_bid_tells_but_only_of_those_who_keep_to_the_convention(person):
    game, page = played(envs.new_game(DOUBLE_DECK, seed=1, dealer=0), "bid 520, bid 530, pass"), person.page
    person.sit_down(game, CLUB)
    expect(page.locator(".facts")).to_contain_text("West: 20 meld")
    expect(page.locator(".log")).to_contain_text("North bids 53 (wants to name trumps)")
    expect(page.get_by_label("Other bids")).to_contain_text("Bid 59 (60 meld or more)")
    person.sit_down(game, "champion")
    expect(page.locator(".log li").nth(1)).to_have_text("North bids 53")


def test_the_bids_stay_in_the_log_until_the_deal_ends(person):
    game, heuristic = played(envs.new_game(DOUBLE_DECK, seed=1, min_meld=0), "bid 500"), agents.load("heuristic")
    while len(game.hand(0)) > 1 or game.to_move:
        game.play(heuristic.choose(game).replace("concede", game.legal_moves()[0]))
    person.sit_down(game)
    assert person.page.locator(".log li").count() > 80
    expect(person.page.locator(".log")).to_contain_text("bids 50")


def test_a_review_adds_up_and_finds_no_loss_in_a_match_that_every_card_loses(person):
    page = person.page
    open_record(person, sample_record("review-sums"), tab="review")
    total = page.locator("aside tfoot td").last.inner_text()
    listed = page.locator(".decisions:not(.worst) b").all_inner_texts()
    by_kind = list(map(float, page.locator("aside tbody td:last-child").all_inner_texts()))
    assert sum(float(each[1:] or 0) for each in listed) == pytest.approx(float(total)) == sum(by_kind)
    assert min(by_kind) >= 0 < float(total)
    record = sample_record("decided-match")
    seat = envs.replay(record | {"moves": record["moves"][:148]}).to_move
    open_record(person, record, tab="review", seat=seat, number=148)
    expect(page.locator(".bar")).to_contain_text(re.compile("nothing better|Not judged"))


@pytest.mark.parametrize(
    ("position", "rule"),
    [("take-to-swap", "swapping it for a wild does not lay it"), ("unopened-take", "you have not opened")],
)
def test_a_refused_take_names_its_rule(person, position, rule):
    person.sit_down(saved_position(position))
    for depth in range(1, len(saved_in(person.path).table(0)["pile"]) + 1):
        if rule in (person.server.call("offers", game=person.game, cards=[], target=f"pile:{depth}")["refusal"] or ""):
            person.point_at(f"pile:{depth}")
            break
    expect(person.page.locator(".bar .refusal")).to_contain_text(rule, timeout=20_000)


def test_a_player_who_must_open_is_told_so_and_the_last_turn_is_announced(person):
    game, page = envs.new_game("pinella-2p", seed=0, dealer=1), person.page
    assert not any(move.startswith("discard") for move in played(game, "draw").legal_moves())
    person.sit_down(game)
    expect(page.locator(".bar")).to_contain_text("You can open, so you must")
    for dealer in range(3):
        game = envs.new_game("pinella-3p", seed=0, forced_opening=False, dealer=dealer)
        while game.table(0)["stock"]:
            game.play(next(move for move in game.legal_moves() if move.startswith(("draw", "discard"))))
        if game.to_move == 0:
            break
    person.sit_down(game)
    expect(page.locator(".facts")).to_contain_text("The stock is gone: the next discard ends the deal")


def test_the_rules_are_short_steps_with_cards_under_the_rules_in_force(person):
    person.sit_down(envs.new_game("pinella-2p", seed=0, sesta_length=7, card_values={"A": 20}))
    person.page.get_by_role("button", name="Rules").click()
    lesson = person.page.locator("dialog .lesson")
    expect(lesson.locator("figure", has_text="A sesta").locator(".card")).to_have_count(7)
    expect(lesson.locator("figure", has_text="20 each").locator(".card")).to_have_count(2)
    assert not re.search(r"T is the ten|\(joker\)", lesson.inner_text())


def test_a_level_is_not_called_untrained(person):
    open_record(person, played_out(envs.new_game("pinochle-2p", seed=1)).record())
    person.page.locator('[data-key="first"]').select_option("champion, level 2")
    expect(person.page.locator("aside")).to_contain_text("gives no value. A bot's value is that of its best play")


def won_from_behind():
    for seed in range(100):
        game = envs.new_game("auction-pinochle-4p", seed=seed, match=True, scores=[1200, 1490], pass_cards=3)
        while not game.over:
            game.play(agents.load("heuristic").choose(game))
        if game.scores[game.winner] < max(game.scores):
            return game
    raise AssertionError("no such game")


def test_every_saved_game_can_be_found_with_its_rules_and_a_win_from_behind_is_explained(person, server):
    server.put(won_from_behind())
    for seed in range(14):
        server.put(played_out(envs.new_game("pinochle-2p", seed=seed, must_beat="always")))
    page = person.page
    page.goto(server.address)
    page.get_by_label("Find a saved game").fill("finished possible: always")
    expect(page.locator(".saved li:visible")).to_have_count(14)
    page.get_by_label("Find a saved game").fill("pass three rules")
    expect(entry := page.locator(".saved li:visible")).to_contain_text("won. Declarers who make their bid")
    entry.click()
    expect(page.locator(".bar")).to_contain_text("whatever the others have")


@pytest.mark.parametrize(
    ("name", "indent", "games", "encoding"),
    [("many.json", None, 3, "utf-8"), ("one.jsonl", 1, 1, "utf-8-sig"), ("wide.jsonl", None, 3, "utf-16")],
)
def test_a_sound_file_opens_however_it_was_saved_and_the_viewer_says_which_game(person, name, indent, games, encoding):
    records = [envs.new_game(variant, seed=0).record() for variant in envs.VARIANTS[:games]]
    content, page = "\r\n".join(json.dumps(each, indent=indent) for each in records).encode(encoding), person.page
    page.goto(person.server.address)
    page.get_by_label("Of a file with many").fill(str(games))
    page.get_by_label("A record").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    expect(page.locator("aside .title")).to_contain_text(name + ", game 3 of 3" * (games > 1) + " · Pin")


def test_play_on_asks_before_it_seats_the_champion_for_a_player_that_the_server_lacks(person):
    record, page = envs.new_game("pinochle-2p", seed=0).record() | {"players": [None, "runs/gone"]}, person.page
    open_record(person, record)
    page.get_by_role("button", name="play on").click()
    expect(page.locator("dialog")).to_contain_text("does not offer runs/gone")
    person.look_away()
    page.locator("dialog").get_by_role("button", name="Play on").click()
    expect(page.locator(".rival .player")).to_have_text("champion")


def test_a_watched_game_is_not_said_to_be_saved_when_the_server_stops(browser, here):
    with Server(here) as server:
        page, viewing = (
            Person(browser, server, DESKTOP).page,
            server.call("watch", variant="pinochle-2p", agents=[2, 2]),
        )
        page.goto(f"{server.address}#viewing={viewing['viewing']}")
        page.locator(".chart, .aside:has-text('gives')").first.wait_for()  # Whichever seat the deal lets begin.
    page.get_by_label("Forward").click()
    expect(page.locator("#notice")).to_contain_text("A game between agents is lost with it")
    page.context.close()
