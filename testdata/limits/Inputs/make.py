"""make.py KIND.EXTENSION=N ... writes each of those files, with an input of that kind and size.

Most programs have a function `f` that takes an i32 and gives one more.
"""
import sys


def lines(line, count):
    return "".join(line(i) + "\n" for i in range(count))


def commas(item, count):
    return ", ".join(item(i) for i in range(count))


def nest(opener, core, closer, depth):
    return opener * depth + core + closer * depth


def mlir(body="", before="", attribute="unit", location="unknown"):
    return f"""{before}
func.func @f(%x: i32) -> i32 attributes {{demo.note = {attribute}}} {{
  %one = arith.constant 1 : i32
  %c = arith.cmpi sgt, %x, %one : i32
  {body}
  %y = arith.addi %x, %one : i32 loc({location})
  return %y : i32
}}
"""


def ll(body="", before="", attached=""):
    return f"""{before}
define i32 @f(i32 %x) {{
entry:
  %p = alloca i32
  store i32 %x, ptr %p
  {body}
  %v = load i32, ptr %p{attached}
  %y = add i32 %v, 1
  ret i32 %y
}}
"""


def calls(n, inside):
    """`f` reaches the addition through a chain of n calls."""
    def link(i):
        call = inside.format(f"%y = func.call @g{i}(%x) : (i32) -> i32")
        return f"func.func {f'private @g{i + 1}' if i + 1 < n else '@f'}(%x: i32) -> i32 {{ {call} return %y : i32 }}"
    return mlir().replace("@f", "@g0") + lines(link, n)


def circuit(ty):
    main = "!struct.type<@Main>"
    return f"""!T = {ty}
module attributes {{llzk.lang, llzk.main = {main}}} {{ struct.def @Main {{
  function.def @compute(%x: !T) -> {main} {{ %s = struct.new : {main} function.return %s : {main} }}
  function.def @constrain(%s: {main}, %x: !T) {{ function.return }}
}} }}
"""


def fabric(tiles=2, kinds=1, ops=1, units=1, fifos=1, links=1, tracks=1, depth=2, cycles=1, banks=1):
    names = commas(lambda i: '"arith.addi"', ops)
    kind = f"depth 2 {{ fabric.ops latency {cycles} interval 1 types [i64] names [{names}] }}"
    first = f"[{commas(lambda i: '@k0', units)}] fifos [{commas(lambda i: str(depth), fifos)}]"
    return f"""fabric.array @f version 1 banks {banks} {{
{lines(lambda i: f"fabric.unit @k{i} {kind}", kinds)}
%t0 = fabric.tile units {first}
{lines(lambda i: f"%t{i + 1} = fabric.tile units [] fifos []", max(tiles - 1, links))}
{lines(lambda i: f"fabric.link %t0 to %t{i + 1} words {tracks} bits 0", links)}
}}"""


def npy(header):
    return "\x93NUMPY\x01\0" + len(header).to_bytes(2, "little").decode("latin-1") + header + "\7\0\0\0"


STORE = "memref.store %x, %m[] : memref<i32>\n"
CELL = "%m = memref.alloca() : memref<i32>\n"
KINDS = {
    "regions.mlir": lambda n: mlir(CELL + nest("scf.if %c {\n", STORE, "}\n", n)),
    "attributes.mlir": lambda n: mlir(attribute=nest("[", "1", "]", n)),
    "types.mlir": lambda n: mlir(f"%u = llvm.mlir.zero : !llvm.{nest('array<1 x ', 'i32', '>', n)}"),
    "locations.mlir": lambda n: mlir(location=nest('"a"(', "unknown", ")", n)),
    "affine.mlir": lambda n: mlir(attribute=f"affine_map<(d) -> ({nest('(', 'd', ')', n)})>"),
    "aliases.mlir": lambda n: mlir(before="#a0 = 1\n" + lines(lambda i: f"#a{i + 1} = [#a{i}]", n), attribute=f"#a{n}"),
    "call-sites.mlir": lambda n: mlir(
        before='#l0 = loc("a.c":1:1)\n' + lines(lambda i: f"#l{i + 1} = loc(callsite(#l0 at #l{i}))", n),
        location=f"#l{n}"),
    "shared.mlir": lambda n: mlir(
        f"%u = llvm.mlir.zero : !t{n}",
        before="!t0 = !llvm.struct<()>\n" + lines(lambda i: f"!t{i + 1} = !llvm.struct<(!t{i}, !t{i})>", n)),
    "guarded-calls.mlir": lambda n: calls(
        n, "%c = arith.trunci %x : i32 to i1 %y = scf.if %c -> i32 {{ {} scf.yield %y : i32 }} else {{ scf.yield %x : i32 }}"),
    "width.mlir": lambda n: mlir(attribute=f"1 : i{n}"),
    "digits.mlir": lambda n: mlir(attribute="1." + "0" * (n - 2)),
    "rank.mlir": lambda n: mlir(f"%m = memref.alloca() : memref<{'1x' * n}i32>"),
    "elements.mlir": lambda n: mlir(attribute=f"dense<[{commas(lambda i: '0', n)}]> : tensor<{n}xi65536>"),
    "arguments.mlir": lambda n: f"func.func @f({commas(lambda i: f'%a{i}: i1', n)}) {{ return }}",
    "results.mlir": lambda n: f"%r:{n} = builtin.unrealized_conversion_cast to {commas(lambda i: 'i1', n)}",
    "operands.mlir": lambda n: mlir(f"builtin.unrealized_conversion_cast {commas(lambda i: '%c', n)} : {commas(lambda i: 'i1', n)} to i1"),
    "cases.mlir": lambda n: mlir(f"cf.switch %x : i32, [default: ^b, {commas(lambda i: f'{i}: ^b', n)}] ^b:"),
    "exits.mlir": lambda n: mlir(lines(lambda i: f"%s{i} = arith.addi %x, %x : i32 cf.cond_br %c, ^end, ^b{i} ^b{i}:", n) + "cf.br ^end ^end:"),
    "siblings.mlir": lambda n: mlir(CELL + f"scf.for %i = %one to %x step %one : i32 {{ {STORE} }}\n" * n),
    "alloca.mlir": lambda n: mlir(f"%i = arith.constant 0 : index %m = memref.alloca() : memref<{n}xi32> memref.store %x, %m[%i] : memref<{n}xi32>"),
    "global.mlir": lambda n: mlir(f"%m = memref.get_global @g : memref<{n}xi8>", before=f"memref.global @g : memref<{n}xi8> = dense<1>"),
    "types.ll": lambda n: ll(f"%q = alloca {nest('[1 x ', 'i32', ']', n)}"),
    "constants.ll": lambda n: ll(f"store i32 {nest('add (i32 1, i32 ', '1', ')', n)}, ptr %p store i32 %x, ptr %p"),
    "metadata.ll": lambda n: ll(before=f"!0 = {nest('!{', '', '}', n)}", attached=", !tbaa !0"),
    "named.ll": lambda n: ll(f"%q = alloca %t{n}", before="%t0 = type i8\n" + lines(lambda i: f"%t{i + 1} = type {{ %t{i} }}", n)),
    "width.ll": lambda n: ll(f"%w = zext i32 %x to i{n}"),
    "digits.ll": lambda n: ll(f"store float 1.{'0' * (n - 2)}, ptr %p"),
    "phis.ll": lambda n: ll("br label %b b:\n" + lines(lambda i: f"%h{i} = phi i32 [%x, %entry]", n)),
    "cases.ll": lambda n: ll("switch i32 %x, label %b [" + lines(lambda i: f"i32 {i}, label %b", n) + "] b:"),
    "splats.ll": lambda n: "@g = global ptr " + nest("extractelement (<1024 x ptr> splat (ptr ", "@g", "), i32 0)", n),
    "ranks.llzk": lambda n: circuit(f"!array.type<{','.join('1' * n)} x index>"),
    "ranks.json": lambda n: nest("[", "1", "]", n + 1),
    "header.npy": lambda n: npy("{'descr': '<i4', 'fortran_order': False, 'shape': ()}".ljust(n - 1) + "\n"),
}
for part in "tiles kinds ops units fifos links tracks depth cycles banks".split():
    KINDS[f"{part}.fabric"] = lambda n, part=part: fabric(**{part: n})

for argument in sys.argv[1:]:
    name, size = argument.split("=")
    with open(name, "w", encoding="latin-1") as file:
        file.write(KINDS[name](int(size)))
