"""What is written down beside the table: the score, and each deal's recount."""

from meldzoo.common.validation import whole_number
from meldzoo.envs import Game
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.tabletop import Item, Recount
from meldzoo.envs.render.text import why_it_won
from meldzoo.play.timeline import Timeline
from meldzoo.play.web.answers import ScoreSheet, SheetRow, ShownRecount
from meldzoo.play.web.frames import by_compass, side_names


def score_sheet(timeline: Timeline, number: int) -> ScoreSheet:
    """Its rows add up to its scores."""
    game, ends = timeline.position(number), [end for end in timeline.ends if end.number <= number]
    sides, total, rows = side_names(game), timeline.position(0).opening_scores, list[SheetRow]()
    if any(total):
        rows.append({"label": "Taken up at", "points": list(map(scaled, total)), "deal": None})
    for deal, end in enumerate(ends, 1):
        scores = tuple(end.states["scores"][0, : len(sides)].tolist())
        rows.append({"label": f"Deal {deal}", "points": gains(scores, total), "deal": deal})
        total = scores
    if game.scores != total:
        rows.append({"label": f"Deal {len(ends) + 1} so far", "points": gains(game.scores, total), "deal": None})
    return {
        "sides": sides,
        "scores": list(map(scaled, game.scores)),
        "target": scaled(game.rule_options.target) if game.rule_options.match else None,
        "rows": rows,
        "deals": len(ends),
        "result": f"{'Nobody' if game.winner is None else sides[game.winner]} won" if game.over else None,
        "why_won": why_it_won(game.spec, game.winner, game.scores) if game.over else "",
    }


def gains(after: tuple[int, ...], before: tuple[int, ...]) -> list[float]:
    return [scaled(now - then) for now, then in zip(after, before, strict=True)]


def recount_of(timeline: Timeline, deal: int, seat: int) -> ShownRecount:
    end = timeline.ends[whole_number("a finished deal's number", deal, 1, len(timeline.ends)) - 1]
    game, count = timeline.end_of_deal(end), timeline.spec.presentation.tabletop.recount
    story, items = count(end.states[0], timeline.events_in(end.entries, seat), seat) if count else _by_item(game)
    return {
        "story": [by_compass(game, line) for line in story],
        "sides": [
            {
                "name": name,
                "items": [(by_compass(game, label), scaled(points)) for own, label, points in items if own == side],
            }
            for side, name in enumerate(side_names(game))
        ],
    }


def _by_item(game: Game) -> Recount:
    by_side = enumerate(game.table(0)["last_score"])
    return Recount(
        [], [Item(side, name.capitalize(), points) for side, items in by_side for name, points in items.items()]
    )
