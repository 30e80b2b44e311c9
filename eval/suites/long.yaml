# Long contexts. A what-if prompt holds two series of this length.
version: 1
seed: 103
series: 144
length: [1024, 2048, 4096]
questions: 12
whatif_questions: 4
