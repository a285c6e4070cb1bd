"""Finding the marked answers in a text. What lies outside them is never read."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from meldzoo.common.errors import IllegalMove

_LABEL = "(?:move|answer|action)"
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
MARK = re.compile(
    rf"""
    # A label that begins a line or a sentence. Its answer is the rest of the line, or else the next paragraph.
    (?:^|(?<=[.!?][ ]))[-*_`#>\t ]*+(?:my[ ])?(?:final[ ])?{_LABEL}[*_` ]*+:[*_`\s]*?
    (?:\n\s*+(?P<paragraph>(?:.+\n?)*)|(?P<line>[^*_`\s].*)|\Z)
    | <{_LABEL}>(?P<tagged>[^<]*+)</{_LABEL}>
    | \\boxed(?P<boxed>\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}})
    | "{_LABEL}"\s*+:\s*+(?P<json>{_STRING})
    | (?<=")\s*+:\s*+{_STRING}  # Any other text in JSON is passed over whole.
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
FIRST_PERSON = re.compile(r"^\W*I(?: will|['\u2019]ll)? ", re.IGNORECASE)
WORD = re.compile(r"[^\W_]")


class Answers(NamedTuple):
    """The `last` is the one that counts. Those in `rivals` must not name another move."""

    last: str
    rivals: list[str]


def answers_in(text: str) -> Answers:
    """Without a mark, the answer is the whole text. A `<think>` block is no part of it.

    A labelled answer that ends the text, after further words, corrects the earlier ones.
    """
    text = "\n".join(text.rpartition("</think>")[2].splitlines())
    if "<think>" in text:
        raise IllegalMove("the answer ends inside its <think> block")
    if not (marks := [mark for mark in MARK.finditer(text) if mark.lastgroup]):
        return Answers(text, [])
    *earlier, last = marks
    is_closing = last.lastgroup in ("line", "paragraph") and not WORD.search(text, last.end())
    if earlier and is_closing and WORD.search(text, earlier[-1].end(), last.start()):
        earlier = []
    return Answers(_answer(last), [*dict.fromkeys(map(_answer, earlier))])


def _answer(mark: re.Match[str]) -> str:
    """One mark may hold another, as in `Final answer: \\boxed{9S}`."""
    text = _marked(mark)
    if (inner := MARK.fullmatch(text.strip(" \n*$."))) and inner.lastgroup:
        text = _marked(inner)
    return FIRST_PERSON.sub("", text)


def _marked(mark: re.Match[str]) -> str:
    text: str = mark[mark.lastgroup or 0]
    with suppress(ValueError):
        text = json.loads(text) if mark.lastgroup == "json" else text
    return text
