"""How a new run starts. PyTorch is imported last, so that the workers import it meanwhile."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from meldzoo.train.arguments import Callback, PathLike, length_and_settings
from meldzoo.train.config import Request
from meldzoo.train.runtime.worker_processes import started_early


def run(
    config: PathLike,
    *,
    out: PathLike | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    callbacks: Iterable[Callback] = (),
) -> Path:
    """Train a bot by self-play, and return the run's folder, which `agents.load` takes as an agent.

    - `config`: the name of a variant, for its preset, or a YAML file.
    - `out`: the folder. By default it is a new one in `runs`.
    - `minutes` or `steps`: the length of the run. A step is one move in one game.
    - `seed`: fixes the first weights, the deals and the exploration.
    - `settings`: changes to the config by their dotted names, like `{"ppo.entropy": 0.05}`.
    - `callbacks`: each is called as `callback(steps, metrics)` after every evaluation, with the run saved. If one
      returns True, the run stops there.
    """
    changes = length_and_settings({} if settings is None else settings, minutes=minutes, steps=steps, seed=seed)
    # Under torchrun, only the first rank needs the files that the config names.
    is_first = os.environ.get("WORLD_SIZE", "1") == "1" or os.environ.get("RANK") == "0"
    request = Request.read(config, changes) if is_first else None
    resolved = request and request.config()
    with started_early(resolved) as processes:
        from meldzoo.train.running import begin

        return begin(request, resolved, None if out is None else Path(out), callbacks, processes)
