"""A file that the page sends. It waits on disk, so that it is read as the commands read any file."""

from dataclasses import dataclass
from pathlib import Path

from meldzoo.common.errors import BadInput
from meldzoo.envs.records import Record, parsed_record, record_text, record_texts

MOST_MEGABYTES = 1000  # For a file of many games. One record has a limit of its own.


@dataclass(frozen=True)
class Upload:
    path: Path
    name: str
    """It is only shown."""
    game: int

    def record(self) -> tuple[Record, str]:
        """With the words that say which game it is."""
        try:
            record, games = parsed_record(*record_text(self.path, self.game)), sum(1 for _ in record_texts(self.path))
        except BadInput as fault:
            raise BadInput(str(fault).replace(str(self.path), "that file")) from None
        return record, self.name + f", game {self.game:,} of {games:,}" * (games > 1)
