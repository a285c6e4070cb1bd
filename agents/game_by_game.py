"""An agent that is asked about one game at a time."""

from abc import abstractmethod
from collections.abc import Generator
from contextlib import closing

import numpy as np

from meldzoo.agents.base import FEW_DECKS, NO_ACTION, Actions, Agent, Attempt
from meldzoo.agents.faults import AgentFault, fault_of
from meldzoo.common.concurrency import side_by_side
from meldzoo.envs import Batch, Game


class GameByGame(Agent):
    history, decks_at_once = True, FEW_DECKS

    concurrency = 1
    """The games that it is asked about side by side, each on a thread."""

    asks_when_forced = False
    """Whether it is asked even where there is only one legal move."""

    @abstractmethod
    def move_in(self, game: Game) -> str:
        """The game is a determinization for the seat to move, and must be left as it is. Any exception is a fault."""

    def act(self, batch: Batch) -> Actions:
        actions = batch.legal.actions[batch.legal.starts]
        with closing(self._answers(batch)) as answers:
            for row, answer in answers:
                if isinstance(answer, AgentFault):
                    raise answer
                actions[row] = answer
        return actions

    def attempt(self, batch: Batch) -> Attempt:
        actions, faults = batch.legal.actions[batch.legal.starts], []
        with closing(self._answers(batch)) as answers:
            for row, answer in answers:
                actions[row] = NO_ACTION if isinstance(answer, AgentFault) else answer
                faults += [answer] if isinstance(answer, AgentFault) else []
        return Attempt(actions, faults)

    def redealt(self, batch: Batch) -> Batch:
        """Copies of the games in which the hidden cards are dealt anew, so that no true one can be read."""
        return batch.copy(history=self.history).resample(self._fresh_seed())

    def _answers(self, batch: Batch) -> Generator[tuple[int, int | AgentFault], None, None]:
        shown = self.redealt(batch)

        def answer(row: int) -> tuple[int, int | AgentFault]:
            try:
                game = shown.game(row)
                return row, game.action_of(self.move_in(game))
            except Exception as cause:
                return row, fault_of(self, cause, batch.origins[row])

        rows = np.flatnonzero((batch.legal.counts > 1) | self.asks_when_forced).tolist()
        return side_by_side(answer, rows, self.concurrency)
