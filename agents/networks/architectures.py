"""The built-in architectures. One never changes, since bot files name it: a better network gets a new name."""

from collections.abc import Callable
from dataclasses import replace
from math import prod

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.networks.blueprint import (
    CHOICE_INPUTS,
    NO_COLUMNS,
    POSITION_INPUTS,
    SUIT_INPUTS,
    ActionEmbedding,
    Blueprint,
    Columns,
    Head,
    Input,
    Layer,
    Linear,
    Per,
    SuitBias,
)
from meldzoo.agents.networks.config import USER_ARCHITECTURE, NetworkConfig
from meldzoo.agents.networks.sources import event_shape
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import unknown
from meldzoo.envs import spec
from meldzoo.envs.batches.arrays import feature_widths
from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.layout import feature_names
from meldzoo.envs.core.state import NO_CARD
from meldzoo.envs.core.variant import Variant


def card_v0(variant: Variant, config: NetworkConfig) -> Blueprint:
    """One layer embeds each suit's cards. As in Deep Sets, their sum embeds the position, which gives its value.

    An action is then scored from its features, its card's planes, and the embeddings of its suit and the position.
    Without `features`, which alone tell a draw from a take, each action has an embedding instead.
    """
    columns = _card_columns(variant, config.features_version)
    of_position, of_action = feature_widths(variant, config.features_version)
    # Points already scored bear on a deal's best play only through a match's `needed`, so they are not shown.
    summary = np.r_[~_are_in(variant, "scores", columns), np.full(of_position, config.features)]
    action = np.r_[np.full(of_action, config.features), np.full(variant.planes, True)]

    # What training never shows it, such as the points needed in a match, has no effect if its weight begins at zero.
    of_table = Linear("read_summary", POSITION_INPUTS, begins_at_zero=True), Linear("pool", "suits", bias=False)
    of_choice = (
        Linear("from_position", "position"),
        Linear("from_suit", "suits", bias=False),
        Linear("from_action", CHOICE_INPUTS, bias=False),
    )
    embedding = () if config.features else (ActionEmbedding("action_embedding"),)
    of_suit = Linear("read_suit", SUIT_INPUTS, bias=False), SuitBias("suit_bias")
    cards = columns.action_cards
    return Blueprint(
        columns=columns,
        inputs={
            SUIT_INPUTS: Input(np.full(len(columns.suits) // len(SUITS), True)),
            POSITION_INPUTS: Input(summary),
            CHOICE_INPUTS: Input(action),
        },
        layers=(
            Layer("suits", Per.SUIT, config.suit_width, of_suit),
            Layer("table", Per.POSITION, config.width, of_table),
            Layer("position", Per.POSITION, config.width, (Linear("position", "table"),)),
            Layer("choice", Per.CHOICE, config.action_width, (*of_choice, *embedding)),
        ),
        value=Head("value", "position", config.action_width),
        score=Head("score", "choice", config.action_width),
        action_suits=np.where(cards == NO_CARD, len(SUITS), cards // len(variant.pack.ranks)),
    )


def card_v1(variant: Variant, config: NetworkConfig) -> Blueprint:
    """`card-v0` on standardized inputs.

    It knows the score of a match from the features alone, which fade to those of a single deal.
    """
    first = card_v0(variant, config)
    suits, summary, action = (each.shown for each in first.inputs.values())
    if config.features and config.features_version:
        summary[np.flatnonzero(_are_in(variant, "needed", first.columns))] = False
    inputs = {
        SUIT_INPUTS: Input(suits, "suit_inputs"),
        POSITION_INPUTS: Input(summary, "summary_inputs"),
        CHOICE_INPUTS: Input(action, "action_inputs"),
    }
    return replace(first, inputs=inputs, prior=_prior(variant, config))


def feature_v0(variant: Variant, config: NetworkConfig) -> Blueprint:
    """Two layers embed the features of the position, which gives its value.

    An action is scored from that embedding and its own features.
    """
    of_position, of_action = feature_widths(variant, config.features_version)
    of_choice = Linear("from_position", "position"), Linear("from_action", CHOICE_INPUTS, bias=False)
    return Blueprint(
        columns=Columns(NO_COLUMNS, NO_COLUMNS, NO_COLUMNS, np.array(variant.action_cards_of(config.features_version))),
        inputs={
            POSITION_INPUTS: Input(np.full(of_position, True), "position_inputs"),
            CHOICE_INPUTS: Input(np.full(of_action, True), "action_inputs"),
        },
        layers=(
            Layer("table", Per.POSITION, config.width, (Linear("read_position", POSITION_INPUTS),)),
            Layer("position", Per.POSITION, config.width, (Linear("position", "table"),)),
            Layer("choice", Per.CHOICE, config.action_width, of_choice),
        ),
        value=Head("value", "position", config.action_width),
        score=Head("score", "choice", config.action_width),
        prior=_prior(variant, config),
    )


def history_v0(variant: Variant, config: NetworkConfig) -> Blueprint:
    """Two layers embed the deal's events, which gives the value. An action adds an embedding of its own to that."""
    of_choice = Linear("from_position", "position"), ActionEmbedding("action_embedding")
    return Blueprint(
        columns=Columns(NO_COLUMNS, NO_COLUMNS, NO_COLUMNS, np.full(variant.actions, NO_CARD)),
        inputs={POSITION_INPUTS: Input(np.full(prod(event_shape(variant)), True))},
        layers=(
            Layer("table", Per.POSITION, config.width, (Linear("read_events", POSITION_INPUTS),)),
            Layer("position", Per.POSITION, config.width, (Linear("position", "table"),)),
            Layer("choice", Per.CHOICE, config.action_width, of_choice),
        ),
        value=Head("value", "position", config.action_width),
        score=Head("score", "choice", config.action_width),
        reads_events=True,
    )


ARCHITECTURES: dict[str, Callable[[Variant, NetworkConfig], Blueprint]] = {
    "card-v0": card_v0,
    "card-v1": card_v1,
    "feature-v0": feature_v0,
    "history-v0": history_v0,
}


def blueprint_of(variant: Variant, config: NetworkConfig) -> Blueprint:
    return ARCHITECTURES[config.architecture](variant, config)


def check_architecture(variant: Variant, config: NetworkConfig) -> None:
    if config.architecture not in (known := [*ARCHITECTURES, USER_ARCHITECTURE]):
        raise BadInput(unknown("network.architecture", config.architecture, known))
    if (config.architecture == USER_ARCHITECTURE) != bool(config.user_class):
        raise BadInput(f"network.architecture is {USER_ARCHITECTURE} with a network.class, and only then")
    if config.architecture == "feature-v0" and not config.features:
        raise BadInput(f"{config.architecture} reads only the features, so network.features cannot be false")
    variant.features(config.features_version)
    if config.bidding is not None:
        variant.convention(config.bidding)


def can_widen(config: NetworkConfig, version: int, variant: str) -> bool:
    """Whether that later version of the features only adds to those that a built-in network reads."""
    old, new = (spec(variant).features(each) for each in (config.features_version, version))
    pairs = (old.POSITION_FEATURES, new.POSITION_FEATURES), (old.ACTION_FEATURES, new.ACTION_FEATURES)
    names = [(feature_names(before), feature_names(after)) for before, after in pairs]
    is_built_on_them = not config.user_class and config.architecture != "history-v0"
    return is_built_on_them and all(after[: len(before)] == before for before, after in names)


def _card_columns(variant: Variant, features_version: int) -> Columns:
    """Cards that have no suit join the summary."""
    layout = variant.layout
    by_card = np.arange(layout.planes_end, dtype=np.uint32).reshape(variant.planes, len(variant.cards))
    in_suits, without_suit = np.split(by_card, [len(SUITS) * len(variant.pack.ranks)], axis=1)
    return Columns(
        suits=np.concatenate([suit.ravel() for suit in np.split(in_suits, len(SUITS), axis=1)]),
        summary=np.r_[without_suit.ravel(), layout.planes_end : layout.summary_end].astype(np.uint32),
        planes=by_card[:, 0].copy(),
        action_cards=np.array(variant.action_cards_of(features_version)),
    )


def _are_in(variant: Variant, segment: str, columns: Columns) -> NDArray[np.bool_]:
    """Which columns of the summary belong to that segment of the observation."""
    start, (size,), _ = variant.layout.segments[segment]
    return (start <= columns.summary) & (columns.summary < start + size)


def _prior(variant: Variant, config: NetworkConfig) -> int | None:
    names = feature_names(variant.features(config.features_version).ACTION_FEATURES)
    return names.index("prior") if "prior" in names else None
