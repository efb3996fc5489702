"""A curve with the student's estimate on it, as SVG."""

from html import escape, unescape

from grader.grading.diagnosis.plot import Plot
from grader.maths.notation.vocabulary import GREEK_NAMES

_WIDTH, _HEIGHT = 400, 200
_LEFT, _RIGHT, _TOP, _BOTTOM = 26, 388, 26, 162


def plot_html(plot: Plot) -> str:
    """The inside of a <figure>. The height has no scale: only the shape is meant to teach."""
    xs, ys = zip(*plot.points, plot.estimate, strict=True)

    def place(x: float, y: float) -> tuple[float, float]:
        return _scaled(x, xs, _LEFT, _RIGHT), _scaled(y, ys, _BOTTOM - 8, _TOP)

    curve = " ".join("{:.1f},{:.1f}".format(*place(*point)) for point in plot.points)
    x, y = place(*plot.estimate)
    label_x = min(max(x, _LEFT + 44), _RIGHT - 44)
    x_label = unescape(f"&{plot.x_label};") if plot.x_label in GREEK_NAMES else plot.x_label
    return (
        f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="{escape(plot.description)}">'
        f'<path class="axis" d="M{_LEFT},{_TOP - 12}V{_BOTTOM}H{_RIGHT}"/>'
        f'<polyline class="curve" points="{curve}"/>'
        f'<g class="estimate"><line x1="{x:.1f}" x2="{x:.1f}" y1="{_TOP - 8}" y2="{_BOTTOM}"/>'
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4.5"/>'
        f"{_text(f'yours: {plot.estimate[0]:.3g}', label_x, _TOP - 13)}</g>"
        f"{_text(f'{min(xs):.3g}', _LEFT, _BOTTOM + 17, 'start')}"
        f"{_text(f'{max(xs):.3g}', _RIGHT, _BOTTOM + 17, 'end')}"
        f"{_text(x_label, (_LEFT + _RIGHT) / 2, _BOTTOM + 22)}"
        f'<g transform="rotate(-90)">{_text(plot.y_label, -(_TOP + _BOTTOM) / 2, _LEFT - 10)}</g>'
        f"</svg><figcaption>{escape(plot.title)}</figcaption>"
    )


def _scaled(value: float, values: tuple[float, ...], start: float, end: float) -> float:
    low, high = min(values), max(values)
    return start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)


def _text(text: str, x: float, y: float, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'
