"""The games of an update: fresh deals, or copies of given positions."""

from glob import glob
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.importing import imported, is_class_name
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, RuleMix, batch_of, replay
from meldzoo.envs.batches.making import deal_mixed
from meldzoo.envs.core.state import Indices
from meldzoo.envs.records import read_record
from meldzoo.train.config.settings import Positions
from meldzoo.train.matches import MatchDeals


class Deals(NamedTuple):
    """The first fields of `Games`."""

    streams: NDArray[np.uint64]
    rule_sets: Indices
    scores: Indices
    are_matches: NDArray[np.bool_]


class Dealer:
    def __init__(
        self, mix: RuleMix, settings: Positions, home: Path, matches: MatchDeals | None, *, history: bool
    ) -> None:
        self._mix, self._matches, self._settings, self._history = mix, matches, settings, history
        self._variant, self._options = mix.variant, mix.usual
        self._given = self._checked(settings.source, home) if settings.source else None

    @property
    def can_deal_again(self) -> bool:
        return self._given is None

    def draw(self, starts: NDArray[np.uint64], random: np.random.Generator) -> Deals:
        """What a game is to be dealt from, for each random stream."""
        games, sides = len(starts), self._variant.sides
        if self._matches:
            sets, scores, are_matches = self._matches.draw(games, random)
        else:
            sets, scores = self._mix.draw(games, random), np.zeros((games, sides), np.int64)
            are_matches = np.full(games, self._options.match)
        return Deals(starts, np.zeros(games, np.int64) if sets is None else sets, scores, are_matches)

    def deal(self, deals: Deals, random: np.random.Generator, threads: int) -> Batch:
        """With a source of positions, `random` says which of them take the place of which games."""
        sets = deals.rule_sets if self._mix else None
        batch = deal_mixed(self._mix, sets, deals.streams, deals.scores, history=self._history, threads=threads)
        batch.state_array["match"] = deals.are_matches
        if self._given is not None:
            rows = np.flatnonzero(random.random(len(batch)) < self._settings.share)
            drawn = self._given.take(random.integers(len(self._given), size=len(rows)))
            batch.put(rows, drawn.resample(int(random.integers(2**52))) if self._settings.resample else drawn)
        return batch.until_next_deal() if self._matches else batch

    def _checked(self, source: str, home: Path) -> Batch:
        games = self._games(source, home)
        try:
            batch = games if isinstance(games, Batch) else batch_of(games, history=self._history)
        except BadInput as fault:
            raise BadInput(f"the positions of {source} are refused: {fault}") from None
        wanted = {"variant": self._variant.name} | self._options.model_dump()
        found = {"variant": batch.variant} | batch.options
        if name := next((name for name in wanted if found.get(name) != wanted[name]), None):
            raise BadInput(f"the positions of {source} have {name}={found[name]!r}, and the run has {wanted[name]!r}")
        if batch.rule_mix:
            raise BadInput(f"the positions of {source} have a rule_mix, and must all have the run's usual rules")
        if not len(batch):
            raise BadInput(f"{source} gives no positions")
        batch = batch.copy(history=self._history)
        if self._history and not batch.kept_history():
            raise BadInput(f"this run reads the history, so {source} must make its batch with history=True")
        return batch

    def _games(self, source: str, home: Path) -> Any:
        path = home / source
        if not path.exists() and is_class_name(source):
            return imported(source, "function of positions", home)(self._variant.name, **self._options.model_dump())
        if path.is_dir():
            paths = sorted(path.glob("*.json"))
        else:
            paths = [path] if path.exists() else sorted(home / name for name in glob(source, root_dir=home))  # noqa: PTH207
        if not paths:
            raise BadInput(f"positions.source is {source}, and there is no record there")
        games = [replay(read_record(each).model_dump()) for each in paths]
        if over := [each for each, game in zip(paths, games, strict=True) if game.over]:
            raise BadInput(f"the game in {over[0]} is over, so training cannot begin there")
        return games
