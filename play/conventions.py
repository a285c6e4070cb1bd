"""Who at a person's table bids by a convention, and the champion and the search that agree with them."""

from collections.abc import Sequence
from contextlib import suppress

from meldzoo.agents.names import parse_name
from meldzoo.common.errors import BadInput
from meldzoo.envs import Game
from meldzoo.envs.core.variant import Variant


def usual_bidding(variant: Variant) -> str | None:
    return next(iter(variant.definition.conventions), None)


def champion_for(bidding: str | None) -> str:
    return "champion" + f",bidding={bidding}" * bool(bidding)


def search_for(bidding: str | None) -> str:
    return f"search,base='{champion_for(bidding)}'" if bidding else "search"


def biddings(variant: Variant, players: Sequence[str | None]) -> list[str | None]:
    """By seat, from the `players`' names. A person, whose name is None, bids as their partner does."""
    named = [_bidding_in(name, variant) for name in players] if len(players) == variant.seats else []
    partners = named[variant.sides :] + named[: variant.sides]
    found = [partner if name is None else own for name, own, partner in zip(players, named, partners, strict=False)]
    return found or [None] * variant.seats


def _bidding_in(name: str | None, variant: Variant) -> str | None:
    with suppress(BadInput):  # A record may call its players anything.
        for each in parse_name(name or "").walk():
            if each.kind == "champion" and each.settings.get("bidding") in variant.definition.conventions:
                return each.settings["bidding"]
    return None


def what_it_tells(game: Game, move: str, bidding: str | None) -> str | None:
    """For a legal move that is a bid."""
    return bidding and game.spec.convention(bidding).tells(game.state_array[0], game.action_of(move))


def with_message(narration: str, tells: str | None) -> str:
    """Like "bids 52 (20 meld), and seat 1 wins the auction"."""
    bid, comma, rest = narration.partition(",")
    return f"{bid} ({tells}){comma}{rest}" if tells else narration
