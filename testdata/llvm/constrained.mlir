// RUN: bash %S/../mlir/Inputs/means-the-same.sh %s

llvm.func @conversions(%x: f32, %n: i32) {
  %0 = llvm.intr.experimental.constrained.fpext %x strict : f32 to f64
  %1 = llvm.intr.experimental.constrained.fptrunc %0 dynamic maytrap : f64 to f32
  %2 = llvm.intr.experimental.constrained.sitofp %n towardzero ignore : i32 to f32
  %3 = llvm.intr.experimental.constrained.uitofp %n tonearestaway ignore : i32 to f32
  llvm.return
}
