// RUN: not weftc compile %s --kernel wide --fabric small --shape split -o out 2>&1 | FileCheck %s --check-prefix=FIT
// RUN: not weftc run %s --kernel wave 2>&1 | FileCheck %s --check-prefix=LACKS
// RUN: not weftc compile %s --kernel talk -o out 2>&1 | FileCheck %s --check-prefix=CALL
// RUN: not weftc compile %s -DBROKEN --kernel wide -o out 2>&1 | FileCheck %s --check-prefix=SYNTAX
// RUN: not weftc compile %s --kernel wode -o out 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: no function is named `wode`
// NAME-NEXT: help: did you mean `wide`?

// The source level needs no Fabric, and says what the others would.
// RUN: weftc run %s --kernel wide --fabric small --on source 2>&1 | FileCheck %s --check-prefix=SOURCE
// SOURCE: 2048
// SOURCE: weftc: no other level could run this: the kernel needs 11 float multipliers
#include <math.h>
#include <stdio.h>

// FIT: refused.c:[[@LINE+2]]:{{[0-9]+}}: error: the kernel needs 11 float multipliers, `small` has
// FIT: help: try `--fabric default`
float wide(float x, float y) { return x * y * y * y * y * y * y * y * y * y * y * y; }

// LACKS: refused.c:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}tan
// LACKS: help:
double wave(double x) { return tan(x); }

// CALL: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}printf
void talk(int x) { printf("%d\n", x); }

#ifdef BROKEN
// SYNTAX: refused.c:[[@LINE+1]]:{{[0-9]+}}: error: expected expression
int broken = ;
#endif

int main(void) { printf("%g\n", wide(1, 2)); }
