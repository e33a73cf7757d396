define i32 @"../a} b,\22\5Cc"(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @"\1B[2J\0A\C3\A9"(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define i32 @main() {
  %x = call i32 @"../a} b,\22\5Cc"(i32 20)
  %y = call i32 @"\1B[2J\0A\C3\A9"(i32 %x)
  ret i32 %y
}
