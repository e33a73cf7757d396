// The sum of |i - pivot| for i from 0 to below n, with the op and without it.
func.func @distance(%n: i32, %pivot: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %gap = video.absdiff %i, %pivot : i32
    %next = arith.addi %sum, %gap : i32
    scf.yield %next : i32
  }
  return %total : i32
}

func.func @plain(%n: i32, %pivot: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> (i32) : i32 {
    %difference = arith.subi %i, %pivot : i32
    %gap = math.absi %difference : i32
    %next = arith.addi %sum, %gap : i32
    scf.yield %next : i32
  }
  return %total : i32
}
