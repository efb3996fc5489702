schema: 1
title: Probability basics
feedback: hints
exercises:
  - die-events
  - two-kings
  - allergy
  - two-coins
  - uniform-interval
  - joint-table
  - bernoulli-sum
  - moment-rules
  - named-distributions
  - sample-mean
  - binomial-mle
  - logistic-regression
