"""A study is carried on only if its runs are still runs of one experiment."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from meldzoo.agents.bots.files import read_bot
from meldzoo.agents.loading import Loader, bot_path
from meldzoo.agents.networks.storage import digest_of
from meldzoo.common.errors import BadInput
from meldzoo.common.yaml_files import flattened
from meldzoo.train.config import CONFIG, Config, resolve
from meldzoo.train.league import POOL, SELF
from meldzoo.train.runtime.checkpoint import Checkpoint
from meldzoo.train.runtime.folder import CHECKPOINT, has_trained
from meldzoo.train.studies.plan import Run

Digests = Iterator[tuple[str, str]]  # The name of each bot file, with a digest of its weights.


def check_settings(run: Run) -> None:
    """A run that has learned nothing yet may have any settings, since it will begin anew."""
    if has_trained(run.folder) and (run.folder / CONFIG).exists():
        had, wanted = (dict(flattened(each.model_dump())) for each in (resolve(run.folder / CONFIG, {}), run.config))
        if had["device"] == "auto":  # Release 0.2 left the choice to each run.
            had["device"] = wanted["device"]
        had["game_threads"] = wanted["game_threads"]  # They change no result.
        if name := next((name for name in had | wanted if had.get(name) != wanted.get(name)), None):
            raise BadInput(
                f"{run.folder} has {name}={had.get(name)}, and the study now has {wanted.get(name)}: "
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
        yield from ((name, digest_of(bot.weights)) for name, bot in checkpoint.bots.items())
        if (first := checkpoint.counters.first_weights) and (name := resolve(folder / CONFIG, {}).start_from):
            yield name, first


def _named_by(config: Config) -> Digests:
    """A name that cannot be loaded fails in its own run."""
    loader = Loader(config.user_networks, may_import_agents=False)
    for name in {*config.opponents, *config.evaluation.against} - {SELF, POOL}:
        with suppress(BadInput):
            loader.load(name)
    yield from ((name, digest_of(bot.weights)) for name, bot in loader.bots.items())
    if config.start_from:
        with suppress(BadInput):
            yield config.start_from, digest_of(read_bot(bot_path(config.start_from, config.variant)).weights)
