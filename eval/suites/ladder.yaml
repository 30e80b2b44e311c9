# Open questions about systems, at ten levels: for any model, from the smallest to the best.
version: 1
seed: 1401
levels: 0-9
sets: [6, 4, 3, 3, 3, 2]
fingerprint:  # of each level
  0: "2f67f97fb3916c5c"
  1: "9b9b01edc1fe1eb0"
  2: "21714d0252b24ff5"
  3: "eb593788c4930f38"
  4: "343152c0b9c36e6a"
  5: "18ec76bd9d1984e8"
  6: "55b74e3fb85c076f"
  7: "c93c8a39b0090545"
  8: "770e80e3cfc7b274"
  9: "483892e4d1f47e98"
