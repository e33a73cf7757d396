//! Arbitrary graphs of branches, many of them irreducible.

use fastrand::Rng;
use weftc_structured::{cf, scf};

use crate::{Case, PRIME, record, seeds};

#[test]
fn any_graph_is_structured_and_keeps_its_meaning() {
    let (mut runs, mut loops) = (0, 0);
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let graph = successors(rng);
        let case = Case::new(function(rng, &graph));
        let branches =
            case.count::<cf::Br>() + case.count::<cf::CondBr>() + case.count::<cf::Switch>();
        assert!(branches == 0, "{}", case.listing());
        assert!(case.count::<weftc_llvm::Store>() <= graph.len(), "{}", case.listing());
        loops += case.count::<scf::While>();
        runs += (0..6).filter(|_| case.agrees_on(&[rng.u64(..)])).count();
    }
    println!("{runs} runs compared, over {loops} loops");
    assert!(runs as u64 > 2 * seeds(150).end && loops as u64 > seeds(150).end / 3);
}

fn successors(rng: &mut Rng) -> Vec<Vec<usize>> {
    let count = rng.usize(2..16);
    let backward = rng.u8(0..5);
    let edges = |block: usize| {
        let ways =
            if block + 1 == count { 0 } else { [0, 1, 1, 2, 2, 2, 2, 2, 3, 6][rng.usize(..10)] };
        let ways = ways.max(usize::from(block == 0));
        let target = |_| {
            let first = if rng.u8(..10) < backward { 1 } else { block + 1 };
            rng.usize(first..count)
        };
        (0..ways).map(target).collect()
    };
    (0..count).map(edges).collect()
}

/// Each block's dominators, as a bit set.
fn dominators(graph: &[Vec<usize>]) -> Vec<u32> {
    let mut sets = vec![u32::MAX; graph.len()];
    sets[0] = 1;
    for _ in graph {
        for (block, targets) in graph.iter().enumerate() {
            targets.iter().for_each(|&target| sets[target] &= sets[block] | 1 << target);
        }
    }
    sets
}

fn function(rng: &mut Rng, graph: &[Vec<usize>]) -> String {
    let mut text = format!(
        "func.func @f(%word: !llvm.ptr, %a0: i64) -> i64 {{\n{PRIME}
  %b0 = arith.constant 7 : i64\n  %top = arith.constant 61 : i64\n"
    );
    for ((block, targets), set) in graph.iter().enumerate().zip(dominators(graph)) {
        // An unreachable block sees only the entry and itself.
        let set = if set == u32::MAX { 1 | 1 << block } else { set };
        let visible: Vec<usize> = (0..graph.len()).filter(|other| set >> other & 1 == 1).collect();
        let pick = |rng: &mut Rng, names: &[&str]| {
            format!("%{}{}", names[rng.usize(..names.len())], visible[rng.usize(..visible.len())])
        };
        if block > 0 {
            text += &format!("^bb{block}(%a{block}: i64, %b{block}: i64):\n");
        }
        if targets.is_empty() && block + 1 < graph.len() && rng.u8(..3) == 0 {
            text += "  llvm.unreachable\n";
            continue;
        }
        text +=
            &format!("  %sum{block} = arith.addi %a{block}, {} : i64\n", pick(rng, &["a", "b"]));
        text += &record(&block.to_string(), &format!("%sum{block}"));
        text += &format!(
            "  %way{block} = arith.shrui %scaled{block}, %top : i64
  %flag{block} = arith.cmpi slt, %scaled{block}, %b{block} : i64\n"
        );
        let value = |rng: &mut Rng| pick(rng, &["a", "b", "sum", "new"]);
        let edge = |&target| format!("^bb{target}({}, {} : i64, i64)", value(rng), value(rng));
        let edges: Vec<String> = targets.iter().map(edge).collect();
        text += &match &edges[..] {
            [] => format!("  return {} : i64\n", value(rng)),
            [only] => format!("  cf.br {only}\n"),
            [yes, no] if rng.u8(..4) == 0 => {
                format!("  cf.cond_br {}, {yes}, {no}\n", pick(rng, &["flag"]))
            }
            [yes, no] => format!("  cf.cond_br %flag{block}, {yes}, {no}\n"),
            [default, cases @ ..] => {
                let cases: String =
                    cases.iter().zip(0..).map(|(edge, case)| format!(", {case}: {edge}")).collect();
                format!("  cf.switch %way{block} : i64, [default: {default}{cases}]\n")
            }
        };
    }
    text + "}\n"
}
