"""The turn logic of a person's game against agents. It neither reads nor writes: a front end drives it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from meldzoo.agents import Agent, load
from meldzoo.common.errors import IllegalMove
from meldzoo.common.validation import brief
from meldzoo.envs import Game
from meldzoo.envs.core.events import Event
from meldzoo.play.conventions import biddings, champion_for, what_it_tells, with_message
from meldzoo.play.scales import Scale
from meldzoo.play.typed_moves import moves_meant


class Update(NamedTuple):
    """One move, as the person watched it."""

    seat: int
    events: list[Event]
    narration: str | None
    """A phrase like "plays AS", or None if there is nothing to tell."""
    received: list[str]
    """The cards that came into the person's hand without the move naming them."""
    ends_deal: bool


class Advice(NamedTuple):
    move: str
    probability: float | None = None
    shortfall: float | None = None
    """The points by which it trails the best move, from an adviser that has action values instead of probabilities."""


class Session:
    def __init__(
        self, game: Game, players: Sequence[Agent | None], adviser: Agent | None = None, *, clubs_scale: bool = True
    ) -> None:
        """The person's seat has None for a player. The adviser is by default a champion that bids as their partner."""
        self.game, self.players, self.scale = game, list(players), Scale(game.spec, clubs_scale)
        self.seat, self.biddings = (
            self.players.index(None),
            biddings(game.spec, [each.name if each else None for each in players]),
        )
        self.adviser = adviser or load(champion_for(self.biddings[self.seat]))
        for agent in filter(None, [*players, adviser]):
            agent.check(game.spec, game.rule_options)
        self._record, self._watched = game.record(), len(game.events(self.seat))

    @property
    def awaits_person(self) -> bool:
        return self.game.to_move == self.seat

    def caveats(self) -> list[str]:
        """Why the agents, or the adviser, may play badly under these rules."""
        agents = filter(None, [*self.players, self.adviser])
        return list(
            dict.fromkeys(each for agent in agents for each in agent.caveats(self.game.spec, self.game.rule_options))
        )

    def record(self) -> dict[str, Any]:
        """`Game.record`, without replaying the game. It tells every card, so it is not for the person's eyes."""
        return self._record | {"moves": list(self._record["moves"])}

    def advance(self) -> Iterator[Update]:
        """Let the agents move, one move for each update taken, until it is the person's turn or the game is over."""
        while (seat := self.game.to_move) is not None and (player := self.players[seat]):
            yield self._make(seat, player.choose(self.game))

    def pass_unnoticed(self) -> list[Update]:
        """Let an agent move at once where the person might not notice its move, such as a declaration passed up.

        A table that was shown before then would tell that the agent had a choice.
        """
        updates = []
        while not self.game.over and not self.awaits_person and self._may_go_unnoticed():
            updates.append(next(self.advance()))
        return updates

    def play(self, move: str) -> Update:
        """Make one move for the person."""
        self._check_turn(move)
        return self._make(self.seat, move)

    def play_line(self, line: str) -> Iterator[Update]:
        """Make the moves of a typed line. A refusal makes none of them, but for those up to a draw."""
        line = self.scale.read_line(self.game, line)
        while line.strip("; "):
            self._check_turn(line.strip("; "))
            moves, line = moves_meant(self.game, line)
            yield from map(self.play, moves)

    def advice(self) -> list[Advice]:
        """The person's moves with the adviser's own figures, the best first."""
        self._check_turn("a hint")
        if shortfalls := self.adviser.shortfalls(self.game):
            return [Advice(move, shortfall=shortfalls[move]) for move in sorted(shortfalls, key=shortfalls.__getitem__)]
        weights = self.adviser.weigh(self.game)
        return [Advice(move, weights[move]) for move in sorted(weights, key=lambda move: -weights[move])]

    def _may_go_unnoticed(self) -> bool:
        for move in {move.split()[0]: move for move in self.game.legal_moves()}.values():
            (trial := self.game.copy()).play(move)
            events = trial.events(self.seat, self._watched)
            if not events or self.game.spec.presentation.narrate(events) is None:
                return True
        return False

    def _check_turn(self, text: str) -> None:
        if not self.awaits_person:
            raise IllegalMove(f"your turn is over before {brief(text)}")

    def _make(self, seat: int, move: str) -> Update:
        action = self.game.action_of(move)
        self._record["moves"].append(self.game.move_of(action))
        with self.scale.in_use():
            tells = what_it_tells(self.game, move, self.biddings[seat])
        self.game.step(action)
        events = self.game.events(self.seat, self._watched)
        self._watched += len(events)
        own = [event for event in events if event["seat"] == self.seat and event["kind"] in ("draw", "receive")]
        with self.scale.in_use():
            narration = self.game.spec.presentation.narrate(events) if events else None
        return Update(
            seat,
            events,
            narration=narration and with_message(narration, tells),
            received=[card for event in own for card in event["cards"]],
            ends_deal=any(event["kind"] == "score" for event in events),
        )
