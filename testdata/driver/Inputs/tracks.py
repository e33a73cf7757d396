"""tracks.py TRACE: checks that a trace is well formed, and prints the totals of its tracks."""
import json
import sys
from collections import Counter, defaultdict

trace = json.load(open(sys.argv[1], encoding="utf-8"))
assert trace["otherData"]["format"] == 1
names, slices, counters = {}, defaultdict(list), defaultdict(Counter)
samples = {}
for event in trace["traceEvents"]:
    if event["ph"] == "M":
        assert names.setdefault((event["name"], event["tid"]), event) is event
    elif event["ph"] == "X":
        slices[event["tid"]].append((event["ts"], event["dur"], event["name"]))
    else:
        # A counter keeps its value until its next sample, and a window has 32 cycles.
        assert event["ph"] == "C"
        key = event["pid"], event["name"]
        since, values = samples.get(key, (0, {}))
        for name, value in values.items():
            counters[event["pid"]][name] += value * -((since - event["ts"]) // 32)
        samples[key] = event["ts"], event["args"]
assert not any(any(values.values()) for _, values in samples.values())

totals = Counter()
for (kind, tid), event in names.items():
    if kind == "process_name":
        print("process", event["args"]["name"], *(f"{k}={v}" for k, v in counters[tid].items()))
        continue
    own, cycles = sorted(slices.pop(tid, [])), Counter()
    assert all(a[0] + a[1] <= b[0] for a, b in zip(own, own[1:])), "slices overlap"
    for _, duration, name in own:
        cycles[name] += duration
    totals += cycles
    print(event["args"]["name"], f"slices={len(own)}", *(f"{k}={v}" for k, v in sorted(cycles.items())))
assert not slices, "a track has no name"
print(f"total: {totals['launch']} cycles, {totals['firing']} firings")
