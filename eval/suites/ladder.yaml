# Open questions about systems, at ten levels: for any model, from the smallest to the best.
version: 1
seed: 1401
levels: 0-9
sets: [6, 4, 3, 3, 3, 2]
fingerprint:  # of each level
  0: "2f67f97fb3916c5c"
  1: "7f0e1527838a1776"
  2: "95536f772c0dd6cc"
  3: "5b2a82d8d5e7b3c8"
  4: "23be2bc6895736ee"
  5: "2427ea6383e702b3"
  6: "669394be2b6b86b2"
  7: "b83620b80fad55b6"
  8: "5728900e7b6404ee"
  9: "26d4d2ccaac3cf9f"
