dataflow.graph private @total_graph(%arg0: i64) -> i64 attributes {kernel = "total"} {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c8_i64 = arith.constant 8 : i64
  %true = arith.constant true
  %counter, %phase = dataflow.stream %c0_i64 to %c8_i64 step %c1_i64 : i64
  %body, %exit = dataflow.accumulate %phase, %c0_i64, %value : i64
  %value, %done = dataflow.load %arg0[%counter : i64] if %true {shift = 3 : i64} : i64
  %0 = arith.addi %value, %value : i64
  %done_0 = dataflow.store %0, %arg0[%counter : i64] if %true {shift = 3 : i64} : i64
  %all_done = dataflow.await %phase, %done_0
  dataflow.return %exit : i64 after %all_done
}
