schema: 1
title: Four ways to bound a tail
statement: |
  Let $X$ be Binomial({{n}}, {{p}}). Each part is about $P(X \ge {{threshold}})$.
params: {n: 6, p: 0.4, threshold: 4}
draw: {n: [6, 7, 8], p: [0.3, 0.35, 0.4]}
parts:
  markov:
    kind: num
    ask: What bound does Markov's inequality give?
    solution: $E[X]/{{threshold}} = {{markov}}$.
    mistakes:
      - {answer: "{{p}}/{{threshold}}", hint: "The mean of X is not the chance of one success."}
  why-markov:
    kind: one
    choices: [nonnegative, discrete, symmetric, independent]
    ask: Which property of $X$ lets Markov's inequality apply?
