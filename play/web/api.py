"""What the page can ask for. Each call takes the JSON body of a POST to `/api/NAME`, and gives JSON."""

import inspect
import secrets
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from meldzoo import envs
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import Settings
from meldzoo.envs.records import Record, refused_in_a_record
from meldzoo.envs.text.prompt import lesson_in
from meldzoo.play.conventions import champion_for, usual_bidding
from meldzoo.play.scales import Scale
from meldzoo.play.web import answers
from meldzoo.play.web.catalogue import catalogue, options_of
from meldzoo.play.web.folder import Folder
from meldzoo.play.web.helpers import Helpers
from meldzoo.play.web.readiness import Readiness
from meldzoo.play.web.roster import Roster
from meldzoo.play.web.uploads import Upload
from meldzoo.play.web.viewing import Viewing, prepare_review

MOST_MOVES = 20_000
MOST_VIEWINGS, MOST_MOVES_VIEWED = 16, 30_000

Words = Annotated[list[Annotated[str, Field(max_length=40)]], Field(max_length=40)]


class Rules(Settings):
    variant: str
    options: dict[str, Any] = Field(default={})


class NewGame(Rules):
    agents: list[int]


class OfGame(Settings):
    game: str


class Turn(OfGame):
    at: int


class Moves(Turn):
    moves: Words


class Picked(OfGame):
    cards: Words
    target: str = Field(default="", pattern=r"^([a-z]{1,12}(:[0-9]{1,3})?)?$")


class OfDeal(OfGame):
    deal: int


class OfViewing(Settings):
    viewing: str


class PlayOn(OfViewing):
    with_the_champion: bool = False
    """In place of each player that the server does not offer."""


class Look(OfViewing):
    number: int = 0
    seat: int = 0
    open: bool = False
    agent: int = 0


class ViewedDeal(OfViewing):
    deal: int
    seat: int


class Api:
    def __init__(self, helpers: Helpers, roster: Roster, *, clubs_scale: bool = True) -> None:
        self._clubs_scale = clubs_scale
        self._helpers, self._roster, self._readiness = helpers, roster, Readiness(helpers)
        self._folder = Folder(roster, self._readiness, helpers, clubs_scale=clubs_scale)
        self._viewings: dict[str, Viewing] = {}
        self._prepared: set[str] = set()  # The rules for which a review has been prepared.

    def lobby(self, _: Settings) -> answers.Lobby:
        return {"agents": self._roster.names, "variants": catalogue(self._roster, clubs_scale=self._clubs_scale)}

    def saved_games(self, _: Settings) -> answers.SavedGames:
        return self._folder.listing()

    def rules(self, asked: Rules) -> answers.Lesson:
        variant = (scale := self._scale(asked.variant)).variant
        options = variant.options(options_of(scale, asked.options))
        with scale.in_use():
            return {"rules": lesson_in(variant, options, usual_bidding(variant))}

    def begin(self, asked: NewGame) -> answers.Begun:
        game = self._dealt(asked, people=1)
        return {
            "game": self._folder.begin(game, [None, *(self._roster.name(each, game.variant) for each in asked.agents)])
        }

    def play_on(self, asked: PlayOn) -> answers.Begun:
        """Carry an unfinished record on as a new game. A seat whose player it does not name goes to the champion."""
        viewing = self._viewing(asked)
        game, lacking, players = envs.replay(viewing.timeline.record()), viewing.lacking(), viewing.players
        if lacking and not asked.with_the_champion:
            raise BadInput(f"this server does not offer {' or '.join(lacking)}: start it with --agent")
        champion = champion_for(usual_bidding(game.spec))
        names: list[str | None] = [champion if name in (None, *lacking) else name for name in players]
        names = names or [champion] * game.spec.seats
        names[players.index(None) if None in players else 0] = None
        return {"game": self._folder.begin(game, names)}

    def table(self, asked: OfGame) -> answers.PlayingFrame:
        return self._folder.seat(asked.game).frame()

    def offers(self, asked: Picked) -> answers.Offers:
        return self._folder.seat(asked.game).offers(asked.cards, asked.target)

    def play(self, asked: Moves) -> answers.PlayingFrame:
        seat = self._folder.seat(asked.game)
        if (key := repr(rules := seat.rules())) not in self._prepared:
            self._prepared.add(key)
            self._helpers.start(prepare_review, *rules)
        return seat.play(asked.at, asked.moves)

    def advance(self, asked: Turn) -> answers.PlayingFrame:
        return self._folder.seat(asked.game).advance(asked.at)

    def hint(self, asked: OfGame) -> answers.Hint:
        return self._folder.seat(asked.game).hint()

    def recount(self, asked: OfDeal) -> answers.ShownRecount:
        return self._folder.seat(asked.game).recount(asked.deal)

    def open_file(self, asked: OfGame) -> answers.Opened:
        """A record of the folder in which no seat is the person's."""
        record = self._folder.record(asked.game)
        if None in record.players or not record.players:
            return self.look_back(asked)
        return self._view(record, self._folder.file_name(asked.game))

    def look_back(self, asked: OfGame) -> answers.Opened:
        return self._view(self._folder.seat(asked.game).finished_record(), self._folder.file_name(asked.game))

    def upload(self, file: Upload) -> answers.Opened:
        """Its players' names are only shown, and its bot files are never opened."""
        return self._view(*file.record())

    def watch(self, asked: NewGame) -> answers.Opened:
        game = self._dealt(asked, people=0)
        agents = [self._roster.load(each, game.variant) for each in asked.agents]
        return self._keep(
            Viewing(game, [agent.name for agent in agents], self._roster, self._scale(game.variant), agents)
        )

    def frame(self, asked: Look) -> answers.ViewingFrame:
        return self._viewing(asked).frame(asked.number, asked.seat, asked.open)

    def thoughts(self, asked: Look) -> answers.Thoughts:
        return self._viewing(asked).thoughts(asked.number, asked.agent)

    def values(self, asked: Look) -> answers.Values:
        return self._viewing(asked).values(asked.seat, asked.agent)

    def review(self, asked: Look) -> answers.Review:
        return self._viewing(asked).review(asked.seat, self._helpers)

    def viewed_recount(self, asked: ViewedDeal) -> answers.ShownRecount:
        return self._viewing(asked).recount(asked.deal, asked.seat)

    def record(self, asked: OfViewing) -> answers.RecordFile:
        return self._viewing(asked).record()

    def _dealt(self, asked: NewGame, people: int) -> envs.Game:
        options, seats = options_of(self._scale(asked.variant), asked.options), envs.spec(asked.variant).seats - people
        if len(asked.agents) != seats:
            raise BadInput(f"{asked.variant} needs an agent for each of {seats} seats, not {len(asked.agents)}")
        self._readiness.require(asked.variant)
        return envs.new_game(asked.variant, **options)

    def _scale(self, variant: str) -> Scale:
        return Scale(envs.spec(variant), self._clubs_scale)

    def _view(self, record: Record, source: str) -> answers.Opened:
        if len(record.moves) > MOST_MOVES:
            raise BadInput(f"the page shows a record of up to {MOST_MOVES:,} moves, and that has {len(record.moves):,}")
        self._readiness.require(record.variant)
        first = envs.replay(record.model_dump() | {"moves": []})
        players = record.players if len(record.players) == first.spec.seats else []
        viewing = Viewing(first, players, self._roster, self._scale(record.variant), source=source)
        for number, move in enumerate(record.moves, 1):
            with refused_in_a_record(number):
                viewing.timeline.add(move)
        return {**self._keep(viewing), "seat": players.index(None) if None in players else 0}

    def _keep(self, viewing: Viewing) -> answers.Opened:
        """The oldest make way."""
        self._viewings[name := secrets.token_hex(6)] = viewing
        moves = 0
        for age, (old, each) in enumerate(reversed(list(self._viewings.items()))):
            if age >= MOST_VIEWINGS or (moves := moves + len(each.timeline.moves)) > MOST_MOVES_VIEWED:
                self._viewings.pop(old, None)
        return {"viewing": name}

    def _viewing(self, asked: OfViewing) -> Viewing:
        if (viewing := self._viewings.get(asked.viewing)) is None:
            raise BadInput("this game is no longer open: open it again from the first page")
        return viewing


def calls() -> dict[str, Callable[[Api, Any], object]]:
    """The public methods of `Api`, by name."""
    return {name: call for name, call in inspect.getmembers(Api, inspect.isfunction) if not name.startswith("_")}
