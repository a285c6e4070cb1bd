"""What the public interface gives from fixed seeds. `samples/` keeps each as the release that brought it gave it.

Run as a script with `fingerprints`, `features` or `champions`, and perhaps some variants, it prints those as JSON.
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
# Release 0.2 brought the games with bidding and six options of Pinella. Here each of its options leaves its default.
BIDDING_RULES = {
    "min_bid": 200,
    "must_beat": "trump",
    "counters": "classic",
    "last_trick": 30,
    "min_meld": 40,
    "min_tricks": 50,
    "run_extras": True,
    "meld_values": {"run": 160, "pinochle": 50, "marriage": 30},
}
HOUSE_RULES_OF_0_2 = {
    "pinella": {
        "hand_size": 15,
        "card_values": {"A": 20, "3": 0, "PN": 30},
        "sesta_length": 7,
        "closing_bonus": 150,
        "close_needs": "sesta",
        "swap_pinelle": False,
    },
    "auction-pinochle-4p": BIDDING_RULES | {"pass_cards": 2, "trump_needs_marriage": True, "meld_needs": "trick"},
    "auction-pinochle-3p": BIDDING_RULES | {"trump_needs_marriage": True, "meld_needs": "counter"},
    "double-deck": BIDDING_RULES | {"pass_cards": 3, "trump_needs_marriage": False, "meld_needs": "nothing"},
}
SHORT_MATCH = {"match": True, "target": 400, "max_deals": 2}
CLEAR_LEAD = 0.01  # A champion's move is pinned only if it leads by this much probability, since processors round.


def house_rules(table, variant):
    return next((options for start, options in table.items() if variant.startswith(start)), {})


def moves_on(batch, step, advised):
    """Half of the games wander, to reach positions that the heuristic avoids."""
    masks = batch.masks
    wandering = (masks.cumsum(axis=1) > (7 * step % masks.sum(axis=1))[:, None]).argmax(axis=1)
    return batch.step(np.where(np.arange(len(batch)) % 2, wandering, advised))


def batch_parts(variant, options):
    batch, heuristic = envs.make_batch(variant, 16, seed=1, **options), agents.load("heuristic@0.2")
    for step in range(200):
        advised, masks = heuristic.act(batch), batch.masks
        yield from [("observations", batch.observations), ("masks", masks), ("states", batch.states())]
        yield "heuristic", advised
        rewards, done = moves_on(batch, step, advised)
        yield from [("rewards", rewards), ("rewards", done), ("rewards", batch.truncated)]


def as_pinned(record):
    """The pinned records leave out the later options while those have their defaults."""
    later = ("pack", "hand_size", "card_values", "sesta_length", "closing_bonus", "close_needs", "swap_pinelle")
    usual = envs.spec(record["variant"]).options({}).model_dump()
    options = record["options"].items()
    return record | {"options": {name: value for name, value in options if name not in later or value != usual[name]}}


def game_parts(variant, options):
    game, number = envs.new_game(variant, seed=2, **options), 0
    seats = len(game.table(0)["seats"])
    while not game.over and number < 120:
        seat, moves = number % seats, game.legal_moves()
        yield from [("moves", moves), ("tables", game.table(seat))]
        yield from (("observations", each) for each in game.observe(seat).values())
        yield "worlds", [game.resample(seat, number).hand(each) for each in range(seats)]
        game.play(moves[7 * number % len(moves)])
        number += 1
    yield "moves", as_pinned(game.record())


def digests_under(variant, *rule_sets):
    digests = {}
    for options in rule_sets:
        for parts in (batch_parts, game_parts):
            for name, part in parts(variant, options):
                content = part.tobytes() if isinstance(part, np.ndarray) else json.dumps(part, sort_keys=True).encode()
                digests.setdefault(name, hashlib.sha256()).update(content)
    return {name: digest.hexdigest()[:16] for name, digest in digests.items()}


def fingerprint(variant):
    """Hashes, which are the same on every processor."""
    found = digests_under(variant, {}, house_rules(HOUSE_RULES, variant) | SHORT_MATCH)
    if later_rules := house_rules(HOUSE_RULES_OF_0_2, variant):
        found["house_rules_of_0.2"] = digests_under(variant, later_rules | SHORT_MATCH)
    if variant == "pinochle-2p":
        found["given_away"] = f"{arena.given_away(variant, 'heuristic', 8)[0]:.4f}"
    return found


def positions(variant, steps, **options):
    batch, heuristic = envs.make_batch(variant, 16, seed=1, **options), agents.load("heuristic@0.2")
    for step in range(steps):
        yield batch
        moves_on(batch, step, heuristic.act(batch))


def feature_means(variant, version):
    """Each feature's weighted mean, with its sign. A hash would not do, since processors round differently.

    Every row has a weight of its own, so that a value which moves to another position or action is noticed too.
    """
    other_rules = house_rules(HOUSE_RULES, variant) | house_rules(HOUSE_RULES_OF_0_2, variant)
    found = [
        each.features(version)
        for rules in ({}, other_rules)
        for each in positions(variant, 100, **rules, **SHORT_MATCH)
    ]
    means = {}
    for kind in ("position", "action"):
        rows = np.vstack([getattr(each, f"{kind}s") for each in found]).astype(np.float64)
        weights = 1 + np.arange(len(rows)) * 7 % 11
        means[kind] = [float(f"{mean:.6g}") for mean in weights @ rows / weights.sum()]
    return means


def champion_moves(variant, name):
    """Its moves in fixed positions of deals and of matches, with None for a near tie, and how sure it is on average."""
    champion, moves, chances = agents.load(name), [], []
    for options in ({}, {"match": True}):
        for step, batch in enumerate(positions(variant, 64, **options)):
            if step % 7 == 0:
                evaluation = champion.evaluate(batch)
                by_game = np.split(evaluation.probabilities, batch.legal.starts[1:])
                for action, policy in zip(champion.act(batch).tolist(), by_game, strict=True):
                    if len(policy) > 1:
                        second, best = np.sort(policy)[-2:]
                        moves.append(action if best - second > CLEAR_LEAD else None)
                        chances.append(best)
    return {"moves": moves, "confidence": round(float(np.mean(chances)), 6)}


def champions(variant):
    names = ["champion@0.1", "champion@0.2"] if variant.startswith("pin") else ["champion@0.2"]
    names += ["champion@0.3", *["champion@0.4,bidding=club"] * variant.startswith("double-deck")]
    return {name: champion_moves(variant, name) for name in names}


def features(variant):
    return [feature_means(variant, version) for version in range(envs.spec(variant).features_version + 1)]


if __name__ == "__main__":
    pin = {"fingerprints": fingerprint, "features": features, "champions": champions}[sys.argv[1]]
    lines = [f"{json.dumps(variant)}: {json.dumps(pin(variant))}" for variant in sys.argv[2:] or envs.VARIANTS]
    print("{\n" + ",\n".join(lines) + "\n}")
