"""Writes a circuit with the named felt ops and casts, or all, in one field; its inputs; and its exact witness."""
import json, random, sys

name, p = sys.argv[1], int(sys.argv[2])
w, half = p.bit_length(), (p - 1) // 2
signed = lambda x: x if x <= half else x - p
quotient = lambda a, b: abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)
as_index = lambda x: (x + 2**63) % 2**64 - 2**63

# Each output: the ops that give %r from the felts %a, %b and %d (not zero) and the index %k; and its value.
binary = lambda op, right="%b": f"%r = felt.{op} %a, {right} : !F"
CASES = {
    "add": (binary("add"), lambda a, b, d, k: a + b),
    "sub": (binary("sub"), lambda a, b, d, k: a - b),
    "mul": (binary("mul"), lambda a, b, d, k: a * b),
    "neg": ("%r = felt.neg %a : !F", lambda a, b, d, k: -a),
    "inv": ("%r = felt.inv %d : !F", lambda a, b, d, k: pow(d, -1, p)),
    "div": (binary("div", "%d"), lambda a, b, d, k: a * pow(d, -1, p)),
    "pow": (binary("pow"), lambda a, b, d, k: pow(a, b, p)),
    "pow5": ("%e = felt.const 5 : !F\n" + binary("pow", "%e"), lambda a, b, d, k: a**5),
    "uintdiv": (binary("uintdiv", "%d"), lambda a, b, d, k: a // d),
    "umod": (binary("umod", "%d"), lambda a, b, d, k: a % d),
    "sintdiv": (binary("sintdiv", "%d"), lambda a, b, d, k: quotient(signed(a), signed(d))),
    "smod": (binary("smod", "%d"), lambda a, b, d, k: signed(a) - signed(d) * quotient(signed(a), signed(d))),
    "and": (binary("bit_and"), lambda a, b, d, k: a & b),
    "or": (binary("bit_or"), lambda a, b, d, k: a | b),
    "xor": (binary("bit_xor"), lambda a, b, d, k: a ^ b),
    "not": ("%r = felt.bit_not %a : !F", lambda a, b, d, k: 2**w - 1 - a),
    "shl": (binary("shl"), lambda a, b, d, k: a * pow(2, b, p)),
    "shr": (binary("shr"), lambda a, b, d, k: a >> b if b < w else 0),
    "less": ("%c = bool.cmp lt(%a, %b) : !F\n%r = cast.tofelt %c : i1, !F", lambda a, b, d, k: int(a < b)),
    "wrap": ("%r = cast.tofelt wrap %k : index, !F", lambda a, b, d, k: k),
    "sat": ("%r = cast.tofelt sat %k : index, !F", lambda a, b, d, k: min(max(k, 0), p - 1)),
    "trunc": ("%r = cast.tofelt trunc %k : index, !F", lambda a, b, d, k: k % 2**w),
    "index": ("%j = cast.toindex wrap %a : !F\n%r = cast.tofelt %j : index, !F", lambda a, b, d, k: as_index(a)),
    "index_sat": ("%j = cast.toindex sat %a : !F\n%r = cast.tofelt %j : index, !F", lambda a, b, d, k: min(a, 2**63 - 1)),
    # These are reduced late.
    "dot": (
        "%s = felt.mul %a, %b : !F\n%t = felt.mul %b, %d : !F\n%u = felt.mul %d, %a : !F\n%v = felt.mul %a, %a : !F\n"
        "%x = felt.add %s, %t : !F\n%y = felt.add %u, %v : !F\n%z = felt.add %x, %y : !F\n%r = felt.sub %z, %b : !F",
        lambda a, b, d, k: a * b + b * d + d * a + a * a - b,
    ),
    "factors": (
        "%s = felt.add %a, %b : !F\n%t = felt.sub %d, %a : !F\n%u = felt.mul %s, %t : !F\n%r = felt.neg %u : !F",
        lambda a, b, d, k: (a + b) * (a - d),
    ),
}

CASES = {case: CASES[case] for case in sys.argv[3:] or CASES}

random.seed(p)
edges = sorted({x % p for x in [0, 1, 2, w - 1, w, 64, half, half + 1, 2**32 - 1, 2**32, 2**63, p - 2, p - 1]})
pairs = [(a, b) for a in edges for b in edges] + [(random.randrange(p), random.randrange(p)) for _ in range(60)]
indices = [as_index(x) for x in [0, 1, -1, p - 1, p, -p, 2**63 - 1, 2**63]]
indices += [as_index(random.getrandbits(64)) for _ in pairs]
rows = [(a, b, b or 1, k) for (a, b), k in zip(pairs, indices)]

members = "\n".join(f"struct.member @{case} : !Felts {{llzk.pub}}" for case in CASES)
loops = "\n".join(
    f"""%all_{case} = array.new : !Felts
    scf.for %i = %first to %count step %one {{
      %a = array.read %as[%i] : !Felts, !F
      %b = array.read %bs[%i] : !Felts, !F
      %d = array.read %ds[%i] : !Felts, !F
      %k = array.read %ks[%i] : !Indices, index
      {ops}
      array.write %all_{case}[%i] = %r : !Felts, !F
    }}
    struct.writem %self[@{case}] = %all_{case} : !Main, !Felts"""
    for case, (ops, _) in CASES.items()
)
types = {"as": "!Felts", "bs": "!Felts", "ds": "!Felts", "ks": "!Indices"}
parameters = ", ".join(f'%{key}: {ty} {{function.arg_name = "{key}"}}' for key, ty in types.items())
declared = f', llzk.fields = #felt.field<"{name}", {p}>' if name == "declared" else ""
open("circuit.llzk", "w").write(f"""!F = !felt.type<"{name}">
!Felts = !array.type<{len(rows)} x !F>
!Indices = !array.type<{len(rows)} x index>
!Main = !struct.type<@Main>
module attributes {{llzk.lang, llzk.main = !Main{declared}}} {{ struct.def @Main {{
  {members}
  function.def @compute({parameters}) -> !Main attributes {{function.allow_non_native_field_ops}} {{
    %self = struct.new : !Main
    %first = arith.constant 0 : index
    %one = arith.constant 1 : index
    %count = arith.constant {len(rows)} : index
    {loops}
    function.return %self : !Main
  }}
  function.def @constrain(%self: !Main, {parameters}) {{ function.return }}
}} }}
""")
json.dump({key: [str(x) for x in column] for key, column in zip(types, zip(*rows))}, open("inputs.json", "w"))
witness = {case: [str(value(*row) % p) for row in rows] for case, (_, value) in CASES.items()}
print(json.dumps(witness, indent=2, sort_keys=True))
