// RUN: weftc opt %s --split-input-file --verify-diagnostics

// expected-error @below {{reads only version 1}}
fabric.array @f version 2 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
}

// -----

// expected-error @below {{must be a power of two, not 12}}
fabric.array @f version 1 banks 12 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
}

// -----

// expected-error @below {{the number of tiles must be from 1 to 1024, not 0}}
fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{`arith.constant` cannot be part of a Fabric}}
  %b = arith.constant 1 : i32
}

// -----

// expected-error @below {{must be directly inside `fabric.array`}}
%a = fabric.tile units [] fifos []

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{no `fabric.unit` is named @fpu}}
  %b = fabric.tile units [@fpu] fifos []
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{`units` must list symbols}}
  %b = fabric.tile units ["alu"] fifos []
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{the depth of a FIFO must be from 2 to 256, not 1}}
  %b = fabric.tile units [] fifos [1]
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{`at` must be a column and a row}}
  %b = fabric.tile units [] fifos [] at [3]
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{must join two different tiles}}
  fabric.link %a to %a words 1 bits 0
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{at least one track}}
  fabric.link %a to %b words 0 bits 0
  %b = fabric.tile units [] fifos []
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{needs a `queue`}}
  fabric.unit @port depth 2 {
    fabric.ops latency 2 interval 1 types [i64] names ["dataflow.load"]
  }
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
  // expected-error @below {{only a unit that loads or stores has a `queue`}}
  fabric.unit @adder depth 2 queue 4 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi"]
  }
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    // expected-error @below {{the latency must be from 1 to 1024, not 0}}
    fabric.ops latency 0 interval 1 types [i64] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 queue 4 {
    // expected-error @below {{the latency of memory must be from 2}}
    fabric.ops latency 1 interval 1 types [i64] names ["dataflow.load"]
  }
  %a = fabric.tile units [@alu] fifos []
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    // expected-error @below {{integers of up to 64 bits}}
    fabric.ops latency 1 interval 1 types [i128] names ["arith.addi"]
  }
  %a = fabric.tile units [@alu] fifos []
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    // expected-error @below {{no op is named `arith.add`}}
    fabric.ops latency 1 interval 1 types [i64] names ["arith.add"]
  }
  %a = fabric.tile units [@alu] fifos []
}

// -----

fabric.array @f version 1 banks 1 {
  fabric.unit @alu depth 2 {
    // expected-error @below {{no unit can run `scf.for`}}
    fabric.ops latency 1 interval 1 types [i64] names ["scf.for"]
  }
  %a = fabric.tile units [@alu] fifos []
}
