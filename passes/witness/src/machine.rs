//! What the evaluator knows of a program, and the state of a run.

use std::rc::Rc;

use weftc_core::{Attr, Ir, Map, Op, OpView, Program, Result, Type};
use weftc_llzk::{AffineMap, FeltType, Field, Fields, Symbols};

use crate::{
    code::Code,
    scope::Scope,
    value::{Layout, Value, fault},
};

pub(crate) struct Machine<'p> {
    pub ir: &'p Ir,
    pub module: Op,
    pub symbols: Symbols,
    pub fields: Fields,

    // Each of these is worked out when it is first needed.
    pub functions: Map<Op, Rc<Code>>,
    pub scopes: Map<(Op, Vec<Option<Attr>>), Rc<Scope>>,
    /// By the names that bound types give them.
    pub structs: Map<Attr, Op>,
    pub layouts: Map<Type, Rc<Layout>>,
    pub zeros: Map<Type, Value>,
    maps: Map<Attr, Option<AffineMap>>,

    pub globals: Map<Op, Value>,
    pub depth: usize,
    /// How many have held; `None` if they are not checked.
    pub constraints: Option<u64>,
    steps: u64,
    max_steps: u64,
}

impl<'p> Machine<'p> {
    pub(crate) fn new(program: &'p Program, fields: Fields, max_steps: u64) -> Self {
        let (ir, module) = (&program.ir, *program.module);
        Self {
            ir,
            module,
            symbols: Symbols::new(ir, module),
            fields,
            functions: Map::default(),
            scopes: Map::default(),
            structs: Map::default(),
            layouts: Map::default(),
            zeros: Map::default(),
            maps: Map::default(),
            globals: Map::default(),
            depth: 0,
            constraints: None,
            steps: 0,
            max_steps,
        }
    }

    pub(crate) fn restart(&mut self, checks_constraints: bool) {
        self.globals.clear();
        (self.steps, self.constraints) = (0, checks_constraints.then_some(0));
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps += steps;
        if self.steps <= self.max_steps {
            return Ok(());
        }
        let error = fault(format!("the evaluation has not ended after {} steps", self.max_steps));
        Err(error.with_help("look for a loop that never ends, or raise --max-cycles"))
    }

    pub(crate) fn resolve<V: OpView>(&self, user: Op, path: Attr) -> Result<V> {
        let found = self.symbols.resolve(self.ir, user, path).and_then(|op| op.cast(self.ir));
        found.ok_or_else(|| fault(format!("`{path}` names no `{}`", V::DEF.name)))
    }

    pub(crate) fn field_of(&self, ty: Type) -> Result<Field> {
        self.fields.of(ty).ok_or_else(|| {
            let name = FeltType::of(ty).and_then(|felt| felt.field);
            let help =
                name.and_then(|name| Some(self.fields.named(name).err()?.help()?.to_owned()));
            fault(format!("the prime of {ty} is not known")).with_suggestion(help)
        })
    }

    pub(crate) fn apply_map(&mut self, map: Attr, inputs: &[i64]) -> Result<i64> {
        let Some(parsed) = self.maps.entry(map).or_insert_with(|| AffineMap::of(map)) else {
            return Err(fault(format!("{map} must have one result")));
        };
        parsed
            .evaluate(inputs)
            .map_err(|cause| fault(format!("{map} has no value at {inputs:?}: {cause}")))
    }
}
