// An actor counts as the smallest unit that could run it. `small` has 6 plain ALUs, so some of
// these 10 integer ops must sit on its float units and dividers.
// REQUIRES: python3
// RUN: weftc explore %s --kernel mix --fabric small --search off -o found
// RUN: grep -qE '"kind": ?"(float|divide)"' found/1/mapping.json
// RUN: weftc fabric show small --area > table
// RUN: python3 %S/Inputs/areas.py table found/explore.json | FileCheck %s
// CHECK: {{^}}10 alu, 2 slot{{$}}
unsigned mix(unsigned a, unsigned b, unsigned c) {
  a = a * b + c;
  b = b * a + c;
  a = a * b + c;
  b = b * a + c;
  return a * b + c;
}
