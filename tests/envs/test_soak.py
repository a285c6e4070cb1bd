import os
import subprocess
import sys

import pytest
import soak


def test_random_deals_end_without_a_fault(variant):
    assert soak.soak(variant, 2000, seed=0, thorough=False) > 2000 * 20


@pytest.mark.slow
def test_no_array_is_read_out_of_bounds():
    variants = ["pinochle-2p", "pinochle-4p", "pinella-2p", "pinella-4p-solo"]
    command = [sys.executable, soak.__file__, *variants, "--deals=1000"]
    done = subprocess.run(command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True)
    assert done.stdout.count("bounds checked: no fault") == len(variants), done.stderr
