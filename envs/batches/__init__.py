"""Many games at once: the batch, how one is made, its legal actions, and how its games ended."""
