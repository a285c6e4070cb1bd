"""The decks that have been played: in memory, and for a benchmark with `out` also on disk.

`journal.json` has the plan. `decks.jsonl` gains a line for each part as it ends. A crash can thus leave only a broken
last line, and the next part is written over it. `answers/` gains a file for each part in which a text agent played.
"""

import json
import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self
from uuid import uuid4

import numpy as np

from meldzoo.agents import Agent
from meldzoo.agents.base import with_inner_agents
from meldzoo.agents.bots.noisy import NoisyPolicy
from meldzoo.agents.identity import digest_of_data
from meldzoo.arena.duplicate import Duel, joined
from meldzoo.arena.games_file import GamesFile
from meldzoo.arena.plan import Entrants, Names, Plan
from meldzoo.arena.results import MOST_MEGABYTES
from meldzoo.common.errors import BadInput
from meldzoo.common.files import append_after, locked, read_json, write_whole
from meldzoo.common.upgrade import upgrade
from meldzoo.common.validation import validated
from meldzoo.envs import spec

PLAN, DECKS, ANSWERS, PENDING = "journal.json", "decks.jsonl", "answers", ".pending-games"
ELSEWHERE = "use another folder"
UNSEEN = "no version"  # The mark of an agent that has no identity. No agent has it, so none is taken for that one.


class Journal:
    """Each pair's decks are played in order from the first, and kept under its names in their own order."""

    def __init__(self, plan: Plan, folder: Path | None = None) -> None:
        self.plan, self._folder = plan, folder
        self._parts: defaultdict[Names, list[Duel]] = defaultdict(list)
        self._decks = Counter[Names]()
        self._games: GamesFile | None = None
        self._own_bytes = 0
        self._games_end: tuple[int, int | None] = 0, None  # The size and the checksum that the last line gives.

    @classmethod
    def read(cls, folder: Path) -> Self:
        journal = cls(_read_plan(folder / PLAN), folder)
        journal._read_lines(folder / DECKS)
        return journal

    @contextmanager
    def opened(self, entrants: Entrants) -> Iterator[Self]:
        """Take up the decks that the folder has, if the plan goes on from them. No other benchmark can write here."""
        folder = self._folder
        with ExitStack() as stack:
            if folder:
                stack.enter_context(locked(folder, "benchmark"))
                if (folder / DECKS).exists() and not (folder / PLAN).exists():
                    raise BadInput(f"{folder} has {DECKS} but no {PLAN}, which says what was played: {ELSEWHERE}")
                old = _read_plan(folder / PLAN) if (folder / PLAN).exists() else self.plan
                self._read_lines(folder / DECKS)
                self.plan = self._plan_after(old, entrants, folder)
            if games := self.plan.games:
                path = Path(os.path.normpath(folder.resolve() / games)) if folder else Path(games)
                stack.enter_context(locked(path.resolve().parent, "benchmark", path.resolve().name))
                self._games = GamesFile(path, *self._games_end, folder and folder / PENDING)
            if folder:
                write_whole(folder / PLAN, self.plan.model_dump_json(indent=2).encode())
            yield self

    def decks(self, pair: Names) -> int:
        return self._decks[min(pair), max(pair)]

    def duel(self, pair: Names, decks: int) -> Duel:
        """Over the first so many decks, or as many as there are."""
        parts, left = [], decks
        for part in self._parts[min(pair), max(pair)]:
            if left > 0:
                parts.append(part.first(left))
                left -= len(part.margins)
        return joined(parts) if pair[0] < pair[1] else joined(parts).reversed()

    def add(self, names: Names, duel: Duel, records: bytes, transcript: bytes) -> None:
        first = self._decks[names]
        fields = {"names": names, "first": first} | duel.as_json()
        self._keep(names, duel)  # Before any writing, so that a full disk does not lose it from the result.
        # If a crash comes before the part's line, the part is played again, and its new answers replace these.
        self._write_answers(f"deck-{first + 1:06}-{digest_of_data(names)[:12]}.jsonl", transcript)
        if self._games:
            self._games.add(records)
            fields |= {"games_bytes": self._games.size, "games_checksum": self._games.checksum}
        if self._folder:
            line = json.dumps(fields, default=np.ndarray.tolist, separators=(",", ":")).encode() + b"\n"
            self._own_bytes = append_after(self._folder / DECKS, self._own_bytes, line)
            (self._folder / PENDING).unlink(missing_ok=True)

    def add_unfinished(self, transcript: bytes) -> None:
        """Answers that count in no figure, since their part was cut short."""
        self._write_answers(f"unfinished/{uuid4().hex[:12]}.jsonl", transcript)

    def _write_answers(self, name: str, transcript: bytes) -> None:
        if self._folder and transcript:
            (path := self._folder / ANSWERS / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, transcript)

    def _keep(self, names: Names, duel: Duel) -> None:
        self._parts[names].append(duel)
        self._decks[names] += len(duel.margins)

    def _read_lines(self, path: Path) -> None:
        with suppress(FileNotFoundError), path.open("rb") as file:
            for number, text in enumerate((text for text in file if text.endswith(b"\n")), 1):
                try:
                    line = json.loads(text)
                    a, b = line["names"]
                    if line["first"] != self._decks[a, b]:
                        raise ValueError
                    self._keep((a, b), Duel.of_json(line))
                    self._games_end = int(line.get("games_bytes", 0)), line.get("games_checksum")
                except (KeyError, TypeError, ValueError):
                    advice = "to keep the decks before it, delete the lines from it on"
                    raise BadInput(f"{path} is damaged at line {number}: {advice}") from None
                self._own_bytes += len(text)

    def _plan_after(self, old: Plan, entrants: Entrants, folder: Path) -> Plan:
        """It is refused if its decks could not be added to those that have been played."""
        plan, game = self.plan, spec(self.plan.variant)
        games = plan.games and _path_from(folder, Path(plan.games))
        played = {name for names in +self._decks for name in names}
        had = {"variant": old.variant, "seed": old.seed} | spec(old.variant).options(old.rules).model_dump()
        for name, now in ({"variant": plan.variant, "seed": plan.seed} | plan.rules).items():
            if played and had.get(name) != now:
                raise BadInput(f"{folder} has {name}={had.get(name)}, not {now}: change it back, or {ELSEWHERE}")
        if played and plan.luck_adjusted and not old.luck_adjusted:
            raise BadInput(f"the decks in {folder} were played without luck adjustment: leave it out, or {ELSEWHERE}")
        if played and games not in (None, old.games):
            kept = f"in {os.path.normpath(folder / old.games)}" if old.games else "nowhere"
            raise BadInput(f"the games of {folder} are kept {kept}: leave it so, or {ELSEWHERE}")

        def identity(agent: Agent, marks: list[str] | None) -> list[str]:
            """`marks` are those of whoever has played in the agent's place."""
            own = agent.identity(game)
            if marks is None and own is None:
                warnings.warn(f"{agent.name} has no version, so {folder} cannot be carried on with it", stacklevel=1)
            elif marks is not None and (own is None or UNSEEN in marks):
                raise BadInput(
                    f"meldzoo cannot see whether {agent.name} still plays as it did in {folder}. Such an agent needs a "
                    f"version each time that it enters: give it one, and another name or another folder"
                )
            elif not set(marks or ()) <= {own, agent.name, *agent.hashes(game).values()}:
                raise BadInput(
                    f"the agent {agent.name} has changed since it played the decks in {folder}: put it back as it was, "
                    f"give it another name, or {ELSEWHERE}"
                )
            return [own or UNSEEN]

        has_stood_in = any(part.faults.any() for parts in self._parts.values() for part in parts)
        if has_stood_in and plan.on_fault != old.on_fault:
            raise BadInput(f"{old.on_fault} has made moves in {folder}: keep on_fault at that, or {ELSEWHERE}")
        bold = [name for name in old.bold_levels if name in played or (has_stood_in and name == old.on_fault)]
        _drop_caution(entrants, bold)
        marks = {name: old.identities.get(name, [UNSEEN]) for name in played}
        identities = marks | {name: identity(player, marks.get(name)) for name, player in entrants.players.items()}
        stand_in = entrants.stand_in and identity(entrants.stand_in, old.stand_in_identity if has_stood_in else None)
        changes = {"games": games, "identities": identities, "stand_in_identity": stand_in or [], "bold_levels": bold}
        kept_on = {"games": old.games, "luck_adjusted": old.luck_adjusted} if played else {}
        return plan.model_copy(update=changes | kept_on)


def _drop_caution(entrants: Entrants, names: list[str]) -> None:
    for entrant in filter(None, [*entrants.players.values(), entrants.stand_in]):
        for agent in with_inner_agents(entrant):
            if entrant.name in names and isinstance(agent, NoisyPolicy):
                agent.drop_caution()


def _read_plan(path: Path) -> Plan:
    fields = upgrade("journal", read_json(path, MOST_MEGABYTES, "journal"), path)
    try:
        return validated(Plan, fields, "field")
    except BadInput as fault:
        raise BadInput(f"{path} is damaged: {fault}") from None


def _path_from(folder: Path, file: Path) -> str:
    """So that the two can be moved together. On Windows they may lie on different drives."""
    folder, file = folder.resolve(), file.resolve()
    return Path(os.path.relpath(file, folder) if file.anchor == folder.anchor else file).as_posix()
