# The suite to publish: two families from every test scenario.
version: 2
fingerprint: "a8454bc6a4022ff3"
seed: 102
series: 288
length: [96, 128, 192, 256]
questions: 24
whatif_questions: 4
