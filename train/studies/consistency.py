"""A study is carried on only if its runs are still runs of one experiment.

`study.json` records, for each setting, what the study's file gave, the config that this resolved to, and digests of the
user's code. So a study keeps the defaults that it began with, and never gives changed code the old code's figures.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from meldzoo.agents import load
from meldzoo.agents.bots.files import read_bot
from meldzoo.agents.bots.paths import bot_path
from meldzoo.agents.identity import digest_of_code, digest_of_data
from meldzoo.agents.importing import imported, name_of
from meldzoo.agents.names import parse_name
from meldzoo.agents.networks.storage import digest_of
from meldzoo.common.errors import BadInput
from meldzoo.common.files import read_json, write_whole
from meldzoo.common.upgrade import FORMATS, upgrade
from meldzoo.common.validation import Settings, validated
from meldzoo.common.yaml_files import lies_under
from meldzoo.envs import spec
from meldzoo.train.config import Config, Request
from meldzoo.train.config.resolving import Values, config_of, dotted
from meldzoo.train.effects import check_effects
from meldzoo.train.runtime.checkpoint import Checkpoint
from meldzoo.train.runtime.folder import CHECKPOINT, has_trained, stored_config
from meldzoo.train.studies.plan import Run, Setting, for_a_study

RECORD = "study.json"
MOST_MEGABYTES = 100
HARMLESS = ("game_threads", "checkpoint_seconds")  # They change no result.

Digests = Iterator[tuple[str, str]]  # The name of each bot file, with a digest of its weights.


class Begun(Settings):
    given: Values
    config: Values
    code: dict[str, str | None] = {}  # noqa: RUF012


class Record(Settings):
    format: int = FORMATS["study"]
    settings: dict[str, Begun]
    """By label."""


def carried_on(plan: list[Setting], folder: Path) -> tuple[list[Setting], Record]:
    """The plan with the defaults that the study began with, and its record. What it cannot go on with is refused."""
    trained = {setting.label: [run for run in setting.runs if has_trained(run.folder)] for setting in plan}
    earlier = _read_record(folder, plan, trained).settings
    begun = {label: earlier[label] for label in trained if trained[label] and label in earlier}
    settled, records = [], {}
    for setting in plan:
        like = [each for each in begun.values() if each.config["variant"] == setting.config.variant]
        if before := begun.get(setting.label) or next(iter(like), None):
            setting = _with_defaults_of(before, setting)
        code = code_digests(setting.config)
        records[setting.label] = Begun(given=_given(setting), config=dotted(setting.config.model_dump()), code=code)
        settled.append(setting)
    for setting in settled:
        for run in setting.runs:
            _check_settings(run)
        for name, digest in begun[setting.label].code.items() if setting.label in begun else ():
            if digest != records[setting.label].code.get(name):
                raise BadInput(
                    f"{name} has changed since the runs in {folder} began: put it back, or use another folder"
                )
    new = [each for each in settled if each.label not in begun or begun[each.label].given != _given(each)]
    check_effects([(each.request, each.config) for each in new], [each.config for each in settled])
    return settled, Record(settings={label: each for label, each in earlier.items() if label not in records} | records)


def write_record(record: Record, folder: Path) -> None:
    write_whole(folder / RECORD, record.model_dump_json(indent=2).encode())


def code_digests(config: Config) -> dict[str, str | None]:
    """By name, for each class, function and program of the user's. One that cannot be loaded fails in its own run."""
    digests: dict[str, str | None] = {}
    for name in map(parse_name, config.code()):
        with suppress(BadInput):
            if name.kind == "program":
                digests[name.text] = digest_of_data(load(name.text).hashes(spec(config.variant)))
            else:
                digests[name.text] = digest_of_code(imported(name.head, "code"))
    return digests


def _read_record(folder: Path, plan: list[Setting], trained: dict[str, list[Run]]) -> Record:
    """Without one, the runs themselves are all that the study has stored."""
    if (folder / RECORD).exists():
        fields = read_json(folder / RECORD, MOST_MEGABYTES, "study")
    else:
        fields = {"format": 1, "settings": {}}
        for setting in (setting for setting in plan if trained[setting.label]):
            with suppress(BadInput):  # The run itself will say what is wrong with it.
                had = for_a_study(stored_config(trained[setting.label][0].folder))
                had = had.model_copy(update={"seed": setting.config.seed})
                configs = {"config": dotted(had.model_dump()), "today": dotted(setting.config.model_dump())}
                fields["settings"][setting.label] = {"given": _given(setting), **configs}
    return validated(Record, upgrade("study", fields, folder / RECORD), f"field of {folder / RECORD}")


def _given(setting: Setting) -> Values:
    return json.loads(json.dumps(setting.request.given, default=name_of))


def _with_defaults_of(before: Begun, setting: Setting) -> Setting:
    """Where the same words resolve to another value today, they keep the one that they had. No code is ever kept."""

    def words(given: Values, name: str) -> dict[str, Any]:
        return {key: value for key, value in given.items() if lies_under(key, name.replace(".labels", ".against"))}

    today, given = dotted(for_a_study(Request(before.given).config()).model_dump()), _given(setting)
    kept = {
        name: value
        for name, value in before.config.items()
        if value != today.get(name, value) and not name.endswith(".arguments")
        if words(before.given, name) == words(given, name)
    }
    config = config_of(dotted(setting.config.model_dump()) | kept)
    return setting._replace(config=config, kept=kept) if config.code() == setting.config.code() else setting


def _check_settings(run: Run) -> None:
    """A run that has learned nothing yet may have any settings, since it will begin anew."""
    try:
        had = dotted(for_a_study(stored_config(run.folder)).model_dump()) if has_trained(run.folder) else {}
    except BadInput:  # The run itself will say what is wrong with it.
        return
    wanted = dotted(run.config.model_dump())
    if name := next((name for name in had if had[name] != wanted[name] and name not in HARMLESS), None):
        raise BadInput(
            f"{run.folder} has {name}={had[name]}, and the study now has {wanted[name]}: "
            "change it back, or use another folder"
        )


def check_bot_files(runs: Sequence[Run]) -> None:
    """A name must stand for one bot in all the runs: those that have begun, and those that will read the file now."""
    first_seen: dict[tuple[str, str], tuple[str, Path]] = {}
    begun = {run.folder: has_trained(run.folder) for run in runs}
    for run in sorted(runs, key=lambda run: not begun[run.folder]):
        for name, digest in _kept_by(run.folder) if begun[run.folder] else _named_by(run.config):
            theirs, other = first_seen.setdefault((run.config.variant, name), (digest, run.folder))
            if digest != theirs:
                meets = "met" if begun[run.folder] else "would meet"
                raise BadInput(
                    f"{name} has changed since {other} began, so {run.folder} {meets} another bot under that name. "
                    "Put the earlier file back, or use another folder"
                )


def _kept_by(folder: Path) -> Digests:
    with suppress(BadInput):  # The run itself will say what is wrong with it.
        checkpoint = Checkpoint.read(folder / CHECKPOINT)
        yield from ((name, digest_of(bot.packed)) for name, bot in checkpoint.bots.items())
        if (first := checkpoint.counters.first_weights) and (name := checkpoint.counters.config["start_from"]):
            yield parse_name(name).head, first


def _named_by(config: Config) -> Digests:
    """A bot that cannot be read fails in its own run."""
    for path in {name.head for name in config.agent_names() if name.kind == "bot"}:
        with suppress(BadInput):
            yield path, digest_of(read_bot(bot_path(path)).packed)
