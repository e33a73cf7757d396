// RUN: weftc opt %s --canonicalize | FileCheck %s

// The expected values are from Python's integers. Each function mixes -1000 and 13.
module attributes {llzk.lang, llzk.fields = #felt.field<"tiny", 97>} {
  global.def @bn254 : !felt.type<"bn254">
  // CHECK-LABEL: function.def @in_bn254
  // CHECK-DAG: [[add:%[0-9]+]] = felt.const 21888242871839275222246405745257275088548364400416034343698204186575808494630 : <"bn254">
  // CHECK-DAG: [[sub:%[0-9]+]] = felt.const 1013 : <"bn254">
  // CHECK-DAG: [[mul:%[0-9]+]] = felt.const 21888242871839275222246405745257275088548364400416034343698204186575808482617 : <"bn254">
  // CHECK-DAG: [[div:%[0-9]+]] = felt.const 20204531881697792512842836072545177004813874831153262471106034633762284765108 : <"bn254">
  // CHECK-DAG: [[pow:%[0-9]+]] = felt.const 21888242871839275222246405745257275087548364400416034343698204186575808495617 : <"bn254">
  // CHECK-DAG: [[uintdiv:%[0-9]+]] = felt.const 1683710990141482709403569672712098083734489569262771872592169552813523730355 : <"bn254">
  // CHECK-DAG: [[umod:%[0-9]+]] = felt.const 2 : <"bn254">
  // CHECK-DAG: [[sintdiv:%[0-9]+]] = felt.const 21888242871839275222246405745257275088548364400416034343698204186575808495541 : <"bn254">
  // CHECK-DAG: [[smod:%[0-9]+]] = felt.const 21888242871839275222246405745257275088548364400416034343698204186575808495605 : <"bn254">
  // CHECK-DAG: [[bit_and:%[0-9]+]] = felt.const 9 : <"bn254">
  // CHECK-DAG: [[bit_or:%[0-9]+]] = felt.const 21888242871839275222246405745257275088548364400416034343698204186575808494621 : <"bn254">
  // CHECK-DAG: [[bit_xor:%[0-9]+]] = felt.const 21888242871839275222246405745257275088548364400416034343698204186575808494612 : <"bn254">
  // CHECK-DAG: [[shl:%[0-9]+]] = felt.const 21888242871839275222246405745257275088548364400416034343698204186575800303617 : <"bn254">
  // CHECK-DAG: [[shr:%[0-9]+]] = felt.const 2671904647441317776153125701325350962957564013722660442345972190744117247 : <"bn254">
  // CHECK-DAG: [[neg:%[0-9]+]] = felt.const 1000 : <"bn254">
  // CHECK-DAG: [[inv:%[0-9]+]] = felt.const 20859495456862829286800824675230183159386591273596480729544388589806745496323 : <"bn254">
  // CHECK-DAG: [[bit_not:%[0-9]+]] = felt.const 7059779437489773633646340506914701874769131765994106666166191815402473915366 : <"bn254">
  function.def @in_bn254() attributes {function.allow_non_native_field_ops} {
    %a = felt.const -1000 <"bn254">
    %b = felt.const 13 <"bn254">
    %add = felt.add %a, %b : <"bn254">
    global.write @bn254 = %add : !felt.type<"bn254"> // CHECK: @bn254 = [[add]] :
    %sub = felt.sub %b, %a : <"bn254">
    global.write @bn254 = %sub : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[sub]] :
    %mul = felt.mul %a, %b : <"bn254">
    global.write @bn254 = %mul : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[mul]] :
    %div = felt.div %a, %b : <"bn254">
    global.write @bn254 = %div : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[div]] :
    %pow = felt.pow %a, %b : <"bn254">
    global.write @bn254 = %pow : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[pow]] :
    %uintdiv = felt.uintdiv %a, %b : <"bn254">
    global.write @bn254 = %uintdiv : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[uintdiv]] :
    %umod = felt.umod %a, %b : <"bn254">
    global.write @bn254 = %umod : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[umod]] :
    %sintdiv = felt.sintdiv %a, %b : <"bn254">
    global.write @bn254 = %sintdiv : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[sintdiv]] :
    %smod = felt.smod %a, %b : <"bn254">
    global.write @bn254 = %smod : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[smod]] :
    %bit_and = felt.bit_and %a, %b : <"bn254">
    global.write @bn254 = %bit_and : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[bit_and]] :
    %bit_or = felt.bit_or %a, %b : <"bn254">
    global.write @bn254 = %bit_or : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[bit_or]] :
    %bit_xor = felt.bit_xor %a, %b : <"bn254">
    global.write @bn254 = %bit_xor : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[bit_xor]] :
    %shl = felt.shl %a, %b : <"bn254">
    global.write @bn254 = %shl : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[shl]] :
    %shr = felt.shr %a, %b : <"bn254">
    global.write @bn254 = %shr : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[shr]] :
    %neg = felt.neg %a : <"bn254">
    global.write @bn254 = %neg : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[neg]] :
    %inv = felt.inv %a : <"bn254">
    global.write @bn254 = %inv : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[inv]] :
    %bit_not = felt.bit_not %a : <"bn254">
    global.write @bn254 = %bit_not : !felt.type<"bn254"> // CHECK-NEXT: @bn254 = [[bit_not]] :
    function.return
  }
  global.def @grumpkin : !felt.type<"grumpkin">
  // CHECK-LABEL: function.def @in_grumpkin
  // CHECK-DAG: [[div:%[0-9]+]] = felt.const 20204531881697792512842836072545177004950441068274914150174496518134054961692 : <"grumpkin">
  // CHECK-DAG: [[bit_not:%[0-9]+]] = felt.const 7059779437489773633646340506914701874621185009112317347175358107333056202400 : <"grumpkin">
  function.def @in_grumpkin() attributes {function.allow_non_native_field_ops} {
    %a = felt.const -1000 <"grumpkin">
    %b = felt.const 13 <"grumpkin">
    %div = felt.div %a, %b : <"grumpkin">
    global.write @grumpkin = %div : !felt.type<"grumpkin"> // CHECK: @grumpkin = [[div]] :
    %bit_not = felt.bit_not %a : <"grumpkin">
    global.write @grumpkin = %bit_not : !felt.type<"grumpkin"> // CHECK-NEXT: @grumpkin = [[bit_not]] :
    function.return
  }
  global.def @goldilocks : !felt.type<"goldilocks">
  // CHECK-LABEL: function.def @in_goldilocks
  // CHECK-DAG: [[add:%[0-9]+]] = felt.const 18446744069414583334 : <"goldilocks">
  // CHECK-DAG: [[sub:%[0-9]+]] = felt.const 1013 : <"goldilocks">
  // CHECK-DAG: [[mul:%[0-9]+]] = felt.const 18446744069414571321 : <"goldilocks">
  // CHECK-DAG: [[div:%[0-9]+]] = felt.const 11351842504255128736 : <"goldilocks">
  // CHECK-DAG: [[pow:%[0-9]+]] = felt.const 1681809405883231064 : <"goldilocks">
  // CHECK-DAG: [[uintdiv:%[0-9]+]] = felt.const 1418980313031891024 : <"goldilocks">
  // CHECK-DAG: [[umod:%[0-9]+]] = felt.const 9 : <"goldilocks">
  // CHECK-DAG: [[sintdiv:%[0-9]+]] = felt.const 18446744069414584245 : <"goldilocks">
  // CHECK-DAG: [[smod:%[0-9]+]] = felt.const 18446744069414584309 : <"goldilocks">
  // CHECK-DAG: [[bit_or:%[0-9]+]] = felt.const 18446744069414583325 : <"goldilocks">
  // CHECK-DAG: [[bit_xor:%[0-9]+]] = felt.const 18446744069414583316 : <"goldilocks">
  // CHECK-DAG: [[shl:%[0-9]+]] = felt.const 18446744069406392321 : <"goldilocks">
  // CHECK-DAG: [[shr:%[0-9]+]] = felt.const 2251799813160959 : <"goldilocks">
  // CHECK-DAG: [[neg:%[0-9]+]] = felt.const 1000 : <"goldilocks">
  // CHECK-DAG: [[inv:%[0-9]+]] = felt.const 1494186269622581330 : <"goldilocks">
  // CHECK-DAG: [[bit_not:%[0-9]+]] = felt.const 4294968294 : <"goldilocks">
  function.def @in_goldilocks() attributes {function.allow_non_native_field_ops} {
    %a = felt.const -1000 <"goldilocks">
    %b = felt.const 13 <"goldilocks">
    %add = felt.add %a, %b : <"goldilocks">
    global.write @goldilocks = %add : !felt.type<"goldilocks"> // CHECK: @goldilocks = [[add]] :
    %sub = felt.sub %b, %a : <"goldilocks">
    global.write @goldilocks = %sub : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[sub]] :
    %mul = felt.mul %a, %b : <"goldilocks">
    global.write @goldilocks = %mul : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[mul]] :
    %div = felt.div %a, %b : <"goldilocks">
    global.write @goldilocks = %div : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[div]] :
    %pow = felt.pow %a, %b : <"goldilocks">
    global.write @goldilocks = %pow : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[pow]] :
    %uintdiv = felt.uintdiv %a, %b : <"goldilocks">
    global.write @goldilocks = %uintdiv : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[uintdiv]] :
    %umod = felt.umod %a, %b : <"goldilocks">
    global.write @goldilocks = %umod : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[umod]] :
    %sintdiv = felt.sintdiv %a, %b : <"goldilocks">
    global.write @goldilocks = %sintdiv : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[sintdiv]] :
    %smod = felt.smod %a, %b : <"goldilocks">
    global.write @goldilocks = %smod : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[smod]] :
    %bit_and = felt.bit_and %a, %b : <"goldilocks">
    global.write @goldilocks = %bit_and : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[umod]] :
    %bit_or = felt.bit_or %a, %b : <"goldilocks">
    global.write @goldilocks = %bit_or : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[bit_or]] :
    %bit_xor = felt.bit_xor %a, %b : <"goldilocks">
    global.write @goldilocks = %bit_xor : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[bit_xor]] :
    %shl = felt.shl %a, %b : <"goldilocks">
    global.write @goldilocks = %shl : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[shl]] :
    %shr = felt.shr %a, %b : <"goldilocks">
    global.write @goldilocks = %shr : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[shr]] :
    %neg = felt.neg %a : <"goldilocks">
    global.write @goldilocks = %neg : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[neg]] :
    %inv = felt.inv %a : <"goldilocks">
    global.write @goldilocks = %inv : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[inv]] :
    %bit_not = felt.bit_not %a : <"goldilocks">
    global.write @goldilocks = %bit_not : !felt.type<"goldilocks"> // CHECK-NEXT: @goldilocks = [[bit_not]] :
    function.return
  }
  global.def @mersenne31 : !felt.type<"mersenne31">
  // CHECK-LABEL: function.def @in_mersenne31
  // CHECK-DAG: [[div:%[0-9]+]] = felt.const 1486719371 : <"mersenne31">
  // CHECK-DAG: [[bit_not:%[0-9]+]] = felt.const 1000 : <"mersenne31">
  function.def @in_mersenne31() attributes {function.allow_non_native_field_ops} {
    %a = felt.const -1000 <"mersenne31">
    %b = felt.const 13 <"mersenne31">
    %div = felt.div %a, %b : <"mersenne31">
    global.write @mersenne31 = %div : !felt.type<"mersenne31"> // CHECK: @mersenne31 = [[div]] :
    %bit_not = felt.bit_not %a : <"mersenne31">
    global.write @mersenne31 = %bit_not : !felt.type<"mersenne31"> // CHECK-NEXT: @mersenne31 = [[bit_not]] :
    function.return
  }
  global.def @koalabear : !felt.type<"koalabear">
  // CHECK-LABEL: function.def @in_koalabear
  // CHECK-DAG: [[div:%[0-9]+]] = felt.const 1147303387 : <"koalabear">
  // CHECK-DAG: [[bit_not:%[0-9]+]] = felt.const 16778214 : <"koalabear">
  function.def @in_koalabear() attributes {function.allow_non_native_field_ops} {
    %a = felt.const -1000 <"koalabear">
    %b = felt.const 13 <"koalabear">
    %div = felt.div %a, %b : <"koalabear">
    global.write @koalabear = %div : !felt.type<"koalabear"> // CHECK: @koalabear = [[div]] :
    %bit_not = felt.bit_not %a : <"koalabear">
    global.write @koalabear = %bit_not : !felt.type<"koalabear"> // CHECK-NEXT: @koalabear = [[bit_not]] :
    function.return
  }
  global.def @babybear : !felt.type<"babybear">
  // CHECK-LABEL: function.def @in_babybear
  // CHECK-DAG: [[div:%[0-9]+]] = felt.const 464599751 : <"babybear">
  // CHECK-DAG: [[bit_not:%[0-9]+]] = felt.const 134218726 : <"babybear">
  function.def @in_babybear() attributes {function.allow_non_native_field_ops} {
    %a = felt.const -1000 <"babybear">
    %b = felt.const 13 <"babybear">
    %div = felt.div %a, %b : <"babybear">
    global.write @babybear = %div : !felt.type<"babybear"> // CHECK: @babybear = [[div]] :
    %bit_not = felt.bit_not %a : <"babybear">
    global.write @babybear = %bit_not : !felt.type<"babybear"> // CHECK-NEXT: @babybear = [[bit_not]] :
    function.return
  }
  global.def @tiny : !felt.type<"tiny">
  // CHECK-LABEL: function.def @in_tiny
  // CHECK-DAG: [[div:%[0-9]+]] = felt.const 35 : <"tiny">
  // CHECK-DAG: [[bit_not:%[0-9]+]] = felt.const 60 : <"tiny">
  function.def @in_tiny() attributes {function.allow_non_native_field_ops} {
    %a = felt.const -1000 <"tiny">
    %b = felt.const 13 <"tiny">
    %div = felt.div %a, %b : <"tiny">
    global.write @tiny = %div : !felt.type<"tiny"> // CHECK: @tiny = [[div]] :
    %bit_not = felt.bit_not %a : <"tiny">
    global.write @tiny = %bit_not : !felt.type<"tiny"> // CHECK-NEXT: @tiny = [[bit_not]] :
    function.return
  }
}
