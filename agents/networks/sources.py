"""What a network's inputs are made from: the observations and the features, or the events of the deal."""

from math import prod
from typing import NamedTuple

import numpy as np

from meldzoo.agents.networks.blueprint import Blueprint, Floats
from meldzoo.agents.networks.event_loops import encode_events
from meldzoo.common.errors import BadInput
from meldzoo.envs import Decisions
from meldzoo.envs.batches.arrays import feature_widths
from meldzoo.envs.core.state import Indices
from meldzoo.envs.core.variant import Variant


class RawInputs(NamedTuple):
    """Those of a part of some decisions. `by_action` begins with the choice `actions[bounds[0]]`."""

    actions: Indices
    bounds: Indices
    observations: Floats
    positions: Floats
    by_action: Floats


class Source(NamedTuple):
    features_version: int
    features: bool = True
    """Without them, zeros stand in."""
    observations: bool = True
    """Without them, they are empty."""
    events: bool = False
    """Whether the encoded events take the place of the features."""

    def for_blueprint(self, blueprint: Blueprint) -> "Source":
        return self._replace(observations=len(blueprint.columns.planes) > 0, events=blueprint.reads_events)

    def widths(self, variant: Variant) -> tuple[int, int]:
        """The numbers for a position, and for an action."""
        return (prod(event_shape(variant)), 0) if self.events else feature_widths(variant, self.features_version)

    def read(self, decisions: Decisions, part: slice) -> RawInputs:
        legal, count, variant = decisions.legal, part.stop - part.start, decisions.batch.spec
        if self.features and not self.events:
            positions, by_action = decisions.features(self.features_version, part)
        else:
            (of_position, of_action), choices = self.widths(variant), decisions.choices(part)
            positions = np.zeros((count, of_position), np.float32)
            by_action = np.zeros((choices.stop - choices.start, of_action), np.float32)
        if self.events:
            if (past := decisions.batch.kept_history(read=True)) is None:
                raise BadInput("this network reads the deal's events, so make the batch with history=True")
            sizes = len(variant.event_kinds), len(variant.cards), variant.definition.first_bid or variant.actions
            out = positions.reshape(count, *event_shape(variant))
            encode_events(past.watched, past.counts, decisions.rows[part], decisions.batch.seats, *sizes, out)
        observations = decisions.observations(part) if self.observations else np.empty((count, 0), np.float32)
        return RawInputs(legal.actions, legal.bounds[part.start :], observations, positions, by_action)


def event_shape(variant: Variant) -> tuple[int, int, int]:
    """That of one position's encoded events."""
    bids = variant.actions - (variant.definition.first_bid or variant.actions)
    return 2, variant.seats, len(variant.event_kinds) * (len(variant.cards) + 1) + bids
