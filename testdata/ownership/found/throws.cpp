// A loop leaves a function that keeps its branches, and its exceptions still arrive.
// RUN: clang++-22 -O1 %s -o native && ./native > expected
// RUN: weftc run %s --search off --check 2> summary < /dev/null | diff - expected
// RUN: FileCheck %s < summary
#include <cstdio>

int values[500];

struct Guard {
  ~Guard() { std::puts("unwound"); }
};

int main(int argc, char **) {
  values[400] = -argc;
  try {
    Guard guard;
    long sum = 0;
    // CHECK: weftc: main:{{[0-9]+}}: {{.*}} 1 launch, {{.*}} [ownership:loop(in=main,
    for (int i = 0; i < 500; i++) {
      if (values[i] < 0) throw sum + i;
      sum += values[i] + i * i / 7;
    }
    std::printf("done %ld\n", sum);
  } catch (long sum) {
    std::printf("caught %ld\n", sum);
  }
}
