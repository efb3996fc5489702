"""Exact methods, which can prove an answer: a normal form, and SymPy."""
