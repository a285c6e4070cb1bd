"""What every layer needs, and that knows no card: errors, validation, files and YAML."""
