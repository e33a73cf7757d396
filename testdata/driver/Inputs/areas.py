"""areas.py TABLE SURVEY: prints each candidate's units, and checks its area by `fabric show --area`."""
import json
import re
import sys

table, survey = sys.argv[1:]
cells = {kind: int(size) for kind, size in re.findall(r"^(\w+) +\d+ +(\d+) ", open(table).read(), re.M)}
for candidate in json.load(open(survey))["candidates"]:
    units = candidate["units"]
    assert candidate["area"] == sum(cells[kind] * count for kind, count in units.items()), candidate
    print(*(f"{count} {kind}" for kind, count in units.items()), sep=", ")
