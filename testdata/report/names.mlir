// Names and lines from the user's files stay text in the page, the trace and the drawings.
// REQUIRES: chromium, dot, python3
// RUN: cp %s '<img src=x> "&amp;\.mlir' && weftc fabric new --rows 3 --columns 3 --name '<!--<script>"\' -o odd.mlir
// RUN: weftc run '<img src=x> "&amp;\.mlir' --fabric odd.mlir --entry '</script><img src=x>"\N&lt;' --arg 9 \
// RUN:   --report page.html --trace trace.json --dot graph.dot --stats stats.json
// RUN: weftc explore %s --fabric odd.mlir --entry '</script><img src=x>"\N&lt;' --arg 9 --dot tree.dot -o found
// RUN: weftc fabric show odd.mlir --dot fabric.dot

// RUN: bash %S/Inputs/browse.sh page.html | FileCheck %s --check-prefix=HTML
// HTML: title: <img src=x> "&amp;\.mlir · Weft report
// HTML: graph: </script><img src=x>"\N&lt;
// HTML: headline: The loop at <img src=x> "&amp;\.mlir:
// HTML: line {{.*}} // </script><script>console.error("run")</script> <!-- &lt;

// RUN: python3 %S/Inputs/drawn.py graph.dot tree.dot fabric.dot | FileCheck %s --check-prefix=DOT
// DOT: cluster: </script><img src=x>"\N&lt;
// DOT: node: muli / <img src=x> "&amp;\.mlir:
// DOT: node: the program, on `<!--<script>"\`
// DOT: node: ownership:function in </script><img src=x>"\N&lt;
// DOT: graph: <!--<script>"\: {{[0-9]+}} banks

// RUN: python3 %S/../driver/Inputs/tracks.py trace.json | FileCheck %s --check-prefix=TRACE
// TRACE: process </script><img src=x>"\N&lt;
// TRACE: arith.muli <img src=x> "&amp;\.mlir:

// RUN: python3 -m json.tool stats.json | FileCheck %s --check-prefix=JSON
// RUN: python3 -m json.tool found/explore.json | FileCheck %s --check-prefix=JSON
// JSON: "</script><img src=x>\"\\N&lt;"

func.func @"</script><img src=x>\22\\N&lt;"(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  // </script><script>console.error("run")</script> <!-- &lt;
  %factorial = scf.for %i = %one to %n step %one iter_args(%product = %one) -> (i32) : i32 {
    %next = arith.muli %product, %i : i32
    scf.yield %next : i32
  }
  return %factorial : i32
}
