// Each row follows from the one above, and only a run-time size keeps them apart.
#include "../harness.h"

KERNEL void kernel(int steps, int states, float cost[][8], const float *move) {
  for (int t = 1; t < steps; t++)
    for (int to = 0; to < states; to++) {
      float best = 1e30f;
      for (int from = 0; from < states; from++) {
        float own = cost[t - 1][from] + move[from * states + to];
        if (own < best) best = own;
      }
      cost[t][to] = best;
    }
}

int main(void) {
  static float cost[6][8], move[64];
  EACH_SIZE(8) {
    FILL(cost[0], next_float());
    FILL(move, next_float());
    kernel(opaque(6), n, cost, move), SHOW(cost);
  }
}
