"""A preset for each variant, and the configs that the champions were trained with."""

from pathlib import Path

PRESETS = Path(__file__).parent
