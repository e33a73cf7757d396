// The cause is the lack of units, and not the tiers that the flag has already ruled out.
// RUN: not weftc compile %s --kernel powers --max-ulp 1 -o out 2>&1 | FileCheck %s --implicit-check-not=max-ulp
// CHECK: error: the kernel needs 5 {{.*}}, `default` has 4
// CHECK: try `--fabric large`
#include <math.h>

float powers(float x, float y) { return powf(powf(powf(powf(powf(x, y), y), y), y), y); }
