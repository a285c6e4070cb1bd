"""How long a person waits at the page, in headless Chromium, once a game is compiled. Nothing else should run."""

import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from serving import Person, Server, chromium, saved_in

from meldzoo import agents, envs

# From sending a move to drawing the first reply, unless that is held back so that a finished trick can be seen.
STOPWATCH = """
localStorage.pace = 800;
window.waits = [];
const send = fetch;
let sent = null;
window.fetch = async (path, ...rest) => {
  if (path === "api/play") sent = performance.now();
  const [began, response] = [sent, await send(path, ...rest)];
  if (path === "api/play") {
    const { board, seats } = await response.clone().json();
    if (board.trick?.length === seats.length) sent = null;
  }
  if (path === "api/advance" && began) {
    sent = null;
    new MutationObserver((_, self) => {
      self.disconnect();
      requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - began)));
    }).observe(document.querySelector(".felt"), { childList: true });
  }
  return response;
};
"""


def main(variants: Annotated[list[str] | None, typer.Argument()] = None, replies: int = 5) -> None:
    print("| Variant | The champion's reply: median ms | Slowest | A review's first result: seconds | Its last |")
    print("| --- | --- | --- | --- | --- |")
    with TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
        for variant in variants or ["pinochle-2p", "pinella-2p", "double-deck-pinochle-4p"]:
            person = Person(browser, server)
            page = person.page
            page.add_init_script(STOPWATCH)
            person.sit_down(envs.new_game(variant, seed=0), "champion")
            while len(waits := page.evaluate("waits")) < replies and not saved_in(person.path).over:
                person.move()

            game, heuristic = saved_in(person.path), agents.load("heuristic")
            while not game.over:
                game.play(heuristic.choose(game))
            page.goto(server.address)
            began, record = time.monotonic(), json.dumps(game.record()).encode()
            page.get_by_label("A record").set_input_files(
                {"name": "a.json", "mimeType": "text/plain", "buffer": record}
            )
            seconds = []
            for sign in (page.locator(".decisions li").first, page.get_by_text("By kind of move")):
                sign.wait_for()
                seconds.append(time.monotonic() - began)
            print(
                f"| `{variant}` | {median(waits):.0f} | {max(waits):.0f} | {seconds[0]:.1f} | {seconds[1]:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
