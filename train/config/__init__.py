"""A run's config: every setting with its default, and how a preset and the user change those."""

from meldzoo.train.config.resolving import CONFIG, NAMES, Request, resolve
from meldzoo.train.config.settings import BUILT_IN_ALGORITHMS, Config

__all__ = ["BUILT_IN_ALGORITHMS", "CONFIG", "NAMES", "Config", "Request", "resolve"]
