// A batched, strided 3-D convolution: eight loops with unsigned run-time bounds.
#include "../harness.h"

KERNEL void kernel(unsigned batch, unsigned side, unsigned channels, unsigned k, const float *in,
                   const float *weight, float *restrict out) {
  unsigned wide = 2 * side + k;
  for (unsigned b = 0; b < batch; b++)
    for (unsigned z = 0; z < side; z++)
      for (unsigned y = 0; y < side; y++)
        for (unsigned x = 0; x < side; x++) {
          float sum = 0;
          for (unsigned c = 0; c < channels; c++)
            for (unsigned w = 0; w < k; w++)
              for (unsigned v = 0; v < k; v++)
                for (unsigned u = 0; u < k; u++)
                  sum += in[(((b * channels + c) * wide + 2 * z + w) * wide + 2 * y + v) * wide + 2 * x + u] *
                         weight[((c * k + w) * k + v) * k + u];
          out[((b * side + z) * side + y) * side + x] = sum;
        }
}

int main(void) {
  static float in[2 * 2 * 216], weight[16], out[16];
  FILL(in, next_float());
  FILL(weight, next_float());
  EACH_SIZE(2) kernel(2, 2, 2, n, in, weight, out), kernel(n, n, n, n, in, weight, out + 0), SHOW(out);
}
