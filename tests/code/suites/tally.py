"""A student's module, for the suites beside it."""

import random
import sys
from collections import Counter, namedtuple
from dataclasses import dataclass

Summary = namedtuple("Summary", "low high")
FACES = 6


class EmptyTallyError(ValueError):
    def __init__(self, name):
        super().__init__(f"{name} is empty")
        self.name = name


class Tally:
    def __init__(self, *values):
        self.values = list(values)

    def __len__(self):
        return len(self.values)

    def __iter__(self):
        yield from self.values

    def add(self, value):
        self.values.append(value)

    def summary(self):
        if not self.values:
            raise EmptyTallyError("the tally")
        return Summary(min(self.values), max(self.values))

    def counts(self):
        return Counter(self.values)


@dataclass
class Point:
    x: float

    def __mul__(self, factor):
        return Point(self.x * factor)

    def __sub__(self, shift):
        return Point(self.x - shift)


def mean(values):
    return sum(values) / len(values)


def median(values):
    print("sorting", values)
    return sorted(values)[len(values) // 2]


def expectation(function):
    return mean([function(face) for face in range(1, FACES + 1)])


def sort_in_place(values):
    values.sort()


def roll(rng=random):
    return int(rng.random() * 1e9)


def greet():
    print(f"Hello, {input('Name? ')}")


def loop():
    while True:
        pass


def leave():
    sys.exit(3)


def interrupt():
    raise KeyboardInterrupt
