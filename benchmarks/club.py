"""How well the club champion keeps to its convention, and what it is worth as a pair and as a partner."""

from collections import Counter

import typer
from club_player import Auction, ClubPlayer, in_auction, marriages
from strength import points, print_head, print_row

from meldzoo import agents, envs

VARIANT, PLAIN = "double-deck-pinochle-4p", "champion@0.3"


def habits(agent: str, deals: int, seed: int = 0) -> Counter[str]:
    """Counted over the auctions of four copies of the agent."""
    player, batch, counts = agents.load(agent, seed), envs.make_batch(VARIANT, deals, seed=seed), Counter[str]()
    while rows := in_auction(batch):
        batch = batch.take(rows)
        for row, action in enumerate(actions := player.act(batch)):
            auction, move = Auction.of(game := batch.game(row)), game.move_of(action)
            bid = 0 if move == "pass" else int(move.split()[1])
            shows, is_true = bool(bid) and auction.is_meld_bid(bid), bid in auction.meld_bids()
            counts.update(meld_bids=shows, true=shows and is_true, asked=auction.must_answer())
            counts.update(answered=auction.must_answer() and is_true)
            counts.update(without_a_marriage=bool(bid) and not shows and not marriages(auction.hand))
        batch = batch.without(batch.step(actions)[1])
    return counts


def main(bot: str = "champion,bidding=club", deals: int = 10_000) -> None:
    print_head("Agent", "True meld bids", "Askings answered", "Asks or bids to play with no marriage")
    for agent in (bot, PLAIN):
        found = habits(agent, 1000)
        shares = (
            f"{found[part]:,} of {found[whole]:,}" for part, whole in [("true", "meld_bids"), ("answered", "asked")]
        )
        print_row(f"`{agent}`", *shares, str(found["without_a_marriage"]))
    print()
    print_head("Side", "Against", "Points a deal")
    print_row(f"Two of `{bot}`", f"two of `{PLAIN}`", points(VARIANT, bot, PLAIN, deals))
    sides = (f"club_player:{ClubPlayer.__name__}+{partner}" for partner in (bot, PLAIN))
    print_row("The scripted player with it", f"the scripted player with `{PLAIN}`", points(VARIANT, *sides, deals))


if __name__ == "__main__":
    typer.run(main)
