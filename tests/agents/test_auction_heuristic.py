import pytest
from positions import auction_game, played
from strength import NeverBidding

from meldzoo import agents, arena, envs

STRONG = "AH AH TH KH QH JH 9H AS AD AC TS 9C"
PARTNER = "TH KH QH JH AS KS QS 9S TD JD 9D JC"
WEAK = "9H TS JS JS 9S QD JD 9D TC QC JC 9C"
OTHER = "KS QS AD TD KD KD QD AC TC KC KC QC"


def choice(game, moves=""):
    return agents.load("heuristic").choose(played(game, moves) if moves else game)


def test_it_bids_a_strong_hand_and_passes_a_weak_one():
    assert choice(auction_game(STRONG, WEAK, PARTNER, OTHER), "") == "bid 250"
    assert choice(auction_game(STRONG, WEAK, PARTNER, OTHER), "bid 300") == "pass"


def test_it_does_not_bid_its_partner_up():
    assert choice(auction_game(STRONG, WEAK, PARTNER, OTHER), "bid 250, pass, bid 260, pass") == "pass"


def test_it_takes_the_bid_from_its_partner_for_a_double_run_which_that_of_0_2_did_not():
    double_run, partner = "AH AH TH TH KH KH QH QH JH JH 9C TS", "9H AS AS AD AC KS QS 9S TD JD 9D JC"
    game = played(auction_game(partner, WEAK, double_run, OTHER), "bid 250, pass, bid 260, pass, bid 270")
    assert [agents.load(name).choose(game) for name in ("heuristic", "heuristic@0.2")] == ["bid 280", "pass"]


@pytest.mark.parametrize(
    "options", [{"pass_cards": 0}, {"pass_cards": 2}, {"min_meld": 250}, {"min_tricks": 220}], ids=str
)
def test_it_bids_less_where_a_contract_is_harder_to_make(options):
    def opening_bids(name, **rules):
        batch = envs.make_batch("auction-pinochle-4p", 400, seed=0, **rules)
        return (agents.load(name).act(batch) >= batch.spec.definition.first_bid).sum()

    assert opening_bids("heuristic", **options) < 0.95 * opening_bids("heuristic@0.2", **options)
    assert opening_bids("heuristic") == opening_bids("heuristic@0.2")


@pytest.mark.parametrize("variant", ["auction-pinochle-4p", "double-deck-pinochle-4p"])
def test_under_each_named_set_it_beats_itself_never_bidding(variant):
    for options in envs.spec(variant).named_rules.values():
        result = arena.benchmark(variant, ["heuristic", NeverBidding()], 300, workers=1, **options)
        assert result.pairs[0].interval[0] > 0


def test_it_names_its_run():
    assert choice(auction_game(STRONG, WEAK, PARTNER, OTHER), "bid 250, pass, pass, pass") == "trump H"


def test_it_passes_toward_the_run():
    game = played(auction_game(STRONG, WEAK, PARTNER, OTHER), "bid 250, pass, pass, pass, trump H")
    for _ in range(4):
        game.play(choice(game))
    assert game.table(0)["received"] == ["TH", "KH", "QH", "JH"]


@pytest.mark.parametrize(
    ("hands", "concedes"), [((WEAK, STRONG, OTHER, PARTNER), True), ((STRONG, WEAK, PARTNER, OTHER), False)]
)
def test_it_concedes_a_hopeless_bid_and_no_other(hands, concedes):
    game = played(auction_game(*hands, pass_cards=0), "bid 250, pass, pass, pass, trump H")
    assert (choice(game) == "concede") == concedes


def test_it_buries_counters_and_keeps_its_melds():
    hands = (
        "AH AH TH KH QH JH 9H AS AD AC KS QS TD TC 9S",
        "TH KH QH JH 9H AS TS TS KS QS JS JS 9S AD TD",
        "KD QD QD JD JD 9D 9D AC TC KC QC QC JC JC 9C",
    )
    game = played(auction_game(*hands, widow="KD KC 9C"), "bid 250, pass, pass, trump H")
    for _ in range(3):
        game.play(choice(game))
    assert {"TD", "TC"} <= set(game.table(0)["put_away"])
    assert game.table(0)["melds"][0] >= 280


def test_a_report_tells_how_an_agent_bids():
    play = {
        each.agent: each.play for each in arena.benchmark("auction-pinochle-4p", ["heuristic", "random"], 50).ratings
    }
    assert play["heuristic"]["declares"] + play["random"]["declares"] == pytest.approx(1)
    assert play["random"]["mean_bid"] > 700
    assert play["random"]["made_share"] < 0.1
