// RUN: weftc opt %s --cse --canonicalize | FileCheck %s

// Each read gives its own copy, so a write to one must not show in the other.
// CHECK-COUNT-2: array.extract
// CHECK-COUNT-2: pod.read
!Row = !array.type<2 x index>
function.def @f(%grid: !array.type<2,2 x index>, %pod: !pod.type<[@row: !Row]>, %i: index) -> (!Row, !Row) {
  %a = array.extract %grid[%i] : <2,2 x index>
  %b = array.extract %grid[%i] : <2,2 x index>
  %c = pod.read %pod[@row] : <[@row: !Row]>, !Row
  %d = pod.read %pod[@row] : <[@row: !Row]>, !Row
  array.write %a[%i] = %i : !Row, index
  array.write %c[%i] = %i : !Row, index
  function.return %b, %d : !Row, !Row
}
