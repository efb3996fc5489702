"""A plain pytest file, without weights."""

import pytest
import tally


@pytest.fixture
def empty():
    return tally.Tally()


@pytest.mark.parametrize(("values", "expected"), [([1], 1), ([1, 2], 1.5), ([3], 271828)])
def test_mean(values, expected):
    assert tally.mean(values) == pytest.approx(expected)


def test_raises(empty):
    with pytest.raises(tally.EmptyTallyError, match="empty"):
        empty.summary()


def test_output(capsys):
    tally.median([1])
    assert capsys.readouterr().out == "sorting [1]\n"


def test_patch(monkeypatch):
    monkeypatch.setattr(tally, "mean", lambda values: len(values))
    assert tally.expectation(abs) == 6
