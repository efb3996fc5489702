---
submission_2001:
  :submitters:
  - :name: Student 1
    :sid: '00101'
    :email: student1@example.edu
  :created_at: 2030-02-03 12:05:06.123456000 Z
  :score: 50.0
  :status: processed
  :results:
    score: 50.0
    tests:
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.log-likelihood]}
    - {score: 2.0, max_score: 2.0, tags: [grades-mle.working]}
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.estimate]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.estimator]}
    - {score: 2.0, max_score: 2.0, tags: [variance-bias.working]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.expectation]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.states]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.matrix]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.day-three]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.long-run]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.matrix]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.step-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-steps]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.head-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-heads]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.two-step]}
    - {score: 2.0, max_score: 2.0, tags: [four-state-chain.balance-equations]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.stationary]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.discrete]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.continuous]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.formula]}
    - {score: 2.0, max_score: 2.0, tags: [poisson-clt.bound]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-clt.sample-size]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.why-markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chebyshev]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chernoff]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.exact]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.restricted-mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-low]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-mid]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-high]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.posterior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.beta-map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.uniform-prior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.pseudo-counts]}
    - {score: 0.0, max_score: 0.0, tags: [map-estimation.opinion]}
  :history: []
submission_2002:
  :submitters:
  - :name: Student 2
    :sid: '00102'
    :email: student2@example.edu
  :created_at: 2030-02-03 13:05:06.123456000 Z
  :score: 49.0
  :status: processed
  :results:
    score: 49.0
    tests:
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.log-likelihood]}
    - {score: 2.0, max_score: 2.0, tags: [grades-mle.working]}
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.estimator]}
    - {score: 0.0, max_score: 1.0, tags: [bernoulli-mle.estimate]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.estimator]}
    - {score: 2.0, max_score: 2.0, tags: [variance-bias.working]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.expectation]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.states]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.matrix]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.day-three]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.long-run]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.matrix]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.step-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-steps]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.head-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-heads]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.two-step]}
    - {score: 2.0, max_score: 2.0, tags: [four-state-chain.balance-equations]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.stationary]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.discrete]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.continuous]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.formula]}
    - {score: 2.0, max_score: 2.0, tags: [poisson-clt.bound]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-clt.sample-size]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.why-markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chebyshev]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chernoff]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.exact]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.restricted-mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-low]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-mid]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-high]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.posterior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.beta-map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.uniform-prior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.pseudo-counts]}
    - {score: 0.0, max_score: 0.0, tags: [map-estimation.opinion]}
  :history:
  - :submitters:
    - :name: Student 2
      :sid: '00102'
      :email: student2@example.edu
    :created_at: 2030-02-02 09:30:00.000000000 Z
    :score: 31.0
    :status: processed
    :results:
      score: 31.0
    :id: 1990
submission_2003:
  :submitters:
  - :name: Student 3
    :sid: '00103'
    :email: student3@example.edu
  :created_at: 2030-02-03 14:05:06.123456000 Z
  :score: 48.0
  :status: processed
  :results:
    score: 48.0
    tests:
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.log-likelihood]}
    - {score: 2.0, max_score: 2.0, tags: [grades-mle.working]}
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.estimate]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.estimator]}
    - {score: 2.0, max_score: 2.0, tags: [variance-bias.working]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.expectation]}
    - {score: 0.0, max_score: 1.0, tags: [variance-bias.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.states]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.matrix]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.day-three]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.long-run]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.matrix]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.step-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-steps]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.head-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-heads]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.two-step]}
    - {score: 2.0, max_score: 2.0, tags: [four-state-chain.balance-equations]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.stationary]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.discrete]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.continuous]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.formula]}
    - {score: 2.0, max_score: 2.0, tags: [poisson-clt.bound]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-clt.sample-size]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.why-markov]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.chebyshev]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chernoff]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.exact]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.restricted-mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-low]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-mid]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-high]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.posterior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.beta-map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.uniform-prior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.pseudo-counts]}
    - {score: 0.0, max_score: 0.0, tags: [map-estimation.opinion]}
  :history: []
submission_2004:
  :submitters:
  - :name: Student 4
    :sid: '00104'
    :email: student4@example.edu
  :created_at: 2030-02-03 15:05:06.123456000 Z
  :score: 47.0
  :status: processed
  :results:
    score: 47.0
    tests:
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.log-likelihood]}
    - {score: 2.0, max_score: 2.0, tags: [grades-mle.working]}
    - {score: 0.0, max_score: 1.0, tags: [grades-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.estimate]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.estimator]}
    - {score: 2.0, max_score: 2.0, tags: [variance-bias.working]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.expectation]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.states]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.matrix]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.day-three]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.long-run]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.matrix]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.step-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-steps]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.head-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-heads]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.two-step]}
    - {score: 2.0, max_score: 2.0, tags: [four-state-chain.balance-equations]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.stationary]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.discrete]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.continuous]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.formula]}
    - {score: 0.0, max_score: 2.0, tags: [poisson-clt.bound]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-clt.sample-size]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.why-markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chebyshev]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chernoff]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.exact]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.restricted-mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-low]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-mid]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-high]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.posterior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.beta-map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.uniform-prior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.pseudo-counts]}
    - {score: 0.0, max_score: 0.0, tags: [map-estimation.opinion]}
  :history: []
submission_2005:
  :submitters:
  - :name: Student 5
    :sid: '00105'
    :email: student5@example.edu
  :created_at: 2030-02-03 16:05:06.123456000 Z
  :score: 47.0
  :status: processed
  :results:
    score: 47.0
    tests:
    - {score: 0.0, max_score: 1.0, tags: [grades-mle.log-likelihood]}
    - {score: 2.0, max_score: 2.0, tags: [grades-mle.working]}
    - {score: 0.0, max_score: 1.0, tags: [grades-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.estimate]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.estimator]}
    - {score: 2.0, max_score: 2.0, tags: [variance-bias.working]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.expectation]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.states]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.matrix]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.day-three]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.long-run]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.matrix]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.step-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-steps]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.head-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-heads]}
    - {score: 0.0, max_score: 1.0, tags: [four-state-chain.two-step]}
    - {score: 2.0, max_score: 2.0, tags: [four-state-chain.balance-equations]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.stationary]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.discrete]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.continuous]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.formula]}
    - {score: 2.0, max_score: 2.0, tags: [poisson-clt.bound]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-clt.sample-size]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.why-markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chebyshev]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chernoff]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.exact]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.restricted-mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-low]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-mid]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-high]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.posterior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.beta-map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.uniform-prior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.pseudo-counts]}
    - {score: 0.0, max_score: 0.0, tags: [map-estimation.opinion]}
  :history: []
submission_2006:
  :submitters:
  - :name: Student 6
    :sid: '00106'
    :email: student6@example.edu
  :created_at: 2030-02-03 17:05:06.123456000 Z
  :score: 42.0
  :status: processed
  :results:
    score: 42.0
    tests:
    - {score: 0.0, max_score: 1.0, tags: [grades-mle.log-likelihood]}
    - {score: 2.0, max_score: 2.0, tags: [grades-mle.working]}
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.estimator]}
    - {score: 0.0, max_score: 1.0, tags: [bernoulli-mle.estimate]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.log-likelihood]}
    - {score: 0.0, max_score: 1.0, tags: [laplace-mle.estimator]}
    - {score: 2.0, max_score: 2.0, tags: [variance-bias.working]}
    - {score: 0.0, max_score: 1.0, tags: [variance-bias.expectation]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.states]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.matrix]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.day-three]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.long-run]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.matrix]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.step-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-steps]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.head-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-heads]}
    - {score: 0.0, max_score: 1.0, tags: [four-state-chain.two-step]}
    - {score: 2.0, max_score: 2.0, tags: [four-state-chain.balance-equations]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.stationary]}
    - {score: 0.0, max_score: 1.0, tags: [total-probability.discrete]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.continuous]}
    - {score: 0.0, max_score: 1.0, tags: [total-probability.formula]}
    - {score: 0.0, max_score: 2.0, tags: [poisson-clt.bound]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-clt.sample-size]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.why-markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chebyshev]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chernoff]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.exact]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.restricted-mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-low]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-mid]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-high]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.posterior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.beta-map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.uniform-prior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.pseudo-counts]}
    - {score: 0.0, max_score: 0.0, tags: [map-estimation.opinion]}
  :history: []
submission_2007:
  :submitters:
  - :name: Student 7
    :sid: '00107'
    :email: student7@example.edu
  :created_at: 2030-02-03 18:05:06.123456000 Z
  :score: 45.0
  :status: processed
  :results:
    score: 45.0
    tests:
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.log-likelihood]}
    - {score: 2.0, max_score: 2.0, tags: [grades-mle.working]}
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.log-likelihood]}
    - {score: 0.0, max_score: 1.0, tags: [poisson-mle.estimator]}
    - {score: 0.0, max_score: 1.0, tags: [bernoulli-mle.estimate]}
    - {score: 0.0, max_score: 1.0, tags: [bernoulli-mle.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.estimator]}
    - {score: 2.0, max_score: 2.0, tags: [variance-bias.working]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.expectation]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.states]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.matrix]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.day-three]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.long-run]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.matrix]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.step-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-steps]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.head-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-heads]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.two-step]}
    - {score: 2.0, max_score: 2.0, tags: [four-state-chain.balance-equations]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.stationary]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.discrete]}
    - {score: 0.0, max_score: 1.0, tags: [total-probability.continuous]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.formula]}
    - {score: 2.0, max_score: 2.0, tags: [poisson-clt.bound]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-clt.sample-size]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.why-markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chebyshev]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chernoff]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.exact]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.restricted-mle]}
    - {score: 0.0, max_score: 1.0, tags: [map-estimation.map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-low]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-mid]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-high]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.posterior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.beta-map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.uniform-prior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.pseudo-counts]}
    - {score: 0.0, max_score: 0.0, tags: [map-estimation.opinion]}
  :history: []
submission_2008:
  :submitters:
  - :name: Student 8
    :sid: '00108'
    :email: student8@example.edu
  - :name: Student 9
    :sid: '00109'
    :email: student9@example.edu
  :created_at: 2030-02-03 19:05:06.123456000 Z
  :score: 43.0
  :status: processed
  :results:
    score: 43.0
    tests:
    - {score: 1.0, max_score: 1.0, tags: [grades-mle.log-likelihood]}
    - {score: 2.0, max_score: 2.0, tags: [grades-mle.working]}
    - {score: 0.0, max_score: 1.0, tags: [grades-mle.estimator]}
    - {score: 0.0, max_score: 1.0, tags: [poisson-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-mle.estimator]}
    - {score: 1.0, max_score: 1.0, tags: [bernoulli-mle.estimate]}
    - {score: 0.0, max_score: 1.0, tags: [bernoulli-mle.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.log-likelihood]}
    - {score: 1.0, max_score: 1.0, tags: [laplace-mle.estimator]}
    - {score: 2.0, max_score: 2.0, tags: [variance-bias.working]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.expectation]}
    - {score: 1.0, max_score: 1.0, tags: [variance-bias.unbiased]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.states]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.matrix]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.day-three]}
    - {score: 1.0, max_score: 1.0, tags: [faulty-machine.long-run]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.matrix]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.step-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-steps]}
    - {score: 2.0, max_score: 2.0, tags: [three-tails.head-equations]}
    - {score: 1.0, max_score: 1.0, tags: [three-tails.expected-heads]}
    - {score: 0.0, max_score: 1.0, tags: [four-state-chain.two-step]}
    - {score: 2.0, max_score: 2.0, tags: [four-state-chain.balance-equations]}
    - {score: 1.0, max_score: 1.0, tags: [four-state-chain.stationary]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.discrete]}
    - {score: 1.0, max_score: 1.0, tags: [total-probability.continuous]}
    - {score: 0.0, max_score: 1.0, tags: [total-probability.formula]}
    - {score: 2.0, max_score: 2.0, tags: [poisson-clt.bound]}
    - {score: 1.0, max_score: 1.0, tags: [poisson-clt.sample-size]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.markov]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.why-markov]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.chebyshev]}
    - {score: 1.0, max_score: 1.0, tags: [tail-bounds.chernoff]}
    - {score: 0.0, max_score: 1.0, tags: [tail-bounds.exact]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.mle]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.restricted-mle]}
    - {score: 0.0, max_score: 1.0, tags: [map-estimation.map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-low]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-mid]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.prior-high]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.posterior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.beta-map]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.uniform-prior]}
    - {score: 1.0, max_score: 1.0, tags: [map-estimation.pseudo-counts]}
    - {score: 0.0, max_score: 0.0, tags: [map-estimation.opinion]}
  :history: []
