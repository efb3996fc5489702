schema: 1
title: Tail bounds, maximum likelihood and Markov chains
feedback: hints
exercises:
  - poisson-mle
  - tail-bounds
