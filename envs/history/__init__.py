"""What each seat has watched: the events of one game, and those of a batch."""
