//! How `--llzk-monomorphize-templates` grows with loop iterations and with specializations.

use std::{fs, process::Command};

use anyhow::{Result, ensure};

use super::{Bench, Figure};

/// A kind of input, at the smaller of two sizes. The larger has ten times as much.
struct Shape {
    name: &'static str,
    size: usize,
    /// The members of `@Main`, and the body of its `@compute`. The size is `@N`.
    main: [&'static str; 2],
    /// How many structs are cloned at a size, besides `@Main`.
    clones: fn(usize) -> usize,
}

const SHAPES: [Shape; 4] = [
    Shape { name: "iterations, scf.for", size: 1_000_000, main: ["", FOR], clones: |_| 4 },
    Shape { name: "iterations, scf.while", size: 1_000_000, main: ["", WHILE], clones: |_| 1 },
    Shape { name: "specializations, array", size: 1_000, main: [ARRAY, ""], clones: |n| n },
    Shape { name: "specializations, chain", size: 1_000, main: [CHAIN, ""], clones: |n| n + 1 },
];

const FOR: &str = "%n = poly.read_const @N : index
    %four = arith.constant 4 : index
    scf.for %i = %zero to %n step %one {
      %k = arith.remui %i, %four : index
      %leaf = function.call @Leaf::@Leaf::@compute() {(%k)} : () -> !Rolled
    }";
/// A loop as circom writes it, with a felt counter and a count in a pod.
const WHILE: &str = "%n = poly.read_const @N : !F
    %first = felt.const 0 : !F
    %stride = felt.const 1 : !F
    %pod = pod.new { @count = %zero } : !Pod
    %last = scf.while (%i = %first) : (!F) -> !F {
      %more = bool.cmp lt(%i, %n) : !F, !F
      scf.condition(%more) %i : !F
    } do {
    ^bb0(%i: !F):
      %old = pod.read %pod[@count] : !Pod, index
      %new = arith.addi %old, %one : index
      pod.write %pod[@count] = %new : !Pod, index
      %next = felt.add %i, %stride : !F, !F
      scf.yield %next : !F
    }
    %count = pod.read %pod[@count] : !Pod, index
    %leaf = function.call @Leaf::@Leaf::@compute() {(%count)} : () -> !Rolled";
const ARRAY: &str = "struct.member @leaves : !array.type<@N x !Rolled>";
const CHAIN: &str = "struct.member @link : !struct.type<@Link::@Link<[@N]>>";
/// The body of `@Link`, which needs the link before it.
const LINK: &str = "%n = poly.read_const @N : index
    %more = arith.cmpi sgt, %n, %zero : index
    scf.if %more {
      %link = function.call @Link::@Link::@compute() {(%n)}
        : () -> !struct.type<@Link::@Link<[affine_map<(n) -> (n - 1)>]>>
    }";

pub(super) fn growth(bench: &Bench) -> Result<Vec<Figure>> {
    println!(
        "\n{:<24} {:>9} {:>9} {:>11} {:>9} {:>12}",
        "Monomorphization", "size", "ms", "tenfold ms", "MiB", "tenfold MiB"
    );
    let mut figures = Vec::new();
    for Shape { name, size, main, clones } in SHAPES {
        let path = |size: usize, end: &str| bench.scratch.path().join(format!("{size}.{end}"));
        let command = |size| -> Result<_> {
            fs::write(path(size, "llzk"), program(main, size))?;
            let mut command = Command::new(&bench.weftc);
            command.args(["opt", "--llzk-monomorphize-templates=max-specializations=20000"]);
            command.arg(path(size, "llzk")).arg("-o").arg(path(size, "out"));
            Ok(command)
        };
        let (small, large) = bench.side_by_side(command(size)?, command(10 * size)?)?;
        for size in [size, 10 * size] {
            let made = fs::read_to_string(path(size, "out"))?.matches("poly.origin").count();
            ensure!(made == clones(size) + 1, "`{name}` gave {made} clones at size {size}");
        }
        println!(
            "{name:<24} {size:>9} {:>9.1} {:>11.1} {:>9.1} {:>12.1}",
            small.milliseconds, large.milliseconds, small.mebibytes, large.mebibytes
        );
        let growth = large.milliseconds / small.milliseconds;
        figures.push(Figure::new(format!("LLZK time for ten times the {name}"), growth, 13.0));
    }
    Ok(figures)
}

fn program(main: [&str; 2], size: usize) -> String {
    let templates = [("Leaf", ["", ""]), ("Link", ["", LINK]), ("Main", main)].map(template);
    format!(
        r#"!F = !felt.type<"bn254">
        !Pod = !pod.type<[@count: index]>
        !Rolled = !struct.type<@Leaf::@Leaf<[affine_map<(i) -> (i)>]>>
        module attributes {{llzk.lang, llzk.main = !struct.type<@Main::@Main<[{size}]>>}} {{
          {}
        }}"#,
        templates.join("\n")
    )
}

fn template((name, [members, compute]): (&str, [&str; 2])) -> String {
    let ty = format!("!struct.type<@{name}::@{name}<[@N]>>");
    format!(
        "poly.template @{name} {{
          poly.param @N
          struct.def @{name} {{
            {members}
            function.def @compute() -> {ty} {{
              %zero = arith.constant 0 : index
              %one = arith.constant 1 : index
              {compute}
              %self = struct.new : {ty}
              function.return %self : {ty}
            }}
            function.def @constrain(%self: {ty}) {{ function.return }}
          }}
        }}"
    )
}
