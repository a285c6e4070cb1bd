"""All that a reader who does not know the game needs in order to make a seat's move."""

from itertools import groupby

from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.tabletop import Step
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.render.text import side_name
from meldzoo.envs.text.position import Position
from meldzoo.envs.text.story import current_deal, phrases

NOTATION = "A card is written as its rank and its suit: S spades, H hearts, D diamonds, C clubs."
ANSWER = "Make one move. You may think first, but end with a line of just this form:\nMove: <your move>"
MOST_BIDS_LISTED = 5


def prompt_of(game: Position, seat: int, *, legal: bool) -> str:
    story = [
        f"Seat {actor}{' (you)' * (actor == seat)} {phrase}."
        for actor, phrase in phrases(game.spec, game.state_array[0], current_deal(game.events(seat)))
    ]
    parts = [
        _introduction(game, seat),
        f"## The rules\n{rules_in_force(game.spec, game.rule_options)}\n\n{NOTATION}",
        "\n".join(["## The deal so far", *story]) if story else "",
        f"## The position\n{game.view(seat)}",
    ]
    if game.to_move == seat:
        parts.append("## Your move\n" + f"The legal moves are: {_listed(game.legal_moves())}.\n" * legal + ANSWER)
    return "\n\n".join(filter(None, parts))


def rules_in_force(variant: Variant, options: MatchOptions) -> str:
    """Every option that can change a result, and no rule that does not hold."""
    options = _as_they_apply(variant, options)
    limit = f"\n\nA match that nobody has won after {options.max_deals} deal{'s' * (options.max_deals > 1)} is cut off."
    return variant.definition.help(options) + limit * options.match


def lesson_in(variant: Variant, options: MatchOptions, bidding: str | None = None) -> list[Step]:
    """The same as short steps, followed by those of a convention of `bidding`."""
    steps = variant.presentation.tabletop.lesson(_as_they_apply(variant, options))
    return steps + (list(variant.convention(bidding).steps(options)) if bidding else [])


def _as_they_apply(variant: Variant, options: MatchOptions) -> MatchOptions:
    fields, idle = type(options).model_fields, variant.presentation.tabletop.for_partners
    alone = {name: fields[name].default for name in idle}
    return options.model_copy(update=alone) if variant.sides == variant.seats else options


def _introduction(game: Position, seat: int) -> str:
    variant, options = game.spec, game.rule_options
    partners = (
        f" Partners score together: {' against '.join(side_name(variant, side) for side in range(variant.sides))}."
        if variant.sides < variant.seats
        else " Each plays for itself."
    )
    aim = (
        f"This is a match of several deals, to {options.target} points. Your aim is to win it."
        if options.match
        else "This is a single deal. Your aim is to score as far above the others as you can."
    )
    return (
        f"You are playing the card game {variant.definition.title}, in seat {seat}. The {variant.seats} seats are "
        f"numbered from 0, and play passes to the next number.{partners} {aim}"
    )


def _listed(moves: list[str]) -> str:
    """A long list of bids is cut in the middle."""
    kept = []
    for is_bid, alike in groupby(moves, key=lambda move: move.startswith("bid ")):
        group = list(alike)
        is_long = is_bid and len(group) > MOST_BIDS_LISTED + 1
        kept += [*group[:MOST_BIDS_LISTED], f"and so on up to {group[-1]}"] if is_long else group
    return "; ".join(kept)
