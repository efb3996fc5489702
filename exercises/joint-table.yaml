schema: 1
title: Marginals from a joint table
statement: |
  The table gives the joint probabilities of $X$ and $Y$. Its columns are the values
  $x_1, \dots, x_{ {{columns}} }$ from left to right, and its rows are $y_1, \dots, y_{ {{rows}} }$ from
  top to bottom.
  $$\frac{1}{ {{total}} } {{weights}}$$
params:
  weights: [[4, 2, 1, 1], [2, 4, 1, 1], [2, 2, 2, 2], [8, 0, 0, 0]]
draw:
  weights:
    - [[1, 3, 2, 2], [4, 0, 1, 1], [2, 2, 6, 2], [3, 1, 2, 0]]
    - [[6, 1, 0, 1], [2, 2, 3, 5], [1, 0, 2, 1], [3, 3, 1, 1]]
    - [[2, 5, 1, 2], [0, 4, 3, 1], [1, 6, 2, 3], [3, 1, 4, 2]]
    - [[3, 0, 2, 7], [1, 2, 2, 1], [4, 1, 0, 5], [2, 3, 4, 3]]
    - [[5, 2, 8, 1], [3, 3, 4, 0], [1, 6, 2, 5], [2, 1, 6, 1]]
    - [[1, 1, 2, 0], [3, 0, 1, 2], [2, 1, 4, 1], [0, 1, 1, 0]]
parts:
  marginal-x:
    kind: vec
    facts: [distribution]
    ask: Give the marginal distribution of $X$, starting with $P(X = x_1)$.
    solution: Add up each column, to get ${{marginal-x}}$.
    mistakes:
      - answer: "{{marginal-y}}"
        hint: Which cells of the table make up the event $X = x_1$?
  marginal-y:
    kind: vec
    facts: [distribution]
    ask: Give the marginal distribution of $Y$, starting with $P(Y = y_1)$.
    solution: Add up each row, to get ${{marginal-y}}$.
    mistakes:
      - answer: "{{marginal-x}}"
        hint: Which cells of the table make up the event $Y = y_1$?
