schema: 1
title: Logistic regression
statement: |
  Each of $n$ independent examples has a real feature $x_i$ and a label $y_i$ that is $+1$ or $-1$.
  With weight $w$ and offset $b$, the model gives the label $+1$ the chance
  $$\frac{1}{1 + e^{-(w x_i + b)}}.$$
symbols:
  n: count
  x: {size: n}
  y: {domain: sign, size: n}
  w: real
  b: real
parts:
  loss:
    kind: expr
    points: 2
    facts: [nonnegative]
    ask: Write the negative log-likelihood of all $n$ labels, as a total and not an average.
    solution: |
      With $s_i = w x_i + b$, the label $-1$ has chance $1 - 1/(1 + e^{-s_i}) = 1/(1 + e^{s_i})$. So
      either label has chance $1/(1 + e^{-y_i s_i})$, and the loss is $${{loss}}.$$
    mistakes:
      - answer: sum(log(1 + exp(y_i*(w*x_i + b))))
        hint: Should an example that the model gets right with confidence cost much or little?
      - answer: sum(log(1 + exp(w*x_i + b)) - y_i*(w*x_i + b))
        hint: The labels here are not zeros and ones.
      - answer: sum(log(1 + exp(-y_i*w*x_i + b)))
        hint: Check that your chances for the two labels add up to 1 when the offset is not zero.
      - answer: sum(log(1 + exp(-(w*x_i + b))))
        hint: The likelihood is the chance of the labels that were seen, and some may be negative.
