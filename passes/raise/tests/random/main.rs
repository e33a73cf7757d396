//! Random functions must compute the same before and after raising. `WEFT_SEEDS` sets how many.

mod branches;
mod loops;

use weftc_core::{Name, OpView, Program, parse, print, verify};
use weftc_interpret::{Arena, Interpreter};

/// Enough for every run that the tests compare, and small enough to end the others quickly.
const FUEL: u64 = 2_000;

fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("WEFT_SEEDS").map_or(default, |count| count.parse().expect("a number"))
}

/// A function `@f` that takes the address of one word, and then any other arguments.
struct Case {
    text: String,
    raised: Program,
    before: Interpreter,
    after: Interpreter,
}

impl Case {
    fn new(text: String) -> Self {
        let fail = |error| -> ! { panic!("{error}\n{text}") };
        let mut program = parse(Name::new("random.mlir"), text.as_bytes(), &Default::default())
            .unwrap_or_else(|e| fail(e));
        let interpreter = |program: &Program| {
            verify(&program.ir, *program.module).unwrap_or_else(|e| fail(e));
            Interpreter::new(program, Name::new("f"), None).unwrap_or_else(|e| fail(e))
        };
        let before = interpreter(&program).with_fuel(FUEL);
        weftc_raise::raise(&mut program).unwrap_or_else(|e| fail(e));
        let after = interpreter(&program).with_fuel(100 * FUEL);
        Self { text, raised: program, before, after }
    }

    fn count<V: OpView>(&self) -> usize {
        let ir = &self.raised.ir;
        self.raised.module.descendants(ir).into_iter().filter(|op| op.is::<V>(ir)).count()
    }

    fn listing(&self) -> String {
        let raised = print(&self.raised.ir, *self.raised.module, &Default::default());
        format!("{}\nraised to\n{raised}", self.text)
    }

    /// Compares one run. `false` if the original does not end in a defined way.
    fn agrees_on(&self, arguments: &[u64]) -> bool {
        let run = |interpreter: &Interpreter| {
            let mut arena = Arena::new();
            let word = arena.add(&[0; 8]).expect("there is room");
            let results = interpreter.call(&[&[word], arguments].concat(), &mut arena).ok()?;
            Some((results, arena.contents(word)?.to_vec()))
        };
        let Some(expected) = run(&self.before) else { return false };
        assert!(run(&self.after) == Some(expected), "on {arguments:#x?}\n{}", self.listing());
        true
    }
}

/// Ops that fold an `i64` into the word at `%word`, so that their order and number show.
fn record(tag: &str, value: &str) -> String {
    format!(
        "  %old{tag} = llvm.load %word : !llvm.ptr -> i64
  %scaled{tag} = arith.muli %old{tag}, %prime : i64
  %new{tag} = arith.addi %scaled{tag}, {value} : i64
  llvm.store %new{tag}, %word : i64, !llvm.ptr\n"
    )
}

const PRIME: &str = "  %prime = arith.constant 6364136223846793005 : i64\n";
