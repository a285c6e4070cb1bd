"""Version 2 of Pinochle's features: those of version 1, and the options.

What the meld values make of a hand is already in the features of its melds and prospects.
"""

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, extended
from meldzoo.envs.core.rule_features import against_usual
from meldzoo.envs.core.state import Ints, State, States
from meldzoo.envs.pinochle.features import v1
from meldzoo.envs.pinochle.rules.melds import MELDS, meld_values
from meldzoo.envs.pinochle.rules.options import CLASSIC, Options

ACTION_CARDS, ACTION_FEATURES = v1.ACTION_CARDS, v1.ACTION_FEATURES
POSITION_FEATURES = extended(
    v1.POSITION_FEATURES,
    ("must_beat", 3),
    "partners_pool",
    "dix_value",
    ("meld_value", MELDS),  # As if spades were trumps, so the first is the royal marriage.
)

USUAL_MELDS, USUAL_DIX = meld_values(Options())[0], CLASSIC["dix"]


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    v1.compute_features(state, actions, position, by_action, spare)
    position.must_beat[state.must_beat], position.partners_pool = 1, state.partners_pool
    position.dix_value = against_usual(state.dix_value, USUAL_DIX)
    for meld in range(MELDS):
        position.meld_value[meld] = against_usual(state.meld_values[0, meld], USUAL_MELDS[meld])
