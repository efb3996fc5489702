import io
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from grader.sandbox import wire
from grader.sandbox.objects import as_plain


def round_trip(value):
    return wire.loads(wire.dumps(value, as_plain), lambda handle: None)


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, -3, 0.1, float("inf"), 2j, "σ\ud800", b"\0", Fraction(1, 3), Decimal("0.1")),
        *([1, (2, {3})], {(1, 2): frozenset("a"), "tuple": []}, np.float32(0.5), np.bool_(True)),
        pytest.param(7**9000, id="long integer"),
    ],
)
def test_plain_values_come_back_as_they_were(value):
    assert round_trip(value) == value
    assert type(round_trip(value)) is type(value)


def test_arrays_keep_their_shape_and_type():
    array = np.arange(6, dtype=np.int16).reshape(2, 3).T
    np.testing.assert_array_equal(round_trip(array), array)
    assert round_trip(array).dtype == np.int16


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (namedtuple("Pair", "mean variance")(1, 2), (1, 2)),
        (Counter("aa"), {"a": 2}),
        (map(abs, [-1]), [1]),
        (range(2), [0, 1]),
        (np.array([Fraction(1, 2)]), [Fraction(1, 2)]),
    ],
)
def test_other_values_become_plain(value, plain):
    assert round_trip(value) == plain
    assert type(round_trip(value)) is type(plain)


@pytest.mark.parametrize(
    "message",
    [
        b"\x80\x04N.",
        b'{"eval":"1"}',
        b"{}",
        b'{"array":["O",[1],{"bytes":"AAAAAAAAAAA="}]}',
        b'{"array":["<f8",[1000000000000,0],{"bytes":""}]}',
        b'{"array":["<f8",[2],{"bytes":""}]}',
        b'{"fraction":[1,0]}',
        b'{"set":[[]]}',
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param(b"[" + b"[]," * 2_000_000 + b"0]", id="wide"),
    ],
)
def test_anything_else_is_refused(message):
    with pytest.raises(ValueError):
        wire.loads(message, lambda handle: None)


def test_an_oversized_message_is_refused_before_it_is_read():
    with pytest.raises(ValueError, match="larger than"):
        wire.receive(io.BytesIO(b"\xff\xff\xff\xff"), limit=100)
