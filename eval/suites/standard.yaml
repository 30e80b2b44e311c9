# The suite to publish: two families from every test scenario.
version: 1
fingerprint: "a7036921ca22e223"
seed: 102
series: 288
length: [96, 128, 192, 256]
questions: 24
whatif_questions: 8
