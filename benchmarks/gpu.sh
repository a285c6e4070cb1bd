#!/usr/bin/env bash
# All that needs a GPU: its tests, the speed of each device, and the GPU presets from scratch against the champions.
# It uses the Python on the path, which needs meldzoo with its `dev` extra. Name some parts to run only those.
set -euo pipefail
cd "$(dirname "$0")/.."
for part in ${@:-tests speed strength}; do
    case $part in
    tests) python -m pytest -q -n 4 tests/train/runtime/test_devices.py ;;
    speed) python benchmarks/devices.py pinochle-2p pinella-2p --rounds 2 ;;
    strength)
        for variant in ${VARIANTS:-pinochle-2p pinella-2p}; do
            run=runs/$variant-gpu-$(date +%Y%m%d-%H%M%S)
            python -m meldzoo.cli train "$variant-gpu" --minutes "${MINUTES:-5}" --out "$run"
            python -m meldzoo.cli benchmark "$variant" "$run" champion@0.2 --deals 20000 --seed 1000
        done
        ;;
    *) echo "the parts are tests, speed and strength, not $part" >&2 && exit 2 ;;
    esac
done
