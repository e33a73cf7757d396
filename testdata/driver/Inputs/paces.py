"""paces.py LOG STATS TRIPS KERNEL...: each kernel took the cycles an iteration that the summary says."""
import json
import re
import sys

log, stats, trips, *kernels = sys.argv[1:]
said = dict(re.findall(r"weftc: (\w+): the loop at \S+ takes ([\d.]+) cycle", open(log).read()))
cycles = {kernel["name"]: kernel["cycles"] for kernel in json.load(open(stats))["kernels"]}
for kernel in kernels:
    measured = cycles[kernel] / int(trips)
    assert abs(float(said[kernel]) - measured) <= 0.05 + 0.03 * measured, (kernel, said[kernel], measured)
