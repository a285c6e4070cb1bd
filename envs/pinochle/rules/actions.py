"""The index of every action, and the codes of the refusals that are Pinochle's own."""

from meldzoo.envs.pinochle.rules.melds import MELDS
from meldzoo.envs.tricks.cards import KINDS
from meldzoo.envs.tricks.trick import FIRST_OWN_REFUSAL

# An action below FIRST_MELD plays that card.
FIRST_MELD = KINDS
DIX = FIRST_MELD + MELDS
PASS = DIX + 1
ACTIONS = PASS + 1

(
    MUST_DECLARE_OR_PASS,
    NOT_DECLARING,
    NEVER_DECLARING,
    MELD_NOT_HELD,
    ALREADY_SERVED,
    NO_CONCEALED_CARD,
    ONE_DIX_A_TRICK,
    NO_CONCEALED_DIX,
) = range(FIRST_OWN_REFUSAL, FIRST_OWN_REFUSAL + 8)
