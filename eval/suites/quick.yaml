# A few minutes for a small model on a laptop: one short family from each of 12 test scenarios.
version: 1
seed: 101
series: 48
length: [64]
questions: 8
whatif_questions: 3
