// Every felt op, in a wide field, two narrow ones and a declared one.
// The expected values come from Python's integers.
// RUN: echo '[21888242871839275222246405745257275088548364400416034331352525285341240605494, 11]' > in.json
// RUN: weftc witness %s --inputs in.json --field bn254 | FileCheck %s --check-prefix=BN254
// RUN: echo '[18446744069414584316, 18446744069414584318]' > in.json
// RUN: weftc witness %s --inputs in.json --field goldilocks | FileCheck %s --check-prefix=GOLDILOCKS
// RUN: echo '[123456789, 2013264921]' > in.json
// RUN: weftc witness %s --inputs in.json --field babybear | FileCheck %s --check-prefix=BABYBEAR
// RUN: echo '[60, 60]' > in.json
// RUN: weftc witness %s --inputs in.json --field tiny | FileCheck %s --check-prefix=TINY

// RUN: not weftc witness %s --inputs in.json 2>&1 | FileCheck %s --check-prefix=UNNAMED
// UNNAMED: arithmetic.mlir:{{[0-9]+}}:5: error: this felt names no field
// UNNAMED: help: say which field it is in, as in `--field bn254`
// RUN: not weftc witness %s --inputs in.json --field bn255 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: no field is called `bn255`

module attributes {llzk.lang, llzk.main = !struct.type<@Ops>, llzk.fields = #felt.field<"tiny", 97>} {
  struct.def @Ops {
    struct.member @results : !array.type<23 x !felt.type> {llzk.pub}
    function.def @compute(%a: !felt.type, %b: !felt.type) -> !struct.type<@Ops>
        attributes {function.allow_non_native_field_ops} {
      %add = felt.add %a, %b
      %sub = felt.sub %a, %b
      %mul = felt.mul %a, %b
      %div = felt.div %a, %b
      %pow = felt.pow %a, %b
      %uintdiv = felt.uintdiv %a, %b
      %umod = felt.umod %a, %b
      %sintdiv = felt.sintdiv %a, %b
      %smod = felt.smod %a, %b
      %bit_and = felt.bit_and %a, %b
      %bit_or = felt.bit_or %a, %b
      %bit_xor = felt.bit_xor %a, %b
      %shl = felt.shl %a, %b
      %shr = felt.shr %a, %b
      %neg = felt.neg %a
      %inv = felt.inv %a
      %bit_not = felt.bit_not %a
      %is_eq = bool.cmp eq(%a, %b)
      %eq = cast.tofelt %is_eq : i1
      %is_ne = bool.cmp ne(%a, %b)
      %ne = cast.tofelt %is_ne : i1
      %is_lt = bool.cmp lt(%a, %b)
      %lt = cast.tofelt %is_lt : i1
      %is_le = bool.cmp le(%a, %b)
      %le = cast.tofelt %is_le : i1
      %is_gt = bool.cmp gt(%a, %b)
      %gt = cast.tofelt %is_gt : i1
      %is_ge = bool.cmp ge(%a, %b)
      %ge = cast.tofelt %is_ge : i1
      %all = array.new %add, %sub, %mul, %div, %pow, %uintdiv, %umod, %sintdiv, %smod,
          %bit_and, %bit_or, %bit_xor, %shl, %shr, %neg, %inv, %bit_not, %eq, %ne, %lt, %le, %gt, %ge : <23 x !felt.type>
      %self = struct.new : <@Ops>
      struct.writem %self[@results] = %all : <@Ops>, !array.type<23 x !felt.type>
      function.return %self : !struct.type<@Ops>
    }
    function.def @constrain(%self: !struct.type<@Ops>, %a: !felt.type, %b: !felt.type) { function.return }
  }
}

// BN254: "results": [
// BN254-NEXT: "21888242871839275222246405745257275088548364400416034331352525285341240605505"
// BN254-NEXT: "21888242871839275222246405745257275088548364400416034331352525285341240605483"
// BN254-NEXT: "21888242871839275222246405745257275088548364400416034207895736272995561704264"
// BN254-NEXT: "13928881827534084232338621837890993238167140982082930944867431854981462870836"
// BN254-NEXT: "1823386326635227656729762800681659378715499653542288857244217962750784210912"
// BN254-NEXT: "1989840261076297747476945976841570462595305854583275848304775025940112782317"
// BN254-NEXT: "7"
// BN254-NEXT: "21888242871839275222246405745257275088548364400416034342575869741009029596515"
// BN254-NEXT: "21888242871839275222246405745257275088548364400416034343698204186575808495616"
// BN254-NEXT: "2"
// BN254-NEXT: "21888242871839275222246405745257275088548364400416034331352525285341240605503"
// BN254-NEXT: "21888242871839275222246405745257275088548364400416034331352525285341240605501"
// BN254-NEXT: "21888242871839275222246405745257275088548364400416009059747814458180769523713"
// BN254-NEXT: "10687618589765271104612502805301403851830256054890641763355725236983027639"
// BN254-NEXT: "12345678901234567890123"
// BN254-NEXT: "19844117392443840246147483952638788240786910536225872111064891704172330911046"
// BN254-NEXT: "7059779437489773633646340506914701874769131765994106678511870716637041804489"
// BN254-NEXT: "0"
// BN254-NEXT: "1"
// BN254-NEXT: "0"
// BN254-NEXT: "0"
// BN254-NEXT: "1"
// BN254-NEXT: "1"

// GOLDILOCKS: "results": [
// GOLDILOCKS-NEXT: "18446744069414584313"
// GOLDILOCKS-NEXT: "18446744069414584319"
// GOLDILOCKS-NEXT: "15"
// GOLDILOCKS-NEXT: "6148914689804861442"
// GOLDILOCKS-NEXT: "14019525492755084084"
// GOLDILOCKS-NEXT: "0"
// GOLDILOCKS-NEXT: "18446744069414584316"
// GOLDILOCKS-NEXT: "1"
// GOLDILOCKS-NEXT: "18446744069414584319"
// GOLDILOCKS-NEXT: "18446744069414584316"
// GOLDILOCKS-NEXT: "18446744069414584318"
// GOLDILOCKS-NEXT: "2"
// GOLDILOCKS-NEXT: "4611686017353646079"
// GOLDILOCKS-NEXT: "0"
// GOLDILOCKS-NEXT: "5"
// GOLDILOCKS-NEXT: "3689348813882916864"
// GOLDILOCKS-NEXT: "4294967299"
// GOLDILOCKS-NEXT: "0"
// GOLDILOCKS-NEXT: "1"
// GOLDILOCKS-NEXT: "1"
// GOLDILOCKS-NEXT: "1"
// GOLDILOCKS-NEXT: "0"
// GOLDILOCKS-NEXT: "0"

// BABYBEAR: "results": [
// BABYBEAR-NEXT: "123455789"
// BABYBEAR-NEXT: "123457789"
// BABYBEAR-NEXT: "1365698102"
// BABYBEAR-NEXT: "1024628897"
// BABYBEAR-NEXT: "775049570"
// BABYBEAR-NEXT: "0"
// BABYBEAR-NEXT: "123456789"
// BABYBEAR-NEXT: "2013142465"
// BABYBEAR-NEXT: "789"
// BABYBEAR-NEXT: "123456529"
// BABYBEAR-NEXT: "2013265181"
// BABYBEAR-NEXT: "1889808652"
// BABYBEAR-NEXT: "1518154264"
// BABYBEAR-NEXT: "0"
// BABYBEAR-NEXT: "1889809132"
// BABYBEAR-NEXT: "266041062"
// BABYBEAR-NEXT: "10760937"
// BABYBEAR-NEXT: "0"
// BABYBEAR-NEXT: "1"
// BABYBEAR-NEXT: "1"
// BABYBEAR-NEXT: "1"
// BABYBEAR-NEXT: "0"
// BABYBEAR-NEXT: "0"

// TINY: "results": [
// TINY-NEXT: "23"
// TINY-NEXT: "0"
// TINY-NEXT: "11"
// TINY-NEXT: "1"
// TINY-NEXT: "47"
// TINY-NEXT: "1"
// TINY-NEXT: "0"
// TINY-NEXT: "1"
// TINY-NEXT: "0"
// TINY-NEXT: "60"
// TINY-NEXT: "60"
// TINY-NEXT: "0"
// TINY-NEXT: "59"
// TINY-NEXT: "0"
// TINY-NEXT: "37"
// TINY-NEXT: "76"
// TINY-NEXT: "67"
// TINY-NEXT: "1"
// TINY-NEXT: "0"
// TINY-NEXT: "0"
// TINY-NEXT: "1"
// TINY-NEXT: "0"
// TINY-NEXT: "1"
