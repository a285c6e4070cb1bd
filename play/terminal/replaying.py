"""A recorded game in a terminal, a move at a time. Without a keyboard, all of it is printed."""

import sys
from collections.abc import Sequence

from meldzoo.envs.render.scenes import Scene
from meldzoo.play.scales import Scale
from meldzoo.play.terminal.screen import Screen


def step_through(scenes: Sequence[Scene], scale: Scale) -> None:
    screen, index = Screen(scale), 0
    asking = sys.stdin.isatty() and sys.stdout.isatty()
    while index < len(scenes):
        scene = scenes[index]
        screen.say(scene.caption, "bold")
        if scene.ends_deal:
            screen.score(scene.table)
        screen.table(scene.table, scene.hands or ())
        try:
            answer = input("Enter: next, b: back, q: quit > ").strip().lower() if asking else ""
        except EOFError:
            answer = "q"
        index = len(scenes) if answer == "q" else max(0, index - 1) if answer == "b" else index + 1
        screen.say()
