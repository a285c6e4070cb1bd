"""A result as files: one self-contained page, its JSON, and every deal as CSV."""

import csv
import io
import json
import os
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from meldzoo.arena.matrices import cross_play, head_to_head
from meldzoo.arena.results import RESULT, Result, answers_grid
from meldzoo.common.files import as_cell, write_together


def write_report(result: Result, folder: str | os.PathLike[str]) -> Path:
    """Write `index.html`, `result.json` and `deals.csv` into the folder, all or none, and return the page's path."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_together(
        {
            folder / RESULT: [json.dumps(result.as_json(), indent=2).encode()],
            folder / "deals.csv": _deals(result),
            folder / "index.html": [_page(result).encode(errors="replace")],
        }
    )
    return folder / "index.html"


def _deals(result: Result) -> Iterator[bytes]:
    """A result that was read from JSON has none. The last column is there only with luck-adjusted margins."""
    is_adjusted = any(pair.adjusted_interval for pair in result.pairs)
    yield b"a,b,deal,points_per_deal,win_rate" + b",adjusted" * is_adjusted + b"\r\n"
    for pair, duel in zip(result.pairs, result.duels, strict=False):
        names = io.StringIO()
        csv.writer(names).writerow([as_cell(pair.a), as_cell(pair.b)])
        start = names.getvalue().removesuffix("\r\n")
        for deck, (margin, wins) in enumerate(zip(duel.margins, duel.wins, strict=True)):
            adjusted = "," * is_adjusted if duel.adjusted is None else f",{duel.adjusted[deck]:.10g}"
            yield f"{start},{deck + 1},{margin:.10g},{wins:.10g}{adjusted}\r\n".encode(errors="replace")


def _page(result: Result) -> str:
    from jinja2 import Environment, StrictUndefined

    template = (files("meldzoo.arena") / "report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            result=result,
            head_to_head=head_to_head(result),
            cross_play=cross_play(result),
            answers=answers_grid(result),
            span=max([1.0, *(abs(end) for each in result.ratings for end in each.interval)]),
        )
    )
