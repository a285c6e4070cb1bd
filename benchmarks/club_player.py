"""A scripted player who bids by the club's convention, and a judge of bids. They share no code with the champion."""

from typing import NamedTuple

import numpy as np

from meldzoo import agents, envs

AROUNDS = {
    "A": (100, 1000, 1500, 2000),
    "K": (80, 800, 1200, 1600),
    "Q": (60, 600, 900, 1200),
    "J": (40, 400, 600, 800),
}
PINOCHLES = (40, 300, 600, 900)
SUITS = "SHDC"


def times(hand: list[str], cards: list[str]) -> int:
    return min(map(hand.count, cards))


def marriages(hand: list[str]) -> dict[str, int]:
    return {suit: count for suit in SUITS if (count := times(hand, [f"K{suit}", f"Q{suit}"]))}


def meld_of(hand: list[str]) -> int:
    arounds = sum((0, *values)[times(hand, [rank + suit for suit in SUITS])] for rank, values in AROUNDS.items())
    return arounds + (0, *PINOCHLES)[times(hand, ["QS", "JD"])] + 20 * sum(marriages(hand).values())


class Auction(NamedTuple):
    """As the seat to move sees it, under the default rules."""

    hand: list[str]
    last: int
    has_shown: bool
    partner_meld: int | None
    partner_is_in: bool
    partner_asked: bool
    partner_is_highest: bool
    highest_shows_meld: bool

    @classmethod
    def of(cls, game: envs.Game) -> "Auction":
        table = game.table(seat := game.to_move)
        partner, last, shown, asked, shows = (seat + 2) % 4, 0, {}, set(), False
        for bid, bidder in sorted((bid, bidder) for bidder, each in enumerate(table["seats"]) for bid in each["bids"]):
            if shows := bid < 600 and bid - (last or 490) > 10:
                shown[bidder] = 1000 if (last, bid) == (0, 590) else 10 * (bid - (last or 500))
            elif bid < 600:
                asked.add(bidder)
            last = bid
        is_in, is_highest = not table["seats"][partner]["passed"], table["declarer"] == partner
        return cls(table["hand"], last, seat in shown, shown.get(partner), is_in, partner in asked, is_highest, shows)

    def meld_bids(self) -> list[int]:
        """Those that are true."""
        meld, aces, base = meld_of(self.hand), times(self.hand, [f"A{suit}" for suit in SUITS]), self.last or 500
        bids = [min(base + 10 * (each // 100), 590 if self.last else 580) for each in (meld, meld + 20)]
        openings = [] if self.last else [510] * (aces > 0 and meld < 200) + [590] * (aces > 1)
        return [] if self.has_shown else [bid for bid in bids if bid - base >= 20] + openings

    def is_meld_bid(self, bid: int) -> bool:
        return bid < 600 and bid - (self.last or 490) > 10

    def must_answer(self) -> bool:
        return self.partner_asked and self.partner_is_in and meld_of(self.hand) >= 200 and bool(self.meld_bids())


class ClubPlayer:
    """It plays its cards as the heuristic does."""

    name, version = "club player", "1"

    def __init__(self) -> None:
        self._heuristic = agents.load("heuristic@0.3")

    def act(self, batch: envs.Batch):
        actions = self._heuristic.act(batch)
        for row in in_auction(batch):
            game = batch.game(row)
            actions[row] = game.action_of(self._call(game, Auction.of(game)))
        return actions

    def _call(self, game: envs.Game, auction: Auction) -> str:
        hand, meld_bids, bids = auction.hand, auction.meld_bids(), game.legal_moves()[1:]
        if auction.must_answer():
            return f"bid {meld_bids[0]}"
        if not bids:
            return "pass"
        lengths = {suit: sum(card[1] == suit for card in hand) for suit in marriages(hand)}
        if lengths:
            trump = max(lengths, key=lengths.get)
            melds = game.table(game.to_move)["meld_by_trump"][trump] + (auction.partner_meld or 100)
            worth = melds + 25 * sum(card[0] == "A" for card in hand) + 25 * lengths[trump]
            wants = lengths[trump] >= 6 and worth >= int(bids[0].split()[1])
            if auction.highest_shows_meld if auction.partner_is_highest else wants:
                return bids[0]
        is_heard = auction.partner_is_in and not auction.partner_is_highest
        return f"bid {meld_bids[0]}" if is_heard and meld_of(hand) >= 200 and meld_bids else "pass"


def in_auction(batch: envs.Batch):
    return np.unique(batch.legal.rows[batch.legal.actions >= batch.spec.definition.first_bid - 1]).tolist()
