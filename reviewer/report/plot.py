"""The geometry of a scatter plot. `templates/plot.html` draws it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from math import ceil, copysign, dist, hypot, log10
from typing import NamedTuple

# A plot is laid out once for each, in pixels, as text that shrinks with the plot cannot be read.
_WIDTHS = {"wide": 720, "narrow": 358}
_LEFT, _RIGHT, _TOP, _BOTTOM = 68, 22, 14, 52
_MIN_HEIGHT = 380
_KEYED_RADIUS, _PLAIN_RADIUS = 10, 4.5
_GAP = 2
# The distance between the places that a point tries.
_STEP = 11
# Points fill at most this share of the plot, which grows to hold them.
_DENSITY = 0.3
_TICK_LETTER = 8


class Point(NamedTuple):
    x: float
    y: float
    description: str = ""
    style: str = ""
    # The id of the element that it leads to.
    target: str = ""
    # The few characters on the point, and the name that the legend gives them. Without them it is a dot.
    key: str = ""
    name: str = ""

    @property
    def radius(self) -> float:
        return _KEYED_RADIUS if self.key else _PLAIN_RADIUS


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

    def frames(self) -> list["Frame"]:
        return [Frame(self, name, width) for name, width in _WIDTHS.items()]


class Marker(NamedTuple):
    """Where a point is drawn."""

    point: Point
    x: float
    y: float


class Frame:
    """A plot at one width."""

    def __init__(self, plot: Plot, name: str, width: int) -> None:
        self.plot = plot
        self.name = name
        self.width = width
        self.left = _LEFT
        self.right = width - _RIGHT
        self.top = _TOP
        filled = sum((2 * point.radius + _GAP) ** 2 for point in plot.points)
        self.bottom = _TOP + max(_MIN_HEIGHT, ceil(filled / _DENSITY / (self.right - self.left)))
        self.height = self.bottom + _BOTTOM

    def x(self, value: float) -> float:
        return round(self.left + self.plot.across.share(value) * (self.right - self.left), 1)

    def y(self, value: float) -> float:
        return round(self.bottom - self.plot.up.share(value) * (self.bottom - self.top), 1)

    def labelled_ticks(self) -> Iterator[tuple[float, str]]:
        """The ticks along the bottom whose figures have room."""
        taken = 0.0
        for value, text in self.plot.across.ticks:
            reach = _TICK_LETTER * (len(text) + 1) / 2
            if self.x(value) - reach >= taken:
                taken = self.x(value) + reach
                yield value, text

    def markers(self) -> list[Marker]:
        """Put each point on the free place that is nearest to its own, so that none covers another."""
        across = ceil(self.width / _STEP)
        up = ceil(self.height / _STEP)
        steps = sorted(product(range(-across, across), range(-up, up)), key=lambda step: hypot(*step))
        crowd = _Crowd()
        markers = []
        for point in self.plot.points:
            own = Marker(point, self.x(point.x), self.y(point.y))
            marker = next(filter(crowd.has_room, self._places_around(own, steps)), own)
            crowd.add(marker)
            markers.append(marker)
        return markers

    def _places_around(self, own: Marker, steps: Iterable[tuple[int, int]]) -> Iterator[Marker]:
        for across, up in steps:
            x = own.x + across * _STEP
            y = own.y + up * _STEP
            if self.left <= x <= self.right and self.top <= y <= self.bottom:
                yield Marker(own.point, round(x, 1), round(y, 1))


class _Crowd:
    """Markers, each filed under every square from which another could touch it."""

    _SQUARE = 2 * _KEYED_RADIUS + _GAP

    def __init__(self) -> None:
        self._near: dict[tuple[float, float], list[Marker]] = defaultdict(list)

    def add(self, marker: Marker) -> None:
        for across, up in product((-1, 0, 1), repeat=2):
            self._near[marker.x // self._SQUARE + across, marker.y // self._SQUARE + up].append(marker)

    def has_room(self, marker: Marker) -> bool:
        for other in self._near[marker.x // self._SQUARE, marker.y // self._SQUARE]:
            space = dist((marker.x, marker.y), (other.x, other.y)) - marker.point.radius - other.point.radius
            if space < _GAP / 2:
                return False
        return True


def size_axis(title: str, values: Iterable[float]) -> Axis:
    """Logarithmic on both sides of zero, because sizes are heavy-tailed."""
    values = list(values)
    below, above = _decades(-min(values, default=0)), _decades(max([*values, 10]))
    ticks = [*(-tick for tick in reversed(below)), 0, *above]
    return Axis(title, [(tick, _short(tick)) for tick in ticks], _signed_log)


def _short(tick: int) -> str:
    for power, letter in ((10**6, "M"), (10**3, "k")):
        if abs(tick) >= power:
            return _short(tick // power) + letter
    return str(tick).replace("-", "−")


def _decades(reach: float) -> list[int]:
    decades = [10] if reach > 0 else []
    while decades and decades[-1] < reach:
        decades.append(decades[-1] * 10)
    return decades


def _signed_log(value: float) -> float:
    return copysign(log10(1 + abs(value) / 2), value)
