// Doubles eight words, and gives the sum of what they were.
func.func @total(%words: memref<8xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0 : i64
  %total = scf.for %i = %c0 to %c8 step %c1 iter_args(%sum = %zero) -> (i64) {
    %word = memref.load %words[%i] : memref<8xi64>
    %twice = arith.addi %word, %word : i64
    memref.store %twice, %words[%i] : memref<8xi64>
    %next = arith.addi %sum, %word : i64
    scf.yield %next : i64
  }
  return %total : i64
}
