"""The cases of a test that is too slow to run in every variant for CI."""

import pytest

from meldzoo import envs

IN_CI = ("pinochle-4p", "pinella-2p", "auction-pinochle-3p")


def every_variant(*more):
    """One of each game is for CI, and the others are left to a release. `more` are the test's further parameters."""
    return [
        pytest.param(name, *more, id=name, marks=[pytest.mark.release] * (name not in IN_CI)) for name in envs.VARIANTS
    ]
