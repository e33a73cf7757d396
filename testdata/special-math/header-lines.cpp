// A refusal names the user's line, and not one in the standard library.
// RUN: not weftc compile %s --kernel kernel -o out 2>&1 | FileCheck %s --implicit-check-not=/include/
#include <cmath>

// CHECK: header-lines.cpp:[[@LINE+1]]:{{.*}} no unit serves `erff`
float kernel(float x) { return std::erf(x); }
