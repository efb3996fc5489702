"""Turning a Matplotlib figure into plain values, inside the sandbox.

Matplotlib is imported late: this module must be loaded before the sandbox closes the grader's
own files, but few parts draw anything.
"""

import io
import itertools
from collections.abc import Callable, Iterator
from typing import Any

_LONGEST_SIDE_PIXELS = 560

Bar = tuple[float, float, float]
"""Left edge, right edge, height."""


def drawn_by(draw: Callable[[], object]) -> Any:
    """The figure that `draw` returns or else leaves open, or None."""
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    pyplot.close("all")
    result = draw()
    for item in result if isinstance(result, tuple | list) else [result]:
        if isinstance(figure := getattr(item, "figure", item), Figure):
            return figure
    return pyplot.gcf() if pyplot.get_fignums() else None


def sets_of_bars(figure: Any) -> list[list[Bar]]:
    return [
        [(float(left), float(right), float(height)) for left, right, height in bars]
        for axes in figure.axes
        for bars in _series(axes)
        if bars
    ]


def as_png(figure: Any) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=_LONGEST_SIDE_PIXELS / max(figure.get_size_inches()))
    return picture.getvalue()


def _series(axes: Any) -> Iterator[list[Bar]]:
    from matplotlib.container import BarContainer
    from matplotlib.patches import Polygon, StepPatch

    for container in axes.containers:
        if isinstance(container, BarContainer):
            sideways = container.orientation == "horizontal"
            yield [_bar(patch, sideways) for patch in container.patches if patch.axes]
    for patch in axes.patches:
        if isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            yield list(zip(edges, edges[1:], heights, strict=False))
        elif isinstance(patch, Polygon):  # hist(histtype="step"): the tops, left to right.
            corners = itertools.pairwise(patch.get_xy())
            yield [(x0, x1, y0) for (x0, y0), (x1, y1) in corners if x1 > x0 and y0 == y1]


def _bar(patch: Any, sideways: bool) -> Bar:
    box = patch.get_bbox()
    return (box.ymin, box.ymax, box.width) if sideways else (box.xmin, box.xmax, box.height)
