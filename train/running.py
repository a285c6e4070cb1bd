"""A run from start to finish: set-up, the loop of updates, evaluations and checkpoints, and stopping safely."""

import os
import shlex
import signal
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import safetensors.torch

from meldzoo.agents.bot import Bot, load_bot
from meldzoo.agents.loading import bot_path
from meldzoo.agents.network import Shape
from meldzoo.envs.checks import brief
from meldzoo.train import folder as files
from meldzoo.train.board import Board
from meldzoo.train.config import CONFIG, Config, resolve
from meldzoo.train.evaluation import Evaluator
from meldzoo.train.hardware import threads
from meldzoo.train.metrics import Metrics
from meldzoo.train.progress import progress_bar
from meldzoo.train.ranks import Ranks, joined
from meldzoo.train.stopping import Stopped, deferred_signals
from meldzoo.train.trainer import Counters, Trainer

PathLike = str | os.PathLike[str]


def run(
    config: PathLike,
    *,
    out: PathLike | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Path:
    """Train a bot from a variant's preset or a YAML file, and return its folder: `out`, or a new one in `runs`.

    `settings` are laid over the config by their dotted names, like `{"ppo.entropy": 0.05}`.
    """
    resolved = resolve(config, _changes(settings or {}, minutes=minutes, steps=steps, seed=seed))
    with joined() as ranks:
        if ranks.count > 1:  # Only the first rank needs the file that `start_from` names.
            shape = Shape.model_validate_json(ranks.share(resolved.network.model_dump_json().encode()))
            resolved = resolved.model_copy(update={"network": shape})
        return _train(resolved, None if out is None else Path(out), ranks, new=True)


def resume(folder: PathLike, *, minutes: float | None = None, steps: int | None = None) -> Path:
    """Carry a run on from its checkpoint. `minutes` or `steps` is the new total."""
    with joined() as ranks:
        config = ""
        if ranks.writes:
            if not (Path(folder) / CONFIG).is_file():
                raise ValueError(f"{folder} holds no run to resume: it has no {CONFIG}")
            config = resolve(Path(folder) / CONFIG, _changes({}, minutes=minutes, steps=steps)).model_dump_json()
        return _train(Config.model_validate_json(ranks.share(config.encode())), Path(folder), ranks, new=False)


def _changes(settings: Mapping[str, Any], **named: Any) -> dict[str, Any]:
    if not isinstance(settings, Mapping):
        raise ValueError(f"settings are a mapping, like {{'ppo.entropy': 0.05}}, not {brief(settings)}")
    given = {name: value for name, value in named.items() if value is not None}
    if twice := given.keys() & settings.keys():
        raise ValueError(f"{min(twice)} is given twice")
    return {**settings, **given}


def _train(config: Config, folder: Path | None, ranks: Ranks, *, new: bool) -> Path:
    with ExitStack() as stack:
        stack.enter_context(threads(config))
        resuming = not new and folder is not None and (folder / files.CHECKPOINT).exists()
        # Whatever can be wrong with the config comes to light before anything is written.
        trainer = Trainer(config, ranks)
        evaluator = Evaluator(trainer)
        if ranks.writes and config.start_from and not resuming:
            trainer.network.load_state_dict(_first_bot(config.start_from, trainer)._network.state_dict())
        caught = stack.enter_context(deferred_signals())
        if ranks.writes:
            folder = folder or files.fresh_folder(config.variant)
            stack.enter_context(files.claimed(folder, new=new))
            if resuming:
                files.restore(folder, trainer)
            files.save_config(folder, config)
        folder = Path(os.fsdecode(ranks.share(os.fsencode(folder or "."))))
        if ranks.count > 1:
            counters = Counters.model_validate_json(ranks.share(trainer.counters.model_dump_json().encode()))
            trainer.restore(safetensors.torch.load(ranks.share(safetensors.torch.save(trainer.tensors()))), counters)

        advice = f"Resume with: meldzoo train --resume {shlex.quote(str(folder))}"
        try:
            _loop(trainer, evaluator, folder, caught)
        except FloatingPointError as fault:
            raise FloatingPointError(
                f"training stopped, because {fault}. {folder} keeps its last good checkpoint; try a lower learning_rate"
            ) from None
        except OSError as fault:
            raise type(fault)(f"training stopped: {fault}. The last checkpoint is whole. {advice}") from fault
        if trainer.progress < 1:
            message = f"Stopped and saved at {trainer.counters.steps:,} steps. {advice}"
            raise Stopped(message, caught[0] if caught else signal.SIGTERM)
    return folder


def _first_bot(name: str, trainer: Trainer) -> Bot:
    bot = load_bot(name, bot_path(name, trainer.variant.name), own_class=trainer.config.network.own_class)
    bot._check(trainer.variant, trainer.options)
    if (shape := bot._description.network) != trainer.config.network:
        wanted = " ".join(f"network.{key}={value}" for key, value in shape.model_dump().items())
        raise ValueError(f"{name} has another shape of network: to start from it, set {wanted}")
    return bot


def _loop(trainer: Trainer, evaluator: Evaluator, folder: Path, caught: list[int]) -> None:
    """Train until the run is done or a signal is `caught`, and leave it saved."""
    config, ranks = trainer.config, trainer.ranks
    new = not (folder / files.CHECKPOINT).exists()
    board, metrics = Board(folder), Metrics(folder, None if new or not ranks.writes else trainer.counters.steps)

    def evaluate(learning: dict[str, float]) -> dict[str, float]:
        figures, steps, minutes = evaluator.figures(), trainer.counters.steps, trainer.counters.seconds / 60
        board.scalars(figures | {"charts/minutes": minutes}, steps)
        board.text("sample_deal", evaluator.sample_deal(), steps)
        metrics.add(steps, minutes, figures | learning)
        return figures

    def save() -> float:
        metrics.flush()
        files.save(folder, trainer)
        board.flush()
        return time.monotonic()

    if ranks.writes:
        board.describe(config)
        first = evaluate({}) if new else {}
        saved = save()
    if trainer.progress < 1:
        trainer.warm_up()
    with progress_bar(trainer) as bar:
        bar.show(first if ranks.writes else {})
        while trainer.progress < 1 and not ranks.total(len(caught))[0]:
            evaluations = trainer.counters.steps // config.evaluation.every
            figures = trainer.update()
            if ranks.writes:
                board.scalars(figures, trainer.counters.steps)
                due = trainer.counters.steps // config.evaluation.every > evaluations or trainer.progress == 1
                bar.show(evaluate(figures) if due else {})
                if time.monotonic() - saved >= config.checkpoint_seconds:
                    saved = save()
    if ranks.writes:
        save()
