// ELU, softplus and tanh from <cmath>; stresses special math under a condition and in a chain.
// ALSO-WITH: --max-ulp 4
#include <cmath>
#include <cstdio>
#include <initializer_list>

template <typename T> static T activate(T x) {
  T elu = x > 0 ? x : std::expm1(x);
  return elu + std::log(1 + std::exp(x)) + std::tanh(x);
}

__attribute__((noinline))
void kernel(int n, const float *__restrict x, float *__restrict y) {
  for (int i = 0; i < n; i++) y[i] = activate(x[i]);
}

int main() {
  constexpr int N = 200;
  static float x[N], y[N];
  for (int i = 0; i < N; i++) x[i] = (i * 37 % N - 100) / 13.0f;
  for (volatile int n : {0, 3, N}) {
    int bad = 0;
    kernel(n, x, y);
    for (int i = 0; i < n; i++) bad += !(std::fabs(y[i] - activate<double>(x[i])) <= 1e-5);
    std::printf("bad=%d checked=%d\n", bad, n);
  }
}
