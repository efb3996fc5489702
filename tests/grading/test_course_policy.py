from datetime import datetime, timedelta, timezone

import pytest

from grader.grading.course_policy import Attempt, admission, lateness, variant_holder


def at(minutes):
    return datetime(2030, 2, 3, tzinfo=timezone.utc) + timedelta(minutes=minutes)


@pytest.mark.parametrize(
    ("minutes", "share"), [(-5, 0), (15, 0), (16, 0.1), (1440, 0.1), (1441, 0.2), (10**5, 0.35)]
)
def test_late_penalty(minutes, share):
    rule = {"penalty_per_day": 0.1, "grace_minutes": 15, "most": 0.35}
    assert lateness(rule, at(minutes), at(0)).share == share


@pytest.mark.parametrize(
    ("rule", "others", "standing"),
    [
        ({"limit": 3}, [Attempt(at(1)), Attempt(at(2))], None),
        ({"limit": 3}, [Attempt(at(m)) for m in (4, 2, 3, 1)], 3),
        ({"limit": 1}, [Attempt(at(1), failed=True)], None),
        ({"limit": 1}, [Attempt(at(100)), Attempt(at(200))], None),
        ({"cooldown_minutes": 60}, [Attempt(at(41))], 41),
        ({"cooldown_minutes": 60}, [Attempt(at(40)), Attempt(at(99))], None),
        ({"cooldown_minutes": 60, "limit": 2}, [Attempt(at(0)), Attempt(at(1))], None),
    ],
    ids=["under", "over", "failure", "rerun", "too-soon", "refusal-is-free", "refusal-uncounted"],
)
def test_an_attempt_at_minute_100(rule, others, standing):
    entry = admission(rule, at(100), others)
    assert entry.allowed == (standing is None)
    assert entry.standing == (standing and Attempt(at(standing)))


def test_a_group_has_one_variant_whoever_hands_in():
    assert variant_holder(["b@example.edu", " A@example.edu", ""]) == "a@example.edu"
