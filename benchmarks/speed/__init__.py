"""The sections of `python -m benchmarks`. Each takes `Settings` and yields rows of the table."""
