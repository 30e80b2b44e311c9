# The suite to publish: two families from every test scenario.
version: 1
fingerprint: "d4b794166ff5d3bf"
seed: 102
series: 288
length: [96, 128, 192, 256]
questions: 24
whatif_questions: 8
