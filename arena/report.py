"""A result as files: one self-contained page, its JSON, and every deal as CSV."""

import csv
import io
import json
import os
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from meldzoo.arena.results import Result
from meldzoo.common.files import write_together


def write_report(result: Result, folder: str | os.PathLike[str]) -> Path:
    """Write `index.html`, `result.json` and `deals.csv` into the folder, all or none, and return the page's path."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_together(
        {
            folder / "result.json": [json.dumps(result.as_json(), indent=2).encode()],
            folder / "deals.csv": _deals(result),
            folder / "index.html": [_page(result).encode(errors="replace")],
        }
    )
    return folder / "index.html"


def _deals(result: Result) -> Iterator[bytes]:
    yield b"a,b,deal,points_per_deal,win_rate\r\n"
    for pair, duel in zip(result.pairs, result.duels, strict=True):
        names = io.StringIO()
        csv.writer(names).writerow([_as_text(pair.a), _as_text(pair.b)])
        start = names.getvalue().removesuffix("\r\n")
        for number, (margin, wins) in enumerate(zip(duel.margins, duel.wins, strict=True), 1):
            yield f"{start},{number},{margin:.10g},{wins:.10g}\r\n".encode(errors="replace")


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running the name as a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) or name.startswith(("\t", "\r")) else name


def _page(result: Result) -> str:
    from jinja2 import Environment, StrictUndefined

    leads = {}
    for pair in result.pairs:
        low, high = pair.win_interval if pair.match else pair.interval
        leads[pair.a, pair.b] = pair.lead, (high - low) / 2, pair.within_noise
        leads[pair.b, pair.a] = -pair.lead, (high - low) / 2, pair.within_noise
    template = (files("meldzoo.arena") / "report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            result=result,
            leads=leads,
            widest=max([0.01 if result.rules["match"] else 1.0, *(lead for lead, _, _ in leads.values())]),
            span=max([1.0, *(abs(end) for each in result.ratings for end in each.interval)]),
        )
    )
