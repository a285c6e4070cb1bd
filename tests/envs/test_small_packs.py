from collections import Counter

import numpy as np
import pytest

from meldzoo import agents, envs
from meldzoo.envs.core.audit import all_cards_are_there

pytestmark = pytest.mark.filterwarnings("ignore:.*was trained under other rules")

PINOCHLE, PINELLA = "pinochle-2p", "pinella-2p"


def drawn(variant, seed):
    """Any part of the pack with any hand, or for the first seed the whole pack with the smallest hand."""
    random, spec = np.random.default_rng(seed), envs.spec(variant)
    hand_size = int(random.integers(3, 13)) if seed else 3
    count = 2 * int(random.integers(hand_size + 1, hand_size + 6)) if seed else len(spec.pack.cards)
    return {"pack": spec.pack.write(random.permutation(spec.pack.cards)[:count]), "hand_size": hand_size}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("variant", [PINOCHLE, PINELLA])
def test_any_pack_keeps_its_cards_within_the_spaces_and_can_be_told_recorded_and_resampled(variant, seed):
    rules, random = drawn(variant, seed), agents.load("random", seed)
    batch, layout = envs.make_batch(variant, 32, seed=seed, **rules), envs.spec(variant).layout
    for _ in range(150):
        assert all_cards_are_there(batch.spec.definition, batch.resample(seed).state_array)
        assert ((layout.low <= batch.observations) & (batch.observations <= layout.high)).all()
        assert all(np.isfinite(each).all() for each in batch.features()[:2])
        batch.step(random.act(batch))

    game = envs.new_game(variant, seed=seed, **rules)
    unseen = game.observe(0)["observation"][layout.segments["unseen"].start :][: len(game.spec.cards)]
    assert len(game.hand(0)) == rules["hand_size"]
    assert unseen.sum() == len(rules["pack"]) - rules["hand_size"] - 1
    while not game.over and len(game.actions) < 9:
        game.play(random.choose(game))
    assert envs.from_events(variant, 0, game.events(0), **rules).table(0) == game.table(0)
    assert envs.replay(game.record()).table(1) == game.table(1)


def test_pinochle_deals_in_fours_and_then_a_smaller_packet():
    deck = ["AS", "TS", "KS", "QS", "AH", "TH", "KH", "QH", "JS", "JH", "9D", "9C"]
    game = envs.new_game(PINOCHLE, pack=deck, hand_size=5, decks=[deck], dealer=0)
    assert game.hand(1) == game.events(1)[1]["cards"] == ["AS", "TS", "KS", "QS", "JS"]
    assert game.table(0)["upcard"] == "9D"
    assert game.scores == (10, 0)
    assert "For the first trick you may play any card" in game.prompt(1)
    assert "only these cards: AS TS KS QS JS AH" in game.prompt(1)


@pytest.mark.parametrize("variant", [PINOCHLE, PINELLA])
def test_a_pack_is_the_same_in_any_order_and_the_full_one_is_the_default(variant):
    tiny, spec = envs.spec(variant).named_rules["tiny"], envs.spec(variant)
    shuffled = envs.new_game(variant, seed=1, pack=" ".join(tiny["pack"][::-1]).lower(), hand_size=3)
    assert shuffled.record() == envs.new_game(variant, seed=1, **tiny).record()
    assert Counter(shuffled.options["pack"]) == Counter(tiny["pack"])
    assert (
        envs.new_game(variant, seed=1, pack=spec.pack.write(spec.pack.cards)).record()
        == envs.new_game(variant, seed=1).record()
    )


@pytest.mark.parametrize(
    ("variant", "rules", "reason"),
    [
        (PINOCHLE, {"pack": ["AS"] * 3}, "there are 3 of AS, and the full pack has only 2"),
        (PINOCHLE, {"pack": ["5H"]}, "'5H' is not a card of this game"),
        (PINOCHLE, {"pack": "AS AS KS KS QS QS JD JD 9D", "hand_size": 3}, "an even number, and not 9"),
        (PINOCHLE, {"pack": "AS AS KS KS QS QS JD JD"}, "two hands of 12, the turned card and a stock need 26"),
        (PINOCHLE, {"hand_size": 2}, "hand_size should be greater than or equal to 3"),
        (PINELLA, {"pack": "5H 6H 7H 8H 9H TH JK", "hand_size": 3}, "a pack of 7 cards cannot be dealt"),
        (PINELLA, {"pack": []}, "a pack of 0 cards"),
        (PINELLA, {"pack": 10}, "cards come as a list"),
        ("pinella-3p", {"hand_size": 3}, "greater than or equal to 12"),
        ("pinella-4p", {"pack": []}, "unknown option 'pack'"),
        ("pinochle-3p", {"hand_size": 3}, "unknown option 'hand_size'"),
    ],
)
def test_a_pack_that_cannot_be_dealt_is_refused_with_the_reason(variant, rules, reason):
    with pytest.raises(ValueError, match=reason):
        envs.new_game(variant, **rules)


def test_a_deck_or_an_event_with_a_card_that_is_out_is_refused():
    tiny = envs.spec(PINOCHLE).named_rules["tiny"]
    with pytest.raises(ValueError, match="deck 1: there is 1 of 9C, and the pack has none"):
        envs.new_game(PINOCHLE, decks=[["9C", *tiny["pack"][1:]]], **tiny)
    events = envs.new_game(PINOCHLE, seed=0, **tiny).events(0)
    events[-1]["cards"] = ["9C"]
    with pytest.raises(ValueError, match="event 4: there is 1 of 9C, and the pack has none"):
        envs.from_events(PINOCHLE, 0, events, **tiny)


def test_a_mix_of_packs_deals_each_game_its_own():
    packs = [rules["pack"] for rules in envs.spec(PINOCHLE).named_rules.values()]
    batch = envs.make_batch(PINOCHLE, 16, seed=0, hand_size=3, rule_mix={"pack": packs})
    assert {batch.game(row).table(0)["stock"] for row in range(16)} == {1, 3}
