# The suite to publish: two families from every test scenario.
version: 2
fingerprint: "cca5ea7dd4c7eba6"
seed: 102
series: 288
length: [96, 128, 192, 256]
questions: 24
whatif_questions: 4
