"""All that a run needs to carry on, as a file and as a message to the other ranks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field
from torch import Tensor

from meldzoo.agents.bots.bot import BotMetadata
from meldzoo.agents.bots.files import StoredBot
from meldzoo.agents.networks.storage import read_packed, write_packed
from meldzoo.agents.networks.tensors import by_prefix, pack, prefixed, unpack
from meldzoo.common.curve_files import Columns
from meldzoo.common.upgrade import FORMATS
from meldzoo.common.validation import Settings
from meldzoo.train.runtime.distributed import Ranks

Groups = dict[str, dict[str, Tensor]]


class Counters(Settings):
    """The metadata of a checkpoint."""

    kind: Literal["checkpoint"] = "checkpoint"
    format: int = FORMATS["checkpoint"]
    variant: str
    updates: int = Field(default=0, ge=0)
    steps: int = Field(default=0, ge=0)
    seconds: float = Field(default=0, ge=0)
    deals_in_the_run: float | None = Field(default=None, gt=0)
    """How many the whole run would have, at the pace of the last update."""
    home: str | None = None
    """The folder in which the run was begun, where the user's modules that it names are looked for."""
    device: str | None = None
    """The kind that it was trained on, which `device: auto` keeps to."""
    algorithm_on_cpu: list[str] = Field(default=[])
    """The tensors that the algorithm kept on the CPU beside a GPU. It gets the others back on the network's device."""
    first_weights: str | None = None
    """The digest of the weights that `start_from` named, by which a study knows that its runs began alike."""
    bots: dict[str, BotMetadata] = Field(default={})
    """By name, the bots that it plays against. Their weights are kept too, so that it always meets the same ones."""
    config: dict[str, Any] = Field(default={})
    """Every setting."""
    curves: Columns = Field(default={})
    """The columns of `metrics.csv`."""

    def code_folder(self) -> Path:
        return Path(self.home or Path.cwd())


class Checkpoint(NamedTuple):
    groups: Groups
    """`network`; `adam`, which has Muon's moments too; `pool0`, ... and `bot0`, ...; and perhaps `companions`,
    `algorithm` and `buffers`. The last two are followed by the rank of any process but the first."""
    counters: Counters

    @classmethod
    def of(cls, groups: Groups, counters: Counters, bots: Mapping[str, StoredBot]) -> Self:
        weights = {f"bot{index}": unpack(bot.packed) for index, bot in enumerate(bots.values())}
        return cls(groups | weights, counters.model_copy(update={"bots": {n: b.metadata for n, b in bots.items()}}))

    @classmethod
    def read(cls, path: Path) -> Self:
        packed, counters = read_packed(path, Counters)
        return cls(cls.unpacked(packed), counters)

    @staticmethod
    def unpacked(packed: bytes) -> Groups:
        return by_prefix(unpack(packed))

    @classmethod
    def from_message(cls, counters: bytes, tensors: bytes) -> Self:
        return cls(cls.unpacked(tensors), Counters.model_validate_json(counters))

    def as_message(self) -> tuple[bytes, bytes]:
        return self.counters.model_dump_json().encode(), pack(self.tensors)

    def write(self, path: Path) -> None:
        write_packed(path, pack(self.tensors), self.counters)

    @property
    def tensors(self) -> dict[str, Tensor]:
        return prefixed(self.groups)

    @property
    def bots(self) -> dict[str, StoredBot]:
        return {
            name: StoredBot(pack(self.groups.get(f"bot{index}", {})), description)
            for index, (name, description) in enumerate(self.counters.bots.items())
        }


def from_first_rank(checkpoint: Checkpoint | None, ranks: Ranks) -> Checkpoint | None:
    if ranks.count == 1:
        return checkpoint
    counters, tensors = map(ranks.share, checkpoint.as_message() if checkpoint else (b"", b""))
    return Checkpoint.from_message(counters, tensors) if counters else None
