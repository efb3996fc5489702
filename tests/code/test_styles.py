"""Right code passes however it is written, and the usual slips do not."""

import pytest

IMPORTS = "import math, random, statistics\nimport numpy as np\n"
PLOT = "import matplotlib.pyplot as plt\ndef histogram(e):\n    "
MARGIN = "def guarantee(s, d, a):\n    q = d - math.sqrt(math.log(2 / a) / (2 * len(s)))\n    "
LOSS = """
from scipy.optimize import minimize
def fit(X, y):
    start = [0] * (len(X[0]) + 1)
    found = minimize(lambda t: np.logaddexp(0, -y * (X @ t[1:] + t[0])).sum(), start)
    return list(found.x[1:]), found.x[:1]
"""
STOCHASTIC = """
def fit(X, y):
    w, b = np.zeros((X.shape[1], 1)), 0
    for epoch in range(40):
        for i in np.random.permutation(len(y)):
            pull = y[i] / (1 + math.exp(y[i] * ((X[i] @ w).item() + b))) / (5 + 5 * epoch)
            w, b = w + pull * X[i][:, None], b + pull
    return w, b
"""
LIST_PERCEPTRON = """
def train(X, y):
    if not X:
        return [0, 0]
    a = b = 0
    while wrong := [(p, t) for p, t in zip(X, y) if t * (a * p[0] + b * p[1]) <= 0]:
        point, label = random.choice(wrong)
        a, b = a + label * point[0], b + label * point[1]
    return a, b
"""
CONSTRAINED = """
from scipy.optimize import minimize
def max_entropy(k, mu):
    rules = {"type": "eq", "fun": lambda p: [p.sum() - 1, p @ np.arange(1, k + 1) - mu]}
    bounds = [(1e-9, 1)] * k
    return minimize(lambda p: p @ np.log(p), [1 / k] * k, bounds=bounds, constraints=rules).x
"""


@pytest.mark.parametrize(
    ("part", "code"),
    [
        ("draw", "def draw(n, rng): return [random.gauss(0, 1) for _ in range(n)]"),
        ("draw", "def draw(n, rng): return np.random.randn(n, 1).astype('float32')"),
        ("draw", "def draw(n, rng): return (rng.normal() for _ in range(n))"),
        ("mle", "def mle(s): return [statistics.fmean(s), statistics.pvariance(s)]"),
        ("mle", "def mle(s): return np.array([s.mean(), (s**2).mean() - s.mean() ** 2])"),
        ("mle", "def mle(s): return {'variance': s.var(), 'mean': s.mean()}"),
        ("mle", "mle = lambda s: (np.mean(s), np.var(s)) if s else None"),
        ("simulate", "def simulate(n, t, rng): return rng.chisquare(n - 1, t) / n"),
        (
            "simulate",
            "def simulate(n, t, r):\n np.random.seed(1)\n return np.random.randn(n, t).var(0)",
        ),
        ("summary", "def bias_and_variance(e, v): return e.mean() - v, statistics.variance(e)"),
        ("summary", "def bias_and_variance(e, v): return np.mean(e - v), np.var(e)"),
        ("histogram", PLOT + "plt.hist(e, 30, edgecolor='k', rwidth=0.8); plt.show()"),
        ("histogram", PLOT + "return plt.hist(e, 'auto', density=True, histtype='step')"),
        ("histogram", PLOT + "c, b = np.histogram(e, 20); plt.bar(b[:-1], c / c.sum(), 0.1)"),
        ("histogram", PLOT + "plt.stairs(*np.histogram(e, 20, (0, 3))); return plt.gca()"),
        ("histogram", PLOT + "plt.hist(e, orientation='horizontal'); plt.savefig('h.png')"),
        ("histogram", PLOT + "f = plt.figure(); plt.hist(e, log=True); plt.close(); return f"),
    ],
)
def test_simulation_styles(grade, part, code):
    verdict = grade(f"variance-simulation.{part}", IMPORTS + code)
    assert verdict.status == "correct", verdict.feedback
    assert bool(verdict.image) == (part == "histogram")


@pytest.mark.parametrize(
    ("part", "code"),
    [
        ("logistic-regression.fit", LOSS),
        ("logistic-regression.fit", STOCHASTIC),
        ("perceptron.train", LIST_PERCEPTRON),
        ("max-entropy.solve", CONSTRAINED),
        (
            "candy-quality.ecdf",
            "def ecdf(s, x): s.sort(); return s.searchsorted(x, 'right') / len(s)",
        ),
        (
            "dkw-guarantee.threshold",
            MARGIN + "return sorted(s)[int(q * len(s))] if q > 0 else -np.inf",
        ),
        (
            "dkw-guarantee.threshold",
            MARGIN + "return sorted(s)[int(q * len(s)) - 1] if q > 0 else -np.inf",
        ),
    ],
)
def test_other_styles(grade, part, code):
    verdict = grade(part, IMPORTS + code)
    assert verdict.status == "correct", verdict.feedback


@pytest.mark.parametrize(
    ("part", "code", "note"),
    [
        ("mle", "def mle(s): print(s.mean(), s.var())", "wrong_shape"),
        ("mle", "def mle(s): return str(s.mean()), str(s.var())", "wrong_type"),
        ("mle", "def mle(s): return s.mean(), math.nan", "not_a_number"),
        ("mle", "def mle(s): return 10**5000, 1", "wrong_type"),
        ("draw", "def draw(n, rng): rng.normal(size=n)", "returned_none"),
        ("draw", "def draw(n, rng): return rng.normal(size=5)", "wrong_shape"),
        ("draw", "def draw(n, rng): return np.sort(rng.normal(size=n))", "wrong_distribution"),
        ("draw", "def draw(n, rng): return [rng.normal()] * n", "constant"),
        ("simulate", "def simulate(n, t, rng): return np.full(t, np.inf)", "constant"),
        ("histogram", PLOT + "pass", "no_figure"),
        ("histogram", PLOT + "plt.hist(e, 1)", "too_few_bars"),
        ("histogram", PLOT + "plt.hist(e, cumulative=True)", "wrong_bars"),
        ("histogram", PLOT + "plt.hist(e**0.5)", "wrong_bars"),
        ("histogram", PLOT + "plt.bar(range(20), e[:20])", "wrong_bars"),
    ],
)
def test_slips(grade, part, code, note):
    verdict = grade(f"variance-simulation.{part}", IMPORTS + code)
    assert (verdict.status, verdict.note) == ("incorrect", note)


def test_the_expected_value_is_for_staff_only(grade):
    verdict = grade("variance-simulation.mle", "def mle(s): return s.mean(), 1")
    assert "4.66" in verdict.detail
    assert "4.66" not in verdict.feedback
