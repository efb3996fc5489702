schema: 1
title: Estimating the life of light bulbs
statement: |
  The lifetimes $x_1, \dots, x_n$ of $n \ge 2$ light bulbs are modelled as independent draws from a
  normal distribution whose mean $\mu$ and variance $\sigma^2$ are both unknown.
symbols:
  n: count
  x: {domain: real, size: n}
constraints: [n >= 2]
parts:
  mean:
    kind: expr
    ask: Give the usual unbiased estimator of the mean.
    solution: The total has expectation $n\mu$, so ${{mean}}$ is unbiased.
    mistakes:
      - answer: sum(x_i)
        hint: What is the expectation of the total?
      - answer: sum(x_i)/(n - 1)
        hint: Work out the expectation of your estimator.
      - answer: (max(x) + min(x))/2
        hint: The usual estimator gives every bulb the same weight.
  variance:
    kind: expr
    points: 2
    ask: Give the usual unbiased estimator of the variance.
    solution: |
      The squared deviations from the sample mean add up to $\sum_i x_i^2 - n\bar{x}^2$, whose
      expectation is $n(\sigma^2 + \mu^2) - (\sigma^2 + n\mu^2) = (n - 1)\sigma^2$. So
      ${{variance}}$ is unbiased.
    facts: [variance]
    mistakes:
      - answer: sum((x_i - xbar)^2)/n
        hint: That is the maximum likelihood estimator. Work out its expectation.
      - answer: sum((x_i - xbar)^2)/n - 1
        hint: Check how your brackets were read.
      - answer: sum(x_i - xbar)/(n - 1)
        hint: As it was read, this is zero for every sample.
      - answer: sqrt(sum((x_i - xbar)^2)/(n - 1))
        hint: That estimates the standard deviation.
      - answer: sum(x_i^2)/(n - 1)
        hint: The mean need not be zero.
