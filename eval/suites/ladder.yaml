# Open questions about systems, at ten levels: for any model, from the smallest to the best.
version: 1
seed: 1401
levels: 0-9
sets: [6, 4, 3, 3, 3, 2]
fingerprint:  # of each level
  0: "2f67f97fb3916c5c"
  1: "c15524fed1c5f9c0"
  2: "c503e02ee09eae10"
  3: "e35e94d5092960d4"
  4: "1e8f5dfb7890f832"
  5: "fc38cd78bcee819c"
  6: "aaee5f988dfce3eb"
  7: "a68fe85f10fde738"
  8: "43c8804d87eca132"
  9: "8be0599e97fa9213"
