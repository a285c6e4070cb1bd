"""Hashes of what the public interface gives from fixed seeds. Run as a script, it prints them as JSON.

They are the same on every processor, and `samples/fingerprints.json` has those of each variant's first release.
"""

import hashlib
import json
import sys

import numpy as np

from meldzoo import agents, arena, envs

# These are those of the first release, and stay as they are when a game gains options.
HOUSE_RULES = {
    "pinochle": {"must_beat": "always", "meld_table": "american", "partners_pool": True},
    "pinella": {"forced_opening": False, "free_top_card": True, "single_wild": True, "no_meld_penalty": "double"},
}
SHORT_MATCH = {"match": True, "target": 400, "max_deals": 2}


def batch_parts(variant, options):
    batch, heuristic = envs.make_batch(variant, 16, seed=1, **options), agents.load("heuristic")
    for step in range(200):
        advised, masks = heuristic.act(batch), batch.masks
        yield from [("observations", batch.observations), ("masks", masks), ("states", batch.states())]
        yield "heuristic", advised
        # Half of the games wander, to reach positions that the heuristic avoids.
        wandering = (masks.cumsum(axis=1) > (7 * step % masks.sum(axis=1))[:, None]).argmax(axis=1)
        rewards, done = batch.step(np.where(np.arange(len(batch)) % 2, wandering, advised))
        yield from [("rewards", rewards), ("rewards", done), ("rewards", batch.truncated)]


def game_parts(variant, options):
    game, number = envs.new_game(variant, seed=2, **options), 0
    seats = len(game.table(0)["seats"])
    while not game.over and number < 120:
        seat, moves = number % seats, game.legal_moves()
        yield from [("moves", moves), ("tables", game.table(seat)), ("tables", game.view(seat))]
        yield from (("observations", each) for each in game.observe(seat).values())
        yield "worlds", [game.resample(seat, number).hand(each) for each in range(seats)]
        game.play(moves[7 * number % len(moves)])
        number += 1
    yield "moves", game.record()


def feature_sums(variant, version):
    """Sums and not hashes, since processors round the features differently. Each column has a weight of its own."""
    batch, heuristic, sums = envs.make_batch(variant, 16, seed=1, **SHORT_MATCH), agents.load("heuristic"), np.zeros(2)
    for _ in range(100):
        sums += [np.abs(each).sum(axis=0) @ np.arange(1, each.shape[1] + 1) for each in batch.features(version)[:2]]
        batch.step(heuristic.act(batch))
    return sums.tolist()


def fingerprint(variant):
    digests = {}
    for options in ({}, HOUSE_RULES.get(variant.split("-")[0], {}) | SHORT_MATCH):
        for parts in (batch_parts, game_parts):
            for name, part in parts(variant, options):
                content = part.tobytes() if isinstance(part, np.ndarray) else json.dumps(part, sort_keys=True).encode()
                digests.setdefault(name, hashlib.sha256()).update(content)
    found = {name: digest.hexdigest()[:16] for name, digest in digests.items()}
    if variant == "pinochle-2p":
        found["given_away"] = f"{arena.given_away(variant, 'heuristic', 8)[0]:.4f}"
    return found


if __name__ == "__main__":
    print(json.dumps({variant: fingerprint(variant) for variant in sys.argv[1:] or envs.VARIANTS}, indent=1))
