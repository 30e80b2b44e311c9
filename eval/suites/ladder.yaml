# Open questions about systems, at ten levels: for any model, from the smallest to the best.
version: 1
seed: 1401
levels: 0-9
sets: [6, 4, 3, 3, 3, 2]
fingerprint:  # of each level
  0: "2f67f97fb3916c5c"
  1: "feb945c6c3d9a70b"
  2: "e9743de690b84cf4"
  3: "c92dfe2c33cbea45"
  4: "a900d40819ab8a91"
  5: "90db2ca06f394ce8"
  6: "01882f5949f9c0bd"
  7: "5a00abeca1741374"
  8: "e83cad0410a1d233"
  9: "7fe7b9e89ed7cbb5"
