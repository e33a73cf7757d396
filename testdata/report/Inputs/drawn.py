"""drawn.py DOT...: has Graphviz lay each file out, and prints the text that it shows. A warning fails."""
import subprocess
import sys
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
for path in sys.argv[1:]:
    drawn = subprocess.run(["dot", "-Tsvg", path], capture_output=True, check=True)
    assert not drawn.stderr, drawn.stderr
    groups = list(ElementTree.fromstring(drawn.stdout).iter(SVG + "g"))
    for kind in "graph", "cluster", "node":
        for group in (it for it in groups if it.get("class") == kind):
            is_red = any(shape.get("stroke") == "#c0392b" for shape in group)
            text = " / ".join(line.text for line in group.findall(SVG + "text"))
            print(f"{'red ' * is_red}{kind}: {text}")
    kinds = [group.get("class") for group in groups]
    print(f"{path}: {kinds.count('node')} nodes, {kinds.count('edge')} edges")
