// REQUIRES: mlir-opt-22
// RUN: bash %S/Inputs/prints-as-mlir.sh %s

func.func @integers(%a: i32, %v: vector<2x[4]xi8>, %i: index) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.subi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  %3 = arith.divui %a, %a : i32
  %4 = arith.divsi %a, %a : i32
  %5 = arith.ceildivui %a, %a : i32
  %6 = arith.ceildivsi %a, %a : i32
  %7 = arith.floordivsi %a, %a : i32
  %8 = arith.remui %a, %a : i32
  %9 = arith.remsi %a, %a : i32
  %10 = arith.andi %a, %a : i32
  %11 = arith.ori %a, %a : i32
  %12 = arith.xori %a, %a : i32
  %13 = arith.shli %a, %a : i32
  %14 = arith.shrui %a, %a : i32
  %15 = arith.shrsi %a, %a : i32
  %16 = arith.minsi %a, %a : i32
  %17 = arith.maxsi %a, %a : i32
  %18 = arith.minui %a, %a : i32
  %19 = arith.maxui %a, %a : i32
  %20 = arith.addi %v, %v overflow<nuw, nsw> {note} : vector<2x[4]xi8>
  %21 = arith.muli %i, %i overflow<none> : index
  %22 = arith.shrsi %a, %a exact : i32
  %23 = arith.divui %a, %a exact : i32
  %s, %c = arith.addui_extended %v, %v : vector<2x[4]xi8>, vector<2x[4]xi1>
  %p:2 = arith.mulsi_extended %a, %a : i32
  %q:2 = arith.mului_extended %p#0, %p#1 : i32
  %27 = arith.cmpi eq, %a, %a : i32
  %28 = arith.cmpi ne, %a, %a : i32
  %29 = arith.cmpi slt, %a, %a : i32
  %30 = arith.cmpi sle, %a, %a : i32
  %31 = arith.cmpi sgt, %a, %a : i32
  %32 = arith.cmpi sge, %a, %a : i32
  %33 = arith.cmpi ult, %a, %a : i32
  %34 = arith.cmpi ule, %a, %a : i32
  %35 = arith.cmpi ugt, %a, %a : i32
  %36 = arith.cmpi "uge", %v, %v : vector<2x[4]xi8>
  return
}

func.func @floats(%x: f32, %t: tensor<?xf64>, %c: i1, %m: tensor<?xi1>) {
  %0 = arith.addf %x, %x : f32
  %1 = arith.subf %x, %x : f32
  %2 = arith.mulf %x, %x : f32
  %3 = arith.divf %x, %x : f32
  %4 = arith.remf %x, %x : f32
  %5 = arith.minimumf %x, %x : f32
  %6 = arith.maximumf %x, %x : f32
  %7 = arith.minnumf %x, %x : f32
  %8 = arith.maxnumf %x, %x : f32
  %9 = arith.negf %t fastmath<fast> : tensor<?xf64>
  %10 = arith.addf %x, %x fastmath<contract, nnan> : f32
  %11 = arith.addf %x, %x fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %12 = arith.mulf %x, %x {fastmath = #arith.fastmath<afn>} : f32
  %13 = arith.cmpf false, %x, %x : f32
  %14 = arith.cmpf oeq, %x, %x : f32
  %15 = arith.cmpf ogt, %x, %x : f32
  %16 = arith.cmpf oge, %x, %x : f32
  %17 = arith.cmpf olt, %x, %x : f32
  %18 = arith.cmpf ole, %x, %x : f32
  %19 = arith.cmpf one, %x, %x : f32
  %20 = arith.cmpf ord, %x, %x : f32
  %21 = arith.cmpf ueq, %x, %x : f32
  %22 = arith.cmpf ugt, %x, %x : f32
  %23 = arith.cmpf uge, %x, %x : f32
  %24 = arith.cmpf ult, %x, %x : f32
  %25 = arith.cmpf ule, %x, %x : f32
  %26 = arith.cmpf une, %x, %x : f32
  %27 = arith.cmpf uno, %x, %x : f32
  %28 = arith.cmpf true, %t, %t fastmath<nsz> : tensor<?xf64>
  %29 = arith.select %c, %t, %t : tensor<?xf64>
  %30 = arith.select %m, %t, %t : tensor<?xi1>, tensor<?xf64>
  return
}

func.func @casts(%a: i32, %x: f32, %i: index, %m: memref<4xi32>, %s: f8E8M0FNU) {
  %0 = arith.extui %a : i32 to i64
  %1 = arith.extsi %a : i32 to i33
  %2 = arith.trunci %a overflow<nuw> : i32 to i1
  %3 = arith.extf %x fastmath<none> : f32 to f128
  %4 = arith.truncf %x : f32 to bf16
  %5 = arith.truncf %x toward_zero fastmath<nnan> : f32 to f16
  %6 = arith.uitofp %a : i32 to f16
  %7 = arith.sitofp %a : i32 to f80
  %8 = arith.fptoui %x : f32 to i7
  %9 = arith.fptosi %x : f32 to i128
  %10 = arith.index_cast %m : memref<4xi32> to memref<4xindex>
  %11 = arith.index_castui %i : index to i8
  %12 = arith.bitcast %x : f32 to i32
  %13 = arith.scaling_extf %x, %s : f32, f8E8M0FNU to f64
  %14 = arith.scaling_truncf %x, %s upward : f32, f8E8M0FNU to f4E2M1FN
  return
}

func.func @constants() {
  %0 = arith.constant 0 : index
  %1 = arith.constant 0 : index
  %2 = arith.constant -1 : i32
  %3 = arith.constant 255 : i8
  %4 = arith.constant true
  %5 = arith.constant 0 : i1
  %6 = arith.constant 7
  %7 = arith.constant 340282366920938463463374607431768211456 : i256
  %8 = arith.constant 1.5
  %9 = arith.constant 0.1 : f32
  %10 = arith.constant 0x7FC00000 : f32
  %11 = arith.constant {note} 2.0 : f16
  %12 = arith.constant dense<1> : vector<[4]xi32>
  %13 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  return
}
