schema: 1
title: Tail bounds, maximum likelihood and Markov chains
feedback: hints
exercises:
  - grades-mle
  - poisson-mle
  - bernoulli-mle
  - laplace-mle
  - variance-bias
  - faulty-machine
  - three-tails
  - four-state-chain
  - total-probability
  - poisson-clt
  - tail-bounds
  - map-estimation
