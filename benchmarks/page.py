"""How long a person waits at the page, in headless Chromium, once a game is compiled. Nothing else should run."""

import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer
from playwright.sync_api import Page
from serving import Person, Server, chromium, saved_in

from meldzoo import agents, envs
from meldzoo.play.web.api import MOST_MOVES

# From sending a move to drawing the first reply, unless that is held back so that a finished trick can be seen.
STOPWATCH = """
localStorage.pace = 800;
window.waits = [];
const send = fetch;
let sent = null;
window.fetch = async (path, ...rest) => {
  if (path.startsWith("api/play?")) sent = performance.now();
  const [began, response] = [sent, await send(path, ...rest)];
  if (path.startsWith("api/play?")) {
    const { board, seats } = await response.clone().json();
    if (board.trick?.length === seats.length) sent = null;
  }
  if (path.startsWith("api/advance?") && began) {
    sent = null;
    new MutationObserver((_, self) => {
      self.disconnect();
      requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - began)));
    }).observe(document.querySelector(".felt"), { childList: true });
  }
  return response;
};
"""


def long_match(variant: str) -> bytes:
    """The record of a match that is cut off at the most moves that the page opens."""
    game, heuristic = (
        envs.new_game(variant, seed=0, match=True, target=10**9, max_deals=1000),
        agents.load("heuristic"),
    )
    for _ in range(MOST_MOVES):
        game.play(heuristic.choose(game))
    return json.dumps(game.record()).encode()


def await_quiet(server: Server) -> None:
    """After the first move, a helper spends some seconds on preparing the review."""
    helpers = psutil.Process(server.process.pid).children()
    while any(helper.cpu_percent(interval=0.5) > 10 for helper in helpers):
        pass


def upload(page: Page, server: Server, record: bytes) -> None:
    page.goto(server.address)
    page.get_by_label("A record").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": record})


def opening(person: Person, variant: str) -> tuple[float, float]:
    """The seconds until a long record's last move is on the table, and the megabytes that the server grew by."""
    record, process = long_match(variant), psutil.Process(person.server.process.pid)
    began, before = time.monotonic(), process.memory_info().rss
    upload(person.page, person.server, record)
    person.page.get_by_label("To the end").click()
    person.page.get_by_text("The record ends here").wait_for()
    return time.monotonic() - began, (process.memory_info().rss - before) / 1e6


def main(variants: Annotated[list[str] | None, typer.Argument()] = None, replies: int = 5) -> None:
    print(
        "| Variant | The champion's reply: median ms | Slowest | A review's first result: seconds | Its last "
        f"| Opening {MOST_MOVES:,} moves: seconds | MB |"
    )
    print("| --- " * 7 + "|")
    for variant in variants or ["pinochle-2p", "pinella-2p", "double-deck-pinochle-4p"]:
        with TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
            person = Person(browser, server)
            page = person.page
            page.add_init_script(STOPWATCH)
            person.sit_down(envs.new_game(variant, seed=0), "champion")
            person.move()
            await_quiet(server)
            page.evaluate("waits.length = 0")
            while len(waits := page.evaluate("waits")) < replies and not saved_in(person.path).over:
                person.move()

            game, heuristic = saved_in(person.path), agents.load("heuristic")
            while not game.over:
                game.play(heuristic.choose(game))
            began, seconds = time.monotonic(), []
            upload(page, server, json.dumps(game.record()).encode())
            for sign in (page.locator(".decisions li").first, page.get_by_text("By kind of move")):
                sign.wait_for()
                seconds.append(time.monotonic() - began)
            figures = median(waits), max(waits), *seconds, *opening(person, variant)
            print(
                "| `{}` | {:.0f} | {:.0f} | {:.1f} | {:.1f} | {:.1f} | {:.0f} |".format(variant, *figures), flush=True
            )


if __name__ == "__main__":
    typer.run(main)
