// Pods and structs are JSON objects. As an input a struct has all its members, and as an output its public ones.
// RUN: echo '{"entry": {"at": -3, "is_set": true, "key": {"shown": 5, "hidden": 6}}}' > in.json
// RUN: weftc witness %s --inputs in.json | tr -d ' \n"' | FileCheck %s
// CHECK: {entry:{at:-3,is_set:1,key:{shown:5}}}

// RUN: sed 's/, "hidden": 6//' in.json | not weftc witness %s --inputs /dev/stdin 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: the input `entry.key.hidden` is missing
// RUN: sed 's/true/2/' in.json | not weftc witness %s --inputs /dev/stdin 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: error: `entry.is_set` must be a value of type i1, not 2

!Key = !struct.type<@Key>
!Entry = !pod.type<[@key: !Key, @at: index, @is_set: i1]>
!Main = !struct.type<@Main>

module attributes {llzk.lang, llzk.main = !Main} {
  struct.def @Key {
    struct.member @shown : !felt.type<"babybear"> {llzk.pub}
    // This is in the only field that the program names.
    struct.member @hidden : !felt.type
    function.def @compute() -> !Key {
      %self = struct.new : !Key
      function.return %self : !Key
    }
    function.def @constrain(%self: !Key) { function.return }
  }
  struct.def @Main {
    struct.member @entry : !Entry {llzk.pub}
    function.def @compute(%entry: !Entry {function.arg_name = "entry"}) -> !Main {
      %self = struct.new : !Main
      struct.writem %self[@entry] = %entry : !Main, !Entry
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %entry: !Entry) { function.return }
  }
}
