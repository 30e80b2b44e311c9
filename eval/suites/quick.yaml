# A few minutes for a small model on a laptop: one short family from each of 10 test scenarios.
version: 2
fingerprint: "3720c95950c082d5"
seed: 101
series: 40
length: [64]
questions: 8
whatif_questions: 2
