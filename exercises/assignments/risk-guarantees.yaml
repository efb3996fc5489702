schema: 1
title: Risk and guarantees
feedback: hints
exercises:
  - exponential-lifetime
  - light-bulbs
  - candy-quality
  - dkw-guarantee
  - hoeffding
