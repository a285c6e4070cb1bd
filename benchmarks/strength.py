"""The tables of the manual that say how strong the champions are."""

from collections.abc import Iterator
from itertools import cycle, pairwise
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from drawn_rules import drawn_rules
from numpy.typing import NDArray

from meldzoo import agents, arena, envs, train
from meldzoo.agents.bots.noisy import LEVELS
from meldzoo.arena.statistics import mean_and_interval
from meldzoo.envs.registry import GAMES
from meldzoo.train.config import CONFIG

SPECIALIST_STEPS = 4_000_000
DRAWN_SETS = 5
FRESH_SETS = 2  # The sets that seeds 0 and 1 draw have guided the recipes.
FRESH_DECKS = 1  # Those of seed 0 have guided the levels.
WITH_BIDDING = [
    ("auction-pinochle-3p", 0, "champion"),
    *(("auction-pinochle-4p", passed, "champion") for passed in (4, 0)),
    *(("double-deck-pinochle-4p", passed, name) for name in ("champion", "champion,bidding=club") for passed in (0, 3)),
]
Variants = Annotated[list[str] | None, typer.Argument()]
app = typer.Typer()


class ShownNoScore:
    """The champion, to which every deal of a match looks like a single one."""

    def __init__(self) -> None:
        self._champion = agents.load("champion")

    def act(self, batch: envs.Batch):
        return self._champion.act(batch.copy(match=False))


class NeverBidding:
    """The heuristic, but that it always passes."""

    def __init__(self) -> None:
        self._heuristic = agents.load("heuristic")

    def act(self, batch: envs.Batch):
        is_bid = batch.legal.actions >= batch.spec.definition.first_bid
        return batch.legal.best_actions(np.where(is_bid, -1e9, self._heuristic.scores(batch)))


def specialist(variant: str, options: dict[str, Any], folder: Path) -> Path:
    """The preset, trained from scratch under those rules."""
    if (folder / CONFIG).exists():
        return train.resume(folder)
    return train.run(
        variant, out=folder, steps=SPECIALIST_STEPS, settings={"rules": options, "workers": 1, "evaluation.against": []}
    )


def points(variant: str, agent: str, opponent: object, deals: int, **options: Any) -> str:
    pair = arena.benchmark(variant, [agent, opponent], deals, **options).pairs[0]
    return with_interval(pair.points_per_deal, pair.interval)


def with_interval(mean: float, interval: tuple[float, float]) -> str:
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(mean, *interval)


def wins(variant: str, opponent: object, matches: int) -> str:
    pair = arena.benchmark(variant, ["champion", opponent], matches, match=True).pairs[0]
    return "{:.1%} ({:.1%} to {:.1%})".format(pair.win_rate, *pair.win_interval)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))


@app.command()
def champions(variants: Variants = None, deals: int = 10_000, matches: int = 1000) -> None:
    """Under the default rules, against the heuristic of 0.2."""
    print_head("Champion", "Points a deal", "Matches won")
    for variant in variants or envs.VARIANTS:
        print_row(
            f"`{variant}`", points(variant, "champion", "heuristic@0.2", deals), wins(variant, "heuristic@0.2", matches)
        )


@app.command()
def score(variants: Variants = None, matches: int = 10_000) -> None:
    """Against a copy of itself that is shown no score."""
    print_head("Champion", "Matches won")
    for variant in variants or ["pinochle-2p", "pinella-2p"]:
        print_row(f"`{variant}`", wins(variant, ShownNoScore(), matches))


@app.command()
def search(variant: str, deals: int = 400, rules: str = "", agent: str = "search", seed: int = 0) -> None:
    """Search against the champion that it stands on. Its games are kept in runs/search, so decks can be added."""
    options = envs.spec(variant).named_rules[rules] if rules else {}
    out = Path("runs/search", f"{variant}-{rules}-{agent}-{seed}")
    (pair,) = arena.benchmark(variant, [agent, "champion"], deals, seed, out=out, luck_adjusted=True, **options).pairs
    adjusted = with_interval(pair.adjusted, pair.adjusted_interval) if pair.adjusted_interval else ""
    print_head("Variant", "Decks", "Points a deal", "Luck-adjusted")
    plain = with_interval(pair.points_per_deal, pair.interval)
    print_row(f"`{variant}` {rules}".strip(), f"{deals:,}", plain, adjusted)


@app.command()
def levels(variants: Variants = None, deals: int = 2000, champion: str = "champion") -> None:
    """Level 1 against the heuristic, and each other level against the one below."""
    names = ["heuristic", *(f"{champion},level={level}" for level in LEVELS)]
    print_head("Variant", "1 against `heuristic`", *(f"{level} against {level - 1}" for level in list(LEVELS)[1:]))
    for variant in variants or envs.VARIANTS:
        print_row(f"`{variant}`", *(points(variant, above, below, deals) for below, above in pairwise(names)))


def contracts(variant: str, agent: str, opponent: str, deals: int, **options: Any) -> NDArray[np.bool_]:
    """For each deal in which the agent's side declared: whether it did so by choice, and whether it was set."""
    players, batch = (
        [agents.load(name, 0) for name in (agent, opponent)],
        envs.make_batch(variant, deals, seed=FRESH_DECKS, **options),
    )
    has_a_bid, found = np.zeros(deals, bool), []
    while len(batch):
        actions = np.where(batch.seats % batch.spec.sides == 0, *(player.act(batch) for player in players))
        has_a_bid[batch.origins] |= actions >= batch.spec.definition.first_bid
        rewards, done = batch.step(actions)
        tallies = batch.outcomes(rewards, done).tallies
        found.append(np.c_[has_a_bid[batch.origins[done]], tallies["made"][:, 0] == 0][tallies["declares"][:, 0] > 0])
        batch = batch.without(done)
    return np.concatenate(found)


@app.command()
def bids(deals: int = 4000) -> None:
    """How often a level is set against the champion: on the bids that it chose, and with the dealer's forced ones."""
    print_head("Variant", "Cards passed", "Level 1", "With forced bids", "The champion", "With forced bids")
    for variant, passed, champion in WITH_BIDDING:
        cells = []
        for agent in (f"{champion},level=1", champion):
            is_chosen, is_set = contracts(variant, agent, champion, deals, pass_cards=passed).T
            for each in (is_set[is_chosen], is_set):
                mean, (_, high) = mean_and_interval(100.0 * each)
                cells.append(f"{mean:.0f}% ± {high - mean:.0f}")
        print_row(f"`{variant}`" + ", club" * (champion != "champion"), str(passed), *cells)


def rule_sets(drawn: int, seed: int) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each named set, and for each game some sets that are drawn at random, going round its variants."""
    for variant in envs.VARIANTS:
        yield from (
            (variant, name, options)
            for name, options in envs.spec(variant).named_rules.items()
            if "pack" not in options
        )
    random = np.random.default_rng(seed)
    for game in GAMES:
        for number, variant in zip(range(1, drawn + 1), cycle(game.variants)):
            yield variant, f"drawn-{number}", drawn_rules(variant, random)


@app.command()
def rules(
    variants: Variants = None,
    deals: int = 2000,
    bot: str = "champion",
    drawn: int = DRAWN_SETS,
    seed: int = FRESH_SETS,
    out: Path = Path("runs/specialists"),
) -> None:
    """Under house rules, against a specialist. Those that are already in `out` are kept."""
    print_head("Variant", "Rules", f"`{bot}`", "`heuristic`", "`heuristic` against itself never bidding")
    for variant, name, options in rule_sets(drawn, seed):
        if variant in (variants or envs.VARIANTS):
            is_named = not name.startswith("drawn")
            folder = out / (f"{variant}-{name}" if is_named else f"{variant}-{name}-{seed}")
            rival = specialist(variant, options, folder)
            has_bids = envs.spec(variant).definition.first_bid is not None
            print_row(
                f"`{variant}`",
                name,
                points(variant, bot, rival, deals, **options),
                points(variant, "heuristic", rival, deals, **options) if is_named else "",
                points(variant, "heuristic", NeverBidding(), deals, **options) if is_named and has_bids else "",
            )


if __name__ == "__main__":
    app()
