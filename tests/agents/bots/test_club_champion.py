import pytest
from club import VARIANT, habits
from club_player import Auction

from meldzoo import agents, arena, envs, train
from meldzoo.agents.names import parse_name

CLUB = "champion,bidding=club"


@pytest.mark.parametrize("agent", [CLUB, f"{CLUB},level=1"])
def test_its_meld_bids_are_true_and_it_answers_every_asking(agent):
    found = habits(agent, 150)
    assert (found["true"], found["answered"], found["without_a_marriage"]) == (found["meld_bids"], found["asked"], 0)
    assert found["meld_bids"] > found["asked"] > 5


@pytest.mark.slow
def test_a_search_on_it_answers_too_and_a_review_finds_no_fault_with_that():
    games = (envs.new_game(VARIANT, seed=seed) for seed in range(100))
    game = next(each for each in games if [each.play("bid 500"), each.play("pass")] and Auction.of(each).must_answer())
    search, true_bids = f"search,base='{CLUB}',budget=8", [f"bid {bid}" for bid in Auction.of(game).meld_bids()]
    seat, move = game.to_move, agents.load(search, 0).choose(game)
    game.play(move)
    (decision,) = arena.review(game.record(), seat, by=search)
    assert (move in true_bids, decision.best in true_bids) == (True, True)


def test_a_run_can_bid_by_the_convention_and_its_bot_keeps_to_it(here, quick):
    settings = quick | {"start_from": "champion@0.3", "network.bidding": "club", "evaluation.against": []}
    bot = agents.load(run := train.run(VARIANT, steps=1, settings=settings))
    found = habits(str(run), 30)
    assert (bot.bidding, bot.metadata.network.features_version, found["true"]) == ("club", 2, found["meld_bids"])


def test_its_name_is_pinned_and_it_is_refused_where_it_does_not_exist():
    assert parse_name(f"{CLUB},level=2").pinned() == "champion@0.4,bidding=club,level=2"
    for name, variant in [(CLUB, "pinochle-2p"), ("champion@0.3,bidding=club", VARIANT)]:
        with pytest.raises(ValueError, match=f"there is no {name} for {variant}"):
            agents.load(name).choose(envs.new_game(variant))
    with pytest.raises(ValueError, match="did you mean 'club'"):
        agents.load("champion,bidding=clubs")
