"""Remake the manual's pictures of the games, from deals between heuristics."""

from pathlib import Path

from meldzoo import agents, envs
from meldzoo.envs.render.picture import picture_of

SCENES = {  # Variant, seed and moves.
    "pinochle": ("pinochle-2p", 34, 34),
    "pinella": ("pinella-2p", 45, 49),
    "double-deck": ("double-deck-pinochle-4p", 3, 12),
}

if __name__ == "__main__":
    for name, (variant, seed, moves) in SCENES.items():
        game, agent = envs.new_game(variant, seed=seed), agents.load("heuristic")
        for _ in range(moves):
            game.play(agent.choose(game))
        picture_of(game.table(game.to_move or 0)).save(
            Path(__file__).with_name("pictures") / f"{name}.png", optimize=True
        )
