"""The compiled search for hidden cards under which one move, or the dealing, gives the events that were reported.

It is a random walk over exchanges of two hidden cards, like that of `resample`. Its cost counts the differences between
the events that the rules log and the reported ones, so no rule is written a second time.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from meldzoo.envs.core.bits import has
from meldzoo.envs.core.contracts import Reconstruction, Rules
from meldzoo.envs.core.events import DEAL, HAND, MOST_ROWS, Log, log_event
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.loops import UPHILL_ODDS, copy_into, needs_deal, prepare_deal
from meldzoo.envs.core.state import ALLOWED, NO_CARD, NOBODY, Ints, State, States, random_below, shuffle

# A report has a row for each event, and one for each of its cards. MATCHED is scratch space.
COLUMNS = SEAT, KIND, CARD, MATCHED = range(4)
UNREPORTED = NO_CARD - 1  # In an event's own row, this says that its cards were left out.
# A reported number has a side, one of its score items or TOTAL, and its points. Or it is the one that a move logs.
TOTAL, LOGGED = -1, -2
# In place of an action.
ANY_ACTION, DEALING, NO_MOVE, FAILED = range(-4, 0)

# They follow from the others. But a seat's own hand is needed, and so is a show that has cards.
OPTIONAL_KINDS = ("hand", "trick", "declare", "score", "show", "pass")
MOVE_UPHILL_ODDS = 500  # A move pins many cards at once, which a warmer walk would scatter faster than it finds them.
POINTS_A_CARD = 5  # A difference of so many points costs as much as one wrong card.
NEW_ACTION_ODDS = 8
WALK = 5000  # After so many attempts the cards are shuffled again, in case they are stuck.

Fit = Callable[[States, int, int, Ints, Ints, int, Ints, Any], int]


@compiled
def match(report: Ints, seat: int, kind: int, card: int) -> bool:
    for row in report:
        if row[CARD] == card and row[SEAT] == seat and row[KIND] == kind and not row[MATCHED]:
            row[MATCHED] = 1
            return True
    return False


@compiled
def unreported(log: Log, seat: int, report: Ints, optional_kinds: int, show: int) -> int:
    """How many events and cards the seat would have seen that the report lacks. This marks the rows that match."""
    for reported in report:
        reported[MATCHED] = 0
    found, has_cards = 0, False
    for index in range(min(log.length, MOST_ROWS)):
        row = log.rows[index]
        if not has(row.witnesses, seat):
            continue
        if row.card == NO_CARD:
            has_cards = match(report, row.seat, row.kind, NO_CARD) or row.kind == show
            if not has_cards and not match(report, row.seat, row.kind, UNREPORTED):
                found += not has(optional_kinds, row.kind) or (row.kind == HAND and row.seat == seat)
        elif has_cards and has(row.viewers, seat):
            found += not match(report, row.seat, row.kind, row.card)
    return found


@compiled
def earlier_copies(report: Ints, index: int) -> int:
    """Of the same card in the same event, whose rows lie together."""
    copies, earlier = 0, index - 1
    while report[earlier, CARD] > NO_CARD:
        copies += report[earlier, CARD] == report[index, CARD]
        earlier -= 1
    return copies


@compiled
def awaits_an_event(report: Ints) -> bool:
    found = 0
    for row in report:
        found += row[CARD] <= NO_CARD and not row[MATCHED]
    return found > 0


@compiled
def unexplained(state: State, report: Ints) -> tuple[int, int]:
    """How many rows of the report have not been matched, and the card of one of them, drawn at random."""
    found, card = 0, NO_CARD
    for row in report:
        if not row[MATCHED]:
            found += 1
            card = row[CARD] if random_below(state, found) == 0 else card
    return found, card


@compiled
def wrong_numbers(state: State, log: Log, numbers: Ints) -> int:
    found = 0
    for row in numbers:
        side, item, reported = row[0], row[1], row[2]
        if item == LOGGED:
            found += reported != log.number
        elif state.to_move != NOBODY:
            found += 1
        else:
            scored = state.scores[side] if item == TOTAL else state.last_score[side, item]
            found += (abs(scored - reported) + POINTS_A_CARD - 1) // POINTS_A_CARD
    return found


@compiled
def place_of(state: State, cards: Ints, card: int) -> int:
    """That of one of the card's copies, or any place if it has none."""
    first = random_below(state, len(cards))
    for step in range(len(cards) * (card != NO_CARD)):
        if cards[(first + step) % len(cards)] == card:
            return (first + step) % len(cards)
    return first


@compiled
def rearrange(state: State, cards: Ints, attempt: int, tries: int, wanted: int) -> tuple[int, int]:
    """Exchange two cards, often moving a `wanted` one, and return their places.

    But the first attempt leaves the cards as they lie, each walk begins with a shuffle, and the last changes nothing.
    """
    if attempt % WALK == 1:
        shuffle(state, cards)
    if attempt == 0 or attempt % WALK == 1 or attempt == tries - 1 or not len(cards):
        return 0, 0
    one, other = place_of(state, cards, wanted if random_below(state, 2) else NO_CARD), random_below(state, len(cards))
    cards[one], cards[other] = cards[other], cards[one]
    return one, other


@compiled
def is_accepted(state: State, rise: int, odds: int, attempt: int, tries: int) -> bool:
    """The last walk is greedy, so that an error can tell what is wrong with the best arrangement."""
    is_first = attempt == 0 or attempt % WALK == 1
    return is_first or rise <= 0 or (attempt < tries - WALK and random_below(state, odds * rise) == 0)


@cache
def fit_loop(rules: Rules, game: Reconstruction, title: str) -> Fit:
    misfit, first_copies, unnoticed, pack = game.misfit, game.first_copies, game.unnoticed_action, rules.PACK.cards
    kinds, no_decks = rules.EVENT_KINDS, np.empty((0, len(pack)), np.int8)
    optional_kinds = sum(1 << kinds.index(kind) for kind in OPTIONAL_KINDS if kind in kinds)
    show = kinds.index("show") if "show" in kinds else -1

    @entry(f"{title} reconstruction")
    def fit(
        states: States, seat: int, action: int, report: Ints, numbers: Ints, tries: int, room: Ints, logs: Any
    ) -> int:
        """Arrange what the seat cannot see in `states[0]`, make the move in `states[1]`, and return the action made.

        If no arrangement is found in so many `tries`, it returns FAILED, and leaves the nearest one and its log. With
        NO_MOVE, the cards must agree with all that has gone before. A move ignores that unless it shows melds, which
        is quicker and leaves the same traces in the state.
        """
        state, after, log, legal = states[0], states[1], logs[0], room[len(pack) :]
        if action == DEALING:
            prepare_deal(state, pack, no_decks)
            copy_into(room, state.deck[state.left_out :])
        cards = room[: len(pack) - state.left_out if action == DEALING else rules.unseen_cards(state, seat, room)]
        heeds_the_past, odds = action == NO_MOVE, UPHILL_ODDS if action == NO_MOVE else MOVE_UPHILL_ODDS
        for row in report:
            heeds_the_past |= row[KIND] == show
        least, kept_action, wanted = 0, action, NO_CARD
        for attempt in range(tries):
            one, other = rearrange(state, cards, attempt, tries, wanted)
            if attempt and action != DEALING:
                rules.place_unseen(state, seat, cards)
            faults = rules.contradictions(state, seat, cards) if heeds_the_past else 0
            made, log.length, log.number, missing = kept_action, 0, 0, NO_CARD
            if action == ANY_ACTION and (
                made < 0 or rules.refusal(state, made) != ALLOWED or not random_below(state, NEW_ACTION_ODDS)
            ):
                made = legal[random_below(state, rules.legal_actions(state, legal))]

            states[1], next_action = states[0], made
            if action == DEALING:
                copy_into(after.deck[after.left_out :], cards)
                rules.deal(after)
                log_event(log, after.dealer, DEAL)
                rules.log_deal(after, log)
            elif action != NO_MOVE:
                wrong_cards = misfit(state, made, rules.refusal(state, made))
                if wrong_cards:  # That is worse than any outcome of a move that can be made.
                    faults, next_action = faults + wrong_cards + MOST_ROWS, NO_MOVE
                    missing = report[random_below(state, len(report)), CARD]
            while next_action >= 0:
                states[2] = states[1]
                rules.apply(after, next_action)
                rules.log_move(states[2], next_action, after, log)
                next_action = NO_MOVE
                # Events may be left over because a seat has gone on to make a move that is not reported.
                if unnoticed >= 0 and after.to_move != NOBODY and not rules.refusal(after, unnoticed):
                    unreported(log, seat, report, optional_kinds, show)
                    next_action = unnoticed if awaits_an_event(report) else NO_MOVE

            if log.length:
                faults += unreported(log, seat, report, optional_kinds, show) + wrong_numbers(after, log, numbers)
                for index, row in enumerate(report):
                    if row[KIND] == show and row[CARD] > NO_CARD and not row[MATCHED]:
                        # A seat may show more cards than its melds need, so long as it holds them.
                        row[MATCHED] = first_copies(after, row[SEAT], row[CARD]) > earlier_copies(report, index)
                lacking, missing = unexplained(state, report)
                faults += lacking
            if not faults:
                needs_deal(after)
                return made
            if is_accepted(state, faults - least, odds, attempt, tries):
                least, kept_action, wanted = faults, made, max(missing, NO_CARD)
            elif one != other:
                cards[one], cards[other] = cards[other], cards[one]
        return FAILED

    return fit
