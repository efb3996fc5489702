schema: 1
title: A coin whose bias is random
statement: |
  A coin is picked at random and flipped once. Its chance of heads is a random variable $X$, so
  that $P(\text{heads} \mid X = x) = x$.
params: {top: 1}
draw: {top: [1, 9/10, 4/5, 3/4, 2/3, 3/5, 1/2, 2/5]}
parts:
  discrete:
    kind: expr
    symbols: {n: count}
    ask: >
      Let $n \ge 1$ be a whole number. Find $P(\text{heads})$ when $X$ is equally likely to be any
      of the evenly spaced values $0, {{spacing}}, \dots, {{top}}$.
    facts: [probability]
    solution: >
      Each of the $n + 1$ values has chance $1/(n + 1)$, and $0 + 1 + \dots + n = n(n + 1)/2$. So
      the values average to ${{discrete}}$, whatever $n$ is.
    mistakes:
      - answer: '{{top}}*(n + 1)/(2*n)'
        hint: Count the values that $X$ can take. Did you include 0?
      - answer: 1/(n + 1)
        hint: That is the chance of one value of $X$. Weigh each value by its chance of heads.
  continuous:
    kind: num
    ask: Find $P(\text{heads})$ when $X$ is uniform on the interval $[0, {{top}}]$.
    facts: [probability]
    solution: Integrating $x$ against the uniform density gives ${{continuous}}$.
    mistakes:
      - answer: '1'
        hint: That is the integral of the density alone. Where is the chance of heads?
      - answer: '{{top}}^2/3'
        hint: That is the chance of two heads in two flips.
  formula:
    kind: expr
    symbols:
      x: real
      f:  # Real densities, so that dividing by their integral changes nothing.
        domain: nonnegative
        examples: ["16/(pi*(4 + (t - 1/2)^2)^2)", "54/(pi*(9 + (t + 1)^2)^2)"]
      g:
        domain: nonnegative
        examples: ["3/(5 + (t + 1/3)^2)", "(1 + t^2/2)/(7 + (t - 1)^2)", "4/(9 + t^2) + 1/5"]
    ask: >
      Now let $X$ be any random variable with a density $f(x)$ on the real line, let $E$ be an
      event, and write $g(x) = P(E \mid X = x)$. Express $P(E)$ in terms of $f$ and $g$.
    solution: Average the conditional chance over the distribution of $X$.
    mistakes:
      - answer: integrate(f(x)*g(x), (x, 0, 1))
        hint: Which values can $X$ take now?
      - answer: integrate(x*f(x)*g(x), (x, -oo, oo))
        hint: For the coin, $x$ was the conditional chance. What plays that role here?
