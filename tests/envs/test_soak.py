import os
import subprocess
import sys

import pytest
import soak

from meldzoo import envs


def test_random_deals_end_without_a_fault(variant):
    assert soak.soak(variant, 2000, seed=0, thorough=False) > 2000 * 20


@pytest.mark.release
def test_no_array_is_read_out_of_bounds():
    command = [sys.executable, soak.__file__, "--deals=1000"]
    done = subprocess.run(command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True)
    assert done.stdout.count("bounds checked: no fault") == len(envs.VARIANTS), done.stderr
