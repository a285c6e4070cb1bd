"""The bots that ship with meldzoo, one for each variant."""

from pathlib import Path
from typing import TYPE_CHECKING

from meldzoo.agents.base import LOGIT_PRUNE_MARGIN, Actions, Agent, Evaluation, Scores
from meldzoo.agents.bots.bot import Bot
from meldzoo.agents.bots.files import build_bot, read_bot
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import unknown
from meldzoo.envs import Batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant

if TYPE_CHECKING:
    from meldzoo.agents.networks.base import Network

# By name, the release, newest first. One that has no file for a variant keeps that of the release before.
CHAMPIONS = {"champion": "0.4"} | {f"champion@{release}": release for release in ("0.4", "0.3", "0.2", "0.1")}
FOLDER = Path(__file__).parents[1] / "champions"
BIDDINGS = ("club",)


def champion_file(variant: str, name: str = "champion", bidding: str | None = None) -> Path:
    if (path := _path(variant, name, bidding)) is None:
        raise BadInput(f"there is no {name}{f',bidding={bidding}' * bool(bidding)} for {variant}")
    return path


def champions_of(variant: str, bidding: str | None = None) -> list[str]:
    """A variant has none from before it was released."""
    return [name for name in CHAMPIONS if _path(variant, name, bidding)]


def _path(variant: str, name: str, bidding: str | None) -> Path | None:
    releases, file = list(CHAMPIONS.values()), f"{variant}{f'-{bidding}' * bool(bidding)}.safetensors"
    paths = (FOLDER / release / file for release in releases[releases.index(CHAMPIONS[name]) :])
    return next(filter(Path.is_file, paths), None)


class NoSingleNetwork(BadInput, AttributeError):
    """An AttributeError too, so that `hasattr` can ask."""


class Champion(Agent):
    """Plays as the shipped bot of whichever variant it is shown."""

    prune_margin, is_portable, is_deterministic = LOGIT_PRUNE_MARGIN, True, True

    def __init__(self, name: str, seed: int | None = None, bidding: str | None = None) -> None:
        if bidding not in (None, *BIDDINGS):
            raise BadInput(unknown("bidding", bidding, BIDDINGS))
        super().__init__(name + f",bidding={bidding}" * bool(bidding), seed)
        self._release_name = name  # A benchmark may number the name.
        self.release, self.bidding = CHAMPIONS[name], bidding
        self._bots: dict[str, Bot] = {}

    @property
    def network(self) -> "Network":
        """That of the one variant which it has played."""
        if len(self._bots) != 1:
            raise NoSingleNetwork(
                f"{self._release_name} has a network for each variant, so say which: "
                f"agents.load({self._release_name!r}, variant='pinochle-2p').network"
            )
        return next(iter(self._bots.values())).network

    def plays(self, variant: str) -> bool:
        return self._release_name in champions_of(variant, self.bidding)

    def bot_for(self, variant: Variant) -> Bot:
        if variant.name not in self._bots:
            path = champion_file(variant.name, self._release_name, self.bidding)
            self._bots[variant.name] = build_bot(self.name, read_bot(path))
        return self._bots[variant.name]

    def act(self, batch: Batch) -> Actions:
        return self.bot_for(batch.spec).act(batch)

    def evaluate(self, batch: Batch) -> Evaluation:
        return self.bot_for(batch.spec).evaluate(batch)

    def scores(self, batch: Batch) -> Scores:
        return self.bot_for(batch.spec).scores(batch)

    def check(self, variant: Variant, options: MatchOptions) -> None:
        self.bot_for(variant).check(variant, options)

    def caveats(self, variant: Variant, options: MatchOptions) -> list[str]:
        return self.bot_for(variant).caveats(variant, options)

    def hashes(self, variant: Variant) -> dict[str, str]:
        return self.bot_for(variant).hashes(variant)

    def identity(self, variant: Variant) -> str | None:
        return self.bot_for(variant).identity(variant)
