"""One run of a study, in a process of its own: train it to its end, and then benchmark its bot."""

import json
import os
import traceback
import warnings
from pathlib import Path
from typing import Any

from meldzoo.agents.loading import Loader
from meldzoo.arena.benchmarking import run_plan
from meldzoo.arena.plan import Entrants, planned
from meldzoo.arena.results import RESULT
from meldzoo.common.errors import BadInput
from meldzoo.common.files import read_text, write_whole
from meldzoo.common.signals import Stopped
from meldzoo.envs import spec
from meldzoo.train.running import carry_on
from meldzoo.train.runtime import folder as files
from meldzoo.train.runtime.checkpoint import Checkpoint
from meldzoo.train.studies.consistency import code_digests
from meldzoo.train.studies.plan import Run

LOG = "log.txt"
WARNING = "warning: "  # Begins the lines of the log that the study passes on.


def take_slot(slots: int, slot: int) -> None:
    """The jobs that run at once share the GPUs and the cores as ranks do."""
    os.environ.update(LOCAL_RANK=str(slot), LOCAL_WORLD_SIZE=str(slots))


def train_and_benchmark(run: Run, code: dict[str, str | None]) -> None:
    """`code` has the digests of the user's code as the study found it. All that the job prints goes to its log."""
    folder, config = run.folder, run.config
    folder.mkdir(exist_ok=True)
    with (folder / LOG).open("wb") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    warnings.showwarning = lambda message, *_, **__: print(WARNING + " ".join(str(message).splitlines()), flush=True)
    try:
        if changed := [name for name, digest in code_digests(config).items() if digest != code.get(name)]:
            raise BadInput(f"{changed[0]} has changed since the study began")
        files.clear_if_untrained(folder)
        files.save_config(folder, config)
        (folder / RESULT).unlink(missing_ok=True)
        carry_on(folder, {}, trust=True, home=Path.cwd())  # The study's file names all the code that it runs.

        loader = Loader(config.user_networks, bots=Checkpoint.read(folder / files.CHECKPOINT).bots)
        bot, opponent = loader.load(folder.absolute()), loader.load(config.evaluation.against[-1])
        bot.name, opponent.name = folder.name, config.evaluation.label(config.evaluation.against[-1])
        # The decks come from the run's seed, so an interval over seeds also covers the luck of the cards.
        entrants = Entrants.of([bot, opponent])
        plan = planned(spec(config.variant), config.mix().usual, entrants, run.benchmark_deals, config.seed)
        write_whole(folder / RESULT, json.dumps(run_plan(plan, entrants, 1).as_json(), indent=2).encode())
    except Stopped as stop:
        raise InterruptedError(str(stop)) from None
    except Exception:
        traceback.print_exc()
        raise


def read_result(folder: Path, deals: int) -> dict[str, Any] | None:
    """The pair that a finished job has benchmarked, with its result's `notes`, or None if that is still to be done."""
    try:
        match json.loads(read_text(folder / RESULT, 1)):
            case {"pairs": [{"points_per_deal": float() | int(), "win_rate": float() | int()} as pair]} as result:
                return pair | {"notes": result.get("notes", [])} if pair.get("deals") == deals else None
    except (BadInput, ValueError):
        pass
    return None
