# Frames of questions. What each kind asks for is named in its own definition.
ask:
  train: ["What is {what}?", "Find {what}.", "Which option gives {what}?"]
  validation: ["Select {what}."]
  test: ["Which of these is {what}?", "Identify {what}."]
pick:
  train: ["Among these options, which is {what}?", "From the options, pick {what}."]
  validation: ["Out of these four, select {what}."]
  test: ["Of these four, which is {what}?"]
during:
  train: ["from {first} to {last} inclusive", "between {first} and {last} (both included)"]
  validation: ["in the stretch from {first} to {last}"]
  test: ["from {first} through {last}"]
etiology:
  train: ["Which of these happened?", "Which event produced this series?", "What best explains this series?"]
  validation: ["Which account fits these readings?"]
  test: ["Which of these caused what the series shows?", "Which description matches the series?"]
