"""Specs and solvers in, compiled keys out."""
