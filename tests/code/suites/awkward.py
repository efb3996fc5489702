"""Tests that JSONTestRunner loses or misjudges. Each name starts with the score that is due."""

import unittest
from fractions import Fraction

import tally
from gradescope_utils.autograder_utils.decorators import (
    hide_errors,
    leaderboard,
    partial_credit,
    weight,
)


class BrokenSetUp(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tally.mean([])

    @weight(1)
    def test_first(self):
        """0 after an exception in setUpClass"""


class EndlessSetUp(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tally.loop()

    @weight(1)
    def test_first(self):
        """0 after a loop in setUpClass"""

    @weight(1)
    def test_second(self):
        """0 after the same loop"""


class ExitInSetUp(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        tally.leave()

    @weight(1)
    def test_first(self):
        """0 after an exit in setUpClass"""

    @weight(1)
    def test_second(self):
        """0 after the same exit"""


class Others(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tally = tally.Tally(1, 2)

    @weight(1)
    def test_a_loop(self):
        """0 for a loop, which is not the exception that was wanted"""
        self.assertRaises(BaseException, tally.loop)  # noqa: B017

    @weight(1)
    def test_after_the_loop(self):
        """1 with an object from before the loop"""
        self.assertEqual(len(self.tally), 2)

    @weight(1)
    def test_subtests(self):
        """0 when one of three cases fails"""
        for value in (1, 271828, 1):
            with self.subTest(value=value):
                self.assertEqual(tally.mean([1]), value, "Mind the empty tally")

    @weight(1)
    @unittest.skip("not this term")
    def test_skipped(self):
        """0 when skipped"""

    @weight(1)
    @unittest.expectedFailure
    def test_expected_failure(self):
        """1 for an expected failure"""
        tally.mean([])

    @weight(1)
    def test_interrupt(self):
        """0 for KeyboardInterrupt"""
        tally.interrupt()

    @partial_credit(1)
    def test_fraction(self, set_score=None):
        """0.25 as a Fraction"""
        set_score(Fraction(1, 4))

    @partial_credit(1)
    def test_fails_later(self, set_score=None):
        """0 when it fails after setting a score"""
        set_score(1)
        self.assertAlmostEqual(tally.mean([1]), 271828)

    @partial_credit(1)
    def test_above(self, set_score=None):
        """1 at most"""
        set_score(5)

    @partial_credit(1)
    def test_nan(self, set_score=None):
        """0 for NaN"""
        set_score(float("nan"))

    @weight(1)
    @hide_errors()
    def test_hidden_input(self):
        """0 without showing what was printed"""
        self.assertEqual(tally.median([271828]), 0)

    def test_no_weight(self):
        """0 out of 0 without a weight"""

    @weight(2)
    @leaderboard("mean")
    def test_weighted_leaderboard(self, set_leaderboard_value=None):
        """2 for a leaderboard's test with a weight"""
        set_leaderboard_value(float("nan"))

    @leaderboard("median")
    def test_failing_leaderboard(self, set_leaderboard_value=None):
        """0 for a leaderboard's test that fails"""
        set_leaderboard_value(tally.median([]))
