"""Remake the manual's pictures of the games and of the page, from deals between heuristics."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from meldzoo import agents, envs
from meldzoo.envs.render.picture import picture_of

PICTURES = Path(__file__).with_name("pictures")
SCENES = {  # Variant, seed and moves.
    "pinochle": ("pinochle-2p", 34, 34),
    "pinella": ("pinella-2p", 45, 49),
    "double-deck": ("double-deck-pinochle-4p", 3, 12),
}


def after(variant: str, seed: int, moves: int) -> envs.Game:
    game, agent = envs.new_game(variant, seed=seed), agents.load("heuristic")
    while not game.over and len(game.actions) < moves:
        game.play(agent.choose(game))
    return game


def photograph_the_page() -> None:
    sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
    from serving import Person, Server, chromium

    with TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
        person = Person(browser, server)
        page = person.page
        person.sit_down(after("pinella-2p", 45, 30))
        person.point_at("pile:5")
        page.locator(".hand .picked").wait_for()
        person.pick(["3D", "PN"])
        page.locator(".offers button").first.wait_for()
        page.screenshot(path=PICTURES / "table.png")

        person.sit_down(after("auction-pinochle-4p", 4, 99))
        page.get_by_text("Review my play").click()
        page.get_by_text("By kind of move").wait_for()
        page.locator(".worst button").first.click()
        page.locator(".bar", has_text="Better").wait_for()
        page.screenshot(path=PICTURES / "review.png")


if __name__ == "__main__":
    for name, scene in SCENES.items():
        game = after(*scene)
        picture_of(game.table(game.to_move or 0)).save(PICTURES / f"{name}.png", optimize=True)
    photograph_the_page()
