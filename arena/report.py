"""A result as files: one self-contained page, its JSON, and every deal as CSV."""

import csv
import json
import os
from importlib.resources import files
from pathlib import Path

from meldzoo.arena.results import Result
from meldzoo.envs.files import write_whole


def write_report(result: Result, folder: str | os.PathLike[str]) -> Path:
    """Write `index.html`, `result.json` and `deals.csv` into the folder, and return the page's path."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / "result.json", json.dumps(result.as_json(), indent=2).encode())
    with (folder / "deals.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
        rows = csv.writer(file)
        rows.writerow(["a", "b", "deal", "points_per_deal", "win_rate"])
        for pair, duel in zip(result.pairs, result._duels, strict=True):
            for number, (margin, wins) in enumerate(zip(duel.margins, duel.wins, strict=True), 1):
                rows.writerow([_as_text(pair.a), _as_text(pair.b), number, f"{margin:.10g}", f"{wins:.10g}"])
    write_whole(folder / "index.html", _page(result).encode(errors="replace"))
    return folder / "index.html"


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running the name as a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) or name.startswith(("\t", "\r")) else name


def _page(result: Result) -> str:
    from jinja2 import Environment, StrictUndefined

    margins = {}
    for pair in result.pairs:
        reach = pair.interval[1] - pair.points_per_deal
        margins[pair.a, pair.b] = pair.points_per_deal, reach, pair.within_noise
        margins[pair.b, pair.a] = -pair.points_per_deal, reach, pair.within_noise
    template = (files("meldzoo.arena") / "report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            result=result,
            margins=margins,
            widest=max([1.0, *(margin for margin, _, _ in margins.values())]),
            span=max([1.0, *(abs(end) for each in result.ratings for end in each.interval)]),
        )
    )
