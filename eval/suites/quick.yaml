# A few minutes for a small model on a laptop: one short family from each of 10 test scenarios.
version: 1
fingerprint: "da6e3a778dca9a91"
seed: 101
series: 40
length: [64]
questions: 8
whatif_questions: 4
