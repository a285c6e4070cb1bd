"""Prompts, and the reading of answers."""

import itertools
import json
import random

import pytest
from positions import auction_game, pinella_position, pinochle_game, played, random_positions

from meldzoo import envs


def test_a_prompt_hides_what_the_seat_cannot_know_and_every_legal_move_is_read_back(variant):
    for number, game in enumerate(itertools.islice(random_positions(variant, 2), 0, 120, 4)):
        for seat in range(game.spec.seats):
            assert game.resample(seat, number).prompt(seat) == game.prompt(seat)
        for move in game.legal_moves()[:12]:
            assert {game.parse(form.format(move)) for form in ("{}", "[{}].", "Hm.\n**Move:** `{}`")} == {move}


def test_a_prompt_has_the_rules_in_force_the_story_the_position_and_the_moves():
    game = played(envs.new_game("pinella-4p", seed=1, dealer=3, hand_size=15, close_needs="sesta"), "draw")
    prompt = game.prompt(0)
    for part in ("15 cards each", "must have laid a sesta", "seats 0 and 2 against", "Seat 0 (you) draws", "Move: <"):
        assert part in prompt
    assert (game.view(0) in prompt, game.legal_moves()[-1] in prompt) == (True, True)
    assert ("The legal moves" in game.prompt(0, legal=False), "Your move" in game.prompt(1)) == (False, False)


def a_suit_each(moves):
    return played(auction_game(*(" ".join(rank + suit for rank in "ATKQJ9" * 2) for suit in "SHDC")), moves)


POSITIONS = {
    "lead": lambda: pinochle_game("AS KS QS TH 9D AH AD AC JS JH JC 9C", "QH", upcard="TC"),
    "declare": lambda: played(pinochle_game("AH AH AS AD AC KS QS 9H", "JC", upcard="TH"), "play AH, play JC"),
    "bid": lambda: a_suit_each("bid 250"),
    "trump": lambda: a_suit_each("pass, pass, pass"),
    "get": lambda: pinella_position("4H 5H KS 9C", pile="3C 6H QD", laying=False),
    "lay": lambda: pinella_position("4H 5H 6H 7S QS JK 3D", "9S TS JS"),
}


@pytest.mark.parametrize(
    ("position", "text", "move"),
    [
        ("lead", "I think **A♠** is best. Move: AS", "play AS"),
        ("lead", "as", "play AS"),
        ("lead", "discard 9D", "play 9D"),
        ("lead", "Move: I'll lead the ace of spades.", "play AS"),
        ("lead", "Play the 10 of Hearts!", "play TH"),
        ("lead", "♠️K", "play KS"),
        ("lead", "- **Move:** [PLAY 10h]\r\n", "play TH"),
        ("lead", "<think>play AS?\nMove: KS</think>9C", "play 9C"),
        ("lead", '```json\n{"reason": "No. Move: AS", "move": "play 9C"}\n```', "play 9C"),
        ("lead", json.dumps({"move": "play 9♣", "reason": "No. Move: AS"}), "play 9C"),
        ("lead", "Move: play AS\nWait, no.\n**Final answer:**\n\n```text\nplay 9C\n```", "play 9C"),
        ("lead", "Move: 9C\nAnswer: play 9C", "play 9C"),
        ("lead", "Move: play 9C\nAnother move: play AS", "play 9C"),
        ("lead", "So $\\boxed{\\text{9C}}$", "play 9C"),
        ("lead", "Final answer: $\\boxed{9C}$.", "play 9C"),
        ("lead", "Not AS. <answer>\nMove: play 9C\n</answer>", "play 9C"),
        ("declare", "Move: I meld the marriage in spades", "meld marriage S"),
        ("declare", "meld K♠ and Q♠", "meld marriage S"),
        ("declare", "Declare four aces.", "meld aces"),
        ("declare", "declare the dix", "dix"),
        ("bid", "The bid is 250 and my hand is worth 400.\nMove: bid 260", "bid 260"),
        ("bid", "300", "bid 300"),
        ("trump", "name hearts as trumps", "trump H"),
        ("trump", "Move: trump ♦", "trump D"),
        ("get", "Draw from the stock.", "draw"),
        ("get", "Take 2 cards from the discard pile", "take 2"),
        ("lay", "meld 4♥, 5♥ and 6♥", "meld 4H 5H 6H"),
        ("lay", "meld ♥6 ♥4 ♥5", "meld 4H 5H 6H"),
        ("lay", "Meld 5H, 6H, joker as 7H", "meld 5H 6H JK=7H"),
        ("lay", "Attach the QS to meld 1.", "attach QS 1 high"),
        ("lay", "add the joker to the low end of meld 1", "attach JK 1 low"),
        ("lay", "Throw the three of diamonds", "discard 3D"),
    ],
)
def test_what_models_and_people_write_is_read(position, text, move):
    assert POSITIONS[position]().parse(text) == move


@pytest.mark.parametrize(
    ("position", "text", "cause"),
    [
        ("lead", "play AS or KS", "like this: play AS"),
        ("lead", "Move: AS or KS", "unknown move"),
        ("lead", "play AS\nplay KS", "like this"),
        ("lead", "Move: play AS\nMove: play KS", "could be"),
        ("lead", "Move: play AS\nThen next time\nMove: play KS\nand so on", "could be"),
        ("lead", "Move:\n- play AS\n- play KS", "like this"),
        ("lead", '{"move": "play AS", "second best": {"move": "play KS"}}', "could be"),
        ("lead", "Move: play AS\nNo.\nMove: something low", "unknown move"),
        ("lead", "Move: play 9C (keeping AS)", "like this"),
        ("lead", "Move: play AS?", "not a card"),
        ("lead", "Move: ~~play AS~~", "unknown move"),
        ("lead", "I think **9♣** is best.", "prose is not searched"),
        ("lead", "You are seat 0, and seat 1 dealt.\nScores: 12 cards; laid 9S; QS JD; KS Q", "prose is not searched"),
        ("lead", "AS would waste points.\n\n9C", "and your move"),
        ("lead", "Their last move: play AS", "and your move"),
        ("lead", "2", "unknown move"),
        ("lead", "", "is empty"),
        ("lead", "Move:", "and your move"),
        ("lead", None, "is text"),
        ("lead", "AS " * 100_000, "200,000 characters"),
        ("lead", "Move: QH", "you do not hold QH"),
        ("bid", "bid 250", "must be above 250"),
        ("get", "take the top card of the pile", "would be owed"),
        ("get", "take the pile", "like this"),
        ("get", "draw the top card from the pile", "like this"),
        ("get", "discard KS", "first draw"),
        ("lay", "QS", "could be"),
        ("lay", "attach JK 1", "could be"),
        ("lay", "meld 4H 5H", "like this"),
        ("lay", "atach QS", "did you mean 'attach'"),
        ("lay", "meld 4H 5H 6H, then discard 3D", "three cards"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_is_ambiguous_or_illegal_is_refused_with_a_reason(position, text, cause):
    with pytest.raises(envs.IllegalMove, match=cause):
        POSITIONS[position]().parse(text)


def one_pinochle():
    return played(pinochle_game("AH QS JD", "JC", upcard="TH"), "play AH, play JC")


@pytest.mark.parametrize(
    ("game", "text", "move"),
    [
        ("pinochle-2p", "The natural move is AS. But it is too valuable.\nMove: <play 9S>", "play 9S"),
        ("pinochle-2p", "Move: play 9S\n\nMy next move is AS.", "play 9S"),
        ("pinochle-2p", '{"move": "play 9S", "reasoning": "The other sensible move is AS"}', "play 9S"),
        ("pinochle-2p", "<think>First draft. Move: play AS\nNo, that wastes a counter. Let me", None),
        ("auction-pinochle-4p", "250 is too much for this hand.\nMove: no bid", None),
        ("auction-pinochle-4p", "Bidding 250 is too risky. Passing.", None),
        ("pinella-2p", "Move: take the top card of the stock", None),
        ("pinella-2p", "Move: draw from discard", None),
        (lambda: pinella_position("PN 4H 7D", "9S TS JS"), "Move: put the pinella on my spade run", None),
        (one_pinochle, "Move: meld double pinochle", None),
        (one_pinochle, "Move: meld pinochle", "meld pinochle"),
    ],
)
def test_a_legal_move_that_was_not_meant_is_never_played(game, text, move):
    game = game() if callable(game) else envs.new_game(game, seed=1)
    if move:
        assert game.parse(text) == move
    else:
        with pytest.raises(envs.IllegalMove, match="Move: "):
            game.parse(text)


PROSE = ("I could {}.", "My next move is {}.", "The best move is {}, since it wins.", "{} is too risky!", "Not {}.")
MARKS = ("Move: {}", "**Move:** `{}`", "Final answer: <{}>.", '{{"move": "{}"}}', "<move>{}</move>", "\\boxed{{{}}}")


def test_a_marked_move_is_read_among_any_prose_and_the_prose_or_the_prompt_alone_is_refused(variant):
    chance = random.Random(0)
    for game in itertools.islice(random_positions(variant, 3), 0, 120, 3):
        if game.over:
            continue
        move, *others = chance.choices(game.legal_moves(), k=5)
        prose = [chance.choice(PROSE).format(other) for other in others[: chance.randint(1, 4)]]
        cut, marked = chance.randint(0, len(prose)), chance.choice(MARKS).format(chance.choice([move, move.lower()]))
        before = chance.choice(" \n").join([*prose[:cut], marked])
        assert game.parse(f"{before}\n{' '.join(prose[cut:])}") == move
        prompt = game.prompt(game.to_move)
        for text in (" ".join(prose), "\n".join(prose), prompt, prompt[: chance.randrange(len(prompt))]):
            with pytest.raises(envs.IllegalMove):
                game.parse(text)


def changes_of(variant):
    """For each option, and each key of one that is a mapping, the rules with another value for it."""
    spec = envs.spec(variant)
    usual, schema = spec.options({}), spec.definition.options.model_json_schema()["properties"]
    for name, value in usual.model_dump().items():
        if isinstance(value, dict):
            yield from ((key, {name: {key: points + 1}}) for key, points in usual.values.items())
        elif name == "pack":
            yield name, {name: spec.pack.write(spec.pack.cards[2:])}
        elif isinstance(value, bool | str):
            yield from ((name, {name: other}) for other in schema[name].get("enum", [False, True]) if other != value)
        elif (name, spec.seats) != ("pass_cards", 3):
            step = -1 if value == schema[name]["maximum"] else schema[name].get("multipleOf", 1)
            yield name, {name: value + step}


@pytest.mark.parametrize("match", [False, True])
def test_the_prompt_states_just_the_options_that_can_change_a_result(variant, match):
    def rules(**options):
        return envs.new_game(variant, seed=0, **{"match": match} | options).prompt(0).split("## ")[1]

    idle = set() if match else {"target", "max_deals"}
    if variant.startswith("pinochle") and variant != "pinochle-4p":
        idle.add("partners_pool")
    if variant.startswith("auction"):
        idle |= {key for key, _ in changes_of(variant) if key.startswith(("triple", "quadruple"))}
    if variant.startswith("double"):
        idle.add("dix")
    unstated = {key for key, change in changes_of(variant) if change != {"match": match} and rules(**change) == rules()}
    assert unstated == idle
    assert ("match" in envs.new_game(variant, seed=0, match=match).prompt(0)) == match


def test_the_prompt_has_the_last_discard_only_where_a_deal_can_reach_it():
    prompts = [envs.new_game("pinella-2p", free_top_card=free).prompt(0) for free in (False, True)]
    assert ["200th discard" in prompt for prompt in prompts] == [False, True]


def test_the_prompt_has_each_melds_cards_and_points_and_the_cards_that_are_spent():
    game = pinochle_game("AH AH KS QS", "JC", upcard="TH", meld_values={"marriage": 25})
    prompt = played(game, "play AH, play JC, meld marriage S").prompt(1)
    for part in ("for 25 points: KS QS", "KS QS can serve in no other marriage", "The upcard: TH", "runs, arounds"):
        assert part in prompt
    assert "1) 9S TS JS, for 30" in POSITIONS["lay"]().prompt(0)
    exchange = ", ".join(["give AH", "give TH"] * 4)
    assert "double run 1500" in a_suit_each(f"pass, pass, pass, trump C, {exchange}").prompt(0).lower()
