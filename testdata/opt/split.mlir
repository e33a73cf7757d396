// RUN: weftc opt %s --split-input-file --allow-unregistered-dialect | FileCheck %s
// RUN: weftc opt %s --split-input-file='// =====' --allow-unregistered-dialect | FileCheck %s --check-prefix=MARKER

// CHECK: @a
// CHECK: {{^}}// -{{-+$}}
// CHECK: @b
// CHECK-NEXT: "demo.op"

// MARKER: @a
// MARKER-NEXT: @b
// MARKER: {{^}}// -{{-+$}}
// MARKER: "demo.op"
func.func private @a()
// -----
func.func private @b()
// =====
"demo.op"() : () -> ()
