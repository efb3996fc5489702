"""A suite as it is written for gradescope-utils."""

import contextlib
import io
import random
import unittest
from unittest import mock

import numpy as np
import tally
from gradescope_utils.autograder_utils.decorators import (
    hide_errors,
    leaderboard,
    number,
    partial_credit,
    tags,
    visibility,
    weight,
)
from gradescope_utils.autograder_utils.files import check_submitted_files
from tally import EmptyTallyError, Point, Tally, mean


class Objects(unittest.TestCase):
    def setUp(self):
        self.tally = Tally(3, 1)

    @weight(2)
    @number("2.1")
    def test_state(self):
        """A tally remembers"""
        self.tally.add(3)
        self.assertIsInstance(self.tally, Tally)
        self.assertEqual((len(self.tally), list(self.tally)), (3, [3, 1, 3]))
        self.assertIn(1, self.tally)
        self.assertDictEqual(self.tally.counts(), {3: 2, 1: 1})
        self.assertEqual(self.tally.summary(), (1, 3))
        self.assertEqual(self.tally.summary().high, 3)

    @weight(1)
    def test_own_exception(self):
        with self.assertRaisesRegex(EmptyTallyError, "tally is empty") as caught:
            Tally().summary()
        self.assertIsInstance(caught.exception, ValueError)
        self.assertEqual(caught.exception.name, "the tally")

    @weight(1)
    def test_operators(self):
        self.assertEqual(Point(2) * 3, Point(6))
        self.assertEqual((Point(2) - 1).x, 1)
        self.assertNotEqual(Point(2), Point(3))


class Functions(unittest.TestCase):
    @weight(0)
    def test_files(self):
        print("Looking for the files")
        self.assertEqual(check_submitted_files(["tally.py", "notes.txt"]), ["notes.txt"])

    @weight(1.5)
    @tags("mean", "arrays")
    @visibility("after_published")
    def test_mean(self):
        np.testing.assert_allclose(mean(np.eye(2)), [0.5, 0.5])
        self.assertRaises(ZeroDivisionError, mean, [])
        self.assertRaises(SystemExit, tally.leave)
        self.assertFalse(hasattr(tally, "mode"))

    @weight(3)
    def test_median(self):
        self.assertEqual(tally.median([1, 2]), 1.5)

    @weight(1)
    def test_unexpected_exception(self):
        Tally().summary()

    @weight(1)
    @hide_errors("The mean is wrong")
    def test_hidden(self):
        self.assertEqual(mean([1]), 2)

    @partial_credit(4)
    def test_partial(self, set_score=None):
        set_score(mean([2, 3]))

    @weight(1)
    def test_callbacks_and_changes(self):
        self.assertAlmostEqual(tally.expectation(lambda face: mean([face, 0])), 1.75)
        values = [2, 1]
        tally.sort_in_place(values)
        self.assertEqual(values, [1, 2])
        with mock.patch("tally.FACES", 2):
            self.assertEqual(tally.expectation(abs), 1.5)
        self.assertEqual(tally.FACES, 6)

    @weight(1)
    def test_seeds(self):
        random.seed(5)
        rng = np.random.default_rng(5)
        print(tally.roll(), tally.roll(), tally.roll(rng), tally.roll(rng))

    @weight(1)
    def test_input_and_output(self):
        with (
            mock.patch("builtins.input", return_value="Student 1"),
            contextlib.redirect_stdout(io.StringIO()) as output,
        ):
            tally.greet()
        self.assertEqual(output.getvalue(), "Hello, Student 1\n")

    @leaderboard("mean", "asc")
    def test_leaderboard(self, set_leaderboard_value=None):
        set_leaderboard_value(mean([1, 2]))
