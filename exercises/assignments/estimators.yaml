schema: 1
title: Independence, priors and estimators
feedback: hints
exercises:
  - independence-rules
  - dirichlet-map
  - poisson-estimator
  - first-ten-estimator
  - uniform-estimator
  - normal-estimator
  - variance-simulation
