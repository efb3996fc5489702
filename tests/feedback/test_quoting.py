import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.grading.text.quoting import columns, quoted, visible


def drawn(text, span, width=30):
    return [row for line in quoted(text, span, width) for row in line if row]


@pytest.mark.parametrize(
    ("text", "span", "expected"),
    [
        ("1 + (2", (4, 5), ["1 + (2", "    ^"]),
        ("1 +", (3, 3), ["1 +", "   ^"]),
        ("a = 1\nb = ?\nc = 3", (10, 11), ["a = 1", "b = ?", "    ^", "c = 3"]),
        ("a = 1\r\nb = ?", (11, 12), ["a = 1", "b = ?", "    ^"]),
        ("[1, 2\n  3]", (1, 9), ["[1, 2", " ^^^^", "  3]", "  ^"]),
        ("（１）+ 猫", (5, 6), ["（１）+ 猫", "        ^^"]),
        ("x\u0304 + ?", (5, 6), ["x\u0304 + ?", "    ^"]),
        ("a\t?", (2, 3), ["a    ?", "     ^"]),
        ("\x1b[2J?", (4, 5), ["\\x1b[2J?", "       ^"]),
    ],
)
def test_the_caret_is_under_the_fault(text, span, expected):
    assert drawn(text, span) == expected


def test_a_long_line_is_cut_around_the_fault():
    line, carets = drawn("1+" * 500 + "?" + "+1" * 500, (1000, 1001))
    assert line[0] == line[-1] == "…"
    assert line.index("?") == carets.index("^")


def test_a_long_answer_is_cut_around_the_fault():
    rows = drawn("1\n" * 50 + "?" + "\n1" * 50, (100, 101))
    assert len(rows) == 15
    assert rows[rows.index("?") + 1] == "^"


@given(st.text(max_size=200), st.integers(0, 200), st.integers(0, 50))
def test_any_text_fits_holds_no_control_character_and_is_marked(text, start, length):
    rows = drawn(text, (start, start + length))
    assert all(columns(row) <= 31 and visible(row) == row for row in rows)
    assert not set("".join(rows)) & set("\x1b\x9b\r\x07\u202e")
    assert any(row.endswith("^") for row in rows)
