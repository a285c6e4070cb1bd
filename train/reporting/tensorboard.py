"""The run's TensorBoard events.

They are held back until a checkpoint covers them. A run that is killed therefore never leaves points beyond the step
that it resumes from, and its curves cannot double back in any reader.
"""

import io
import textwrap
import time
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter
from torch.utils.tensorboard import summary as summaries

from meldzoo.common.yaml_files import flattened
from meldzoo.train.config.settings import BUILT_IN_ALGORITHMS, USER_ALGORITHM, Config

# TensorBoard reads a folder's files in the order of their names, and keeps the first settings that it meets. So they
# have a file that sorts first, which a resumed run replaces.
DESCRIPTION = "events.out.tfevents.0.settings"


class TensorBoardWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: list[Any] = []
        self._path: Path | None = None
        self._description: list[Any] = []

    def describe(self, config: Config, section: str) -> None:
        """Fill the HParams tab, and lay out a chart with the interval for each opponent.

        No experiment is declared. TensorBoard would take its columns from one run's, and without one it gathers them
        from all the runs.
        """
        opponents = map(config.evaluation.label, config.evaluation.against)
        _, session_start, _ = summaries.hparams(_hyperparameters(config, section), {})
        charts = {
            f"against {name}": ["Margin", [f"points_per_deal/{name}", f"interval/{name}/low", f"interval/{name}/high"]]
            for name in opponents
        }
        self._description = [session_start, summaries.custom_scalars({"Points a deal, with the 95% interval": charts})]

    def scalars(self, figures: Mapping[str, float], step: int) -> None:
        self._hold(Summary(value=[Summary.Value(tag=tag, simple_value=value) for tag, value in figures.items()]), step)

    def evaluation(self, figures: Mapping[str, float], step: int) -> None:
        """TensorBoard opens on the group of tags that sorts first, so strength is repeated under such a name."""
        strength = {
            f"against/{tag.partition('/')[2]}": value
            for tag, value in figures.items()
            if tag.startswith("points_per_deal/")
        }
        self.scalars({**strength, **figures}, step)

    def text(self, tag: str, text: str, step: int) -> None:
        self._hold(summaries.text(tag, textwrap.indent(text, "    ")), step)  # Indented, it is not read as Markdown.

    def flush(self) -> None:
        """If the events cannot be written they are held, and go to a new file next time."""
        path, events = self._path, self._held
        if path is None:
            number = len(list(self._folder.glob("events.out.tfevents.*")))
            path, events = self._folder / f"events.out.tfevents.{int(time.time())}.{number:04}", _opening() + events
        try:
            if self._description:
                described = [Event(wall_time=time.time(), summary=summary) for summary in self._description]
                (self._folder / DESCRIPTION).write_bytes(_as_records(_opening() + described))
            with path.open("ab") as file:
                file.write(_as_records(events))
        except OSError as fault:
            warnings.warn(f"cannot write the TensorBoard events in {self._folder}: {fault.strerror}", stacklevel=2)
            self._path = None
        else:
            self._path, self._held, self._description = path, [], []

    def _hold(self, summary: Any, step: int) -> None:
        self._held.append(Event(wall_time=time.time(), step=step, summary=summary))


def _opening() -> list[Any]:
    return [Event(wall_time=time.time(), file_version="brain.Event:2")]


def _as_records(events: list[Any]) -> bytes:
    records = io.BytesIO()
    for event in events:
        RecordWriter(records).write(event.SerializeToString())
    return records.getvalue()


def _hyperparameters(config: Config, section: str) -> dict[str, Any]:
    """HParams leads with the settings that differ, but sees no difference where one run lacks what another has.

    So every rule option is given, what is not set says so, and each mapping of users' own keys is also one text.
    """
    unused = {*BUILT_IN_ALGORITHMS, USER_ALGORITHM} - {section}
    given = config.model_dump(exclude={"format", "checkpoint_seconds", *unused})
    del given["evaluation"]["labels"]
    if config.algorithm not in BUILT_IN_ALGORITHMS:
        given.setdefault(USER_ALGORITHM, {"arguments": config.user_algorithm.arguments})
    given["rules"] = config.mix().usual.model_dump()
    unset = dict.fromkeys(["start_from", "reward", "positions.source", "network.class"], "none")
    mappings = {
        "opponents": config.opponents,
        "rule_mix": config.rule_mix,
        "network.arguments": config.network.arguments,
    }
    texts = {
        name: ", ".join(f"{key}={value}" for key, value in each.items()) or "none" for name, each in mappings.items()
    }
    return unset | texts | dict(flattened(given))
