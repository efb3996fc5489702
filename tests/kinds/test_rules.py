from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from grader.kinds.base import Setting
from grader.kinds.rules import Rules
from grader.maths.independence import Independence, find_proof, inferences, with_symmetry
from grader.maths.scope import Scope
from grader.verdicts import Verdict

A = Rules(premises=["X _|_ Y,W | Z"], claim="X _|_ Y | Z")
B = Rules(premises=["X _|_ Y | Z", "X,Y _|_ W | Z"], claim="X _|_ W | Z")
C = Rules(premises=["X _|_ Y,W | Z", "Y _|_ W | Z"], claim="X,W _|_ Y | Z")
FIRST, SECOND = "X _|_ Y | Z,W by weak union", "X,W _|_ Y | Z by contraction"


def judged(kind, typed):
    try:
        return kind.judge(kind.read(typed, Scope()), [], Scope())
    except InputError as error:
        return Verdict.invalid(error)


@pytest.mark.parametrize(
    "typed",
    [
        "X_|_Y|Z by decomposition",
        "x _|_ y | z BY DECOMPOSITION.",
        "Y ⫫ X ∣ Z (decomposition)",
        "X ⊥⊥ Y | Z [Decomposition]",
        r"X \_|\_ Y | Z by decomposition",
        "X _||_ Y | Z, decomp.",
        "𝑋 ⟂ 𝑌\u00a0|\u00a0𝑍 — decomposition",
        r"$X \perp Y \mid Z$ by decomposition",
        r"\(X \perp\!\!\!\perp Y \;\vert\; Z \quad \text{by decomposition}\)",
        r"X \mathrel{\perp\mkern-10mu\perp} Y \,|\, Z \tag{decomposition}",
        r"\boxed{\{X\} \indep \{Y\} \mid \{Z\}} \textbf{ (decomposition)}",
        "(X ⊥ Y | Z) by the decomposition rule",
        "(X ⊥ Y) | Z by symmetry and decomposition",
        "X is independent of Y given Z, by decomposition",
        "X indep Y given Z by decomposition",
        "By decomposition, X ⊥ Y | Z",
        "decomposition: X ⊥ Y | Z",
        "X ⊥ Y | Z  # decomposition",
        "| 1 | X ⊥ Y | Z | decomposition |",
        "X ⊥ Y | Z\n  by decomposition",
        "By decomposition:\nX ⊥ Y | Z",
        "X ⊥ Y | Z by decomposition of the premise (just drop W)",
        "X ⊥ Y | Z from (a) by decomposition",
        "X ⊥ Y | Z by decomposition from X ⊥ Y,W | Z",
        "From X ⊥ Y,W | Z, by decomposition, X ⊥ Y | Z",
        "X ⊥ (Y, W) | Z => X ⊥ Y | Z by decomposition",
        "X ⊥ YW | Z (given) ⇒ X ⊥ Y | Z (decomposition)",
        "Given X ⊥ Y,W | Z, decomposition gives X ⊥ Y | Z",
        "X ⊥ Y,W | Z\nX ⊥ Y | Z by decomposition",
        "Proof:\r\n1. X ⊥ {Y,W} | Z given\r\n2. X ⊥ Y | Z by decomposition (1)\r\nQED",
        "(i) X ⊥ Y and W | Z by assumption; (ii) X ⊥ Y | Z by decomposition;",
        "a) X ⊥ Y,W given Z, given\nb) X ⊥ Y | Z by decomposition ∎",
        "- Y ⊥ X | Z by decomposition\n- X ⊥ Y | Z by symmetry",
        "Step 1: X ⊥ Y | Z by decomposition\nTherefore X ⊥ Y | Z, as required.",
    ],
)
def test_a_step_is_read_however_it_is_typed(typed):
    assert judged(A, typed).score == 1


@pytest.mark.parametrize(
    "typed",
    [
        f"{FIRST}; {SECOND}",
        f"{FIRST} => {SECOND}",
        f"{FIRST}\nX _|_ W | Z by decomposition\n{SECOND}",
        "1) Y ⊥ X | W Z (Weak-Union, P1)\n2) Y ⊥ W ∪ X | Z (contraction, 1, P2)",
        f"Given: X ⊥ Y,W | Z and Y ⊥ W | Z\n{FIRST}\n{SECOND} of line 1 and premise 2",
        f"{FIRST}\nX ⊥ Y | Z,W and Y ⊥ W | Z imply X,W ⊥ Y | Z by contraction",
        f"{FIRST}\n(X ⊥ Y | Z,W), (Y ⊥ W | Z) -> (X,W ⊥ Y | Z) by contraction",
        f"{FIRST}.\nCombining this with Y ⊥ W | Z, contraction gives X,W ⊥ Y | Z.",
        f"{FIRST}\nSo {SECOND} with Y ⊥ W | Z",
        r"\begin{align*} X &\perp Y \mid Z, W && \text{weak union} \\"
        r" X, W &\perp Y \mid Z && \text{contraction} \end{align*}",
    ],
)
def test_longer_proofs(typed):
    assert judged(C, typed).score == 1


@pytest.mark.parametrize(
    ("kind", "typed", "note", "score"),
    [
        (A, "X _|_ Y | Z by weak union", "wrong_rule", 0),
        (A, "X _|_ Y | Z by symmetry", "wrong_rule", 0),
        (A, "X _|_ Y | Z given", "wrong_rule", 0),
        (A, "X _|_ Y by decomposition", "bad_step", 0),
        (A, "X _|_ Y | ∅ by decomposition", "bad_step", 0),
        (A, "X _|_ Y | Z,Y by weak union", "bad_step", 0),
        (A, "X _|_ Y,W | Z given", "unfinished", 0),
        (A, "X _|_ Y | Z,W by weak union", "unfinished", 0),
        (A, "X _|_ Y | Z by decomposition; X _|_ W | Z by decomposition", "unfinished", 1 / 2),
        (A, "X _|_ Y | Z by decomposition; Y _|_ W | Z by decomposition", "bad_step", 1 / 2),
        (B, "X _|_ Y | Z => X _|_ W | Z by decomposition", "bad_step", 0),
        (B, "X _|_ W | Z by decomposition of X _|_ W,Y | Z", "bad_step", 0),
        (C, SECOND, "bad_step", 0),
        (C, f"{SECOND}; {FIRST}; {SECOND}", "bad_step", 0),
        (C, f"X _|_ Y | Z by decomposition; {SECOND}", "bad_step", 0),
        (C, f"X _|_ Y | Z,W given; {SECOND}", "wrong_rule", 0),
        (C, FIRST, "unfinished", 1 / 3),
        (C, f"{FIRST}; X,W _|_ Y | Z by weak union", "wrong_rule", 1 / 3),
    ],
)
def test_wrong_proofs(kind, typed, note, score):
    verdict = judged(kind, typed)
    assert (verdict.note, verdict.score) == (note, score)


@pytest.mark.parametrize(
    ("typed", "note", "marked"),
    [
        ("it is obvious", "not_a_step", "it is obvious"),
        ("by decomposition", "not_a_step", "by decomposition"),
        ("X _|_ Y | Z", "missing_rule", "X _|_ Y | Z"),
        ("X _|_ | Z by decomposition", "not_a_step", "X _|_ | Z"),
        ("X _|_ Y | by decomposition", "not_a_step", "X _|_ Y"),
        ("X _|_ Y | Z | W by decomposition", "not_a_step", "X _|_ Y | Z | W"),
        ("X _|_ Y | Z + W by decomposition", "not_a_step", "W"),
        ("X _|_ Y | Z given W by decomposition", "not_a_step", "W"),
        ("By decomposition X _|_ Y | Z + W", "not_a_step", "W"),
        ("X _|_ Y | Z,A by decomposition", "unknown_name", "A"),
        ("(V) _|_ Y | Z by decomposition", "unknown_name", "V"),
        ("By decomposition X _|_ Y | Z, V", "unknown_name", "V"),
        ("X _|_ Y | Z_1 by decomposition", "unknown_name", "Z_1"),
        (r"X \not\perp Y | Z by decomposition", "unknown_rule", r"\not"),
        ("X _|_ Y | Z by composition", "unknown_rule", "composition"),
        ("X _|_ Y | Z by magic", "unknown_rule", "magic"),
        ("X _|_ Y | Z by decomposition or contraction", "unknown_rule", "or"),
        ("X _|_ Y | Z by decomposition, contraction", "two_steps", "contraction"),
        ("X _|_ Y | Z by decomposition, Y _|_ W | Z", "two_steps", "Y _|_ W | Z"),
        ("X _|_ Y | Z by decomposition, X _|_ W | Z by decomposition", "two_steps", "X _|_ W | Z"),
        ("X _|_ Y | Z by decomposition;" * 101, "too_long", "_|_"),
    ],
)
def test_unreadable_proofs(typed, note, marked):
    verdict = judged(A, typed)
    assert (verdict.status, verdict.note) == ("invalid", note)
    assert typed[slice(*verdict.span)] == marked


def test_the_first_bad_step_is_named_and_marked():
    typed = f"{FIRST}\nX ⊥ Z by decomposition\nY ⊥ Z by contraction"
    verdict = judged(C, typed)
    assert verdict.feedback.startswith("Step 2 ")
    assert typed[slice(*verdict.span)] == "X ⊥ Z by decomposition"


def test_the_reading_is_a_proof_with_the_same_steps():
    steps = C.read("1. x⊥wy|z (premise)\n2. y⊥x|zw, WU\nWX⊥Y|Z: contraction", Scope())
    assert C.as_text(steps) == f"X _|_ Y,W | Z (given); Y _|_ X | W,Z by weak union; {SECOND}"
    for shown in (C.as_text(steps), C.as_latex(steps)):
        assert C.same(C.read(shown, Scope()), steps, Scope())


def test_variables_may_have_subscripts():
    kind = Rules(premises=["X_1 _|_ X_2,X_12 | Rain"], claim="X_1 _|_ X_12 | Rain,X_2")
    assert judged(kind, r"X₁ \perp X_{12} | rain, x2 by weak union").score == 1


@pytest.mark.parametrize(
    ("premises", "claim", "problem"),
    [
        ([], "X _|_ Y", "needs premises"),
        (["X _|_ Y | Z", "X _|_ Y | W"], "X _|_ Y | Z,W", "must follow"),
        (["X _|_ Y,Z | Z"], "X _|_ Y | Z", "twice"),
        (["X _|_"], "X _|_ Y", "cannot be read"),
        (["A _|_ B,C,D,E,F,G"], "A _|_ B", "at most 6"),
    ],
)
def test_an_authors_mistake_is_refused(premises, claim, problem):
    with pytest.raises(ValueError, match=problem):
        Rules(premises=premises, claim=claim).derived_options("", Setting(Scope()))


def all_statements():
    for places in product(range(4), repeat=4):
        sets = [
            frozenset(v for v, p in zip("XYZW", places, strict=True) if p == n) for n in range(3)
        ]
        if sets[0] and sets[1]:
            yield Independence(*sets)


def holds(statement, outcomes):
    """Under the uniform distribution on these outcomes, by counting."""

    def count(names, values):
        places = ["XYZW".index(name) for name in names]
        return sum(all(outcome[p] == values[p] for p in places) for outcome in outcomes)

    left, right, known = statement
    return all(
        count(left | right | known, v) * count(known, v)
        == count(left | known, v) * count(right | known, v)
        for v in product((0, 1), repeat=4)
    )


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.sets(st.tuples(*[st.integers(0, 1)] * 4), min_size=2))
def test_no_rule_leads_from_true_statements_to_a_false_one(outcomes):
    true = {statement for statement in all_statements() if holds(statement, outcomes)}
    assert {inference.conclusion for inference in inferences(true)} <= true


@pytest.mark.parametrize("kind", [A, B, C])
def test_every_proof_that_the_search_finds_is_accepted(kind):
    premises = [step.statement for step in kind.read(";".join(kind.premises), Scope())]
    proofs = {claim: find_proof(premises, claim) for claim in all_statements()}
    assert {claim for claim, proof in proofs.items() if proof == []} == with_symmetry(premises)
    assert any(proofs.values())
    for claim, proof in proofs.items():
        if proof:
            typed = "\n".join(f"{s.conclusion.written('XYZW')} by {s.rule}" for s in proof)
            goal = Rules(premises=kind.premises, claim=claim.written("XYZW"))
            assert judged(goal, typed).score == 1


PIECES = [*"XYZWV|,;()[]{}&\n1⊥∅", " given ", " by ", " from ", "=>", " decomposition ", " and "]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, "X ⊥ Y", "X ⊥ W | Z"]), min_size=1, max_size=12))
def test_no_jumble_crashes_or_proves_what_needs_contraction(pieces):
    assert judged(C, "".join(pieces)).score < 1
