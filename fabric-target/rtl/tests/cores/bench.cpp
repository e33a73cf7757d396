// Streams jobs from standard input through the Verilated cores. All is in 64-bit words:
// a `Job`, then three operands for each case. Each case is answered with its result and its trap.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <random>
#include <vector>

// Defines MODELS(X), which applies X to the class of each core.
#include "models.h"

struct Job {
  uint64_t core, op, operand_type, result_type, mode, latency, interval, cases;
};
using Operands = std::array<uint64_t, 3>;
struct Answer {
  uint64_t result, trap;
};

static void fail(const char *what, size_t index) {
  fprintf(stderr, "%s, at case %zu\n", what, index);
  exit(1);
}

template <class Model> static void present(Model &top, bool start, Operands operands) {
  top.start = start;
  top.a = operands[0], top.b = operands[1], top.c = operands[2];
  top.clk = 0;
  top.eval();
}

template <class Model> static void tick(Model &top) {
  top.clk = 1;
  top.eval();
}

template <class Model>
static std::vector<Answer> run(const Job &job, const std::vector<Operands> &cases) {
  static Model &top = *new Model;
  top.op = job.op, top.mode = job.mode;
  top.operand_type = job.operand_type, top.result_type = job.result_type;
  // An operation that is under way at a `clear` must leave no trace.
  for (bool clear : {true, false, true}) {
    top.clear = clear;
    present(top, !clear, cases.back());
    tick(top);
  }
  top.clear = 0;

  std::mt19937_64 random;
  std::vector<Answer> answers(cases.size());
  std::deque<uint64_t> deadlines;
  size_t started = 0, finished = 0;
  // The last `latency` cycles show a `ready` too many.
  for (uint64_t cycle = 0, due = 0; started < cases.size() || cycle < due + job.latency; cycle++) {
    bool start = started < cases.size() && cycle >= due;
    // Operands are valid only with `start`.
    uint64_t noise = random();
    present(top, start, start ? cases[started] : Operands{noise, ~noise, noise >> 1});
    if (start) {
      answers[started++].trap = top.trap;
      deadlines.push_back(cycle + job.latency - 1);
      due = cycle + job.interval + (noise % 8 == 0 ? noise / 8 % 5 : 0);
    }
    if (top.ready) {
      if (deadlines.empty()) fail("`ready` is high with nothing under way", finished);
      answers[finished++].result = top.result;
      deadlines.pop_front();
    }
    if (!deadlines.empty() && deadlines.front() <= cycle) fail("`ready` is late", finished);
    tick(top);
  }
  return answers;
}

int main() {
  // Registers start with arbitrary bits, as they do in hardware.
  Verilated::randReset(2);
  Verilated::randSeed(1);
#define RUN(Model) run<Model>,
  const std::array runs = {MODELS(RUN)};
  for (Job job; fread(&job, sizeof job, 1, stdin) == 1;) {
    std::vector<Operands> cases(job.cases);
    if (fread(cases.data(), sizeof(Operands), job.cases, stdin) != job.cases) fail("no operands", 0);
    fwrite(runs[job.core](job, cases).data(), sizeof(Answer), job.cases, stdout);
    fflush(stdout);
  }
}
