"""Reports and exercises as plain text, for terminals, sheets and results.json."""
