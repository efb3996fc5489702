import json
from dataclasses import asdict
from itertools import permutations
from statistics import mean

import pytest
import yaml

from grader.course.compiler import ExerciseCompiler
from grader.errors import SpecError
from grader.grading.judging import judge_part, read_part

STEPS = {name: f"Text {n}." for n, name in enumerate(["start", "left", "right", "join", "end"])}
PROOF = {
    "steps": STEPS,
    "after": {"left": ["start"], "right": ["start"], "join": ["left", "right"], "end": ["join"]},
    "distractors": {"slip": "Text {{n}}.", "leap": "Text 6."},
    "hints": {"slip": "Check the sign."},
}
RIGHT = "start left right join end"


@pytest.fixture
def compiled(tmp_path):
    def compile_with(**changes):
        part = {"kind": "order", "ask": "Prove it.", **PROOF, **changes}
        spec = {"schema": 1, "title": "T", "statement": "S", "params": {"n": 5}}
        path = tmp_path / "exercises" / "proof.yaml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(yaml.safe_dump({**spec, "parts": {"proof": part}}, sort_keys=False))
        return ExerciseCompiler(path).compile().parts[0]

    return compile_with


@pytest.fixture
def part(compiled):
    return compiled()


def letters(part, names):
    texts = STEPS | {"slip": "Text 5.", "leap": "Text 6."}
    labels = {block["text"]: block["label"] for block in part.options["blocks"]}
    return [labels[texts[name]] for name in names.split()]


def judged(part, names):
    return judge_part(part, ", ".join(letters(part, names)))


def test_exactly_the_orders_of_the_graph_are_right(part):
    answers = (p for size in range(1, 8) for p in permutations("ABCDEFG", size))
    right = {answer for answer in answers if judge_part(part, "".join(answer)).score == 1}
    assert right == {tuple(letters(part, o)) for o in (RIGHT, "start right left join end")}


def test_the_model_answer_is_right_however_the_steps_are_listed(compiled):
    for steps in (STEPS, dict(reversed(STEPS.items()))):
        part = compiled(steps=steps)
        assert judge_part(part, part.answer).status == "correct"


@pytest.mark.parametrize(
    ("names", "note", "score", "culprit"),
    [
        ("start", "unfinished", 0, "start"),
        ("start left right join", "unfinished", 3 / 5, "join"),
        ("start left join right end", "out_of_place", 1 / 5, "join"),
        ("start left right slip end", "out_of_place", 1 / 5, "slip"),
        ("start left right join end leap", "out_of_place", 3 / 5, "leap"),
        ("end join right left start", "out_of_place", 0, "end"),
    ],
)
def test_partial_credit_and_the_block_at_fault(part, names, note, score, culprit):
    verdict, position = judged(part, names), 3 * names.split().index(culprit)
    assert (verdict.note, verdict.score) == (note, pytest.approx(score))
    assert verdict.span == (position, position + 1)


def test_feedback_names_the_block_and_only_staff_see_why(part):
    (label,) = letters(part, "join")
    early = judged(part, "start left join")
    assert early.feedback == f"Block {label} is the first that is out of place."
    assert "needs right" in early.detail
    assert judged(part, "start slip").feedback.endswith("Check the sign.")


def test_guessing_earns_next_to_nothing(part):
    assert judge_part(part, "ABCDEFG").score == 0
    assert all(judge_part(part, label).score == 0 for label in "ABCDEFG")
    for size in range(2, 8):
        scores = (judge_part(part, "".join(p)).score for p in permutations("ABCDEFG", size))
        assert mean(scores) < 0.02


@pytest.mark.parametrize(
    "layout",
    [
        "{} {} {} {} {}",
        "{}{}{}{}{}",
        "[{},{},{},{},{}]",
        "['{}', '{}', '{}', '{}', '{}']",
        "{} -> {} → {} => {} > {}",
        "{}-{}-{}-{}-{}.",
        "1. {}\n2. {}\n3) {}\n4: {}\nStep 5: {}",
        "- {}\r\n- {}\r\n- {}\r\n- {}\r\n- {}\r\n",
        "Order: ({}), ({}); {}, then {} and block {}",
        r"$\boxed{{{} \to {} \to {} \to {} \to {}}}$",
    ],
)
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_ways_to_type_an_order(part, layout, case):
    typed = layout.format(*map(case, letters(part, RIGHT)))
    assert judge_part(part, typed).status == "correct"


@pytest.mark.parametrize(
    ("typed", "note", "span"),
    [
        ("A, B, H", "unknown_block", (6, 7)),
        ("A, B or C", "unknown_block", (5, 7)),
        ("1, 2, 3", "unknown_block", (0, 1)),
        ("A ... G", "unknown_block", (2, 5)),
        ("start, left", "unknown_block", (0, 5)),
        ("[]", "unknown_block", (0, 2)),
        ("A, B, a", "repeated_block", (6, 7)),
    ],
)
def test_unreadable_orders(part, typed, note, span):
    verdict = judge_part(part, typed)
    assert (verdict.status, verdict.note, verdict.span) == ("invalid", note, span)


def test_the_public_part_reads_answers_and_holds_no_secret(part):
    public = part.public()
    assert public.options.keys() == {"blocks"}
    assert [block["label"] for block in public.options["blocks"]] == list("ABCDEFG")
    shown = json.dumps(asdict(public))
    assert not [word for word in (*STEPS, "slip", "leap", "sign", part.answer) if word in shown]
    assert read_part(public, "c a").read_as == "C, A"


def test_mending_a_proof_keeps_its_labels(part, compiled):
    mended = compiled(
        steps={name: f"Mended {text}" for name, text in STEPS.items()},
        after={**PROOF["after"], "right": ["left"]},
    )
    assert mended.answer == part.answer
    assert compiled(shuffle="again").answer != part.answer


def test_blocks_are_never_displayed_in_a_right_order(compiled):
    two = {"steps": {"start": "One.", "end": "Two."}, "distractors": {}, "hints": {}}
    with pytest.raises(SpecError, match="shuffle"):
        for after in ({"end": ["start"]}, {"start": ["end"]}):
            compiled(**two, after=after)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"after": {}}, "which must follow"),
        ({"after": {"start": ["end"], "end": ["start"]}}, "circle"),
        ({"after": {"end": ["slip"]}}, "slip is not among the steps"),
        ({"hints": {"slop": "?"}}, "slop is not among"),
        ({"distractors": {"slip": "Text 0."}}, "same text"),
        ({"distractors": {"d1": "Other."}}, "without numbers"),
        ({"distractors": {"x" * n: str(n) for n in range(3, 30)}}, "at most 26"),
    ],
)
def test_an_authors_mistake_is_named(compiled, changes, problem):
    with pytest.raises(SpecError, match=problem):
        compiled(**changes)
