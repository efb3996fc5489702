schema: 1
title: Indicators and the risk of a set
statement: |
  Let $X$ be a random point. The indicator $1_S(X)$ of a set $S$ is 1 when $X \in S$, and 0 otherwise.
  We model a set $A$ by a set $B$, at the loss $L(X) = |1_A(X) - 1_B(X)|$. The *risk* is the expected
  loss. The point lies in $A$ with chance $p_A$, in $B$ with chance $p_B$, and in both with chance
  $p_{AB}$.

  In a proof, use only blocks that are right, each after the blocks whose results it uses.
parts:
  expectation:
    kind: order
    points: 2
    ask: Prove that $E[1_S(X)] = P(X \in S)$ for every set $S$.
    steps:
      values: The random variable $1_S(X)$ takes no values but 0 and 1.
      weighted: >-
        Weighting those two values by their chances,
        $E[1_S(X)] = 0 \cdot P(1_S(X) = 0) + 1 \cdot P(1_S(X) = 1)$.
      event: The event $1_S(X) = 1$ is the same as the event $X \in S$.
      conclude: >-
        Dropping the zero term and putting the one event for the other, $E[1_S(X)] = P(X \in S)$.
    after:
      weighted: [values]
      conclude: [weighted, event]
    distractors:
      even: The values 0 and 1 are equally likely, so each has chance $1/2$.
      inside: An expectation passes inside any function, so $E[1_S(X)] = 1_S(E[X])$.
      complement: The event $1_S(X) = 0$ is the same as the event $X \in S$.
    hints:
      even: Two outcomes need not be equally likely.
      inside: An expectation passes inside linear functions. Is an indicator linear?
      complement: Read the definition of the indicator again.
    solution: |
      The mean of a variable that is 0 or 1 is the chance that it is 1, and the indicator is 1
      exactly when $X \in S$.
  risk:
    kind: expr
    symbols: {p_A: probability, p_B: probability, p_AB: probability}
    constraints: [p_AB <= p_A, p_AB <= p_B, p_AB >= p_A + p_B - 1]
    ask: Give the risk in terms of $p_A$, $p_B$ and $p_{AB}$.
    solution: |
      The loss is 1 in $A$ alone, which has chance $p_A - p_{AB}$, and in $B$ alone, which has chance
      $p_B - p_{AB}$. Elsewhere it is 0. So the risk is ${{risk}}$.
    facts:
      - probability
      - holds: answer = 0
        when: {p_A: 1/2, p_B: 1/2, p_AB: 1/2}
        hint: What is the risk of modelling a set by itself?
    mistakes:
      - answer: p_A + p_B - p_AB
        hint: What is the loss at a point that lies in both sets?
      - answer: p_A + p_B
        hint: What is the loss at a point that lies in both sets?
      - answer: p_A + p_B - 2*p_A*p_B
        hint: The two sets need not be independent.
      - answer: abs(p_A - p_B)
        hint: Two different sets can have the same chance.
      - answer: p_A - p_AB
        hint: The model can be wrong in two ways.
  risk-proof:
    kind: order
    points: 2
    ask: |
      Prove that the risk is $P(X \in A \triangle B)$, where
      $A \triangle B = (A \setminus B) \cup (B \setminus A)$ is the symmetric difference.
    steps:
      missed: On $A \setminus B$ the indicators are 1 and 0, so the loss is 1.
      extra: On $B \setminus A$ the indicators are 0 and 1, so the loss is 1.
      agree: On $A \cap B$ and outside $A \cup B$ the indicators are equal, so the loss is 0.
      indicator: These cases cover every point, so $L(X) = 1_{A \triangle B}(X)$.
      conclude: >-
        The mean of an indicator is the chance of its set, so $E[L(X)] = P(X \in A \triangle B)$.
    after:
      indicator: [missed, extra, agree]
      conclude: [indicator]
    distractors:
      union: These cases cover every point, so $L(X) = 1_{A \cup B}(X)$.
      negative: On $B \setminus A$ the indicators are 0 and 1, so the loss is $-1$.
      linear: By linearity, $E|1_A(X) - 1_B(X)| = |E[1_A(X)] - E[1_B(X)]|$.
    hints:
      union: Compare the two sides at a point that lies in both sets.
      negative: Read the definition of the loss again.
      linear: The absolute value is not linear.
    solution: |
      Going through the cases shows that the loss is itself the indicator of $A \triangle B$, and the
      mean of an indicator is the chance of its set.
