//! Instructions, but for calls and phis.

use weftc_core::{Attr, Op, Set, Type};
use weftc_llvm::{self as llvm, ArrayType, Gep, keywords, keywords::Enumeration};

use super::{Writer, function::Names, join, spaced};
use crate::spelling::UNIT_FLAGS;

impl Writer<'_> {
    pub(super) fn instruction(&self, op: Op, names: &Names) -> String {
        let ir = self.ir;
        let name = op.def(ir).name;
        let typed = |index| self.typed(names, op.operand(ir, index));
        let all_typed = || join(op.operands(ir).iter().map(|&value| self.typed(names, value)));
        let result_type = || self.ty(op.result(ir, 0).ty(ir));
        let successor = |index| self.successor(names, op, index);
        let volatile = || self.flag(op, "volatile_", "volatile");
        let atomic = || if self.number(op, "ordering").unwrap_or(0) == 0 { "" } else { "atomic " };
        let ordered = || self.orderings(op, &["ordering"]);
        let Some(word) = name.strip_prefix("llvm.") else {
            return self.fail(format_args!("`{name}` is not an op of the llvm dialect"));
        };
        match word {
            "load" => format!(
                "load {}{}{}, {}{}",
                atomic(),
                volatile(),
                result_type(),
                typed(0),
                ordered()
            ),
            "store" => format!("store {}{}{}{}", atomic(), volatile(), all_typed(), ordered()),
            "fence" => format!("fence{}", ordered()),
            "atomicrmw" => {
                let operation = self.enumerator(op, "bin_op", keywords::ATOMIC_OPERATION);
                format!("atomicrmw {}{operation} {}{}", volatile(), all_typed(), ordered())
            }
            "cmpxchg" => {
                let orderings = self.orderings(op, &["success_ordering", "failure_ordering"]);
                format!(
                    "cmpxchg {}{}{}{orderings}",
                    self.flag(op, "weak", "weak"),
                    volatile(),
                    all_typed()
                )
            }
            "alloca" => {
                let space = llvm::address_space(op.result(ir, 0).ty(ir)).unwrap_or(0);
                let operands = [self.type_attr(op, "elem_type"), typed(0)];
                let clauses =
                    self.alignment(op).into_iter().chain(self.address_space(space.into()));
                let inalloca = self.flag(op, "inalloca", "inalloca");
                format!("alloca {inalloca}{}", join(operands.into_iter().chain(clauses)))
            }
            "va_arg" => format!("va_arg {}, {}", typed(0), result_type()),
            "return" if op.operand_count(ir) == 0 => "ret void".to_owned(),
            "return" => format!("ret {}", typed(0)),
            "resume" | "unreachable" => format!("{word} {}", all_typed()),
            "br" => format!("br {}", successor(0)),
            "cond_br" => format!("br {}, {}, {}", typed(0), successor(0), successor(1)),
            "indirectbr" => format!(
                "indirectbr {}, [{}]",
                typed(0),
                join((0..op.successors(ir).len()).map(successor))
            ),
            "switch" => {
                let ty = op.operand(ir, 0).ty(ir);
                let cases =
                    op.cast::<llvm::Switch>(ir).map(|switch| switch.cases(ir)).unwrap_or_default();
                let mut seen = Set::default();
                if let Some(value) = cases.iter().find(|&&value| !seen.insert(value)) {
                    return self.fail(format_args!("this switch has two cases for {value}"));
                }
                let case =
                    |(index, value)| format!("\n    {} {value}, {}", self.ty(ty), successor(index));
                format!(
                    "switch {}, {} [{}\n  ]",
                    typed(0),
                    successor(0),
                    String::from_iter((1..).zip(cases).map(case))
                )
            }
            "landingpad" => format!(
                "landingpad {} {}{}",
                result_type(),
                self.flag(op, "cleanup", "cleanup"),
                self.clauses(op)
            ),
            _ => self.call(op, names).unwrap_or_else(|| {
                let texts: Vec<_> =
                    op.operands(ir).iter().map(|&value| names.value(value)).collect();
                match self.computation(op, &texts, false) {
                    Some((head, operands)) => head + &operands,
                    None => self.fail(format_args!("`{name}` cannot be in a function")),
                }
            }),
        }
    }

    /// The opcode with its flags, and the operands, of an op that only computes.
    pub(super) fn computation(
        &self,
        op: Op,
        texts: &[impl AsRef<str>],
        is_constant: bool,
    ) -> Option<(String, String)> {
        let (ir, def) = (self.ir, op.def(self.ir));
        let word = def
            .name
            .strip_prefix("llvm.")
            .filter(|word| !word.contains('.') && !texts.is_empty())?;
        let typed = |index: usize| {
            format!("{} {}", self.ty(op.operand(ir, index).ty(ir)), texts[index].as_ref())
        };
        let all_typed = || join((0..texts.len()).map(typed));
        let numbers = |key| op.attr(ir, key).and_then(Attr::as_int_array).unwrap_or_default();
        let operands = match (word, def.operands[0].name) {
            ("getelementptr", _) => {
                let mut dynamic = (1..texts.len()).map(typed);
                let indices =
                    numbers("rawConstantIndices").iter().filter_map(|&index| match index {
                        Gep::DYNAMIC => dynamic.next(),
                        _ => Some(format!("i32 {index}")),
                    });
                join([self.type_attr(op, "elem_type"), typed(0)].into_iter().chain(indices))
            }
            ("extractvalue" | "insertvalue", _) => {
                format!("{}, {}", all_typed(), join(numbers("position")))
            }
            ("shufflevector", _) => {
                let mask = numbers("mask");
                let ty = self.ty(op.result(ir, 0).ty(ir).with_element(Type::int(32)));
                let lane = |&lane: &i64| {
                    if lane < 0 { "i32 undef".to_owned() } else { format!("i32 {lane}") }
                };
                match mask.iter().all(|&lane| lane == 0) {
                    true => format!("{}, {ty} zeroinitializer", all_typed()),
                    false => format!("{}, {ty} <{}>", all_typed(), join(mask.iter().map(lane))),
                }
            }
            (_, "arg") => format!("{} to {}", typed(0), self.ty(op.results(ir).first()?.ty(ir))),
            (_, "lhs") if !is_constant => format!("{}, {}", typed(0), texts[1].as_ref()),
            _ => all_typed(),
        };
        let predicate = match word {
            "icmp" => self.enumerator(op, "predicate", keywords::INT_PREDICATE),
            "fcmp" => self.enumerator(op, "predicate", keywords::FLOAT_PREDICATE),
            _ => "",
        };
        Some((
            format!("{word} {}{}{}", self.fast_math(op), self.flags(op), spaced([predicate])),
            operands,
        ))
    }

    /// LLVM allows the flags only where there is a float to apply them to.
    pub(super) fn fast_math(&self, op: Op) -> String {
        let ir = self.ir;
        let Some(flags) = op.attr(ir, "fastmathFlags") else { return String::new() };
        let is_float =
            |value: &weftc_core::Value| value.ty(ir).element_or_self().float_kind().is_some();
        let applies = op.is::<llvm::FCmp>(ir) || op.results(ir).iter().any(is_float);
        spaced(flags.words().filter(|&word| applies && word != "none"))
    }

    fn flags(&self, op: Op) -> String {
        let bits = |key| self.number(op, key).unwrap_or(0) as u64;
        let (overflow, no_wrap) = (bits("overflowFlags"), bits("noWrapFlags"));
        let numeric = [
            ("inbounds", no_wrap & Gep::INBOUNDS == Gep::INBOUNDS),
            ("nusw", no_wrap & Gep::INBOUNDS == Gep::NUSW),
            ("nuw", no_wrap & Gep::NUW != 0 || overflow & 2 != 0),
            ("nsw", overflow & 1 != 0),
        ];
        let units = UNIT_FLAGS.iter().map(|&(word, key)| (word, op.attr(self.ir, key).is_some()));
        spaced(numeric.into_iter().chain(units).filter_map(|(word, is_set)| is_set.then_some(word)))
    }

    pub(super) fn enumerator(&self, op: Op, key: &str, words: Enumeration) -> &'static str {
        op.attr(self.ir, key)
            .and_then(|attr| words.word(attr))
            .unwrap_or_default()
            .trim_start_matches('_')
    }

    pub(super) fn type_attr(&self, op: Op, key: &str) -> String {
        self.result_type(op.attr(self.ir, key).and_then(Attr::as_type)).to_string()
    }

    /// The scope, orderings and alignment that end an access.
    fn orderings(&self, op: Op, keys: &[&str]) -> String {
        let scope = self.string(op, "syncscope").map(|scope| format!(" syncscope({scope})"));
        let words = keys.iter().map(|key| self.enumerator(op, key, keywords::ORDERING));
        let words =
            words.filter(|word| !matches!(*word, "" | "not_atomic")).map(|word| format!(" {word}"));
        let alignment = self.alignment(op).map(|alignment| format!(", {alignment}"));
        scope.into_iter().chain(words).chain(alignment).collect()
    }

    fn clauses(&self, landing_pad: Op) -> String {
        spaced(landing_pad.operands(self.ir).into_iter().map(|clause| {
            let ty = clause.ty(self.ir);
            let kind = if ArrayType::of(ty).is_some() { "filter" } else { "catch" };
            let value =
                self.expression(clause).unwrap_or_else(|| self.fail("a clause must be a constant"));
            format!("{kind} {} {value}", self.ty(ty))
        }))
    }
}
