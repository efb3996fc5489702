schema: 1
title: More draws bring the empirical distribution closer
statement: |
  Let $\hat{p}_n$ be the share of ones among the first $n$ of a sequence of independent
  Bernoulli($p$) draws. The Kullback–Leibler divergence of a distribution $Q$ from $P$ is
  $\sum_x Q(x) \log(Q(x)/P(x))$, with $0 \log 0 = 0$. Write $D(q)$ for the divergence of
  Bernoulli($q$) from Bernoulli($p$), and $K_n = E[D(\hat{p}_n)]$.

  In a proof, use only blocks that are right, each after the blocks whose results it uses.
parts:
  one-draw:
    kind: expr
    symbols: {p: probability}
    ask: Find $K_1$.
    solution: |
      With chance $p$ the draw is 1 and $D(1) = -\log p$. Otherwise $D(0) = -\log(1 - p)$. So
      $K_1 = {{one-draw}}$, the entropy of one draw.
    facts: [nonnegative]
    mistakes:
      - answer: p*log(p) + (1 - p)*log(1 - p)
        hint: A divergence is never negative.
      - answer: "0"
        hint: The expectation cannot be moved inside the divergence.
      - answer: -p*log(p)
        hint: The draw can be 0 too.
      - answer: -log(p) - log(1 - p)
        hint: Weight each outcome by its chance.
      - answer: -p*log2(p) - (1 - p)*log2(1 - p)
        hint: Logarithms are natural here.
  doubling:
    kind: order
    points: 2
    ask: |
      Split $2n$ draws into two halves, whose shares of ones are $U$ and $V$. Prove that
      $K_{2n} \le K_n$.
    steps:
      halves: The halves have the same size, so $\hat{p}_{2n} = (U + V)/2$.
      convex: The function $D$ is convex on $[0, 1]$, because $t \log t$ is convex.
      jensen: >-
        Applying this shape of $D$ to that average, $D(\hat{p}_{2n}) \le (D(U) + D(V))/2$.
      alike: Each half is a sample of size $n$, so $E[D(U)] = E[D(V)] = K_n$.
      conclude: Taking expectations in the inequality, $K_{2n} \le (K_n + K_n)/2 = K_n$.
    after:
      jensen: [halves, convex]
      conclude: [jensen, alike]
    distractors:
      concave: The function $D$ is concave on $[0, 1]$, because the logarithm is concave.
      equal: Each half is a sample of size $n$, so $U = V$.
      pointwise: A larger sample is always closer to the truth, so $D(\hat{p}_{2n}) \le D(U)$.
    hints:
      concave: Sketch D. Where is it least?
      equal: Having the same distribution is not the same as being equal.
      pointwise: The first half may be just right, and the second unlucky.
    solution: |
      The whole share is the average of the two halves' shares. By convexity its divergence is at
      most the average of theirs, and each of those has mean $K_n$.
  step:
    kind: order
    points: 3
    ask: |
      Among $n + 1$ draws, let $U_j$ be the share of ones when draw $j$ is left out. Prove that
      $K_{n+1} \le K_n$.
    steps:
      average: >-
        Each draw counts in exactly $n$ of these shares, so
        $\hat{p}_{n+1} = \frac{1}{n+1} \sum_j U_j$.
      convex: The function $D$ is convex on $[0, 1]$, because $t \log t$ is convex.
      jensen: >-
        Applying this shape of $D$ to that average,
        $D(\hat{p}_{n+1}) \le \frac{1}{n+1} \sum_j D(U_j)$.
      alike: Each $U_j$ comes from $n$ independent draws, so $E[D(U_j)] = K_n$.
      conclude: >-
        Taking expectations in the inequality, $K_{n+1} \le \frac{1}{n+1} \sum_j K_n = K_n$.
    after:
      jensen: [average, convex]
      conclude: [jensen, alike]
    distractors:
      divisor: >-
        Each draw counts in exactly $n$ of these shares, so $\hat{p}_{n+1} = \frac{1}{n} \sum_j U_j$.
      independent: Each $U_j$ leaves out a different draw, so $U_1, \dots, U_{n+1}$ are independent.
      inside: Each $U_j$ has mean $p$, so $E[D(U_j)] = D(p) = 0$.
    hints:
      divisor: Try a sample of ones only.
      independent: How many draws do two of these shares have in common?
      inside: An expectation passes inside linear functions. Is D linear?
    solution: |
      The whole share is the average of the $n + 1$ shares that leave one draw out. Convexity and
      linearity of expectation do the rest, and neither needs those shares to be independent.
