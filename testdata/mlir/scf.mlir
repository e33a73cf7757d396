// REQUIRES: mlir-opt-22
// RUN: bash %S/Inputs/prints-as-mlir.sh %s

func.func @loops(%n: index, %i: i32, %c: i1) {
  scf.for unsigned %j = %i to %i step %i : i32 {} {note}
  %sum:2 = scf.for %j = %n to %n step %n iter_args(%a = %i, %b = %c) -> (i32, i1) {
    %zero = arith.constant 0 : index
    scf.for %k = %zero to %j step %n {
      %inner = arith.constant 0 : index
      scf.yield
    }
    scf.yield %a, %b : i32, i1
  }
  %last = scf.while (%a = %sum#0) : (i32) -> i1 {
    scf.condition(%sum#1) %c : i1
  } do {
  ^body(%b: i1):
    scf.yield %i : i32
  } attributes {note}
  scf.while : () -> () { scf.condition(%c) } do { scf.yield }
  return
}

func.func @choices(%n: index, %i: i32, %c: i1) {
  scf.if %c {}
  scf.if %c {} else { func.call @loops(%n, %i, %c) : (index, i32, i1) -> () } {note}
  %a = scf.if %c -> i32 { scf.yield %i : i32 } else { scf.yield %i : i32 }
  scf.index_switch %n {note} case -1 { scf.yield } case 7 { scf.yield } default {}
  %b:2 = scf.index_switch %n -> i32, i1 default { scf.yield %i, %c : i32, i1 }
  %d = scf.execute_region -> i32 no_inline {
    cf.br ^exit
  ^exit:
    scf.yield %i : i32
  } {note}
  return
}

func.func @parallel(%n: index, %i: i32, %t: tensor<4xf32>) {
  scf.forall (%p, %q) in (%n, 4) {}
  %a = scf.forall (%p) = (1) to (%n) step (2) shared_outs(%out = %t) -> tensor<4xf32> {} {note}
  scf.parallel (%p) = (%n) to (%n) step (%n) {}
  %b:2 = scf.parallel (%p, %q) = (%n, %n) to (%n, %n) step (%n, %n) init (%i, %n) -> (i32, index) {
    scf.reduce(%i, %p : i32, index) {
    ^first(%l: i32, %r: i32):
      scf.reduce.return %l : i32
    }, {
    ^second(%l: index, %r: index):
      scf.reduce.return %r : index
    }
  }
  return
}
