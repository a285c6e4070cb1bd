"""Small packs: the time that exact figures take, beside OpenSpiel's, and how near `exploit` comes to them."""

import tempfile
import time
import warnings
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from strength import print_head, print_row

from meldzoo import agents, arena, envs, train
from meldzoo.arena.policies import plan_of
from meldzoo.envs.trees.building import built
from meldzoo.envs.trees.tree import GameTree

VARIANTS = ("pinochle-2p", "pinella-2p")
LARGE = {"pack": "6S 7S 8S 6H 7H 8H 6D 7D 8D JK", "hand_size": 3}
app = typer.Typer()


class Timed(NamedTuple):
    value: Any
    seconds: float


def timed(work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Timed:
    began = time.perf_counter()
    return Timed(work(*arguments, **keywords), time.perf_counter() - began)


def from_nothing(variant: str, agent: str, rules: dict[str, Any]) -> float:
    """`arena.exploitability`, with a tree that is built anew."""
    spec = envs.spec(variant)
    tree = GameTree(spec, spec.options(rules), built(spec, spec.options(rules)))
    return tree.exploitability(plan_of(agents.load(agent), tree))


def exploitabilities(variant: str, agent: str) -> tuple[Timed, Timed]:
    """On `tiny`, in points a deal: OpenSpiel's, whose time leaves out asking the agent, and then ours."""
    import pyspiel
    from open_spiel.python.algorithms.exploitability import exploitability
    from open_spiel.python.policy import TabularPolicy

    import meldzoo.envs.openspiel  # noqa: F401  It registers the games.

    spec, player = envs.spec(variant), agents.load(agent)
    game = pyspiel.load_game(f"meldzoo_{variant.replace('-', '_')}(rules=tiny)")
    policy = TabularPolicy(game)
    batch = envs.batch_of([state.game for state in policy.states])
    policy.action_probability_array[batch.legal.rows, batch.legal.actions] = player.policy(batch)
    from_nothing(variant, agent, spec.named_rules["tiny"])  # It may compile.
    theirs = timed(lambda: exploitability(game, policy) * spec.points_per_reward)
    return theirs, timed(from_nothing, variant, agent, spec.named_rules["tiny"])


@app.command()
def sizes() -> None:
    """The memory is the most that the process has used so far."""
    import resource  # Windows lacks it, and the tests import this file.

    print_head(
        "Variant",
        "Rules",
        "Leaves",
        "Information states",
        "Value",
        "Building",
        "The champion's exploitability",
        "Solving",
        "GB",
    )
    cases = [
        (variant, name, envs.spec(variant).named_rules[name]) for name, variant in product(["tiny", "mini"], VARIANTS)
    ]
    for variant, name, rules in [*cases, ("pinella-2p", LARGE["pack"], LARGE)]:
        spec = envs.spec(variant)
        from_nothing(variant, "champion", spec.named_rules["tiny"])  # It may compile.
        building = timed(built, spec, spec.options(rules)).seconds
        arena.exploitability(variant, "random", **rules)
        bot, (found, solving) = (
            timed(arena.exploitability, variant, "champion", **rules),
            timed(arena.solve, variant, **rules),
        )
        counts, memory = (
            (f"{found.leaves:,}", f"{found.information_states:,}"),
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        )
        seconds = (f"{each:.2f} s" for each in (building, bot.seconds, solving))
        print_row(f"`{variant}`", f"`{name}`", *counts, f"{found.value:+.2f}", *seconds, f"{memory / 1e6:.1f}")


@app.command()
def openspiel() -> None:
    print_head("Variant", "Agent", "OpenSpiel", "meldzoo", "Its seconds", "Ours", "Ratio")
    for variant, agent in product(VARIANTS, ["random", "champion,temperature=1"]):
        theirs, ours = exploitabilities(variant, agent)
        times = f"{theirs.seconds:.1f}", f"{ours.seconds:.3f}", f"{theirs.seconds / ours.seconds:,.0f}"
        print_row(f"`{variant}`", f"`{agent}`", f"{theirs.value:.8f}", f"{ours.value:.8f}", *times)


@app.command()
def bounds(
    variants: Annotated[list[str] | None, typer.Argument()] = None, steps: int = 2_000_000, searched: int = 500
) -> None:
    """On `mini`, on one core. The bot is the preset after 1M steps."""
    print_head("Variant", "Agent", "Exact", "A trained response: measured", "Its exact margin", "Search, luck-adjusted")
    for variant in variants or VARIANTS:
        rules, settings = (
            envs.spec(variant).named_rules["mini"],
            {"rules": "mini", "deals": 1024, "workers": 1, "evaluation.every": 10**9},
        )
        with tempfile.TemporaryDirectory() as folder:
            bot = train.run(variant, out=Path(folder, "bot"), steps=1_000_000, settings=settings)
            for name, agent in {"`heuristic`": "heuristic", "`champion`": "champion", "The preset's bot": bot}.items():
                out = Path(tempfile.mkdtemp(dir=folder))
                found = train.exploit(variant, agent, out=out, steps=steps, settings=settings, search_deals=searched)
                trained, search = found.pairs[0], found.by_search
                print_row(
                    f"`{variant}`",
                    name,
                    f"{arena.exploitability(variant, agent, **rules):.2f}",
                    f"{trained.points_per_deal:.2f} ± {trained.interval[1] - trained.points_per_deal:.2f}",
                    f"{arena.exact_margin(variant, out, agent, **rules):.2f}",
                    f"{search.adjusted:.2f} ± {search.adjusted_interval[1] - search.adjusted:.2f}",
                )


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*was trained under other rules")
    app()
