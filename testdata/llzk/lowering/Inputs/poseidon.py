"""Prints the witness of examples/poseidon.llzk for a file of inputs, from that file's description."""
import hashlib, itertools, json, sys

P = 2**31 - 2**27 + 1
digests = (hashlib.sha256(f"weft {n}".encode()).digest() for n in itertools.count())
constants = (int.from_bytes(digest[:4], "big") % P for digest in digests)
matrix = [[1 + (i + 2) * (i == j) for j in range(16)] for i in range(16)]

state = [int(x) for x in json.load(open(sys.argv[1]))["state"]]
for boxes in [16] * 4 + [1] * 13 + [16] * 4:
    state[:boxes] = [pow(x + next(constants), 7, P) for x in state[:boxes]]
    state = [sum(m * x for m, x in zip(row, state)) % P for row in matrix]
print(json.dumps({"out": [str(x) for x in state]}, indent=2))
