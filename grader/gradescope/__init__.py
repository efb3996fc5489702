"""Gradescope: its results.json, its metadata, and the autograder zip that it takes."""
