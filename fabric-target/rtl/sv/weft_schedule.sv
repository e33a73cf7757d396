// Fits a recurrence to a declared timing. The first cycle of the latency prepares the operands,
// the last finishes the result, and those between take the steps.
package weft_schedule;
  // The steps in one cycle, if `total` must fit in `latency`.
  function automatic int pace(input int total, latency);
    pace = latency < 3 ? total : (total + latency - 3) / (latency - 2);
  endfunction

  // The pace that serves both wide and narrow types.
  function automatic int steps(input int total, latency, narrow_total, narrow_latency);
    steps = pace(total, latency);
    if (narrow_latency < 3) steps = total;
    else if (pace(narrow_total, narrow_latency) > steps) steps = pace(narrow_total, narrow_latency);
  endfunction

  function automatic int cycles(input int total, per_cycle);
    cycles = (total + per_cycle - 1) / per_cycle;
  endfunction

  // How many engines must take turns. One is free again in the cycle of its result. A latency
  // below 3 leaves no cycle between the first and the last, and gives 0: no registers at all.
  function automatic int engines(input int wide_cycles, latency, interval, narrow_cycles,
                                 narrow_latency, narrow_interval);
    engines = wide_cycles / interval + 1;
    if (narrow_cycles / narrow_interval >= engines) engines = narrow_cycles / narrow_interval + 1;
    if (latency < 3 || narrow_latency < 3) engines = 0;
  endfunction
endpackage
