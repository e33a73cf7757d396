//! Function bodies: names, blocks, and phis as block arguments.

use weftc_core::{
    Attr, Block, Loc, Map, NewOp, Op, OpDef, OpView, Position, Region, Result, Type, Value, Values,
    declare::OPERAND_SEGMENTS, text::limits,
};
use weftc_llvm as llvm;

use super::{Identifier, Reader};

/// Each block, and where it is first named.
pub(super) type Labels<'a> = Map<Identifier<'a>, (Block, usize)>;

/// What the reader knows about the function or initializer that it is in.
#[derive(Default)]
pub(super) struct Body<'a> {
    constant_position: Option<Position>,
    constants: Map<(&'static OpDef, Option<Attr>, Type), Value>,
    /// Where the current instruction or global starts.
    start: usize,
    next_number: u32,
    values: Map<Identifier<'a>, Value>,
    /// Stand-ins for the values that are used before they are defined, and where.
    placeholders: Map<Identifier<'a>, (Value, usize)>,
    labels: Labels<'a>,
    /// What each edge passes to the phis of its target.
    edges: Map<(Block, Block), Values>,
    /// Terminators wait for the phis that tell their operands.
    branches: Vec<(Block, Option<Identifier<'a>>, usize, Branch)>,
}

/// A terminator that lacks only the operands for its successors.
pub(super) struct Branch {
    pub(super) def: &'static OpDef,
    pub(super) op: NewOp,
    pub(super) leading: Vec<Value>,
    pub(super) bundles: Vec<Value>,
    pub(super) successors: Vec<Block>,
    /// For `invoke`, whether it has a result, and the function that it assumes.
    pub(super) has_result: bool,
    pub(super) callee: Option<(weftc_core::Name, Type)>,
}

impl Branch {
    pub(super) fn new<V: OpView>(leading: Vec<Value>, successors: Vec<Block>) -> Self {
        let (def, op) = (V::DEF, NewOp::new(V::DEF));
        Self { def, op, leading, bundles: Vec::new(), successors, has_result: false, callee: None }
    }
}

/// What an instruction's text gives.
pub(super) enum Instruction {
    Op(&'static OpDef, NewOp),
    /// A call of a symbol, with the function type that it assumes.
    DirectCall(NewOp, weftc_core::Name, Type),
    Branch(Branch),
    /// A call that only informs the debugger.
    Dropped,
}

impl<'a> Reader<'a> {
    /// Makes `block` the place for constants, and forgets the previous body.
    pub(super) fn enter_body(&mut self, block: Block, start: usize) {
        self.body =
            Body { constant_position: Some(Position::Start(block)), start, ..Body::default() };
    }

    pub(super) fn place_constant(&mut self, op: NewOp) -> Value {
        let op = op.loc(self.default_loc(self.body.start)).create(&mut self.program.ir);
        if let Some(position) = self.body.constant_position.replace(Position::After(op)) {
            op.move_to(&mut self.program.ir, position);
        }
        op.result(&self.program.ir, 0)
    }

    pub(super) fn shared_constant(
        &mut self,
        def: &'static OpDef,
        attr: Option<(&str, Attr)>,
        ty: Type,
    ) -> Value {
        let key = (def, attr.map(|(_, value)| value), ty);
        if let Some(&value) = self.body.constants.get(&key) {
            return value;
        }
        let op = NewOp::new(def).attrs(attr.map(|(key, value)| (key.into(), value))).result(ty);
        let value = self.place_constant(op);
        self.body.constants.insert(key, value);
        value
    }

    pub(super) fn typed_value(&mut self) -> Result<Value> {
        let ty = self.value_type()?;
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if self.cursor.peek() != b'%' {
            let constant = self.constant(ty)?;
            return self.materialize(ty, &constant);
        }
        let start = self.cursor.at;
        let name = self.cursor.identifier(b'%')?;
        let ir = &mut self.program.ir;
        let value = self.body.values.get(&name).copied().unwrap_or_else(|| {
            let stand_in = || (llvm::Undef::build().result(ty).create(ir).result(ir, 0), start);
            self.body.placeholders.entry(name.clone()).or_insert_with(stand_in).0
        });
        self.check_type(&name, value, ty, start)?;
        Ok(value)
    }

    fn check_type(&self, name: &Identifier, value: Value, expected: Type, at: usize) -> Result<()> {
        match value.ty(&self.program.ir) {
            ty if ty == expected => Ok(()),
            ty => Err(self
                .cursor
                .error_at(at, format!("`%{name}` has type {ty}, but is used as {expected}"))),
        }
    }

    /// Reads `%block`.
    pub(super) fn block_reference(&mut self) -> Result<Block> {
        let start = self.cursor.at;
        let name = self.cursor.identifier(b'%')?;
        Ok(self.block_named(name, start))
    }

    fn block_named(&mut self, name: Identifier<'a>, at: usize) -> Block {
        let create = || (Block::detached(&mut self.program.ir, &[]), at);
        self.body.labels.entry(name).or_insert_with(create).0
    }

    /// Gives what has no name the next number.
    fn numbered(&mut self, name: Option<Identifier<'a>>) -> Identifier<'a> {
        let name = name.unwrap_or(Identifier::Number(self.body.next_number));
        if let Identifier::Number(number) = name {
            self.body.next_number = number.saturating_add(1);
        }
        name
    }

    fn define(&mut self, name: Identifier<'a>, value: Value, at: usize) -> Result<()> {
        match self.body.values.insert_full(name, value) {
            (_, None) => Ok(()),
            _ => Err(self.cursor.error_at(at, "this name is already defined")),
        }
    }

    /// Reads from `{` to `}`, and gives the blocks by name.
    pub(super) fn function_body(
        &mut self,
        region: Region,
        parameters: Vec<(Type, Option<Identifier<'a>>)>,
    ) -> Result<Labels<'a>> {
        let start = self.cursor.at;
        self.cursor.expect(b'{')?;
        let entry = region.add_block(&mut self.program.ir, &[]);
        self.enter_body(entry, start);
        self.at_most(start, parameters.len(), limits::VALUES, "a function", "parameters")?;
        for (ty, name) in parameters {
            let (name, value) = (self.numbered(name), entry.add_argument(&mut self.program.ir, ty));
            self.define(name, value, start)?;
        }
        let name = self.cursor.eat_label();
        let name = self.numbered(name);
        self.body.labels.insert(name, (entry, start));
        self.block(entry)?;
        while !self.cursor.eat(b'}') {
            let start = self.cursor.at;
            let name = self.cursor.eat_label();
            let name = self.numbered(name);
            let block = self.block_named(name, start);
            if block.region(&self.program.ir).is_some() {
                return Err(self.cursor.error_at(start, "this label is already defined"));
            }
            block.move_to_end(&mut self.program.ir, region);
            self.block(block)?;
        }
        self.finish_body(entry)?;
        Ok(std::mem::take(&mut self.body.labels))
    }

    /// Reads instructions up to a terminator.
    fn block(&mut self, block: Block) -> Result<()> {
        let mut has_ops = false;
        loop {
            let start = self.cursor.at;
            self.body.start = start;
            if self.cursor.eat(b'#') {
                self.cursor
                    .eat_known(|word| word.strip_prefix("dbg_"))
                    .ok_or_else(|| self.cursor.expected("a debug record"))?;
                self.cursor.skip_group()?;
                continue;
            }
            let name =
                (self.cursor.peek() == b'%').then(|| self.cursor.identifier(b'%')).transpose()?;
            if name.is_some() {
                self.cursor.expect(b'=')?;
            }
            let result = if self.cursor.eat_word("phi") {
                if has_ops
                    || self.body.labels.first().is_some_and(|(_, &(entry, _))| entry == block)
                {
                    return Err(self
                        .cursor
                        .error_at(start, "a phi must start a block that is not the entry"));
                }
                Some(self.phi(block, start)?)
            } else {
                has_ops = true;
                match self.instruction()? {
                    Instruction::Op(def, op) => {
                        let op = self.append(block, def, op, start)?;
                        if def.has(weftc_core::Traits::TERMINATOR) {
                            return self.refuse_name(name, start);
                        }
                        op.results(&self.program.ir).first().copied()
                    }
                    Instruction::DirectCall(op, callee, ty) => {
                        let op = self.append(block, llvm::Call::DEF, op, start)?;
                        self.direct_calls.push((op, callee, ty));
                        op.results(&self.program.ir).first().copied()
                    }
                    Instruction::Branch(branch) => return self.defer(block, name, start, branch),
                    Instruction::Dropped => {
                        self.attachments(llvm::DbgValue::DEF, start).map(|_| None)?
                    }
                }
            };
            match result {
                Some(value) => {
                    let name = self.numbered(name);
                    self.define(name, value, start)?;
                }
                None => self.refuse_name(name, start)?,
            }
        }
    }

    fn refuse_name(&self, name: Option<Identifier>, at: usize) -> Result<()> {
        name.map_or(Ok(()), |name| {
            Err(self.cursor.error_at(at, format!("`%{name}` names an instruction with no result")))
        })
    }

    fn append(&mut self, block: Block, def: &OpDef, op: NewOp, start: usize) -> Result<Op> {
        let found = self.attachments(def, start)?;
        let op = op.loc(found.loc).attrs(found.attrs).create(&mut self.program.ir);
        op.move_to(&mut self.program.ir, Position::End(block));
        let operands = op.operand_count(&self.program.ir);
        self.at_most(start, operands, limits::OPERANDS, "an instruction", "operands").map(|()| op)
    }

    fn defer(
        &mut self,
        block: Block,
        name: Option<Identifier<'a>>,
        start: usize,
        mut branch: Branch,
    ) -> Result<()> {
        let found = self.attachments(branch.def, start)?;
        branch.op = branch.op.loc(found.loc).attrs(found.attrs);
        let name = match branch.has_result {
            true => Some(self.numbered(name)),
            false => self.refuse_name(name, start).map(|()| None)?,
        };
        self.body.branches.push((block, name, start, branch));
        Ok(())
    }

    fn phi(&mut self, block: Block, start: usize) -> Result<Value> {
        self.fast_math_flags();
        let ty = self.value_type()?;
        let argument = block.add_argument(&mut self.program.ir, ty);
        let weftc_core::Definition::Argument(_, index) = argument.definition(&self.program.ir)
        else {
            return Ok(argument);
        };
        self.at_most(start, index + 1, limits::VALUES, "a block", "phis")?;
        let mut has_more = self.cursor.peek() == b'[';
        while has_more {
            self.cursor.expect(b'[')?;
            let value = self.value(ty)?;
            self.cursor.expect(b',')?;
            let source = self.block_reference()?;
            self.cursor.expect(b']')?;
            let passed = self.body.edges.entry((source, block)).or_default();
            if passed.len() == index {
                passed.push(value);
            }
            has_more = self.cursor.eat_operand_comma();
        }
        self.attachments(llvm::Undef::DEF, start)?;
        Ok(argument)
    }

    fn finish_body(&mut self, entry: Block) -> Result<()> {
        let is_undefined =
            |(_, (block, _)): &(_, &(Block, usize))| block.region(&self.program.ir).is_none();
        if let Some((name, &(_, at))) = self.body.labels.iter().find(is_undefined) {
            return Err(self.cursor.error_at(at, format!("the label `%{name}` is not defined")));
        }
        for (block, name, start, branch) in std::mem::take(&mut self.body.branches) {
            if branch.successors.contains(&entry) {
                return Err(self.cursor.error_at(start, "nothing may branch to the entry block"));
            }
            let own_result = name.as_ref().and_then(|name| self.body.placeholders.get(name));
            let op =
                self.create_branch(block, own_result.map(|&(value, _)| value), start, branch)?;
            if let Some(name) = name {
                self.define(name, op.result(&self.program.ir, 0), start)?;
            }
        }
        self.resolve_placeholders()
    }

    pub(super) fn resolve_placeholders(&mut self) -> Result<()> {
        for (name, (stand_in, at)) in std::mem::take(&mut self.body.placeholders) {
            let Some(&value) = self.body.values.get(&name) else {
                return Err(self.cursor.error_at(at, format!("`%{name}` is not defined")));
            };
            self.check_type(&name, value, stand_in.ty(&self.program.ir), at)?;
            stand_in
                .defining_op()
                .into_iter()
                .for_each(|op| op.replace_with(&mut self.program.ir, &[value]));
        }
        Ok(())
    }

    fn create_branch(
        &mut self,
        block: Block,
        own_result: Option<Value>,
        start: usize,
        branch: Branch,
    ) -> Result<Op> {
        let Branch { def, mut op, leading, bundles, mut successors, callee, .. } = branch;
        self.at_most(start, successors.len(), limits::OPERANDS, "a branch", "targets")?;
        let (mut passed, mut operands) =
            (Vec::with_capacity(successors.len()), leading.len() + bundles.len());
        for successor in &mut successors {
            let mut values = self.body.edges.get(&(block, *successor)).cloned().unwrap_or_default();
            operands += values.len();
            self.at_most(
                start,
                operands,
                limits::OPERANDS,
                "a branch",
                "operands, with those for phis",
            )?;
            if values.len() != successor.arguments(&self.program.ir).len() {
                return Err(self
                    .cursor
                    .error_at(start, "a phi in a target of this branch has no value for it"));
            }
            // An op cannot take its own result as an operand, so that edge gets a block.
            if own_result.is_some_and(|result| values.contains(&result)) {
                *successor = self.forwarding_block(
                    *successor,
                    std::mem::take(&mut values),
                    self.default_loc(start),
                );
            }
            passed.push(values);
        }
        let sizes =
            |parts: &[Values]| Attr::int_array(32, parts.iter().map(|part| part.len() as i64));
        let count = |parts: &[Values]| parts.iter().map(|part| part.len()).sum::<usize>();
        let mut segments = vec![leading.len()];
        if def == llvm::Switch::DEF {
            op = op.attr("case_operand_segments", sizes(&passed[1..]));
            segments.extend([passed[0].len(), count(&passed[1..])]);
        } else if def == llvm::IndirectBr::DEF {
            op = op.attr("indbr_operand_segments", sizes(&passed));
        } else {
            segments.extend(passed.iter().map(|part| part.len()));
            segments.extend((def == llvm::Invoke::DEF).then_some(bundles.len()));
        }
        if def.has_operand_segments() {
            op = op.attr(
                OPERAND_SEGMENTS,
                Attr::int_array(32, segments.iter().map(|&size| size as i64)),
            );
        }
        let op = op.operands(leading).operands(passed.into_iter().flatten()).operands(bundles);
        let op = op.successors(successors).create(&mut self.program.ir);
        op.move_to(&mut self.program.ir, Position::End(block));
        self.direct_calls.extend(callee.map(|(name, ty)| (op, name, ty)));
        Ok(op)
    }

    fn forwarding_block(&mut self, target: Block, values: Values, loc: Loc) -> Block {
        let ir = &mut self.program.ir;
        let block = Block::detached(ir, &[]);
        block.move_before(ir, target);
        let jump = llvm::Br::build().loc(loc).operands(values).successors([target]).create(ir);
        jump.move_to(ir, Position::End(block));
        block
    }
}
