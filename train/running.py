"""A run from start to finish: set-up, the loop of updates, evaluations and checkpoints, and stopping safely."""

import os
import signal
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import torch

from meldzoo.agents.bots.files import build_bot, read_bot
from meldzoo.agents.bots.paths import weights_file
from meldzoo.agents.importing import class_among
from meldzoo.agents.names import parse_name
from meldzoo.agents.networks.architectures import can_widen
from meldzoo.agents.networks.built_in import BuiltInNetwork
from meldzoo.agents.networks.storage import digest_of
from meldzoo.agents.networks.tensors import unpack
from meldzoo.agents.networks.torch_state import threads
from meldzoo.agents.networks.widening import widened
from meldzoo.common.console import notify, shell_word
from meldzoo.common.errors import BadInput, within_memory
from meldzoo.common.signals import Stopped
from meldzoo.common.validation import brief
from meldzoo.train.arguments import Callback, PathLike, length_and_settings
from meldzoo.train.config import CONFIG, Config, Request
from meldzoo.train.config.resolving import Values
from meldzoo.train.device_trial import faster_device
from meldzoo.train.effects import NOT_SHOWN, check_effects
from meldzoo.train.evaluation import Evaluator
from meldzoo.train.loop import Loop
from meldzoo.train.runtime import folder as files
from meldzoo.train.runtime.checkpoint import Checkpoint, from_first_rank
from meldzoo.train.runtime.distributed import Ranks, joined
from meldzoo.train.runtime.trust import check_trusted, remember
from meldzoo.train.runtime.worker_processes import WorkerProcesses, started_early
from meldzoo.train.runtime.workers import worker_count, workers_of
from meldzoo.train.trainer import Trainer


def begin(
    request: Request | None,
    config: Config | None,
    folder: Path | None,
    callbacks: Iterable[Callback],
    processes: WorkerProcesses,
) -> Path:
    """The rest of `run`. Only the first rank has the `request`, and the `config` that it resolves to."""
    with joined() as ranks:
        if request and config:
            check_effects([(request, config)])
        return _train(_shared(config, ranks), None, folder, ranks, callbacks, processes, new=True)


def resume(
    folder: PathLike,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    callbacks: Iterable[Callback] = (),
    trust: bool = False,
) -> Path:
    """Carry on the run in `folder` from its checkpoint, and return that folder.

    `minutes` or `steps` is the new total length, not an addition. `callbacks` are as in `run`. A run that names a
    user's code or a program, and that you did not begin, is resumed only with `trust`, since that code will be run.
    """
    return carry_on(Path(folder), length_and_settings({}, minutes=minutes, steps=steps), callbacks, trust=trust)


def carry_on(
    folder: Path, length: Values, callbacks: Iterable[Callback] = (), *, trust: bool, home: Path | None = None
) -> Path:
    """`resume`. With a `home`, the run's code is looked for there, and not where its checkpoint says."""
    with joined() as ranks, ExitStack() as stack:
        config, checkpoint = None, None
        if ranks.writes:
            if not ((folder / CONFIG).is_file() or (folder / files.CHECKPOINT).is_file()):
                raise BadInput(f"{folder} holds no run to resume: it has neither {CONFIG} nor {files.CHECKPOINT}")
            stack.enter_context(files.claimed(folder, new=False))
            config, edits, checkpoint = files.read_run(folder, length)
            if checkpoint and home:
                checkpoint = checkpoint._replace(counters=checkpoint.counters.model_copy(update={"home": str(home)}))
            if not trust:
                check_trusted(config, checkpoint.counters.code_folder() if checkpoint else Path.cwd(), folder)
            if changed := {name: value for name, value in edits.items() if name not in ("steps", "minutes")}:
                check_effects([(Request(changed), config)])
                notify(f"{folder / CONFIG} has changed {', '.join(changed)}, and the run goes on with that.")
        config, checkpoint = _shared(config, ranks), from_first_rank(checkpoint, ranks)
        return _train(config, checkpoint, folder, ranks, callbacks, stack.enter_context(started_early(None)), new=False)


def _shared(config: Config | None, ranks: Ranks) -> Config:
    """The first rank's."""
    return Config.model_validate_json(ranks.share(config.model_dump_json().encode() if config else b""))


def _train(
    config: Config,
    checkpoint: Checkpoint | None,
    folder: Path | None,
    ranks: Ranks,
    callbacks: Iterable[Callback],
    processes: WorkerProcesses,
    *,
    new: bool,
) -> Path:
    if not isinstance(callbacks, Iterable) or not all(map(callable, callbacks := list(callbacks))):
        raise BadInput(f"callbacks are a list of functions of the steps and the metrics, not {brief(callbacks)}")
    with ExitStack() as stack:
        stack.enter_context(threads(config.threads))

        # Whatever can be wrong with the config comes to light before anything is written.
        with within_memory("this network", "lower its widths, or pool.size"):
            trainer = Trainer(config, ranks, checkpoint, _device(config, ranks, checkpoint))
        if trainer.device.type == "cuda":
            stack.enter_context(torch.cuda.device(trainer.device))
        evaluator, count = Evaluator(trainer), worker_count(trainer)
        if checkpoint:
            try:
                trainer.restore(checkpoint, ranks.rank)
            except BadInput as fault:
                raise BadInput(f"the checkpoint in {folder} cannot be resumed: {fault}") from None
        else:
            _check_mix_is_shown(trainer)
            if ranks.writes and config.start_from:
                _start_from(config.start_from, trainer)
            if ranks.count > 1 and (first := from_first_rank(trainer.checkpoint(), ranks)):
                trainer.restore(first)

        stack.enter_context(trainer.stop.listening())
        if ranks.writes:
            folder = folder or files.fresh_folder(config.variant)
            if new:
                stack.enter_context(files.claimed(folder, new=True))
            files.keep_later_work(folder, trainer.counters.steps)
            remember(config, trainer.home)
            files.save_config(folder, config)
        folder = Path(os.fsdecode(ranks.share(os.fsencode(folder or "."))))
        _train_safely(Loop(trainer, evaluator, folder, list(callbacks)), folder, count, processes)
    return folder


def _device(config: Config, ranks: Ranks, checkpoint: Checkpoint | None) -> str:
    """A run that is resumed stays on its kind of device, or it would not repeat an unbroken one."""
    if config.device != "auto":
        return config.device
    if checkpoint is None:
        return faster_device(config) if ranks.count == 1 else "auto"
    if checkpoint.counters.device == "cuda" and not torch.cuda.is_available():
        warnings.warn("this run was trained on a GPU, and there is none here, so the CPU takes over", stacklevel=2)
    return "cpu" if checkpoint.counters.device == "cpu" else "auto"


def _train_safely(loop: Loop, folder: Path, count: int, processes: WorkerProcesses) -> None:
    """However the loop ends, say what has been kept and how to go on."""
    trainer, advice = loop.trainer, f"Resume with: meldzoo train --resume {shell_word(folder)}"
    try:
        with (
            within_memory(f"an update of {trainer.deals:,} deals", f"lower deals in {folder / CONFIG}. {advice}"),
            workers_of(trainer, count, processes) as workers,
        ):
            finished = loop.run(workers)
    except FloatingPointError as fault:
        raise FloatingPointError(
            f"training stopped, because {fault}. {folder} keeps its last good checkpoint; try a lower learning_rate"
        ) from None
    except OSError as fault:
        raise type(fault)(f"training stopped: {fault}. The last checkpoint is whole. {advice}") from fault
    except KeyboardInterrupt:
        raise Stopped(f"Stopped at once. The last checkpoint is whole. {advice}", signal.SIGINT) from None
    if not finished:
        raise Stopped(f"Stopped and saved at {trainer.counters.steps:,} steps. {advice}", trainer.stop.signal_number)


def _check_mix_is_shown(trainer: Trainer) -> None:
    """A user's class may be a plain module, or choose its own version of the features."""
    model, is_own = trainer.model, trainer.config.network.user_class
    if (
        trainer.mix
        and is_own
        and not (model.reads_features and model.features_version > trainer.variant.fixed_rules_features)
    ):
        raise BadInput(NOT_SHOWN)


def _start_from(name: str, trainer: Trainer) -> None:
    if (path := weights_file(parse_name(name), trainer.variant.name)) is None:
        raise BadInput(f"start_from is a champion, a bot file or a run, not {name}. Put such a path in quotes")
    stored, config = read_bot(path), trainer.config
    build_bot(name, stored, networks=trainer.loader.networks).check(trainer.variant, trainer.options)
    # The same weights serve, whichever bids they weigh.
    shape = stored.metadata.network.model_copy(update=config.network.model_dump(include={"lowest_bids", "bidding"}))
    if shape.user_class and config.network.user_class:  # The class may have been renamed, and its weights do fit.
        shape = shape.model_copy(update={"user_class": class_among(shape.user_class, trainer.loader.networks)})
    version, weights = config.network.features_version, unpack(stored.packed)
    if is_widened := shape.features_version < version and can_widen(shape, version, config.variant):
        shape = shape.model_copy(update={"features_version": version})
    theirs, ours = shape.model_dump(), config.network.model_dump()
    if differing := [f"network.{key}={value}, not {ours[key]}" for key, value in theirs.items() if value != ours[key]]:
        raise BadInput(f"{name} has another shape of network, so the run cannot start from it: {'; '.join(differing)}")
    if (
        algorithm := stored.metadata.algorithm
    ) and stored.metadata.has_action_values != trainer.algorithm.action_values:
        warnings.warn(
            f"{name} was trained by {algorithm}, so its scores mean something else to {config.algorithm}", stacklevel=2
        )
    if is_widened and isinstance(trainer.network, BuiltInNetwork):
        trainer.calibrate()
        weights = widened(weights, trainer.network)
    trainer.network.load_state_dict(weights)
    trainer.counters = trainer.counters.model_copy(update={"first_weights": digest_of(stored.packed)})
