schema: 1
title: A uniform point in an interval
statement: $X$ is uniformly distributed on $[0, a]$. In both parts, $0 < x < a$.
symbols: {a: positive, x: positive}
constraints: [x < a]
parts:
  cdf:
    kind: expr
    facts: [{is: cdf, in: x, between: [0, a]}]
    ask: Find the cumulative distribution function of $X$ at $x$.
    solution: |
      $P(X \le x)$ is the share of the interval that lies to the left of $x$, which is ${{cdf}}$.
    mistakes:
      - answer: 1 - x/a
        hint: Should a cumulative distribution function rise or fall?
      - answer: x
        hint: The interval need not have length 1.
  density:
    kind: expr
    facts: [{is: density, in: x, between: [0, a]}]
    follow_through: {from: cdf}
    ask: Find the density of $X$ at $x$.
    solution: The density is the derivative of the cumulative distribution function, ${{density}}$.
    mistakes:
      - answer: x/a
        hint: Does a uniform distribution favour one end of its interval?
      - answer: "1"
        hint: What must the area under a density be?
