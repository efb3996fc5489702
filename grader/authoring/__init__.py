"""Tools for those who write exercises: verifying keys, scaffolding and schemas."""
