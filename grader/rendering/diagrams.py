"""A Markov chain's state diagram as SVG. Points of the plane are complex numbers."""

import cmath
import re
from collections.abc import Sequence
from html import escape
from math import pi, sin

from grader.course.key import Json
from grader.rendering.mathml import maths_html

Curve = tuple[complex, complex, complex, complex]
"""A cubic Bézier curve."""

_SPACING = 104
"""The least gap between two states."""
_LOOP = 74
_LABEL_ROOM = 24
_LABEL_BOX = complex(140, 44)
_ARROW = 9
_SMALL_FRACTION = re.compile(r"^\\frac\{(\w+)\}\{(\w+)\}$")


def diagram_svg(diagram: Json) -> str:
    """Takes an exercise's `diagram`. It draws in the colour of the text around it."""
    states: list[str] = diagram["states"]
    edges = [(states.index(a), states.index(b), label) for a, b, label in diagram["edges"]]
    pairs = {(start, end) for start, end, _ in edges}
    radius = max(22, 10 + 4 * max(map(len, states)))
    places, outwards = _layout(len(states), pairs, 2 * radius + _SPACING)
    curves = [
        _loop(places[a], outwards[a], radius)
        if a == b
        else _arc(places[a], places[b], radius, bent=(b, a) in pairs)
        for a, b, _ in edges
    ]
    spots = _label_spots(curves)
    extent = [place + radius * 1j**turn for place in places for turn in range(4)]
    extent += [_along(curve, n / 8) for curve in curves for n in range(9)]
    for spot, (_, _, label) in zip(spots, edges, strict=True):
        half = complex(min(6 + 4 * len(label), _LABEL_BOX.real / 2), 14)
        extent += [spot + half, spot - half]
    left, top = min(p.real for p in extent) - 4, min(p.imag for p in extent) - 4
    width, height = max(p.real for p in extent) + 4 - left, max(p.imag for p in extent) + 4 - top
    shapes = [
        *map(_arrow, curves),
        *(_state(name, place, radius) for name, place in zip(states, places, strict=True)),
        *(
            _label(label, spot, f"From {states[a]} to {states[b]}")
            for spot, (a, b, label) in zip(spots, edges, strict=True)
        ),
    ]
    return (
        f'<svg class="diagram" role="group" aria-label="State diagram" width="{width:.0f}" '
        f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" fill="none" '
        f'stroke="currentColor" stroke-width="1.3">{"".join(shapes)}</svg>'
    )


def _layout(
    count: int, pairs: set[tuple[int, int]], step: float
) -> tuple[list[complex], list[complex]]:
    """Each state's place, and where its loop points. A row if only neighbours meet, or a ring."""
    if all(abs(start - end) <= 1 for start, end in pairs):
        outwards = [-1 + 0j if n == 0 else 1 if n == count - 1 else -1j for n in range(count)]
        return [complex(n * step) for n in range(count)], outwards
    outwards = [cmath.rect(1, (2 * n - 1) * pi / count - pi / 2) for n in range(count)]
    crowded = 1.35 if len(pairs) > 2 * count else 1
    return [crowded * step / (2 * sin(pi / count)) * outward for outward in outwards], outwards


def _loop(centre: complex, outward: complex, radius: float) -> Curve:
    leaving, returning = outward * cmath.rect(1, -0.5), outward * cmath.rect(1, 0.5)
    far = radius + _LOOP
    return (
        centre + radius * leaving,
        centre + far * leaving,
        centre + far * returning,
        centre + radius * returning,
    )


def _arc(start: complex, end: complex, radius: float, bent: bool) -> Curve:
    """Bent to its left, so that the arrow back has room."""
    length, angle = cmath.polar(end - start)
    turn = min(0.36, 56 / length) * bent
    leaving, arriving = cmath.rect(1, angle - turn), cmath.rect(1, angle + turn)
    return (
        start + radius * leaving,
        start + length * 0.38 * leaving,
        end - length * 0.38 * arriving,
        end - radius * arriving,
    )


def _along(curve: Curve, t: float) -> complex:
    a, b, c, d = curve
    return (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d


def _label_spots(curves: Sequence[Curve]) -> list[complex]:
    """On each arrow, as near its middle as the other arrows and labels allow."""
    spots: list[complex] = []
    for curve in curves:
        others = [_along(other, n / 16) for other in curves if other != curve for n in range(17)]

        def room(spot: complex, taken: list[complex] = others + spots) -> float:
            return min([_LABEL_ROOM, *(abs(spot - point) for point in taken)])

        spots.append(max((_along(curve, t) for t in (0.5, 0.38, 0.62, 0.26, 0.74)), key=room))
    return spots


def _point(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def _arrow(curve: Curve) -> str:
    tip = curve[3]
    back = _along(curve, 0.94) - tip
    barbs = (tip + back / abs(back) * cmath.rect(_ARROW, side) for side in (-0.38, 0.38))
    return (
        f'<path d="M{_point(curve[0])}C{" ".join(map(_point, curve[1:]))}"/>'
        f'<path d="M{" ".join(map(_point, (tip, *barbs)))}Z" fill="currentColor" stroke="none"/>'
    )


def _state(name: str, place: complex, radius: float) -> str:
    return (
        f'<circle cx="{place.real:.1f}" cy="{place.imag:.1f}" r="{radius}" fill="currentColor" '
        f'fill-opacity="0.06"/><text x="{place.real:.1f}" y="{place.imag:.1f}" dy="0.33em" '
        'text-anchor="middle" font-size="15" fill="currentColor" stroke="none" '
        f'aria-hidden="true">{escape(name)}</text>'
    )


def _label(latex: str, spot: complex, spoken: str) -> str:
    latex = _SMALL_FRACTION.sub(r"\1/\2", latex)
    corner = spot - _LABEL_BOX / 2
    return (
        f'<foreignObject x="{corner.real:.1f}" y="{corner.imag:.1f}" width="{_LABEL_BOX.real:.0f}" '
        f'height="{_LABEL_BOX.imag:.0f}" role="group" aria-label="{escape(spoken)}">'
        f'<div class="chance"><span>{maths_html(latex)}</span></div></foreignObject>'
    )
