// Gives the Verilated `harness.sv` a C interface. `model.rs` is the other side, and declares the
// same structures. The build defines WEFT_BANKS, VM_TRACE and VL_USER_FATAL.
#include <cstdint>
#include <stdexcept>
#include <string>

#include "Vweft.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

#define EXPORT extern "C" __attribute__((visibility("default")))

struct Inputs {
  uint64_t data;
  uint32_t address;
  bool reset, config_valid, argument_valid, launch;
};

struct Outputs {
  uint64_t result_data;
  uint32_t trap_unit;
  uint8_t trap_cause;
  bool done, active, trap;
};

struct Bank {
  uint64_t word, wdata, rdata;
  uint8_t mask;
  bool valid, write, ready, error;
};

struct Model {
  struct Context : VerilatedContext {
    Context() {
      threads(1);
      traceEverOn(VM_TRACE);
    }
  } context;
  Vweft top{&context};
#if VM_TRACE
  VerilatedVcdC waves;
#endif

  void set_clock(bool level) {
    top.clk = level;
    top.eval();
#if VM_TRACE
    waves.dump(context.time());
    context.timeInc(1);
#endif
  }
};

// Verilator's own would abort the process.
void vl_fatal(const char *, int, const char *, const char *message) {
  throw std::runtime_error(message);
}

// Gives null, or what went wrong.
template <typename Work> static const char *guarded(Work work) {
  static thread_local std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception &error) {
    return (message = error.what()).c_str();
  }
}

EXPORT const char *weft_open(Model **model, const char *waves) {
  return guarded([&] {
    *model = new Model;
#if VM_TRACE
    (*model)->top.trace(&(*model)->waves, 99);
    (*model)->waves.open(waves);
    if (!(*model)->waves.isOpen()) throw std::runtime_error("cannot open the file for the waves");
#endif
  });
}

// Starts the next cycle with these inputs, and gives its outputs.
EXPORT const char *weft_tick(Model *model, const Inputs *in, Bank *banks, Outputs *out) {
  return guarded([&] {
    Vweft &top = model->top;
    top.next_data = in->data;
    top.next_address = in->address;
    top.next_reset = in->reset;
    top.next_config_valid = in->config_valid;
    top.next_argument_valid = in->argument_valid;
    top.next_launch = in->launch;
    for (int b = 0; b < WEFT_BANKS; b++) {
      top.next_ready[b] = banks[b].ready;
      top.next_error[b] = banks[b].error;
      top.next_rdata[b] = banks[b].rdata;
    }
    model->set_clock(false);
    model->set_clock(true);
    *out = {top.result_data, top.trap_unit, top.trap_cause, !!top.done, !!top.active, !!top.trap};
    for (int b = 0; b < WEFT_BANKS; b++) {
      banks[b].word = top.word[b];
      banks[b].wdata = top.wdata[b];
      banks[b].mask = top.mask[b];
      banks[b].valid = top.valid[b];
      banks[b].write = top.write[b];
    }
  });
}

// Ends the waves.
EXPORT const char *weft_finish(Model *model) {
  return guarded([&] {
    model->set_clock(false);
#if VM_TRACE
    model->waves.close();
#endif
  });
}

EXPORT void weft_free(Model *model) { delete model; }
