//! Loops that are sure to end soon, and the jumps out of them.

use super::{
    arrays::NEAR,
    function::Printer,
    value::{Value, is_within},
};
use crate::fuzz::ast::{Binary, Expr, Form, INT, Integer, Keyword, LONG, Loop, Stmt, Test};

/// A loop round the statement that is being printed.
pub(super) struct Enclosing {
    pub id: usize,
    pub counter: Value,
    pub staged: Option<Value>,
    pub most_trips: i128,
    /// What `continue` must do first.
    step: Option<String>,
    is_left: bool,
}

/// The three parts of a `for`.
struct Header {
    start: String,
    test: String,
    step: String,
}

impl Printer<'_> {
    pub(super) fn repeat(&mut self, own: &Loop) {
        let Loop { id, form: Form { keyword, .. }, .. } = *own;
        let has_scope = keyword != Keyword::For || own.staged.is_some();
        if has_scope {
            self.line("{");
        }
        let (Header { start, mut test, step }, counter) = self.header(own);
        let (least, most) = counter.range;
        self.loops.push(Enclosing {
            id,
            counter: counter.clone(),
            staged: None,
            most_trips: most - least + 1,
            step: (keyword == Keyword::While).then(|| step.clone()),
            is_left: false,
        });
        if let Some(value) = &own.staged {
            let value = self.expr(value);
            let cell = match least.min(0) {
                0 => format!("t{id}[{counter}]"),
                first => format!("t{id}[{counter} + {}]", -first),
            };
            self.line(format!("{} t{id}[{}];", value.ty, most.max(0) - least.min(0) + 1));
            let fill = format!("{cell} = {};", value.bare());
            self.line(match keyword {
                Keyword::Do => format!("{{ {start}; do {fill} while ({step}, {test}); }}"),
                _ => format!("for ({start}; {test}; {step}) {fill}"),
            });
            self.innermost().staged = Some(Value::new(cell, value.ty));
        }
        if let Some(condition) = &own.condition {
            test += &format!(" && {}", self.expr(condition));
        }
        let (opening, closing) = match keyword {
            Keyword::For => (format!("for ({start}; {test}; {step}) {{"), "}".to_owned()),
            Keyword::While => (format!("{start}; while ({test}) {{"), "}".to_owned()),
            Keyword::Do => (format!("{start}; do {{"), format!("}} while ({step}, {test});")),
        };
        self.line(opening);
        self.block(&own.body);
        let Enclosing { step, is_left, .. } = self.loops.pop().expect("it was pushed");
        if let Some(step) = step {
            self.line(step + ";");
        }
        self.line(closing);
        if has_scope {
            self.line("}");
        }
        if is_left {
            self.line(format!("after{id}:;"));
        }
    }

    /// Also gives the counter, with the range that it has in the body.
    fn header(&mut self, own: &Loop) -> (Header, Value) {
        let Loop { id, form: Form { keyword, mut counter, mut test, counts_down, along }, .. } =
            *own;
        let one = &Value::constant(1);
        let [low, high] = [&own.low, &own.high].map(|it| self.expr(it).confined(NEAR, 7));
        let mut step = self.expr(&own.step).integral().0;
        if !is_within(step.range, (1, 8)) {
            step = step.confined((0, 3), 3).binary(Binary::Add, one);
        }
        let is_unit = step.range == (1, 1);
        let (first, last) = if counts_down { (&own.high, &own.low) } else { (&own.low, &own.high) };
        let is_fixed = |bound: &Expr| matches!(bound, Expr::Integer(_) | Expr::Size(_));
        let meets = is_unit && low.range.1 <= high.range.0 && is_fixed(first) && is_fixed(last);
        if test == Test::Unequal && !(meets && keyword != Keyword::Do) {
            test = Test::Strict;
        }
        // Counting down, an unsigned counter must stop at 0 and not pass it.
        let steps_first =
            counts_down && is_unit && test == Test::Inclusive && keyword == Keyword::For;
        let stops = steps_first || (is_unit && test != Test::Inclusive && keyword != Keyword::Do);
        if low.range.0 < 0 || high.range.0 < 0 || (counts_down && !stops) {
            counter = Integer { is_signed: true, ..counter };
        }
        let is_literal = |it: &Value| it.ty == INT.into() && it.range.0 == it.range.1;
        let mut parts =
            [low, high, step].map(|it| if is_literal(&it) { it } else { it.cast(counter) });
        if own.staged.is_some() {
            // Both loops must make the same trips, whatever the second one stores.
            for (part, name) in parts.iter_mut().zip(["low", "high", "step"]) {
                if part.range.0 != part.range.1 {
                    self.line(format!("{counter} {name}{id} = {};", part.bare()));
                    *part = Value::new(format!("{name}{id}"), counter).narrowed(part.range);
                }
            }
        }

        let [low, high, step] = parts;
        let (least, most) = (low.range.0, high.range.1);
        let name = format!("j{id}");
        let (start, symbol, end, range) = match (counts_down, test) {
            (false, Test::Strict) => (&low, "<", &high, (least, most - 1)),
            (false, Test::Inclusive) => (&low, "<=", &high, (least, most)),
            (false, Test::Unequal) => (&low, "!=", &high, (least, most - 1)),
            (true, Test::Strict) => (&high, ">", &low, (least + 1, most)),
            (true, Test::Inclusive) if steps_first => (&high, "-- >", &low, (least, most - 1)),
            (true, Test::Inclusive) => (&high, ">=", &low, (least, most)),
            (true, Test::Unequal) => (&high, "!=", &low, (least + 1, most)),
        };
        let range = match keyword {
            Keyword::Do => (range.0.min(start.range.0), range.1.max(start.range.1)),
            _ if range.0 > range.1 => (least, least),
            _ => range,
        };
        let sign = if counts_down { '-' } else { '+' };
        let along = along.filter(|array| {
            self.program.arrays[*array].is_flat_parameter() && !self.known.swapped.contains(array)
        });
        let (declared, base, value) = match along.map(|array| (array, self.array(array))) {
            None => (format!("{counter} "), String::new(), Value::new(&name, counter)),
            Some((array, base)) => {
                let value = Value::new(format!("({name} - {base})"), LONG);
                (self.program.element_name(array) + " *", base + " + ", value)
            }
        };
        let header = Header {
            start: format!("{declared}{name} = {base}{start}"),
            test: format!("{name} {symbol} {base}{end}"),
            step: if steps_first {
                String::new()
            } else {
                format!("{name} {sign}= {}", step.bare())
            },
        };
        (header, value.narrowed(range))
    }

    fn innermost(&mut self) -> &mut Enclosing {
        self.loops.last_mut().expect("there is a loop")
    }

    /// Outside a loop it is left out.
    pub(super) fn jump(&mut self, stmt: &Stmt) {
        let Some(outermost) = self.loops.first_mut() else { return };
        let line = match stmt {
            Stmt::Leave => {
                outermost.is_left = true;
                format!("goto after{};", outermost.id)
            }
            Stmt::Continue => match &self.innermost().step {
                Some(step) => format!("{step}; continue;"),
                None => "continue;".to_owned(),
            },
            _ => "break;".to_owned(),
        };
        self.line(line);
    }
}
