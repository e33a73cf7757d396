module {
  func.func @total(%arg0: memref<8xi64>) -> i64 {
    %0 = structured.spatial_region "total" (%arg1 = %arg0) : (memref<8xi64>) -> i64 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      %c0_i64 = arith.constant 0 : i64
      %1 = scf.for %arg2 = %c0 to %c8 step %c1 iter_args(%arg3 = %c0_i64) -> (i64) {
        %2 = memref.load %arg1[%arg2] : memref<8xi64>
        %3 = arith.addi %2, %2 : i64
        memref.store %3, %arg1[%arg2] : memref<8xi64>
        %4 = arith.addi %arg3, %2 : i64
        scf.yield %4 : i64
      }
      structured.spatial_yield %1 : i64
    }
    return %0 : i64
  }
}
