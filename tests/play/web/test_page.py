"""The page in headless Chromium."""

import json
import re

import pytest
from costly import every_variant
from positions import played, played_out
from serving import DESKTOP, PATIENCE, PHONE, saved_in

from meldzoo import envs
from meldzoo.envs.pinella.rules.cards import PACK
from meldzoo.envs.records import checked_record, positions

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE)

CARD = re.compile(r"(?<!=)\b(?:[3-9TJQKA][SHDC]|JK|PN)\b")
SEED = 987654326
ON_THE_PHONE = ["pinochle-2p", "pinella-4p", "auction-pinochle-4p", "double-deck-pinochle-4p"]


def cards_seen(record):
    """By the number of events that seat 0 has watched. With two hands, the end of the stock tells all."""
    seen, deduced = {}, set()
    for game in positions(checked_record(record)):
        events, tells_all = game.events(0), game.variant == "pinochle-2p" and game.table(0)["must_follow"]
        deduced |= {*game.hand(1) * tells_all}
        seen[len(events)] = {card for event in events for card in event["cards"]} | deduced
    return seen


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("variant", "person"),
    every_variant(DESKTOP) + [pytest.param(name, PHONE, id=f"{name}-phone") for name in ON_THE_PHONE],
    indirect=["person"],
)
def test_a_whole_deal_is_played_by_pointing_and_no_hidden_card_is_sent(variant, person):
    page, traffic = person.page, []

    def listen(route):
        traffic.append((response := route.fetch()).text())
        route.fulfill(response=response)

    page.route("**/api/*", listen)
    person.sit_down(envs.new_game(variant, seed=SEED + bool(person.has_touch)))
    turns = 0
    while not saved_in(person.path).over:
        person.move()
        assert fits_the_screen(page)
        if (turns := turns + 1) == 3:
            hand = page.locator(".hand").inner_text()
            page.reload()
            person.await_turn()
            assert page.locator(".hand").inner_text() == hand

    game, unit = saved_in(person.path), envs.spec(variant).presentation.tabletop.club_unit
    expect(page.locator("aside tfoot").first.locator("td")).to_have_text([f"{score / unit:g}" for score in game.scores])
    page.unroute_all(behavior="ignoreErrors")
    seen, answers = cards_seen(game.record()), [json.loads(each) for each in traffic]
    assert sum("at" in answer for answer in answers) > turns > 0
    for answer in answers:
        named = set(CARD.findall(json.dumps(answer | {"rules": ""})))
        assert named <= seen.get(answer.get("at"), seen[max(seen)] if "story" in answer else set())
    assert not re.search(rf'{SEED // 10}|"decks"|"seed"', "".join(traffic))


def pinella_deal(hand, other, rest):
    """Seat 0 begins. The first of the `rest` starts the pile."""
    dealt = [card for pair in zip(hand.split(), other.split(), strict=True) for card in pair] + rest.split()
    stock = PACK.write(PACK.cards)
    for card in dealt:
        stock.remove(card)
    return envs.new_game("pinella-2p", decks=[dealt + stock], dealer=1, forced_opening=False)


def test_a_deep_take_a_long_run_and_a_freed_joker(person):
    game = pinella_deal("4H 5H 6H 7H 9H TS QD QC 3D 5D 9D AC KS", "9S JK JS 3C 3C 5C 5C 7C 7C 9C 9C JC JC", "8H 4D 6D")
    person.sit_down(played(game, "draw, discard KS, draw, meld 9S JK JS, discard 3C"))
    page = person.page
    person.point_at("pile:1")
    expect(page.locator(".bar .refusal")).to_contain_text("3♣")
    person.point_at("pile:3")
    expect(page.locator(".hand .picked")).to_have_attribute("aria-label", "8 of hearts, owed")
    person.pick(["9H", "4H", "6H", "5H", "7H"])
    person.point_at("new")
    expect(page.locator('[data-target="meld:2"] .card')).to_have_count(6)
    person.pick(["TS"])
    person.point_at("meld:1")
    expect(page.locator(".hand .picked")).to_have_attribute("aria-label", "joker, owed")
    person.point_at("meld:2")
    person.look_away()
    page.locator(".offers button", has_text="high end").click()
    expect(page.locator('[data-target="meld:2"] .card')).to_have_count(7)
    melds = [" ".join(meld["cards"]) for meld in saved_in(person.path).table(0)["melds"]]
    assert melds == ["9S TS JS", "4H 5H 6H 7H 8H 9H JK=TH"]


def test_a_deal_is_begun_under_house_rules(person, server):
    page = person.page
    page.goto(server.address)
    page.locator('[data-key="auction-pinochle-3p"]').click()
    page.locator("summary", has_text="House rules").click()
    page.locator("[name=min_bid]").fill("200")
    page.locator("[name=meld_values]").fill("run=160")
    page.get_by_role("button", name="Deal", exact=True).press("Enter")
    person.await_turn()
    options = saved_in(server.folder / server.call("saved_games")["games"][0]["file"]).options
    assert (options["min_bid"], options["meld_values"]) == (200, {"run": 160})


def auction_won():
    return played(envs.new_game("auction-pinochle-3p", seed=1, dealer=2), "bid 250, pass, pass")


def test_a_declarer_plays_with_the_keyboard_alone(person):
    person.sit_down(auction_won())
    page = person.page
    page.keyboard.press("h")
    expect(page.locator(".bar")).to_contain_text("Hint:")
    while not (game := saved_in(person.path)).over:
        page.evaluate("window.before = document.querySelector('.log')")
        if to_bury := game.table(0)["to_exchange"]:
            person.look_away()
            for _ in range(to_bury):
                page.keyboard.press("Space")
                page.keyboard.press("ArrowRight")
            page.locator(".offers button").wait_for()
            page.keyboard.press("ArrowUp")
        person.look_away()
        page.keyboard.press("Enter")
        page.wait_for_function("() => window.before !== document.querySelector('.log')")
        person.await_turn()
    assert sum(move.startswith("bury") for move in game.record()["moves"]) == 3
    expect(page.locator("dialog")).to_contain_text("This deal")


@pytest.mark.parametrize("device", ["keyboard", "mouse"])
def test_a_press_counts_though_an_answer_comes_before_its_release(device, person):
    person.sit_down(played(auction_won(), "trump S"))
    page, cards, waiting = person.page, person.page.locator(".hand button"), []
    page.route("**/api/offers?*", lambda route: waiting.append(route), times=1)
    cards.first.press("Enter")
    cards.last.hover()
    cards.last.focus()
    while not waiting:
        page.wait_for_timeout(10)
    hand, key = getattr(page, device), ["Space"] * (device == "keyboard")
    hand.down(*key)
    with page.expect_request_finished(lambda request: "/offers?" in request.url):
        waiting[0].continue_()
    page.wait_for_timeout(50)
    hand.up(*key)
    expect(page.locator(".hand .picked")).to_have_count(2, timeout=20_000)


def test_a_double_click_and_a_second_tab_make_no_move_twice(person):
    game = envs.new_game("pinochle-4p", seed=3, dealer=3)
    person.sit_down(game)
    second = person.page.context.new_page()
    second.goto(person.page.url)
    second.locator(".hand button").first.wait_for()
    person.page.locator(".hand button").first.dblclick(position={"x": 8, "y": 20})
    for page in (person.page, second):
        expect(page.locator(".hand button")).to_have_count(11)
    assert len(saved_in(person.path).hand(0)) == 11


def test_a_match_shows_each_deals_score_and_goes_on(person):
    game = envs.new_game("pinochle-4p", seed=3, match=True)
    while len(game.hand(0)) > 1 or game.to_move:
        game.play(game.legal_moves()[0])
    person.sit_down(game)
    person.move()
    expect(person.page.locator("dialog")).to_contain_text("Deal 1")
    person.page.get_by_text("Next deal").click()
    expect(person.page.locator(".hand button")).to_have_count(12)


def test_a_review_leads_to_the_worst_decision(person):
    person.sit_down(played_out(envs.new_game("pinochle-2p", seed=1)))
    page = person.page
    page.get_by_text("Review my play").click()
    expect(page.get_by_text("By kind of move")).to_be_visible()
    page.locator(".worst button").first.click()
    expect(page.locator(".bar")).to_contain_text("Better:")
    expect(page.locator(".rival .tag")).to_have_count(0)


def test_two_agents_are_compared_as_they_are_watched(person, server):
    page = person.page
    page.goto(server.address)
    page.locator('[data-key="South"]').select_option("heuristic")
    page.get_by_text("Watch them play").click()
    expect(page.locator(".felt .tag.first")).to_have_text("100%")
    expect(page.locator(".felt .tag.second").first).to_be_visible()
    expect(page.locator(".rival .face-down")).to_have_count(0)
    page.get_by_label("To the end").click()
    expect(page.locator(".bar")).to_contain_text("won")
    expect(page.locator(".chart polyline.second")).to_have_attribute("points", re.compile(r"(\S+ ){12}"))


def test_an_upload_is_refused_with_its_cause_and_its_names_stay_text(person, server):
    page, markup = person.page, "<img src=x>"
    record = played_out(envs.new_game("pinochle-2p", seed=1)).record() | {"players": [None, markup]}
    page.goto(server.address)
    for content, said in [
        (b" " * 10_000_001, "larger than 10 MB"),
        (b"{", "cut short"),
        (json.dumps(record).encode(), markup),
    ]:
        page.get_by_label("A record").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": content})
        expect(page.locator("body")).to_contain_text(said)
    expect(page.locator("main img")).to_have_count(0)
