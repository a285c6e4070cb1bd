"""A function from a prompt to an answer, such as a call to a language model, as an agent."""

from collections.abc import Awaitable, Callable
from typing import Any

from meldzoo.agents.base import Answer
from meldzoo.agents.game_by_game import GameByGame
from meldzoo.common.concurrency import MOST_AT_ONCE, awaited, stop_if_abandoned
from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.common.validation import brief, whole_number
from meldzoo.envs import Game
from meldzoo.envs.core.variant import Variant

MOST_RETRIES = 100
MOST_QUOTED = 2000  # Characters, from the end of a refused answer.


class TextAgent(GameByGame):
    """Sends `game.prompt` to `ask`, and reads the answer with `game.parse`. meldzoo itself calls no service.

    `ask(prompt)` returns text, and may be `async`. Up to `concurrency` calls run side by side, for different games, and
    a forced move costs none. A refused answer is sent back with the reason, up to `retries` times, and is then a fault.
    With `legal=False` the prompt does not list the legal moves. `name` is what results call the agent.

    meldzoo cannot see what `ask` calls, so a journal is carried on only with a `version`. Change it with the model.
    """

    def __init__(
        self,
        ask: Callable[[str], str | Awaitable[str]],
        retries: int = 1,
        concurrency: int = 8,
        *,
        legal: bool = True,
        name: str | None = None,
        version: str | None = None,
    ) -> None:
        if not callable(ask):
            raise BadInput(f"a text agent needs a function from a prompt to an answer, not {brief(ask)}")
        super().__init__(name or str(getattr(ask, "__name__", type(ask).__name__)), 0)
        self._ask, self._lists_legal, self.version = ask, legal, version
        self._retries = whole_number("retries", retries, 0, MOST_RETRIES)
        self.concurrency = whole_number("concurrency", concurrency, 1, MOST_AT_ONCE)
        self.decks_at_once = max(2, self.concurrency)  # It is to move in about one game of each deck.

    def move_in(self, game: Game) -> str:
        seat, heard = game.to_move or 0, [] if self._answers_heard is None else self._answers_heard
        prompt, retries = game.prompt(seat, legal=self._lists_legal), self._retries
        while True:
            text = awaited(self._ask(prompt))
            try:
                move = game.parse(text)
            except IllegalMove as refusal:
                heard.append(Answer(game.id, seat, prompt, str(text), None, str(refusal), asked_again=retries > 0))
                if not retries:
                    raise
                stop_if_abandoned()
                retries -= 1
                prompt += f"\n\n## Your answer was refused\nYou answered:\n{str(text)[-MOST_QUOTED:]}"
                prompt += f"\n\nThe reason: {refusal}."
            else:
                heard.append(Answer(game.id, seat, prompt, text, move, None, asked_again=False))
                return move

    def _decided_by(self, variant: Variant) -> list[Any] | None:
        return None if self.version is None else ["text", self.version, self._lists_legal, self._retries]
