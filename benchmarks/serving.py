"""A real server in a folder of its own, and a person at its page: for the tests, and for `page.py`."""

import json
import os
import shutil
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from meldzoo import agents, envs
from meldzoo.envs.records import record_json
from meldzoo.play.scales import Scale
from meldzoo.play.web.offers import offers_for, single_moves

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 844, "height": 390}}
PATIENCE = 240_000  # Milliseconds, since a game may have to be compiled.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]


class Server:
    def __init__(self, folder, *flags, command=(sys.executable, "-m", "meldzoo.cli"), environment=None):
        self.folder = folder
        self.process = subprocess.Popen(
            [*command, "serve", "--no-browser", "--port=0", *flags],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        self.port, self.query = urlsplit(self.address).port, urlsplit(self.address).query

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def request(self, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request("GET" if body is None else "POST", f"{path}?{self.query}", body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def call(self, name, content=None, **fields):
        """As the page does, waiting while the game is compiled."""
        while (answer := self.request(f"/api/{name}", json.dumps(fields) if content is None else content))[0] == 202:
            time.sleep(0.05)
        return json.loads(answer[1])

    def put(self, game, against="heuristic", name=None):
        """Save a game as the terminal would, and give its id and its file."""
        path = self.folder / (name or f"meldzoo-game-{uuid.uuid4().hex}.json")
        path.write_bytes(record_json(game.record() | {"players": [None] + [against] * (game.spec.seats - 1)}))
        return next(each["id"] for each in self.call("saved_games")["games"] if each["file"] == path.name), path


def saved_in(path):
    return envs.replay(json.loads(path.read_text()))


@contextmanager
def chromium():
    """The one in CHROMIUM, or on the path, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


class Person:
    """Makes the heuristic's moves with the mouse, or on a phone with a finger."""

    def __init__(self, browser, server, screen=DESKTOP):
        self.server, self.has_touch = server, screen.get("has_touch")
        self.page = browser.new_context(**screen, reduced_motion="reduce").new_page()
        self.page.set_default_timeout(PATIENCE)
        self.page.add_init_script("if (location.host) localStorage.pace ??= 0")
        self.faults = []
        self.page.on("pageerror", lambda fault: self.faults.append(fault))
        own = (f"http://127.0.0.1:{server.port}/", "blob:")
        self.page.on("request", lambda request: request.url.startswith(own) or self.faults.append(request))

    def sit_down(self, game, against="heuristic"):
        self.game, self.path = self.server.put(game, against)
        self.page.goto("about:blank")  # Or the last game's table would be taken for this one's.
        self.page.goto(f"{self.server.address}#game={self.game}")
        self.await_turn()

    def await_turn(self):
        self.page.locator('.hand button, button:text("Review my play"), dialog[open]').first.wait_for()

    def press(self, element, **where):
        (element.tap if self.has_touch else element.click)(**where)

    def look_away(self):
        """Or the next press, if it came at once and on the same spot, would be taken for a repeat."""
        self.page.keyboard.press("Shift")

    def pick(self, cards):
        """By the corner that shows."""
        for place, card in enumerate(cards):
            element = self.page.locator(f'[data-key="hand/{card}#{cards[: place + 1].count(card)}"]')
            if element.get_attribute("aria-pressed") == "false":
                with self.page.expect_response("**/api/offers?*"):
                    self.press(element, position={"x": 8, "y": 20})

    def point_at(self, target):
        self.look_away()
        self.press(self.page.locator(f'[data-target="{target}"]'), position={"x": 5, "y": 10})

    def move(self):
        game, page = saved_in(self.path), self.page
        trial, cards = game.copy(), []
        for _ in range(game.table(0).get("to_exchange") or 1):
            (offer,) = single_moves(trial, [agents.load("heuristic").choose(trial)])
            cards += offer.cards
            trial.play(offer.moves[0])
        page.evaluate("window.before = document.querySelector('.log')")
        self.look_away()
        with page.expect_response("**/api/play?*"):
            self.pick(cards)
            if offer.target:
                self.point_at(offer.target)
            is_confirmed = self.has_touch and (offer.target.startswith("pile:") or (cards and not offer.target))
            if is_confirmed or (len(cards) > 1 and not offer.target):
                self.press(page.locator(".offers button").last)
            elif (not cards and not offer.target) or self._is_one_of_several(game, offer):
                self.look_away()
                self.press(page.locator(f'[data-key="offer/{self._label(game, offer)}"]'))
            if offer.question:
                self.look_away()
                self.press(page.locator("dialog button").last)
        page.wait_for_function(
            "() => window.before !== document.querySelector('.log') || document.querySelector('dialog')"
        )
        self.await_turn()

    def _is_one_of_several(self, game, offer):
        return offer.target and [each.target for each in offers_for(game, offer.cards)].count(offer.target) > 1

    def _label(self, game, offer):
        with Scale(game.spec, is_clubs=True).in_use():
            return next(each.label for each in offers_for(game, offer.cards) if list(each.moves) == list(offer.moves))
