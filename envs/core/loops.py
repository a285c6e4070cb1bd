"""The compiled entry points, written once for all games: deals and matches, stepping, observing and resampling.

Each is a closure over a game's rules, observation or features, and is compiled when it is first called. Those for a
batch let go of the GIL and touch only the games that they are given, so threads can each take some.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.contracts import Features, Observation, Rules
from meldzoo.envs.core.events import DEAL, log_event
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.rewards import pay
from meldzoo.envs.core.state import (
    ALLOWED,
    NOBODY,
    Ints,
    State,
    States,
    best_side,
    left_of,
    random_below,
    shuffle,
    side_of,
)

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

CLEARED_AHEAD = 2  # Adding to an observation that has only just been zeroed stalls the processor.
UPHILL_ODDS = 30  # Resampling keeps one in this many of the exchanges that make things a step worse.


class RuleLoops(NamedTuple):
    begin: Callable[[States, Ints], None]
    refusal: Callable[[States, int], int]
    legal: Callable[[States, Ints], int]
    play: Callable[[States, int, Ints], int]
    all_legal: Callable[[States, Ints], bool]
    step: Callable[[States, Ints, Ints, Floats, Flags, States, Ints], None]
    list_actions: Callable[[States, Ints, Ints], bool]
    leads: Callable[[States, bool, Floats], None]
    resample: Callable[[States, Ints, Ints], None]
    log_deal: Callable[[States, Any], None]
    log_move: Callable[[States, int, States, Any], None]


class ObservationLoops(NamedTuple):
    observe: Callable[[States, int, Any, Ints, Ints], None]
    observe_movers: Callable[[States, Ints, Floats, Any], None]
    reveal: Callable[[States, Any], None]


@compiled
def copy_into(target: Ints, source: Ints) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@compiled
def clear(row: NDArray[Any]) -> None:
    for index in range(len(row)):
        row[index] = 0


@compiled
def needs_deal(state: State) -> bool:
    """Settle a deal that has ended, and say whether the match goes on."""
    if state.to_move != NOBODY:
        return False
    if not state.match:
        state.winner = best_side(state)
        return False
    if state.winner != NOBODY:
        return False
    state.truncated = state.deals >= state.max_deals
    return not state.truncated


@compiled
def prepare_deal(state: State, pack: Ints, decks: Ints) -> None:
    """Pass the deal to the left, or draw the first dealer, and lay the next given deck or a shuffled one."""
    if state.deals == 0:
        lot = random_below(state, state.seats)  # Drawn in any case, so that naming a dealer changes no deck.
        state.dealer = lot if state.dealer == NOBODY else state.dealer
    else:
        state.dealer = left_of(state, state.dealer, 1)
    if state.deals < len(decks):
        copy_into(state.deck[state.left_out :], decks[state.deals])
    elif state.left_out:
        place = state.left_out
        for card in range(len(state.copies)):
            state.deck[place : place + state.copies[card]] = card
            place += state.copies[card]
        shuffle(state, state.deck[state.left_out :])
    else:
        copy_into(state.deck, pack)
        shuffle(state, state.deck)
    for side in range(state.sides):
        state.opening_scores[side] = state.scores[side]
    state.deals += 1
    state.drawn = state.left_out


@compiled
def forget_game(state: State) -> None:
    state.deals, state.winner, state.truncated = 0, NOBODY, False
    for side in range(state.sides):
        state.scores[side] = state.first_scores[side]
        clear(state.tallies[side])


@entry("action masks", nogil=True)
def fill_masks(legal: Ints, bounds: Ints, masks: Ints) -> None:
    masks.fill(0)
    for row in range(len(masks)):
        for index in range(bounds[row], bounds[row + 1]):
            masks[row, legal[index]] = 1


@cache
def rule_loops(rules: Rules, title: str) -> RuleLoops:
    compile_entry, for_batch = entry(f"{title} rules"), entry(f"{title} rules", nogil=True)
    pack = rules.PACK.cards

    @for_batch
    def begin(states: States, decks: Ints) -> None:
        """Deal each game's first deal. A dealer's first points can win a very short match there and then."""
        for state in states:
            forget_game(state)
            prepare_deal(state, pack, decks)
            rules.deal(state)

    @compile_entry
    def refusal(states: States, action: int) -> int:
        return rules.refusal(states[0], action)

    @compile_entry
    def legal(states: States, out: Ints) -> int:
        return rules.legal_actions(states[0], out)

    @compile_entry
    def play(states: States, action: int, decks: Ints) -> int:
        """Make the move in a single game, unless it is refused. Returns the refusal."""
        state = states[0]
        refused = rules.refusal(state, action)
        if refused == ALLOWED:
            rules.apply(state, action)
            if needs_deal(state):
                prepare_deal(state, pack, decks)
                rules.deal(state)
        return refused

    @for_batch
    def all_legal(states: States, actions: Ints) -> bool:
        for row, action in enumerate(actions):
            if not 0 <= action < rules.ACTIONS or rules.refusal(states[row], action) != ALLOWED:
                return False
        return True

    @for_batch
    def step(
        states: States, actions: Ints, no_decks: Ints, rewards: Floats, done: Flags, finished: States, seats: Ints
    ) -> None:
        """Make a legal move in every game. A game that ends is paid, copied to `finished` and begun anew."""
        for row, action in enumerate(actions):
            state = states[row]
            rules.apply(state, action)
            while state.to_move == NOBODY:
                if not needs_deal(state):
                    if not done[row]:
                        done[row], finished[row] = True, state
                        pay(state, rewards[row])
                    forget_game(state)
                    state.dealer = NOBODY
                prepare_deal(state, pack, no_decks)
                rules.deal(state)
            seats[row] = state.to_move

    @for_batch
    def list_actions(states: States, legal: Ints, bounds: Ints) -> bool:
        """List the legal actions of game `i` in `legal[bounds[i] : bounds[i + 1]]`, and say whether there was room."""
        bounds[0] = 0
        for row, state in enumerate(states):
            if bounds[row] + rules.ACTIONS > len(legal):
                return False
            bounds[row + 1] = bounds[row] + rules.legal_actions(state, legal[bounds[row] :])
        return True

    @for_batch
    def leads(states: States, in_this_deal: bool, out: Floats) -> None:
        """The standing of each side to move beyond the mean of the others', as a reward."""
        for row, state in enumerate(states):
            lead, own = 0, side_of(state, state.to_move)
            for side in range(state.sides):
                standing = rules.standing(state, side) - state.opening_scores[side] * in_this_deal
                lead += standing * (state.sides - 1 if side == own else -1)
            out[row] = lead / ((state.sides - 1) * state.points_per_reward)

    @compile_entry
    def resample(states: States, seats: Ints, room: Ints) -> None:
        """Determinize: shuffle all that each game's seat cannot know, then repair whatever contradicts what it saw.

        The repair is a random walk over exchanges of two cards, as in the Metropolis algorithm. The true deal is one
        solution, and the walk can reach any order of the cards, so it ends.
        """
        for row, state in enumerate(states):
            seat = seats[row]
            cards = room[: rules.unseen_cards(state, seat, room)]
            shuffle(state, cards)
            clear(state.deck[: state.drawn])
            rules.place_unseen(state, seat, cards)
            faults = rules.contradictions(state, seat, cards)
            while faults:
                one, other = random_below(state, len(cards)), random_below(state, len(cards))
                cards[one], cards[other] = cards[other], cards[one]
                rules.place_unseen(state, seat, cards)
                found = rules.contradictions(state, seat, cards)
                if found <= faults or random_below(state, UPHILL_ODDS * (found - faults)) == 0:
                    faults = found
                else:
                    cards[one], cards[other] = cards[other], cards[one]

    @compile_entry
    def log_deal(states: States, logs: Any) -> None:
        log_event(logs[0], states[0].dealer, DEAL)
        rules.log_deal(states[0], logs[0])

    @compile_entry
    def log_move(before: States, action: int, after: States, logs: Any) -> None:
        rules.log_move(before[0], action, after[0], logs[0])

    return RuleLoops(begin, refusal, legal, play, all_legal, step, list_actions, leads, resample, log_deal, log_move)


@cache
def feature_loop(features: Features, title: str) -> Callable[[States, Ints, Ints, Ints, Any, Any, States], None]:
    @entry(f"{title} features", nogil=True)
    def compute(
        states: States, rows: Ints, legal: Ints, bounds: Ints, positions: Any, by_action: Any, spare: States
    ) -> None:
        """For the games in `rows`. `by_action` begins with the choice `legal[bounds[0]]`."""
        for index, row in enumerate(rows):
            first, last = bounds[index], bounds[index + 1]
            own = by_action[first - bounds[0] : last - bounds[0]]
            clear(positions[index : index + 1].view(np.float32))
            clear(own.view(np.float32))
            features.compute_features(states[row], legal[first:last], positions[index], own, spare)

    return compute


@cache
def observation_loops(rules: Rules, observation: Observation, variant: str) -> ObservationLoops:
    """The entry points that write observations, whose layout differs from variant to variant."""
    compile_entry, for_batch = entry(f"{variant} observation"), entry(f"{variant} observation", nogil=True)
    observe_seat, reveal_cards = observation.observe, observation.reveal

    @compile_entry
    def observe(states: States, seat: int, out: Any, mask: Ints, room: Ints) -> None:
        """Fill one zeroed observation and mask."""
        state = states[0]
        observe_seat(state, seat, out[0])
        if seat == state.to_move:
            for action in room[: rules.legal_actions(state, room)]:
                mask[action] = 1

    @for_batch
    def observe_movers(states: States, rows: Ints, flat: Floats, out: Any) -> None:
        """Observe for the seat to move in each of the games in `rows`. `flat` and `out` are the same memory."""
        for index in range(min(len(rows), CLEARED_AHEAD)):
            clear(flat[index])
        for index, row in enumerate(rows):
            if index + CLEARED_AHEAD < len(rows):
                clear(flat[index + CLEARED_AHEAD])
            observe_seat(states[row], states[row].to_move, out[index])

    @compile_entry
    def reveal(states: States, out: Any) -> None:
        for row, state in enumerate(states):
            reveal_cards(state, max(state.to_move, 0), out[row])

    return ObservationLoops(observe, observe_movers, reveal)
