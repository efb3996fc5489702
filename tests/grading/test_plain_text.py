import pytest

from grader.grading.text.plain_text import plain_text
from grader.grading.text.statement import exercise_text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"$\gamma > 0$ and $u \cdot x \le 1$", "γ > 0 and u · x ≤ 1"),
        (r"$\frac{1}{2}\lambda$", "(1/2)λ"),
        (r"$\frac{1}{2\lambda}$", "1/(2λ)"),
        (r"$\frac{1}{n(n+1)}$", "1/(n(n+1))"),
        (r"$\dfrac{a+b}{\sqrt{n}}$", "(a+b)/√(n)"),
        (r"$x^{2n} + e^{sZ} + y^{2}$", "x^(2n) + e^(sZ) + y²"),
        (r"$\binom{n}{k} \Phi^{-1}(q)$", "C(n, k)Φ⁻¹(q)"),
        (r"$t \log t$", "t log t"),
        (r"$A \triangle B$, $I''(a)$", "A △ B, I''(a)"),
        (r"$\det A + \operatorname{Var}\left(\mathbf{x}\right)$", "det A + Var(𝐱)"),
        (r"**Only** \$5, or `2**n * 3**k`", "Only $5, or `2**n * 3**k`"),
        (
            r"So $$\begin{pmatrix} 1-b & b \\ 0 & 1 \end{pmatrix}$$ it is",
            "So\n\n    [1-b  b]\n    [  0  1]\n\nit is",
        ),
    ],
)
def test_maths_keeps_its_meaning(markdown, text):
    assert plain_text(markdown) == text


def test_no_latex_is_left_in_any_exercise(course):
    for name in course.exercise_ids:
        text = exercise_text(course.exercise(name).public())
        assert not set(text) & set("$\ue000\ue001\ue002\ue003\ue004"), name
