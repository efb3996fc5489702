schema: 1
title: Simulating the variance estimator
statement: |
  One trial draws {{n}} independent values from the standard normal distribution and computes the
  maximum likelihood estimates of their mean and variance, treating both as unknown. Run
  {{trials}} trials, look at how the variance estimates are spread, and compare with theory.
params: {n: 5, trials: 10000}
draw: {n: [4, 6, 7, 8, 9, 10]}
parts:
  shape:
    kind: one
    choices: [normal, chi-squared, uniform, exponential]
    ask: Up to a scale factor, which distribution do the variance estimates follow?
    solution: |
      By Cochran's theorem, the sum of squared deviations from the sample mean is chi-squared with
      ${{n}} - 1$ degrees of freedom. The estimate is that sum divided by {{n}}.
    mistakes:
      - answer: normal
        hint: >-
          More trials make the histogram smoother, but each estimate still rests on a small sample.
      - answer: uniform
        hint: Are the bars of your histogram all about the same height?
      - answer: exponential
        hint: Is the tallest bar of your histogram the one next to zero?
  theory-bias:
    kind: num
    ask: What is the exact bias of the variance estimate, its expectation less the true variance?
    solution: |
      The sum of squared deviations has mean ${{n}} - 1$, so the estimate has mean ${{expectation}}$
      and bias ${{theory-bias}}$.
    mistakes:
      - answer: "0"
        hint: The deviations are measured from a mean that was fitted to the same values.
      - answer: "{{expectation}}"
        hint: A bias compares the estimate with the true variance.
  theory-variance:
    kind: num
    facts: [variance]
    ask: What is the exact variance of the variance estimate?
    solution: |
      A chi-squared variable has a variance of twice its degrees of freedom, and dividing it by
      {{n}} divides that by ${{n}}^2$. This gives ${{theory-variance}}$.
    mistakes:
      - answer: "2/({{n}} - 1)"
        hint: Which divisor does the maximum likelihood estimate use?
      - answer: "2/{{n}}"
        hint: The mean is estimated too, and the sample is small.
      - answer: "{{mean_squared_error}}"
        hint: A variance measures spread about the estimate's own mean.
