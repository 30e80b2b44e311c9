# The suite to publish: two families from every test scenario.
version: 2
fingerprint: "227e4e2c9f39fb63"
seed: 102
series: 288
length: [96, 128, 192, 256]
questions: 24
whatif_questions: 4
