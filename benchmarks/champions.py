"""The recipes of the champions. Each goes on from an earlier one, on a mix of the rules that people play.

python benchmarks/champions.py pinella-2p
python benchmarks/champions.py double-deck-pinochle-4p --club
"""

import shutil
from pathlib import Path
from typing import Any, NamedTuple

import typer
from distil import distil
from drawn_rules import mix_file, mix_of, rarer_rules
from widen import widen

from meldzoo import envs, train

FIRST = "champion@0.2"


class Run(NamedTuple):
    """More training on the mix."""

    millions: float
    settings: dict[str, Any] = {}  # noqa: RUF012


class Teacher(NamedTuple):
    """A copy of the bot trains under one set of rules, and is set aside under this name."""

    name: str
    millions: float
    settings: dict[str, Any]


class Distil(NamedTuple):
    """A mix costs strength under each set of rules in it. The bot learns the usual ones again from its teachers."""

    default: str = FIRST
    pinellone: str | None = None


class Widen(NamedTuple):
    widths: dict[str, int]


Step = Run | Teacher | Distil | Widen


def needs(nothing: int, sesta: int, sesta_and_poker: int) -> dict[str, Any]:
    """How often a mix of Pinella draws each value of `close_needs`."""
    values = ["nothing"] * nothing + ["sesta"] * sesta + ["sesta_and_poker"] * sesta_and_poker
    return {"rule_mix.close_needs": values}


LARGE_UPDATES = {"seed": 301, "deals": 6144, "ppo.thinning": 0}
LATER = {"seed": 303, "matches.single_deals": 0.75}
TEACHING = {"seed": 302, "workers": 1, "ppo.minibatches": 24, "rules.match": True, "matches.single_deals": 0.75}
LESS_EXPLORATION = {"ppo.learning_rate": 2e-3, "ppo.log_barrier": 0.001, "ppo.entropy": 0.01}
CUTTHROAT = LARGE_UPDATES | LESS_EXPLORATION
RARE_AUCTIONS = LATER | rarer_rules("auction-pinochle-4p") | {"ppo.learning_rate": 2.5e-3}
RARE_PINELLA = LATER | rarer_rules("pinella-4p") | {"ppo.learning_rate": 3e-3}
WIDER_PINELLA = Widen({"width": 192, "action_width": 128})
WIDER_AUCTIONS = Widen({"width": 192, "action_width": 96})
LOW_CONTRACTS = {
    "rule_mix.pass_cards": [0, 0, 0, 0, 1, 2, 3, 4, 4, 4],
    "rule_mix.min_meld": [0, 0, 0, 50, 100, 100, 200],
    "rule_mix.min_bid": [100, 150, 200, 250, 250, 250, 300, 350],
}
PINELLONE = {f"rules.{name}": value for name, value in envs.spec("pinella-2p").named_rules["pinellone"].items()}

RECIPES: dict[str, list[Step]] = {
    "pinochle-2p": [Run(30)],
    "pinochle-3p": [Run(12), Distil()],
    "pinochle-4p": [Run(20), Distil()],
    "pinochle-4p-solo": [Run(12)],
    "pinella-2p": [Run(60), Run(30, LARGE_UPDATES | needs(28, 3, 1) | {"ppo.learning_rate": 1e-3}), Distil()],
    "pinella-3p": [Run(20), Run(12, LATER | needs(3, 4, 1) | {"deals": 768, "ppo.learning_rate": 4e-3}), Distil()],
    "pinella-4p": [
        Run(35),
        WIDER_PINELLA,
        Run(60, RARE_PINELLA | needs(10, 5, 1) | {"deals": 1536}),
        Teacher("sesta", 14, TEACHING | PINELLONE | {"deals": 2048, "ppo.learning_rate": 1.5e-3, "ppo.entropy": 0.01}),
        Distil(pinellone="sesta"),
    ],
    "pinella-4p-solo": [
        Run(20),
        Teacher("sesta", 10, TEACHING | PINELLONE | {"ppo.learning_rate": 3e-3, "ppo.entropy": 0.01}),
        Distil("itself", pinellone="sesta"),
        WIDER_PINELLA,
        Run(45, RARE_PINELLA | needs(6, 5, 1) | {"deals": 1024}),
        Distil(),
    ],
    "auction-pinochle-4p": [
        Run(60),
        Run(25, RARE_AUCTIONS),
        Run(20, RARE_AUCTIONS | LESS_EXPLORATION | {"seed": 304, "deals": 3072}),
        WIDER_AUCTIONS,
        Run(60, RARE_AUCTIONS | LOW_CONTRACTS | {"seed": 305, "deals": 2048, "ppo.log_barrier": 0.003}),
    ],
    "auction-pinochle-3p": [
        Run(35),
        Run(30, CUTTHROAT),
        Teacher("usual", 25, CUTTHROAT | TEACHING),
        Distil("usual"),
        Run(25, RARE_AUCTIONS | {"ppo.log_barrier": 0.002}),
        Distil("usual"),
        WIDER_AUCTIONS,
        Teacher("wide", 70, CUTTHROAT | TEACHING | {"seed": 306}),
        Distil("wide"),
    ],
    "double-deck-pinochle-4p": [Run(50)],
}
CLUB_FIRST = "champion@0.3"
CLUB_RECIPE: list[Step] = [Run(60, {"seed": 400, "network.bidding": "club", "ppo.learning_rate": 2.5e-3})]


def trained(config: str | Path, variant: str, step: Run | Teacher, bot: str, out: Path) -> str:
    settings = {"variant": variant, "start_from": bot} | step.settings
    return str(train.run(config, out=out, steps=round(step.millions * 1e6), settings=settings) / "bot.safetensors")


def with_allowed_mix(step: Run, variant: str) -> Run:
    """The variants of a game share its mix, so a variant leaves out the values that it forbids."""
    mix = {f"rule_mix.{name}": values for name, values in mix_of(variant).values.items()} | step.settings
    given = {name.removeprefix("rule_mix."): values for name, values in mix.items() if name.startswith("rule_mix.")}
    allowed = {f"rule_mix.{name}": values for name, values in envs.RuleMix(variant, given).values.items()}
    return step._replace(settings=step.settings | allowed)


def follow(recipe: list[Step], variant: str, folder: Path, bot: str = FIRST) -> str:
    """Returns the file of the last step's bot."""
    teachers = {FIRST: FIRST}
    for number, step in enumerate(recipe, 1):
        out, teachers["itself"] = folder / f"{variant}-{number}", bot
        file = out.with_suffix(".safetensors")
        match step:
            case Run():
                bot = trained(mix_file(variant), variant, with_allowed_mix(step, variant), bot, out)
            case Teacher(name):
                teachers[name] = trained(variant, variant, step, bot, out)
            case Distil(default, pinellone):
                distil(Path(bot), teachers[default], file, pinellone and teachers[pinellone])
                bot = str(file)
            case Widen(widths):
                widen(Path(bot), file, **widths)
                bot = str(file)
    return bot


def main(variant: str, folder: Path = Path("runs"), club: bool = False) -> None:
    """Write FOLDER/VARIANT.safetensors, or with --club FOLDER/VARIANT-club.safetensors."""
    recipe, first = (CLUB_RECIPE, CLUB_FIRST) if club else (RECIPES[variant], FIRST)
    shutil.copy(follow(recipe, variant, folder, first), folder / f"{variant}{'-club' * club}.safetensors")


if __name__ == "__main__":
    typer.run(main)
