"""A quick way for Python to read a state many times."""

from typing import Any

from meldzoo.envs.core.state import State


class Snapshot:
    """Stands in for a state that does not change meanwhile. NumPy takes microseconds for each look at a field."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __getattr__(self, field: str) -> Any:
        value = self.__dict__[field] = getattr(self._state, field)
        return value

    def __getitem__(self, field: str) -> Any:
        return self._state[field]
