"""The course's ordering proofs, as a student who knows no mathematics meets them."""

from random import Random
from statistics import mean

import pytest

from grader.grading.judging import judge_part

EXERCISES = [
    "indicator-risk",
    "perceptron",
    "chernoff-bounds",
    "bernoulli-erm",
    "convergence",
    "kl-monotone",
]


@pytest.fixture(params=EXERCISES)
def proofs(request, course):
    found = [part for part in course.exercise(request.param).parts if part.kind_name == "order"]
    assert found
    return found


def test_the_labels_do_not_give_the_order_away(proofs):
    for part in proofs:
        labels = sorted(part.answer.split(", "))
        for guess in (labels, labels[::-1]):
            assert judge_part(part, "".join(guess)).status != "correct", part.id


def test_guessing_earns_next_to_nothing(proofs):
    random = Random(1)
    for part in proofs:
        labels = [block["label"] for block in part.kind.blocks]
        assert judge_part(part, "".join(labels)).score == 0
        for size in range(1, len(labels) + 1):
            guesses = ("".join(random.sample(labels, size)) for _ in range(200))
            assert mean(judge_part(part, guess).score for guess in guesses) < 0.03, part.id


def test_every_step_leads_to_the_conclusion_and_every_distractor_has_a_hint(proofs):
    for part in proofs:
        used = {name for names in part.kind.after.values() for name in names}
        assert part.kind.steps.keys() - used == {"conclude"}, part.id
        assert part.kind.hints.keys() == part.kind.distractors.keys(), part.id
