"""Counts, lists and long texts, as a sentence gives them."""

from collections.abc import Iterable


def counted(count: float, noun: str) -> str:
    """Such as `1 point`, `0.5 points` or `1,200 submissions`."""
    figure = f"{count:,}" if isinstance(count, int) else f"{count:g}"
    return f"{figure} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, longest: int) -> str:
    """On one line."""
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def listed(names: Iterable[str], most: int = 8) -> str:
    short = [name if len(name) <= 80 else f"…{name[-79:]}" for name in names]
    more = f" and {len(short) - most:,} more" if len(short) > most else ""
    return ", ".join(short[:most]) + more


def points_text(points: float) -> str:
    return counted(points, "point")
