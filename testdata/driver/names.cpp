// C++ kernels go by their source names, and the host keeps its library and its exceptions.
// RUN: clang++-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: weftc run %s --kernel dsp::clamp_all --kernel Filter::apply --kernel 'pick(int)' --shape split --check 2> log | cmp - expected
// RUN: FileCheck %s < log
// CHECK: weftc: dsp::clamp_all: {{.*}} 1 launch
// CHECK: weftc: Filter::apply: {{.*}} 3 launches
// CHECK: weftc: pick(int): {{.*}} 1 launch
// RUN: weftc compile %s --kernel 'clamp_all<float>' --kernel apply -o out -q && test -f out/apply/config.bin

// RUN: not weftc compile %s --kernel pick -o out 2>&1 | FileCheck %s --check-prefix=OVERLOADED
// OVERLOADED: error: `pick` names 2 functions
// OVERLOADED-DAG: `pick(int)` has the symbol _Z4picki
// OVERLOADED-DAG: `pick(double)` has the symbol _Z4pickd
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace dsp {
template <class T> inline void clamp_all(std::vector<T> &values, T most) {
  for (T &value : values) value = std::min(value, most);
}
}

struct Filter {
  float state = 0;
  float apply(float x) { return state = state * 0.5f + x; }
};

int pick(int x) { return x / 3; }
double pick(double x) { return x / 3; }

int main() {
  std::vector<float> values{1, 9, 3};
  dsp::clamp_all(values, 4.0f);
  Filter filter;
  for (float value : values) std::printf("%a\n", filter.apply(value));
  try {
    values.at(pick(30));
  } catch (const std::out_of_range &) {
    std::puts("caught");
  }
}
