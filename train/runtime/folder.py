"""A run's folder: who may write to it, and what is kept there."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from meldzoo.agents.bots.bot import BotMetadata
from meldzoo.agents.bots.files import write_bot
from meldzoo.agents.bots.paths import BOT_FILE
from meldzoo.agents.names import name_of_agent
from meldzoo.agents.networks.storage import read_metadata
from meldzoo.common.console import shell_word
from meldzoo.common.curve_files import METRICS, Row, as_rows
from meldzoo.common.errors import BadInput
from meldzoo.common.files import locked, read_text, unused, write_whole
from meldzoo.common.upgrade import upgrade
from meldzoo.common.validation import validated
from meldzoo.common.yaml_files import as_yaml, read_mapping
from meldzoo.train.config import CONFIG, NAMES, Config
from meldzoo.train.config.resolving import Values, config_of, dotted, overridden
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.checkpoint import Checkpoint, Counters
from meldzoo.train.trainer import Trainer

CHECKPOINT = "checkpoint.safetensors"
SNAPSHOTS = "snapshots"


def fresh_folder(variant: str) -> Path:
    """Make the first of `runs/VARIANT`, `runs/VARIANT-2`, ... that is not there yet."""
    Path("runs").mkdir(exist_ok=True)
    for number in count(1):
        folder = Path("runs", variant if number == 1 else f"{variant}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


@contextmanager
def claimed(folder: Path, *, new: bool) -> Iterator[None]:
    with locked(folder, "trainer"):
        if new and any((folder / name).exists() for name in (CONFIG, CHECKPOINT, BOT_FILE)):
            raise BadInput(f"{folder} already holds a run: resume it, or train into another folder")
        yield


def save_config(folder: Path, config: Config) -> None:
    """A file that already says the same is left as it is, with any comments in it."""
    settings = config.model_dump()
    if not (folder / CONFIG).exists() or _written_settings(folder, settings) != settings:
        write_whole(folder / CONFIG, as_yaml(settings))


def save(folder: Path, trainer: Trainer, curves: Sequence[Row]) -> None:
    if damage := trainer.model.damage():
        raise FloatingPointError(damage)
    trainer.checkpoint(curves).write(folder / CHECKPOINT)
    write_bot(folder / BOT_FILE, trainer.bot())


def save_snapshots(folder: Path, trainer: Trainer, steps_before: int) -> None:
    """For each multiple of `snapshot.every` that the last update reached, so that all runs have the same names."""
    if every := trainer.config.snapshot.every:
        for steps in range(steps_before - steps_before % every + every, trainer.counters.steps + 1, every):
            if steps <= (trainer.config.steps or steps):
                (folder / SNAPSHOTS).mkdir(exist_ok=True)
                write_bot(folder / SNAPSHOTS / f"{steps}.safetensors", trainer.bot())


def stored_config(folder: Path) -> Config:
    """The settings that a run has trained with. Only one that has no checkpoint has them from its `config.yaml`."""
    if (source := folder / CHECKPOINT).exists():
        fields = read_metadata(source, Counters).config
    else:
        fields = upgrade("run", read_mapping(source := folder / CONFIG, NAMES), source)
        if "evaluation.deals" not in dotted(fields):
            raise BadInput(f"{source} is cut short: it lacks evaluation.deals")
    try:
        return validated(Config, fields, "setting")
    except BadInput as fault:
        raise BadInput(f"{source}: {fault}") from None


def read_run(folder: Path, length: Values) -> tuple[Config, Values, Checkpoint | None]:
    """What resuming needs: the config, the settings that the user has edited in `config.yaml`, and the checkpoint.

    A run that ended before it had learned anything may have no checkpoint.
    """
    checkpoint, bot = Checkpoint.read(folder / CHECKPOINT) if (folder / CHECKPOINT).exists() else None, _bot_in(folder)
    if not checkpoint and (folder / BOT_FILE).exists() and not (bot and bot.training.get("steps") == 0):
        first = shell_word(f"start_from={name_of_agent(folder)}")
        raise BadInput(
            f"{folder} has no {CHECKPOINT}, so it cannot be resumed. To train on from its bot, run: "
            f"meldzoo train {shell_word(folder / CONFIG)} --set {first}"
        )
    if not checkpoint and has_trained(folder):
        raise BadInput(f"{folder} has neither {CHECKPOINT} nor {BOT_FILE}: train anew, into another folder")
    stored = stored_config(folder).model_dump()
    written = _written_settings(folder, stored)
    if written:
        written = dotted(
            upgrade(
                "run", {"format": stored["format"]} | written, folder / CONFIG, checkpoint.bots if checkpoint else ()
            )
        )
    had = dotted(stored)
    edits = {name: value for name, value in written.items() if (name, value) not in had.items()}
    if "variant" in edits:
        raise BadInput(f"{folder / CHECKPOINT} is of {stored['variant']}, but {CONFIG} says {edits['variant']}")
    return config_of(overridden(had | edits, length)), edits, checkpoint


def _written_settings(folder: Path, stored: Values) -> Values:
    """Those in `config.yaml`. One that is only cut short has none, though it may be valid: `0.25` has become `0.2`."""
    text = read_text(folder / CONFIG, 1).replace("\r\n", "\n") if (folder / CONFIG).exists() else ""
    whole = as_yaml(stored).decode()
    return {} if text != whole and whole.startswith(text) else read_mapping(folder / CONFIG, NAMES)


def curves_of(folder: Path) -> list[Row]:
    """Its rows, or none if they cannot be read."""
    try:
        has_checkpoint = (folder / CHECKPOINT).exists()
        return as_rows(read_metadata(folder / CHECKPOINT, Counters).curves) if has_checkpoint else read_metrics(folder)
    except BadInput:
        return []


def trained_for(folder: Path) -> Row | None:
    """The last row of its curves, with its `steps` and `minutes`."""
    return next(reversed(curves_of(folder)), None)


def play_of(folder: Path) -> str:
    """How its bot picks a move: `greedy` or `sampled`."""
    return "sampled" if (bot := _bot_in(folder)) and bot.by_chance else "greedy"


def has_trained(folder: Path) -> bool:
    """A file that cannot be read is taken to hold training, so that it is never cleared."""
    try:
        return (
            ((folder / METRICS).exists() and any(row["steps"] for row in read_metrics(folder)))
            or ((folder / CHECKPOINT).exists() and read_metadata(folder / CHECKPOINT, Counters).steps > 0)
            or (
                (folder / BOT_FILE).exists()
                and read_metadata(folder / BOT_FILE, BotMetadata).training.get("steps") != 0
            )
        )
    except BadInput:
        return True


def clear_if_untrained(folder: Path) -> None:
    """Remove what a run wrote before its first update, so that it can begin anew with other settings."""
    if not has_trained(folder):
        for path in [folder / CHECKPOINT, folder / BOT_FILE, folder / METRICS, *folder.glob("events.out.tfevents.*")]:
            path.unlink(missing_ok=True)


def keep_later_work(folder: Path, steps: int) -> None:
    """If an older checkpoint has been put back, copy the bot that resuming from it will replace."""
    if (bot := _bot_in(folder)) and (later := bot.training.get("steps", 0)) > steps:
        path = folder / BOT_FILE
        write_whole(copy := unused(path.with_stem(f"{path.stem}-{later}")), path.read_bytes())
        warnings.warn(f"{path} is from later than the checkpoint, and is kept as {copy.name}", stacklevel=2)


def _bot_in(folder: Path) -> BotMetadata | None:
    try:
        return read_metadata(folder / BOT_FILE, BotMetadata)
    except BadInput:  # The checkpoint has the same weights.
        return None
