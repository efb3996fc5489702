schema: 1
title: The mean of the variance estimator
statement: |
  The sample $x_1, \dots, x_n$ is drawn independently from a normal distribution with mean $\mu$
  and standard deviation $\sigma$, both unknown. With $\bar x$ for the sample mean, the maximum
  likelihood estimator of the variance is
  $$\hat\sigma^2 = \frac{1}{n}\sum_{i=1}^n (x_i - \bar x)^2.$$
symbols:
  n: count
  x: {size: n}
  mu: real
  sigma: positive
parts:
  working:
    kind: chain
    points: 2
    ask: >
      Show step by step that $\frac{1}{n}\sum_i (x_i - \bar x)^2$ equals
      $\frac{1}{n}\sum_i x_i^2 - \bar x^2$.
    solution: Expand the square, split the sum, and use $\sum_i x_i = n\bar x$.
  expectation:
    kind: expr
    ask: Find $E[\hat\sigma^2]$.
    facts:
      - nonnegative
      - {holds: answer = 0, when: {n: 1}, hint: 'What is the estimate from a sample of one?'}
    solution: >
      $E[x_i^2] = \sigma^2 + \mu^2$ and $E[\bar x^2] = \sigma^2/n + \mu^2$. Their difference is
      ${{expectation}}$.
    mistakes:
      - answer: sigma^2
        hint: $\bar x$ is random too, so $E[\bar x^2]$ is not $\mu^2$.
      - answer: -sigma^2/n
        hint: An average of squares cannot have a negative expectation. Did you subtract something?
      - answer: n*sigma^2/(n - 1)
        hint: Try your formula on a sample of one.
  unbiased:
    kind: y/n
    ask: Is $\hat\sigma^2$ an unbiased estimator of $\sigma^2$?
    solution: Its expectation falls short of $\sigma^2$ by $\sigma^2/n$, whatever $n$ is.
    mistakes:
      - answer: yes
        hint: Unbiased is a claim about every sample size, not about the limit.
