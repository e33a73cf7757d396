// Seeded inputs and a digest of outputs, for the kernels that include it.
#include <stdint.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FILL(array, value) for (size_t i = 0; i < COUNT(array); i++) (array)[i] = (value)
#define SHOW(object) printf("%s=%08x\n", #object, digest(&(object), sizeof(object)))
// Runs its statement with `n` at 0, 1 and `most`, none of which the compiler can see.
#define EACH_SIZE(most) for (int trial = 0, n = 0; trial < 3 && (n = opaque(trial < 2 ? trial : (most)), 1); trial++)

static inline int opaque(int value) {
  volatile int hidden = value;
  return hidden;
}

static inline uint64_t next64(void) {
  static uint64_t state = 88172645463325252u;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

static inline uint32_t next(void) { return (uint32_t)(next64() >> 24); }

// Favours the ends of every integer type.
static inline uint64_t next_edgy(void) {
  uint64_t power = (uint64_t)1 << (next() % 8 * 8 + 7);
  uint64_t near = next() % 5;
  return next() % 2 ? next64() >> (near * 15) : (next() % 2 ? power : 0) + near - 2;
}

static inline float next_float(void) { return (float)((int)(next() % 20001) - 10000) / 97.0f; }

static inline uint32_t digest(const void *data, size_t bytes) {
  uint32_t hash = 5381;
  for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const uint8_t *)data)[i]) * 2654435761u + (hash >> 15);
  return hash;
}
