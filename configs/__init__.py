"""The training presets: a YAML file for each variant."""
