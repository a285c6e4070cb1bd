"""What the features that show a game's options share."""

from meldzoo.envs.core.jit import compiled


@compiled
def against_usual(points: int, usual: int) -> float:
    """From -1 to 1: how a house value differs from the usual one. Twice as much is about a third."""
    return (points - usual) / (points + usual + 1)
