"""The geometry of a scatter plot. `templates/plot.html` draws it."""

from collections.abc import Callable, Iterable
from math import copysign, log10
from typing import NamedTuple

WIDTH, HEIGHT = 760, 360
LEFT, RIGHT, TOP, BOTTOM = 64, WIDTH - 24, 14, HEIGHT - 46
LABEL_CHARACTERS = 24
# The room that a label's line, a letter and a point's dot take.
_LINE, _LETTER, _DOT = 14, 8, 9


class Point(NamedTuple):
    x: float
    y: float
    description: str = ""
    style: str = ""
    # The id of the element that it leads to, and the text beside it.
    target: str = ""
    label: str = ""


class Axis(NamedTuple):
    title: str
    ticks: list[tuple[float, str]]
    scale: Callable[[float], float]

    def share(self, value: float) -> float:
        first, last = self.scale(self.ticks[0][0]), self.scale(self.ticks[-1][0])
        return (self.scale(value) - first) / (last - first)


class Plot(NamedTuple):
    caption: str
    across: Axis
    up: Axis
    background: list[Point]
    points: list[Point]

    def x(self, value: float) -> float:
        return round(LEFT + self.across.share(value) * (RIGHT - LEFT), 1)

    def y(self, value: float) -> float:
        return round(BOTTOM - self.up.share(value) * (BOTTOM - TOP), 1)

    def is_labelled_leftwards(self, point: Point) -> bool:
        return self.across.share(point.x) > 0.3

    def labelled(self) -> list[Point]:
        """The first points whose labels have room."""
        shown: list[Point] = []
        for point in self.points:
            if point.label and not any(self._collide(point, other) for other in shown):
                shown.append(point)
        return shown

    def _collide(self, one: Point, other: Point) -> bool:
        starts, ends = zip(self._extent(one), self._extent(other), strict=True)
        return abs(self.y(one.y) - self.y(other.y)) < _LINE and max(starts) < min(ends)

    def _extent(self, point: Point) -> tuple[float, float]:
        x, reach = self.x(point.x), _DOT + _LETTER * min(len(point.label), LABEL_CHARACTERS)
        return (x - reach, x + _DOT) if self.is_labelled_leftwards(point) else (x - _DOT, x + reach)


def size_axis(title: str, values: Iterable[float]) -> Axis:
    """Logarithmic on both sides of zero, because sizes are heavy-tailed."""
    values = list(values)
    below, above = _decades(-min(values, default=0)), _decades(max([*values, 10]))
    ticks = [*(-tick for tick in reversed(below)), 0, *above]
    return Axis(title, [(tick, f"{tick:,}".replace("-", "−")) for tick in ticks], _signed_log)


def _decades(reach: float) -> list[int]:
    decades = [10] if reach > 0 else []
    while decades and decades[-1] < reach:
        decades.append(decades[-1] * 10)
    return decades


def _signed_log(value: float) -> float:
    return copysign(log10(1 + abs(value) / 2), value)
