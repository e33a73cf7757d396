// Equal notes are counted, and a place's line is shown once.
// RUN: not weftc compile %s --kernel kernel --fabric small -o out 2>&1 | FileCheck %s

#define SIX_DIVISIONS (a / b / c / b / c / b / c)

float kernel(float a, float b, float c) { return SIX_DIVISIONS; }

// CHECK: repeated-notes.c:6:{{[0-9]+}}: error: the kernel needs 6 dividers, `small` has 2
// CHECK: 6 | float kernel
// CHECK: note: no unit is left for `arith.divf` on f32 (3 times)
// CHECK-NEXT: help: try `--fabric default`
