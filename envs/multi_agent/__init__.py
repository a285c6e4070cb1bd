"""The PettingZoo environments: turn by turn (AEC), and parallel."""
