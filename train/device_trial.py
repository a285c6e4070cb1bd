"""What `device: auto` means for a new run: whichever of the GPU and the CPU is faster in a short trial."""

import warnings

from meldzoo.common.console import notify
from meldzoo.common.processes.cores import cores
from meldzoo.train.config import BUILT_IN_ALGORITHMS, Config
from meldzoo.train.config.pace import usual_deals
from meldzoo.train.config.settings import SELF, Positions
from meldzoo.train.runtime.devices import gpu_fault, pick_device
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.runtime.worker_processes import workers_on_the_cpu
from meldzoo.train.trainer import Trainer

MOST_CPU_DEALS = 256  # A wide network would take long over more, and their number hardly changes the CPU's speed.


def faster_device(config: Config) -> str:
    """The CPU's speed is that of one worker on its share of the deals, times the workers."""
    if pick_device("auto").type == "cpu":
        return "cpu"
    try:
        on_gpu = steps_a_second(config, device="cuda")
    except RuntimeError as fault:
        warnings.warn(f"training on the CPU, since {gpu_fault(fault)}", stacklevel=2)
        return "cpu"
    workers = workers_on_the_cpu(config)
    deals, threads = min(MOST_CPU_DEALS, max(1, usual_deals(config) // workers)), max(1, cores() // workers)
    on_cpu = min(workers, cores()) * steps_a_second(config, device="cpu", deals=deals, game_threads=threads)
    device = "cuda" if on_gpu > on_cpu else "cpu"
    notify(f"Training on {device}. In a trial, cuda made {on_gpu:,.0f} steps a second and cpu about {on_cpu:,.0f}.")
    return device


def steps_a_second(config: Config, **changes: object) -> float:
    """In the second update of self-play with the run's network. Of the user's code, it runs only that network."""
    algorithm = config.algorithm if config.algorithm in BUILT_IN_ALGORITHMS else "ppo"
    plain = {
        "algorithm": algorithm,
        "deals": usual_deals(config),
        "opponents": {SELF: 1},
        "positions": Positions(),
        "reward": None,
    }
    trainer = Trainer(config.model_copy(update=plain | changes), Ranks())
    trainer.update()
    return (trainer.update() or {})["charts/steps_per_second"]
