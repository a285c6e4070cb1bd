"""The contract between meldzoo and a network, the built-in ones included."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn


class Inputs(NamedTuple):
    """What the seats to move in `n` games know. One legal action of one game is a *choice*."""

    observations: Tensor
    """[n, size]"""
    positions: Tensor
    """[n, P]: the features of each position."""
    actions: Tensor
    """[choices]: the index of each legal action. Those of one game lie together."""
    action_features: Tensor
    """[choices, A]"""
    rows: Tensor
    """[choices]: the game that each choice belongs to."""
    history: Tensor | None = None
    """[n, length, 3], as `Batch.history` gives it, for a network whose `history` is true."""

    def to(self, device: torch.device) -> "Inputs":
        """The same inputs on another device."""
        return Inputs._make(None if each is None else each.to(device) for each in self)


class Output(NamedTuple):
    """What a network's `forward` returns: `scores` [choices], and perhaps `values` [n] and `extras`."""

    scores: Tensor
    """[choices]: the higher, the better. PPO takes them for logits."""
    values: Tensor | None = None
    """[n]: the shaped reward that each seat has still to come. A network that only plays needs none."""
    extras: Any = None
    """Whatever `privileged_values` and `auxiliary_losses` need of this pass."""


class Hidden(NamedTuple):
    """The true cards, as `Batch.states` has them. They are shown only in training, and never to `forward`."""

    hands: Tensor
    """[n, seats, cards]: the copies in each hand, with the seats counted from the one to move."""
    stock: Tensor
    """[n, copies, cards]: for each copy in the stock, 1 at the top, falling toward 0."""


class Network(nn.Module):
    """Scores the legal actions alone. It is built as `Net(variant, **network.arguments)`, and must define `forward`.

    Set `history = True` to get the events of the whole deal, or set it to a number of rows.
    """

    mixed_precision = False
    """Whether `precision: auto` may train it in bfloat16."""

    features_version: int | None = None
    """Set it to read that version of the features, whatever `network.features_version` says."""

    def __init__(self, variant: str | None = None) -> None:
        super().__init__()

    def forward(self, inputs: Inputs) -> Output:
        raise NotImplementedError(f"{type(self).__name__} needs a forward(inputs) that returns an agents.Output")

    def is_row_wise(self) -> bool:
        """Return True if no row of `forward`'s inputs can affect another's output, as a batch norm or a mean would.

        In bfloat16 its inputs then end in spare rows, up to a round length, which is about twice as fast on a CPU.
        Those rows are cut from its scores and values, and from its extras if they are a tensor.
        """
        return False

    def prepare_inputs(self, inputs: Inputs) -> Inputs:
        """Work that needs no weights, done once for each decision, on the CPU. `forward` gets the result.

        It may give `observations`, `positions`, `action_features` and `history` any shape after their first axis. What
        it returns is what a rollout stores, so leaving out what is never read saves time.
        """
        return inputs

    def calibrate(self, inputs: Inputs) -> None:
        """Called once before training from scratch, with the prepared inputs of some thousands of positions."""

    def privileged_values(self, inputs: Inputs, output: Output, hidden: Hidden) -> Tensor | None:
        """[n]: a critic that sees all the cards. Training then uses it in place of `output.values`."""
        return None

    def auxiliary_losses(self, inputs: Inputs, output: Output, hidden: Hidden) -> dict[str, Tensor]:
        """Weighted losses by name. Each is added to the algorithm's, and shown in TensorBoard."""
        return {}


def log_softmax(scores: Tensor, rows: Tensor, games: int | None = None) -> Tensor:
    """[choices]: the log-probabilities of `scores` [choices], by a softmax over each game's legal actions alone.

    `rows` [choices] has the game of each choice, as in `Inputs`. On a GPU, giving the number of `games` spares a wait
    for the device.
    """
    blank = scores.new_zeros(int(rows.max()) + 1 if games is None else games)
    highest = blank.scatter_reduce(0, rows, scores.detach(), "amax", include_self=False)
    shifted = scores - highest.index_select(0, rows)
    return shifted - blank.index_add(0, rows, shifted.exp()).log().index_select(0, rows)
