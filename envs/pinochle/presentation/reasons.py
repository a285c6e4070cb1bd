"""Refusals in a player's words."""

from meldzoo.envs.core.cards import SUIT_NAMES
from meldzoo.envs.core.state import State
from meldzoo.envs.pinochle.rules import actions
from meldzoo.envs.pinochle.rules.actions import FIRST_MELD
from meldzoo.envs.pinochle.rules.cards import minus, names_in
from meldzoo.envs.pinochle.rules.melds import NEEDS, TYPE_NAMES, TYPES
from meldzoo.envs.tricks.presentation import explain_play


def explain(state: State, action: int, refusal: int) -> str:
    meld = action - FIRST_MELD
    match refusal:
        case actions.MUST_DECLARE_OR_PASS:
            return "you won the trick, so declare or pass before you lead"
        case actions.NOT_DECLARING:
            return "play a card: you declare or pass only on winning a trick with something to declare, before the draw"
        case actions.NEVER_DECLARING:
            return "play a card: with three or four players, melds and dixes count by themselves"
        case actions.MELD_NOT_HELD:
            return (
                f"that meld needs {' '.join(names_in(minus(NEEDS[state.trump, meld], state.hand[state.to_move])))} too"
            )
        case actions.ALREADY_SERVED:
            return (
                f"one of its cards has served already: a card serves in one {TYPE_NAMES[TYPES[meld]]} only, "
                "and in no marriage after a run"
            )
        case actions.NO_CONCEALED_CARD:
            return "every meld needs at least one concealed card"
        case actions.ONE_DIX_A_TRICK:
            return "only one dix may be declared a trick"
        case actions.NO_CONCEALED_DIX:
            return f"a dix needs a concealed nine of trumps ({SUIT_NAMES[state.trump]})"
    return explain_play(state, action, refusal)
