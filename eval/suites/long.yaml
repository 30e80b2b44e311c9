# Long contexts: two families from each test scenario that allows them. A what-if prompt holds two series of this length.
version: 2
fingerprint: "6be89645883e45a2"
seed: 103
series: 128
length: [1024, 2048, 4096]
questions: 12
whatif_questions: 2
