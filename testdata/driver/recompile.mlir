// A compile removes the files that the last one wrote and this one does not, and nothing else.

// RUN: weftc compile %s --kernel f --kernel g -o out && touch out/g/notes.txt
// RUN: weftc compile %s --kernel f -o out
// RUN: test ! -e out/f -a -f out/config.bin -a "$(ls out/g)" = notes.txt
// RUN: weftc compile %s --kernel f --kernel g -o out
// RUN: test ! -e out/config.bin -a ! -e out/mapping.json -a ! -e out/dataflow.mlir -a -f out/f/config.bin

// A manifest cannot name a file outside the folder, or one that Weft never writes.
// RUN: touch config.bin && ln -s .. out/up
// RUN: echo '{"format":1,"kernels":[{"image":"../config.bin","mapping":"g/notes.txt","dataflow":"up/config.bin"}]}' > out/manifest.json
// RUN: weftc compile %s --kernel f -o out && test -f config.bin -a -f out/g/notes.txt

func.func @f(%a: i32) -> i32 {
  %twice = arith.addi %a, %a : i32
  return %twice : i32
}

func.func @g(%a: i32) -> i32 {
  %square = arith.muli %a, %a : i32
  return %square : i32
}
