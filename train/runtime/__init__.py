"""What a run needs of the machine: its folder, checkpoints, devices, ranks and signals."""
