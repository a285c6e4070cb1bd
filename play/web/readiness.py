"""Compiling a variant before its first game. A helper fills the cache on disk, which the server then reads."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from meldzoo import agents, envs
from meldzoo.play.conventions import champion_for, usual_bidding
from meldzoo.play.web.helpers import Helpers


class NotReady(Exception):
    """Ask again in a moment."""

    def __init__(self, doing: str, share: float) -> None:
        super().__init__(doing)
        self.share = share


def _rules(variant: str) -> None:
    game = envs.new_game(variant, seed=0)
    game.play(game.legal_moves()[0])
    game.events(0)
    game.resample(0, 0)


def _heuristic(variant: str) -> None:
    batch = envs.make_batch(variant, 1, seed=0, history=True)
    batch.step(agents.load("heuristic").act(batch))


def _champion(variant: str) -> None:
    bidding, batch = usual_bidding(envs.spec(variant)), envs.make_batch(variant, 1, seed=0)
    agents.load(champion_for(bidding)).evaluate(batch)
    envs.Decisions(batch).observations()  # Other bots may read more than the champion does.


STEPS: dict[str, Callable[[str], None]] = {"the rules": _rules, "the heuristic": _heuristic, "the champion": _champion}


class Readiness:
    def __init__(self, helpers: Helpers) -> None:
        self._helpers, self._lock = helpers, threading.Lock()
        self._jobs: dict[str, Future[None]] = {}
        self._steps_done: dict[str, int] = {}

    def require(self, variant: str) -> None:
        """Raises NotReady until it can be played without a wait."""
        envs.spec(variant)
        with self._lock:
            if variant not in self._jobs:
                self._jobs[variant], self._steps_done[variant] = Future(), 0
                threading.Thread(target=self._prepare, args=[variant], daemon=True).start()
            job, done = self._jobs[variant], min(self._steps_done[variant], len(STEPS) - 1)
            if not job.done():
                doing = f"Preparing {list(STEPS)[done]}. The first time, compiling takes a minute or two."
                raise NotReady(doing, (done + 0.5) / len(STEPS))
            if job.exception():
                del self._jobs[variant]
            job.result()

    def _prepare(self, variant: str) -> None:
        job = self._jobs[variant]
        try:
            for step in STEPS.values():
                self._helpers.run(step, variant)
                step(variant)
                self._steps_done[variant] += 1
        except Exception as fault:
            job.set_exception(fault)
        else:
            job.set_result(None)
