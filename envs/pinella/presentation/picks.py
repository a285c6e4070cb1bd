"""The layings that some picked cards could be, in any order, and the rule that forbids them where none is legal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.envs.core.state import NO_CARD
from meldzoo.envs.core.tabletop import Playable
from meldzoo.envs.pinella.notation import ENDS, read_move
from meldzoo.envs.pinella.presentation.reasons import FIXED, explain
from meldzoo.envs.pinella.rules.cards import ACE, NATURALS, PACK, RANKS
from meldzoo.envs.pinella.rules.melds import NO_MELD, RUNGS
from meldzoo.envs.pinella.rules.refusals import CANNOT_CLOSE_YET, CARD_OWED, GET_CARDS_FIRST, KEEP_A_DISCARD

WILD_RULE = "two wilds never lie side by side, and a meld begins as three cards of which at most one is wild"


def layings(
    game: Playable, cards: Sequence[str], number: int | None = None, tried: set[tuple[int, str]] | None = None
) -> Iterator[tuple[int, str, list[str]]]:
    """Each different meld that takes all the cards: its number, its cards, and the moves that make it.

    Once the first move has chosen the meld's `number`, the others attach to it.
    """
    tried = set() if tried is None else tried
    for move in game.legal_moves():
        match move.split():
            case ["attach", card, meld, *_] if number in (None, int(meld)):
                used, target = [card], int(meld)
            case ["meld", *three] if number is None:
                used, target = [card[:2] for card in three], len(game.table(0)["melds"]) + 1
            case _:
                continue
        if any(used.count(card) > cards.count(card) for card in used):
            continue
        after, left = game.copy(), list(cards)
        after.play(move)
        made = " ".join(after.table(0)["melds"][target - 1]["cards"])
        if (target, made) in tried:
            continue
        tried.add((target, made))
        for card in used:
            left.remove(card)
        for _, whole, moves in layings(after, left, target, tried) if left else [(target, made, [])]:
            yield target, whole, [move, *moves]


def why_not(game: Playable, cards: Sequence[str], target: str) -> str | None:
    state, (place, _, number) = game.state_array[0], target.partition(":")
    if place == "stock" or (place == "pile" and number):
        return _refusal(game, [[f"take {number}" if number else "draw"]])
    if not state.laying:
        return FIXED[GET_CARDS_FIRST] if cards else None
    if not cards:
        return "first pick cards from your hand" if place else None
    if place == "pile":
        return "a turn ends with one discard" if len(cards) > 1 else _refusal(game, [[f"discard {cards[0]}"]])
    if state.owed != NO_CARD and PACK.names[state.owed] not in cards:
        return explain(state, 0, CARD_OWED)
    if place == "meld" and not 0 < int(number or 0) <= state.meld_count:
        return f"there is no meld {number}"

    new = int(state.meld_count) + 1
    numbers = {"": range(1, new + 1), "new": [new]}.get(place) or [int(number)]
    if len(cards) == 1:
        ways = [[move] for each in numbers if each < new for move in _single_moves(game, cards[0], each)]
    else:
        ways = _shapes(game, cards, numbers, owing=True) or _shapes(game, cards, numbers, owing=False)
    if ways:
        is_whole_hand = len(cards) > 1 and len(cards) == state.hand_size[state.to_move]
        return FIXED[KEEP_A_DISCARD] if is_whole_hand else _refusal(game, ways)
    return _misfit(game, cards, numbers[0]) if place == "meld" else _no_meld(cards) if place else None


def _single_moves(game: Playable, card: str, number: int) -> list[str]:
    """Those that name a move, legal or not."""
    found = []
    for move in (f"swap {card} {number}", *(f"attach {card} {number} {end}" for end in ("", *ENDS))):
        with suppress(BadInput):
            read_move(game.state_array[0], move)
            found.append(move)
    return found


def _shapes(game: Playable, cards: Sequence[str], numbers: Sequence[int], *, owing: bool) -> list[list[str]]:
    """The ways of laying the cards in those melds, if only their shapes counted, and with `owing` any owed card."""
    twin = game.copy()
    state = twin.state_array[0]
    state.opened[state.to_move], state.single_wild, state.freed_from = True, False, NO_MELD
    state.hand_size[state.to_move] += 2  # As if it had two more cards to keep.
    state.owed = state.owed if owing else NO_CARD
    return [moves for number, _, moves in layings(twin, cards) if number in numbers]


def _refusal(game: Playable, ways: Sequence[Sequence[str]]) -> str | None:
    """The rules' reason against the way that gets furthest, or None if one is legal."""
    _, reason = max((_tried(game, way) for way in ways), key=lambda each: (each[1] is None, each[0]))
    if reason and game.state_array["lacking"].any():
        # A take or a swap can fail because laying the owed card would leave too few, which its own reason does not say.
        (may_close := game.copy()).state_array["lacking"] = 0
        needs = explain(game.state_array[0], 0, CANNOT_CLOSE_YET)
        if needs != reason and any(len(way) == 1 and _tried(may_close, way)[1] is None for way in ways):
            return f"{reason}: {needs}" if "owed" in reason else needs
    return reason


def _tried(game: Playable, moves: Sequence[str]) -> tuple[int, str | None]:
    """How many of the moves can be made, and why the next cannot."""
    trial = game.copy()
    for made, move in enumerate(moves):
        try:
            trial.play(move)
        except IllegalMove as fault:
            return made, fault.reason
    return len(moves), None


def _misfit(game: Playable, cards: Sequence[str], number: int) -> str | None:
    """For cards that are no part of that meld."""
    table = game.table(game.to_move or 0)
    meld = table["melds"][number - 1]
    stands_for = len(cards) == 1 and any(each.endswith(f"={cards[0]}") for each in meld["cards"])
    if len(cards) == 1 or meld["side"] != table["seat"] % len(table["scores"]):
        return _tried(game, [f"{'swap' if stands_for else 'attach'} {cards[0]} {number}"])[1]
    if meld["kind"] != "run":
        return f"meld {number} is a set, which takes no more than its one missing suit"
    wilds = ", and two wilds never lie side by side" * any(PACK.read(card) >= NATURALS for card in cards)
    return f"those cards do not all continue meld {number}: each must follow on from one of its ends{wilds}"


def _no_meld(cards: Sequence[str]) -> str:
    naturals = [card for card in map(PACK.read, cards) if card < NATURALS]
    if len(cards) < 3:
        return "a meld needs three cards or more"
    if _fit_a_run(naturals, len(cards)):
        return WILD_RULE
    if len({card % RANKS for card in naturals}) > 1:
        return "that is no meld: a run is cards of one suit in a row, and a set is one rank in different suits"
    return (
        "the cards of a set are of different suits"
        if len(set(naturals)) < len(naturals)
        else "a poker holds no wild, and a set of three at most one"
    )


def _fit_a_run(naturals: list[int], length: int) -> bool:
    """With a wild in each gap."""
    suits, ranks = {card // RANKS for card in naturals}, [card % RANKS for card in naturals]
    runs = ([(rung + ACE) % RANKS for rung in range(low, low + length)] for low in range(RUNGS - length + 1))
    return len(suits) <= 1 and any(all(ranks.count(rank) <= run.count(rank) for rank in ranks) for run in runs)
