"""The whole tree of a deal with a small pack, built by the real rules, and what can be worked out exactly on it."""
