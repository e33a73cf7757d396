// Each part fails by itself, at its true line, with the source under the message.
// RUN: not weftc opt --split-input-file < %s 2>&1 | FileCheck %s --strict-whitespace

// A failure leaves the output file as it was.
// RUN: echo old > %t && not weftc opt %s --split-input-file -o %t && grep -qx old %t

// CHECK: {{^}}<stdin>:[[@LINE+5]]:10: error: {{.*}}%missing
// CHECK-NEXT: {{^ +\|$}}
// CHECK-NEXT: {{^}}[[@LINE+3]] |   return %missing : i32
// CHECK-NEXT: {{^}}   |          ^^^^^^^^{{$}}
func.func @first() -> i32 {
  return %missing : i32
}

// -----

func.func @fine() {
  return
}

// -----

// CHECK: {{^}}<stdin>:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}demo
"demo.op"() : () -> ()
