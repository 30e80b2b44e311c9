# Open questions about systems, at ten levels: for any model, from the smallest to the best.
version: 1
seed: 1401
levels: 0-9
sets: [6, 4, 3, 3, 3, 2]
fingerprint:  # of each level
  0: "2f67f97fb3916c5c"
  1: "f573cbe80cf4d1b6"
  2: "e9743de690b84cf4"
  3: "c92dfe2c33cbea45"
  4: "41fbf4e42ad0af00"
  5: "f0c6dae1a9f2de2c"
  6: "95a23f578ef45cd3"
  7: "d64c38b3948bc791"
  8: "e83cad0410a1d233"
  9: "7fe7b9e89ed7cbb5"
