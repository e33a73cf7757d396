// Loops of two trips, sizes and data behind a struct, and a result pointer that only walks.
#include "../harness.h"

struct Image { int height, width; const float *pixels; };

KERNEL void kernel(const struct Image *image, float *out) {
  for (int y = 0; y + 1 < image->height; y += 2)
    for (int x = 0; x + 1 < image->width; x += 2) {
      float sum = 0;
      for (int dy = 0; dy < 2; dy++)
        for (int dx = 0; dx < 2; dx++) sum += image->pixels[(y + dy) * image->width + x + dx];
      *out++ = sum / 4;
    }
}

int main(void) {
  static float pixels[15 * 17], out[7 * 8];
  EACH_SIZE(15) {
    FILL(pixels, next_float());
    kernel(&(struct Image){n, n + 2, pixels}, out), SHOW(out);
  }
}
