"""A whole class at once: read an export, grade it, and explain what changed."""
