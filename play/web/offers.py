"""What a person may do with the cards that they have picked, and the rule that stops them where there is nothing."""

from collections.abc import Sequence
from dataclasses import replace

from meldzoo.agents import Agent
from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.envs import Decisions, Game, batch_of
from meldzoo.envs.core.tabletop import Offer
from meldzoo.play.conventions import what_it_tells, with_message
from meldzoo.play.typed_moves import moves_meant
from meldzoo.play.web.answers import WeighedMove

BIDS_ON_BUTTONS = 3


def single_moves(game: Game, moves: Sequence[str], bidding: str | None = None) -> list[Offer]:
    """Under a convention of `bidding`, the label of a bid says what it tells."""
    table, offer = game.table(game.to_move or 0), game.spec.presentation.tabletop.offer
    offers = [(offer(table, move), what_it_tells(game, move, bidding)) for move in moves]
    return [replace(each, label=with_message(each.label, tells)) if tells else each for each, tells in offers]


def all_offers(game: Game, bidding: str | None) -> list[Offer]:
    """The lowest bids that keep to the convention have buttons. The others stay in their series."""
    offers = game.spec.presentation.tabletop.arranged(single_moves(game, game.legal_moves(), bidding))
    if not any(each.series for each in offers):
        return offers
    kept = set(map(game.move_of, Decisions(batch_of([game]), None, BIDS_ON_BUTTONS, bidding).legal.actions))
    question = "Your partner has asked for your meld, and the convention is to show it. Pass all the same?"
    return [
        replace(each, series="") if each.moves[0] in kept else each if each.series else replace(each, question=question)
        for each in offers
    ]


def offers_for(game: Game, cards: Sequence[str]) -> list[Offer]:
    hand, combine = game.hand(game.to_move or 0), game.spec.presentation.tabletop.combine
    if any(cards.count(card) > hand.count(card) for card in cards):
        raise BadInput("those are not all cards of your hand")
    if combine and len(cards) > 1:
        return combine(game, cards)
    return [each for each in single_moves(game, game.legal_moves()) if sorted(each.cards) == sorted(cards)]


def refusal(game: Game, cards: Sequence[str], target: str) -> str | None:
    if why_not := game.spec.presentation.tabletop.why_not:
        return why_not(game, cards, target)
    try:
        moves_meant(game, " ".join(cards))
    except IllegalMove as fault:
        return fault.reason
    return None


def hint(game: Game, adviser: Agent) -> list[WeighedMove]:
    """Where several cards go at once, as in an exchange, it names them all."""
    seat, trial, cards, share = game.to_move or 0, game.copy(), list[str](), 1.0
    lay_out = game.spec.presentation.tabletop.board
    if (picks := lay_out(game.table(seat)).picks if lay_out else None) in (None, 1):
        return weighed(game, adviser.weigh(game), adviser.bidding)
    for _ in range(picks or 0):
        move, chance = max(adviser.weigh(trial).items(), key=lambda each: each[1])
        cards, share = [*cards, *single_moves(trial, [move])[0].cards], share * chance
        trial.play(move)
    return [
        {"label": each.label, "cards": cards, "target": each.target, "share": share} for each in offers_for(game, cards)
    ]


def weighed(game: Game, weights: dict[str, float], bidding: str | None) -> list[WeighedMove]:
    """An agent's probabilities, the highest first, with the cards and the place that each move is about."""
    moves = sorted((move for move in weights if weights[move] >= 0.005), key=lambda move: -weights[move])
    return [
        {"label": offer.label, "cards": offer.cards, "target": offer.target, "share": weights[move]}
        for move, offer in zip(moves, single_moves(game, moves, bidding), strict=True)
    ]
