// A built-in that is written as a file and read back is the same hardware.
// RUN: weftc fabric show small --mlir > %t.mlir
// RUN: weftc fabric show small > %t.built-in
// RUN: weftc fabric show %t.mlir > %t.file
// RUN: diff %t.built-in %t.file
// RUN: not weftc fabric show %s 2>&1 | FileCheck %s

// CHECK: this file has no `fabric.array`
