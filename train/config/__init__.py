"""A run's config: the settings with today's defaults, how layers add up to them, and what earlier releases meant."""

from meldzoo.train.config.resolving import CONFIG, NAMES, resolve
from meldzoo.train.config.settings import BUILT_IN_ALGORITHMS, Config

__all__ = ["BUILT_IN_ALGORITHMS", "CONFIG", "NAMES", "Config", "resolve"]
