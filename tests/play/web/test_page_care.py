"""In headless Chromium: the page makes no unmeant move, is readable on a phone, and keeps what was chosen."""

import json
import re

import pytest
from positions import pinochle_game, played, played_out, saved_position
from serving import DESKTOP, PATIENCE, PHONE, PHONE_ON_ITS_SIDE, saved_in

from meldzoo import agents, envs

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE)


def moves_of(person):
    return saved_in(person.path).record()["moves"]


def about_to_bury(person):
    person.sit_down(played(saved_position("cutthroat-bury"), "trump S"))
    person.pick(saved_in(person.path).hand(0)[-3:])
    return person.page.locator(".offers button")


def test_a_held_or_doubled_enter_makes_one_move_and_the_focus_goes_to_the_hand(person):
    about_to_bury(person).focus()
    page = person.page
    for _ in range(2):
        page.keyboard.down("Enter")  # The second is a repeat.
        expect(page.locator(".bar")).to_contain_text("Lead a card")
    page.keyboard.up("Enter")
    expect(page.locator(".hand button").first).to_be_focused()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_contain_text("Concede the deal, and lose your bid")
    person.look_away()
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    assert moves_of(person)[-1].startswith("bury")


NOTE_CLICKS = "addEventListener('click', (event) => event.isTrusted && (window.lastClick = event), true)"
# A click like the last true one, which comes so long after it by the clock that the page reads.
AGAIN = """(node, after) => {
  const { detail, clientX, clientY, pointerType, timeStamp } = lastClick;
  const event = new PointerEvent("click", { bubbles: true, cancelable: true, detail, clientX, clientY, pointerType });
  Object.defineProperty(event, "timeStamp", { value: timeStamp + after });
  node.dispatchEvent(event);
}"""


def test_a_doubled_enter_on_a_card_declares_nothing(person):
    person.page.add_init_script(NOTE_CLICKS)
    person.sit_down(pinochle_game("AH KS QS", "JC", upcard="TH"))
    page, asked = person.page, []
    page.locator('[data-key="hand/AH#1"]').press("Enter")
    expect(page.locator(".offers button").first).to_be_focused()
    page.on("request", lambda request: request.url.endswith("/play") and asked.append(request))
    for after in (300, 600):
        assert asked == []
        page.locator(".offers button").first.evaluate(AGAIN, after)
        page.wait_for_timeout(50)
    expect(page.locator(".log")).to_contain_text("South declares a dix")


@pytest.mark.parametrize("person", [PHONE], indirect=True)
def test_a_second_tap_where_the_button_has_changed_does_nothing(person):
    person.page.add_init_script(NOTE_CLICKS)
    about_to_bury(person).tap()
    concede = person.page.get_by_role("button", name="Concede")
    concede.evaluate(AGAIN, 600)
    assert person.page.locator("dialog").count() == 0
    concede.evaluate(AGAIN, 900)
    expect(person.page.locator("dialog")).to_contain_text("Concede the deal")


def test_the_focus_stays_where_it_was_put_and_a_wild_is_discarded_only_after_a_question(person):
    person.sit_down(saved_position("lone-joker"))
    page = person.page
    for name in ("Sort", "Hint"):
        person.look_away()
        page.get_by_role("button", name=name).press("Enter")
        expect(page.locator(".bar")).to_contain_text("Pick cards" if name == "Sort" else "Hint:")
        expect(page.get_by_role("button", name=name)).to_be_focused()
    person.pick(["JK"])
    person.point_at("pile")
    expect(page.locator("dialog")).to_contain_text("Discard a joker?")
    assert not moves_of(person)[-1].startswith("discard")


def test_picking_a_run_card_by_card_is_no_error_and_an_owed_card_stays_picked(person):
    person.sit_down(played(saved_position("run-of-five"), "draw"))
    page = person.page
    for count, card in enumerate(["4H", "5H", "7H", "8H", "JK"], 1):
        person.pick([card])
        expect(page.locator(".hand .picked")).to_have_count(count)
        assert page.locator(".refusal").count() == 0
    person.sit_down(played(saved_position("take-three"), "take 3"))
    with page.expect_response("**/api/offers?*"):
        page.locator(".hand .picked").click(position={"x": 8, "y": 20})
    expect(page.locator(".hand .picked")).to_have_count(1)


def test_a_notice_can_be_closed(person, server):
    person.page.goto(f"{server.address}#game=none")
    person.page.get_by_label("Close the notice").click()
    expect(person.page.locator("#notice")).to_be_hidden()


def crowded(variant, **options):
    """Of thirty deals by the heuristic, the position with the most cards in view when seat 0 is to move."""
    most, heuristic = (0, None), agents.load("heuristic")
    for seed in range(30):
        game = envs.new_game(variant, seed=seed, **options)
        while not game.over:
            if game.to_move == 0:
                table = game.table(0)
                melded = sum(len(meld["cards"]) + 2 for meld in table.get("melds", ()) if isinstance(meld, dict))
                cards = (
                    melded
                    + len(table["hand"] + table.get("pile", []))
                    + sum(len(seat["known"]) for seat in table["seats"])
                )
                most = max(
                    most,
                    (cards + bool(table.get("last_trick") and table["trick"]) * 20, game.copy()),
                    key=lambda each: each[0],
                )
            game.play(heuristic.choose(game))
    return most[1]


CROWDED = {
    "solo": lambda: saved_position("crowded-solo"),
    "teams": lambda: saved_position("crowded-teams"),
    "pinellone": lambda: crowded("pinella-4p-solo", **envs.spec("pinella-4p-solo").named_rules["pinellone"]),
    "double deck": lambda: crowded("double-deck-pinochle-4p", pass_cards=3),
    "two-hand": lambda: crowded("pinochle-2p"),
}
# The number of ranks, the smallest in pixels, and the cards whose rank is covered or out of view with no sign of it.
MEASURE = """() => {
  const texts = [...document.querySelectorAll(".felt .card > svg > g:nth-last-child(2) > text")];
  const covered = texts.filter((text) => {
    const { x, y, width, height } = text.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2)?.closest(".card") !== text.closest(".card");
  });
  const outside = covered.filter((text) => !text.closest(".has-more .panels, .trick"));
  const sizes = texts.map((text) => 29 * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b));
  return [texts.length, Math.min(...sizes), outside.map((text) => text.closest(".card").dataset.key)];
}"""


@pytest.mark.parametrize(
    "person", [PHONE, PHONE_ON_ITS_SIDE, DESKTOP], indirect=True, ids=["upright", "sideways", "desktop"]
)
def test_in_crowded_positions_every_rank_has_twelve_pixels_and_none_is_hidden_without_a_sign(person):
    for name, position in CROWDED.items():
        person.sit_down(position())
        ranks, smallest, hidden = person.page.evaluate(MEASURE)
        assert (ranks > 12, smallest >= 12, hidden) == (True, True, []), name
        assert person.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name


def test_the_form_tells_of_a_fault_in_folded_rules_and_remembers_what_was_chosen(person, server):
    page = person.page
    page.goto(server.address)
    page.locator('[data-key="pinella-2p"]').click()
    page.locator('[data-key="North"]').select_option("champion, level 2")
    page.get_by_role("button", name="Pinellone").click()
    page.locator("summary", has_text="House rules").click()
    page.locator("[name=hand_size]").fill("")
    page.locator("summary", has_text="House rules").click()
    page.get_by_role("button", name="Deal", exact=True).click()
    expect(page.get_by_role("alert")).to_have_text("Cards dealt to each player: give a whole number from 3 to 19.")
    page.locator("[name=hand_size]").fill("15")
    page.get_by_role("button", name="Deal", exact=True).press("Enter")
    expect(page.locator(".rival .player")).to_have_text("champion, level 2")
    page.locator(".brand").click()
    expect(page.locator(".saved li").first).to_contain_text("Unfinished match to 3000")
    for name in ("A match", "Pinellone"):
        expect(page.get_by_role("button", name=name, exact=True)).to_have_attribute("aria-pressed", "true")
    expect(page.locator('[data-key="North"]')).to_have_value("champion, level 2")


def test_a_watched_game_survives_a_reload_and_is_saved_whole_with_its_players(person, server):
    page = person.page
    page.goto(f"{server.address}#viewing={server.call('watch', variant='pinochle-4p', agents=[2, 3, 2, 3])['viewing']}")
    page.locator('[data-key="second"]').select_option("champion")
    page.get_by_label("Open hands").click()
    page.keyboard.press("ArrowRight")
    page.wait_for_url(re.compile("number=1&.*ask=2%2C0"))
    page.reload()
    expect(page.locator('[data-key="second"]')).to_have_value("champion")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save").click()
    record = json.loads(saving.value.path().read_text())
    assert (envs.replay(record).over, record["players"]) == (True, ["heuristic", "random"] * 2)
    page.goto(server.address)
    lines = f"{json.dumps(played_out(envs.new_game('pinochle-2p')).record())}\n{json.dumps(record)}\n"
    page.get_by_label("Of a file with many").fill("2")
    page.get_by_label("A record").set_input_files(
        {"name": "a.jsonl", "mimeType": "text/plain", "buffer": lines.encode()}
    )
    expect(page.locator(".own .player")).to_have_text("heuristic")


def test_an_unfinished_record_says_so_stops_playing_at_its_end_and_can_be_played_on(person, server):
    game, page = played(pinochle_game("AH", "JC", upcard="TH"), "play AH"), person.page
    page.goto(
        f"{server.address}#viewing={server.call('upload', json.dumps(game.record()))['viewing']}&tab=review&seat=1"
    )
    expect(page.locator("aside")).to_contain_text("The game is unfinished. North has had no choice to make yet.")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".bar")).to_contain_text("The record ends here")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    page.get_by_role("button", name="play on").click()
    expect(page.locator(".log")).to_contain_text("North plays")


def test_enter_twice_on_next_deal_makes_no_move_however_late_the_second_comes(person):
    game = envs.new_game("pinochle-4p", seed=3, match=True, dealer=2)
    while len(game.hand(0)) > 1 or game.to_move:
        game.play(game.legal_moves()[0])
    person.sit_down(game)
    page = person.page
    page.locator(".hand button").press("Enter")
    page.get_by_role("button", name="Next deal").wait_for()
    person.look_away()
    page.keyboard.press("Enter")
    expect(page.locator(".hand button")).to_have_count(12)
    moves = moves_of(person)
    person.look_away()
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".hand button:focus")).to_have_count(1)
    assert moves_of(person) == moves


def test_a_double_click_on_deal_save_or_play_on_acts_once(person, server):
    page, calls = person.page, []
    page.on("request", lambda request: calls.append(request.url.partition("?")[0].rpartition("/")[2]))
    server.call("watch", variant="pinochle-2p", agents=[2, 2])  # So that no call is repeated while it compiles.
    page.goto(server.address)
    page.locator('[data-key="pinochle-2p"]').click()
    page.get_by_role("button", name="Deal", exact=True).dblclick()
    person.await_turn()
    viewing = server.call("upload", json.dumps(envs.new_game("pinochle-2p", seed=0).record()))["viewing"]
    page.goto(f"{server.address}#viewing={viewing}")
    with page.expect_download():
        page.get_by_role("button", name="Save").dblclick()
    page.get_by_role("button", name="play on").dblclick()
    person.await_turn()
    assert [calls.count(name) for name in ("begin", "record", "play_on", "play")] == [1, 1, 1, 0]


def test_the_dix_comes_first_and_a_meld_asks_before_it_gives_that_up(person):
    person.sit_down(played(pinochle_game("AH KS QS 9H", "JC", upcard="TH"), "play AH, play JC"))
    buttons = person.page.locator(".offers button")
    expect(buttons.first).to_contain_text("Declare the dix")
    buttons.nth(1).click()
    expect(person.page.locator("dialog")).to_contain_text("Give up the dix")
    assert moves_of(person)[-1] == "play JC"


def test_a_click_on_the_pile_with_a_card_picked_takes_nothing(person):
    person.sit_down(game := saved_position("take-three"))
    person.pick(game.hand(0)[-1:])
    for _ in range(2):
        with person.page.expect_response("**/api/offers?*"):
            person.point_at("pile:3")
    expect(person.page.locator(".bar")).to_contain_text("You cannot discard yet")
    assert moves_of(person) == game.record()["moves"]
    person.page.locator(".offers button").click()
    expect(person.page.locator(".hand .picked")).to_have_attribute("aria-label", re.compile("owed"))


def test_among_many_choices_the_only_button_is_the_one_that_a_hint_names(person):
    person.sit_down(saved_position("lone-joker"))
    person.pick(["JK"])
    page = person.page
    expect(page.locator(".bar")).to_contain_text("Choose a place that is lit")
    expect(page.locator(".offers button")).to_have_count(0)
    page.get_by_role("button", name="Hint").click()
    expect(page.locator(".bar")).to_contain_text("Hint:")
    assert all(
        label in page.locator(".bar p").inner_text() for label in page.locator(".offers button").all_inner_texts()
    )


def test_a_named_set_is_lit_only_while_it_holds_and_the_target_and_the_rules_outlast_other_choices(person, server):
    page = person.page
    page.goto(server.address)
    page.locator('[data-key="auction-pinochle-4p"]').click()
    page.get_by_role("button", name="A match").click()
    page.locator("summary", has_text="House rules").click()
    page.locator("[name=target]").fill("700")
    (named := page.get_by_role("button", name="Pass three")).click()
    expect(named).to_have_attribute("aria-pressed", "true")
    page.locator("[name=run_extras]").check()
    expect(named).to_have_attribute("aria-pressed", "false")
    for variant in ("pinella-2p", "auction-pinochle-4p"):
        page.locator(f'[data-key="{variant}"]').click()
    assert [page.locator(f"[name={name}]").input_value() for name in ("target", "pass_cards")] == ["700", "3"]
    expect(page.locator("[name=run_extras]")).to_be_checked()


# What sticks out of the table, or has more within it than it shows.
CUT_OFF = """() => {
  const felt = document.querySelector(".felt")?.getBoundingClientRect();
  const spills = [...document.querySelectorAll(".rival .card")].filter((card) => {
    const { left, right } = card.getBoundingClientRect();
    return left < felt.left || right > felt.right;
  });
  const clipped = [...document.querySelectorAll(".player, aside > section, dialog > div")].filter(
    (each) => each.scrollWidth > each.clientWidth + 1,
  );
  const narrow = [...document.querySelectorAll(".chips select")].filter((each) => {
    const ruler = new OffscreenCanvas(1, 1).getContext("2d");
    ruler.font = getComputedStyle(each).font;
    return ruler.measureText(each.selectedOptions[0].text).width + 25 > each.clientWidth;
  });
  return [...spills, ...clipped, ...narrow].map((each) => each.outerHTML.slice(0, 80));
}"""
# The suits of the pile that another card covers.
COVERED_SUITS = """() => [...document.querySelectorAll(".zone svg > g:nth-last-child(2) > path")].filter((pip) => {
  const { x, y, width, height } = pip.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + 0.75 * height)?.closest(".card") !== pip.closest(".card");
}).length"""


@pytest.mark.parametrize("person", [PHONE, DESKTOP], indirect=True, ids=["phone", "desktop"])
def test_no_suit_seat_or_name_is_cut_off(person, server):
    page = person.page
    person.sit_down(saved_position("wrapped-pile"), "champion,level=1")
    assert (page.evaluate(COVERED_SUITS), page.evaluate(CUT_OFF)) == (0, [])
    person.sit_down(envs.new_game("pinella-4p-solo", seed=0, match=True, scores=[-1200, 1400, -1000, 1000]))
    assert page.evaluate(CUT_OFF) == []
    person.sit_down(CROWDED["double deck"](), "champion,bidding=club,level=1")
    assert page.evaluate(CUT_OFF) == []
    viewing = server.call("watch", variant="double-deck-pinochle-4p", agents=[2] * 4)["viewing"]
    page.goto(f"{server.address}#viewing={viewing}")
    page.locator(".rival .card").first.wait_for()
    assert page.evaluate(CUT_OFF) == []
    page.locator(".brand").click()
    page.locator('[data-key="double-deck-pinochle-4p"]').click()
    page.locator('[data-key="West"]').select_option("club champion, level 1")
    assert page.evaluate(CUT_OFF) == []
