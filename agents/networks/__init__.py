"""The networks, and the files that hold their weights. Only this package and `bot` import PyTorch."""
