// `std::complex<double>`: a product and a quotient in the textbook's form, on exact operands.
// FLAGS: --complex basic
#include <complex>
#include <cstdio>

using Complex = std::complex<double>;

void kernel(int n, const Complex *a, const Complex *b, Complex *out) {
  for (int i = 0; i < n; i++) out[i] = a[i] * b[i] / Complex(1, i % 2 ? 1 : -1);
}

int main() {
  Complex a[12], b[12], out[12];
  for (int i = 0; i < 12; i++) a[i] = {i + 1.0, 3.5}, b[i] = {0.25, 13.0 - i};
  kernel(12, a, b, out);
  for (Complex z : out) std::printf("%a %a\n", z.real(), z.imag());
}
