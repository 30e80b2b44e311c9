# The question of the kind `mechanism`, and the captions of its series. A question gives all that a reader needs.
lookalike-question:
  train:
    - >-
      {law} Each of the four changes below was made in one go, kept for {span} and undone in one go, at separate times.
      On average, each moved the readings {up} by about as much as the others. Which was the {nth} to be made, in force
      from {first} to {last}?
    - >-
      {law} The record has four stretches of {span}, and a different one of these changes applies in full throughout
      each. All four push the average reading {up} by a like amount. Which applies in the {nth} stretch, from {first} to
      {last}?
  validation:
    - >-
      {law} These four changes took turns. Each was switched on outright, and switched off again after {span}, and each
      sent the mean {up} by a similar amount. Which had the {nth} turn, from {first} to {last}?
  test:
    - >-
      {law} All four of these changes happened, one at a time. Each was made all at once and reversed all at once after
      {span}, and each took the average reading {up} by roughly the same amount. Which came {nth}, from {first} through
      {last}?
    - >-
      {law} The readings go {up} in four episodes of {span}, each time by about the same amount on average. Each episode
      has a different one of these causes, which is fully in place from its start to its end. What caused the {nth}
      episode, from {first} through {last}?
lookalike-stretch:
  train: ["{at}, {cause}; this is undone after {last}.", "{at}, {cause}, and it stays so until {last}."]
  validation: ["{at}, {cause}; that lasts up to {last}."]
  test: ["{at}, {cause}; this holds through {last}."]
