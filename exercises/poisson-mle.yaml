schema: 1
title: Estimating a Poisson rate
statement: |
  The counts $x_1, \dots, x_n$ are drawn independently from a Poisson distribution with unknown
  mean $\theta > 0$.
symbols:
  n: count
  x: {domain: natural, size: n}
  theta: positive
parts:
  log-likelihood:
    kind: expr
    up_to_constant: [theta]
    ask: Write the log-likelihood of $\theta$.
    solution: Each count has chance $e^{-\theta}\theta^{x_i}/x_i!$. Add up the logarithms.
    mistakes:
      - {answer: sum(x_i)*log(theta) - theta, hint: Every count brings its own exponential factor.}
  estimator:
    kind: expr
    ask: Find the maximum likelihood estimator of $\theta$.
    solution: Setting the derivative to zero gives $\hat\theta = {{estimator}}$.
