"""The compiled entry points, written once for all games: deals and matches, stepping, observing and resampling.

Each is a closure over a game's rules, observation or features, and is compiled when it is first called.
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
from meldzoo.envs.core.state import ALLOWED, NOBODY, Ints, State, States, best_side, left_of, random_below, shuffle

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

NO_FAULT = -1
CLEARED_AHEAD = 2  # Adding to an observation that has only just been zeroed stalls the processor.
UPHILL_ODDS = 30  # Resampling keeps one in this many of the exchanges that make things a step worse.


class RuleLoops(NamedTuple):
    begin: Callable[[States, Ints], None]
    refusal: Callable[[States, int], int]
    legal: Callable[[States, Ints], int]
    play: Callable[[States, int, Ints], int]
    step: Callable[[States, Ints, Ints, Floats, Flags, States], int]
    list_actions: Callable[[States, Ints, Ints, Ints], bool]
    standings: Callable[[States, Ints], None]
    resample: Callable[[States, Ints, Ints], None]
    log_deal: Callable[[States, Any], None]
    log_move: Callable[[States, int, States, Any], None]


class ObservationLoops(NamedTuple):
    observe: Callable[[States, int, Any, Ints, Ints], None]
    observe_movers: Callable[[States, Floats, Any], None]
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
        copy_into(state.deck, decks[state.deals])
    else:
        copy_into(state.deck, pack)
        shuffle(state, state.deck)
    for side in range(state.sides):
        state.opening_scores[side] = state.scores[side]
    state.deals += 1
    state.drawn = 0


@compiled
def forget_game(state: State) -> None:
    state.deals, state.winner, state.truncated = 0, NOBODY, False
    for side in range(state.sides):
        state.scores[side] = state.first_scores[side]
        clear(state.tallies[side])


@entry("action masks")
def fill_masks(legal: Ints, bounds: Ints, masks: Ints) -> None:
    masks.fill(0)
    for row in range(len(masks)):
        for index in range(bounds[row], bounds[row + 1]):
            masks[row, legal[index]] = 1


@cache
def rule_loops(rules: Rules, title: str) -> RuleLoops:
    compile_entry, pack = entry(f"{title} rules"), rules.PACK.cards

    @compile_entry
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

    @compile_entry
    def step(states: States, actions: Ints, no_decks: Ints, rewards: Floats, done: Flags, finished: States) -> int:
        """Move in every game, or in none: then return the first game whose action is illegal.

        A game that ends is paid, copied to `finished` and begun anew.
        """
        for row, action in enumerate(actions):
            if not 0 <= action < rules.ACTIONS or rules.refusal(states[row], action) != ALLOWED:
                return row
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
        return NO_FAULT

    @compile_entry
    def list_actions(states: States, seats: Ints, legal: Ints, bounds: Ints) -> bool:
        """List the legal actions of game `i` in `legal[bounds[i] : bounds[i + 1]]`, and say whether there was room."""
        bounds[0] = 0
        for row, state in enumerate(states):
            if bounds[row] + rules.ACTIONS > len(legal):
                return False
            seats[row] = state.to_move
            bounds[row + 1] = bounds[row] + rules.legal_actions(state, legal[bounds[row] :])
        return True

    @compile_entry
    def standings(states: States, out: Ints) -> None:
        for row, state in enumerate(states):
            for side in range(state.sides):
                out[row, side] = rules.standing(state, side)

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

    return RuleLoops(begin, refusal, legal, play, step, list_actions, standings, resample, log_deal, log_move)


@cache
def feature_loop(features: Features, title: str) -> Callable[[States, Ints, Ints, Any, Any, States], None]:
    @entry(f"{title} features")
    def compute(states: States, legal: Ints, bounds: Ints, positions: Any, by_action: Any, spare: States) -> None:
        for row, state in enumerate(states):
            first, last = bounds[row], bounds[row + 1]
            features.compute_features(state, legal[first:last], positions[row], by_action[first:last], spare)

    return compute


@cache
def observation_loops(rules: Rules, observation: Observation, variant: str) -> ObservationLoops:
    """The entry points that write observations, whose layout differs from variant to variant."""
    compile_entry, observe_seat, reveal_cards = entry(f"{variant} observation"), observation.observe, observation.reveal

    @compile_entry
    def observe(states: States, seat: int, out: Any, mask: Ints, room: Ints) -> None:
        """Fill one zeroed observation and mask."""
        state = states[0]
        observe_seat(state, seat, out[0])
        if seat == state.to_move:
            for action in room[: rules.legal_actions(state, room)]:
                mask[action] = 1

    @compile_entry
    def observe_movers(states: States, flat: Floats, out: Any) -> None:
        """Observe for each seat to move; `flat` and `out` are the same memory."""
        for row in range(min(len(states), CLEARED_AHEAD)):
            clear(flat[row])
        for row, state in enumerate(states):
            if row + CLEARED_AHEAD < len(states):
                clear(flat[row + CLEARED_AHEAD])
            observe_seat(state, state.to_move, out[row])

    @compile_entry
    def reveal(states: States, out: Any) -> None:
        for row, state in enumerate(states):
            reveal_cards(state, max(state.to_move, 0), out[row])

    return ObservationLoops(observe, observe_movers, reveal)
