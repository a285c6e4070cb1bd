"""The grammar of an agent's name. It never asks the file system, so a name means the same in any folder.

    name    = member ["+" member]
    member  = head {"," key "=" value}
    head    = a word like `champion@0.2` or `search` | module:Class | a path

Nothing that stands in quotes is split, and a head in quotes is always a path. A path also keeps its own commas, as a
study's folders have them, up to `,level=` or `,temperature=`.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from meldzoo.agents.bots.champion import CHAMPIONS
from meldzoo.agents.heuristics import HEURISTICS
from meldzoo.agents.importing import is_class_name
from meldzoo.common.errors import BadInput
from meldzoo.common.yaml_files import read_assignments

LONGEST = 4000
RELEASES = HEURISTICS | CHAMPIONS
WORDS = ("random", *RELEASES, "search", "ismcts", "equilibrium", "program")
QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*\""""  # Within quotes, the quote itself is doubled.
NEXT_MEMBER = r"(?<![\d.][eE])\+|\+(?!\d)"  # Not the sign in a number like 1e+3.
NEXT_SETTING, NEXT_OF_A_PATH = r",(?=\s*\w+\s*=)", r",(?=\s*(?:level|temperature)\s*=)"
RUN_CODE = ("class", "program")
TEXTS = {"search": ("base",), "program": ("command", "version")}  # By kind, the settings that are not read as YAML.


class AgentName(NamedTuple):
    text: str
    kind: str
    """One of the `WORDS` without its release; or `class`, `bot` or `partnership`."""
    head: str
    """The word with its release, the class, or the bot's path."""
    settings: dict[str, str]
    """Each value as it was written."""
    inner: tuple["AgentName", ...] = ()
    """A search's base, or the partners."""

    def values(self) -> dict[str, Any]:
        """The settings as YAML reads them, but for those that are text. A command keeps its own quotes."""
        texts = {key: text for key, text in self.settings.items() if key in TEXTS.get(self.kind, ())}
        others = read_assignments(f"{key}={text}" for key, text in self.settings.items() if key not in texts)
        return others | {key: text if key == "command" else _unquoted(text) for key, text in texts.items()}

    def walk(self) -> Iterator["AgentName"]:
        yield self
        for name in self.inner:
            yield from name.walk()

    def label(self) -> str:
        """What results call the agent: a bot's path has no quotes, and a program no version."""
        if self.kind == "program":
            return _joined("program", {key: text for key, text in self.settings.items() if key != "version"})
        return self.head if self.kind == "bot" and not self.settings else self.text

    def pinned(self) -> str:
        """The name of the same agent in every later release: each heuristic and champion has its version."""
        inner = [name.pinned() for name in self.inner]
        if self.kind == "search":
            base = _quoted(inner[0]) if re.search("[,+'\"]", inner[0]) and self.inner[0].kind != "bot" else inner[0]
            return self.text if inner[0] == self.inner[0].text else _joined("search", self.settings | {"base": base})
        if self.kind in ("heuristic", "champion"):
            return _joined(f"{self.kind}@{RELEASES[self.head]}", self.settings)
        return "+".join(inner) or self.text


def parse_name(text: str) -> AgentName:
    if len(text) > LONGEST:
        raise BadInput(f"an agent's name may have {LONGEST:,} characters, not {len(text):,}")
    members = _split(text, NEXT_MEMBER)
    if len(members) > 2:
        raise BadInput(f"{text} is not a partnership of two agents. Put a path or a value that has a + in quotes")
    if len(members) == 2:
        return AgentName(text, "partnership", "", {}, tuple(map(parse_name, members)))
    head, *assignments = _split(text, NEXT_SETTING)
    word, comma, stray = head.partition(",")
    kind = word.partition("@")[0] if word in WORDS else "class" if is_class_name(word) else "bot"
    if comma and kind != "bot":
        raise BadInput(f"after {word}, write name=value, not {stray!r}")
    if kind == "bot" and not re.fullmatch(QUOTED, head):
        head, *assignments = _split(text, NEXT_OF_A_PATH)
    settings = {key.strip(): value.strip() for key, _, value in (each.partition("=") for each in assignments)}
    if len(settings) < len(assignments):
        raise BadInput(f"a setting is given twice in {text}")
    inner = (parse_name(_unquoted(settings.get("base", "champion"))),) if kind == "search" else ()
    return AgentName(text, kind, _unquoted(head), settings, inner)


def name_of_agent(agent: str | os.PathLike[str]) -> str:
    """Text is a name already. A path object gets quotes if it would otherwise mean something else."""
    if isinstance(agent, str):
        return agent
    path = os.fsdecode(agent)
    with suppress(BadInput):
        if "+" not in path and parse_name(path)[1:4] == ("bot", path, {}):
            return path
    return _quoted(path)


def _split(text: str, separator: str) -> list[str]:
    """A quote opens only at the start of a word, so that an apostrophe within one is just a letter."""
    found = re.finditer(rf"(?<![^\s=,+\[{{(])(?:{QUOTED})|({separator})", text)
    cuts = [-1, *(each.start() for each in found if each[1]), len(text)]
    return [text[start + 1 : end].strip() for start, end in pairwise(cuts)]


def _joined(head: str, settings: dict[str, str]) -> str:
    return ",".join([head, *(f"{key}={text}" for key, text in settings.items())])


def _quoted(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def _unquoted(text: str) -> str:
    return text[1:-1].replace(text[0] * 2, text[0]) if re.fullmatch(QUOTED, text) else text
