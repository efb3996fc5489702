schema: 1
title: Learning theory
feedback: hints
exercises:
  - indicator-risk
  - perceptron
  - max-entropy
  - chernoff-bounds
  - bernoulli-erm
  - convergence
  - kl-monotone
