"""What a network reads beyond the observation, by version. A released version never changes."""
