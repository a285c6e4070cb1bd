"""Remake the manual's pictures of the two games, from deals between heuristics."""

from pathlib import Path

from meldzoo import agents, envs
from meldzoo.envs.render.picture import picture_of

SCENES = {"pinochle": ("pinochle-2p", 34, 34), "pinella": ("pinella-2p", 45, 49)}  # Variant, seed and moves.

if __name__ == "__main__":
    for name, (variant, seed, moves) in SCENES.items():
        game, agent = envs.new_game(variant, seed=seed), agents.load("heuristic")
        for _ in range(moves):
            game.play(agent.choose(game))
        picture_of(game.table(game.to_move or 0)).save(
            Path(__file__).with_name("pictures") / f"{name}.png", optimize=True
        )
