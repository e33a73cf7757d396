//! Calls of functions, intrinsics and inline assembly.

use weftc_core::{Attr, Name, NamedAttr, NewOp, OpDef, OpView, Result, Type, Value};
use weftc_llvm::{self as llvm, FunctionType, keywords};

use super::{
    Reader,
    attributes::{attribute_list, declares},
    body::{Branch, Instruction},
    constant::Constant,
    metadata::Metadata,
};
use crate::{
    intrinsics::Intrinsic,
    spelling::{MAY_UNWIND, METADATA_ARGUMENTS},
};

enum Target {
    Symbol(Name),
    Intrinsic(Name),
    Pointer(Value),
    Assembly(Vec<NamedAttr>),
}

enum Argument<'a> {
    Local(Value),
    Constant(Type, Constant),
    Metadata(Metadata<'a>, usize),
}

/// The text of a call, up to its function attributes.
struct Call<'a> {
    start: usize,
    target: Target,
    /// The function type if the text states one, and otherwise the result type.
    stated: Type,
    arguments: Vec<Argument<'a>>,
    argument_attrs: Vec<Vec<NamedAttr>>,
    /// What any kind of op takes, if it has a place for it.
    attrs: Vec<NamedAttr>,
}

impl Call<'_> {
    fn result(&self) -> Option<Type> {
        FunctionType::of(self.stated)
            .map_or(Some(self.stated).filter(|&ty| !llvm::is_void(ty)), |own| own.result)
    }

    fn start_op(&mut self, def: &'static OpDef) -> NewOp {
        let arguments = attribute_list("arg_attrs", std::mem::take(&mut self.argument_attrs));
        let attrs = self.attrs.drain(..).chain(arguments).filter(|(key, _)| declares(def, key));
        NewOp::new(def).attrs(attrs).results(self.result())
    }
}

impl<'a> Reader<'a> {
    pub(super) fn call(&mut self, tail: Option<&str>) -> Result<Instruction> {
        let mut call = self.call_head()?;
        if let Some(kind) = tail.map(|word| Attr::keywords("llvm.tailcallkind", [word])) {
            call.attrs.extend([("TailCallKind".into(), kind), ("tail_call_kind".into(), kind)]);
        }
        match &mut call.target {
            &mut Target::Intrinsic(name) => self.intrinsic_call(name, call),
            Target::Assembly(attrs) => {
                let attrs = std::mem::take(attrs);
                Ok(Instruction::Op(llvm::InlineAsm::DEF, self.assembly_call(call)?.attrs(attrs)))
            }
            _ => {
                let Branch { op, leading, bundles, callee, .. } =
                    self.function_call::<llvm::Call>(call)?;
                let op = op.operand_groups(&[&leading, &bundles]);
                Ok(match callee {
                    Some((name, ty)) => Instruction::DirectCall(op, name, ty),
                    None => Instruction::Op(llvm::Call::DEF, op),
                })
            }
        }
    }

    pub(super) fn invoke(&mut self) -> Result<Branch> {
        let call = self.call_head()?;
        if matches!(call.target, Target::Assembly(_) | Target::Intrinsic(_)) {
            let message = "an `invoke` of inline assembly or of an intrinsic is not supported";
            return Err(self.cursor.error_at(call.start, message));
        }
        let mut branch = self.function_call::<llvm::Invoke>(call)?;
        for word in ["to", "unwind"] {
            self.cursor.expect_word(word)?;
            branch.successors.push(self.label()?);
        }
        Ok(branch)
    }

    fn call_head(&mut self) -> Result<Call<'a>> {
        let mut attrs = Vec::from_iter(self.fast_math_flags());
        attrs.extend(self.calling_convention()?);
        attrs.extend(attribute_list("res_attrs", vec![self.parameter_attributes()?]));
        let space = self.address_space()?;
        let stated = self.ty()?;
        let start = self.cursor.at;
        let rest = self.cursor.rest();
        let target = if rest.starts_with(b"@llvm.") || rest.starts_with(b"@\"llvm.") {
            Target::Intrinsic(self.symbol(b'@')?)
        } else if self.cursor.peek() == b'@' {
            Target::Symbol(self.used_symbol()?)
        } else if self.cursor.eat_word("asm") {
            Target::Assembly(self.assembly()?)
        } else {
            Target::Pointer(self.value(llvm::ptr_type_in(space))?)
        };
        self.cursor.expect(b'(')?;
        let (arguments, argument_attrs) =
            self.list(b')', Self::argument)?.into_iter().flatten().unzip();
        Ok(Call { start, target, stated, arguments, argument_attrs, attrs })
    }

    /// `None` is the `...` with which a `musttail` call forwards its own arguments.
    fn argument(&mut self) -> Result<Option<(Argument<'a>, Vec<NamedAttr>)>> {
        let start = self.cursor.at;
        if self.cursor.eat_word("...") {
            return Ok(None);
        }
        if self.cursor.eat_word("metadata") {
            return Ok(Some((Argument::Metadata(self.metadata()?, start), Vec::new())));
        }
        let ty = self.value_type()?;
        let attrs = self.parameter_attributes()?;
        let argument = match self.cursor.peek() {
            b'%' => Argument::Local(self.value(ty)?),
            _ => Argument::Constant(ty, self.constant(ty)?),
        };
        Ok(Some((argument, attrs)))
    }

    fn values<'b>(
        &mut self,
        arguments: impl IntoIterator<Item = &'b Argument<'a>>,
    ) -> Result<Vec<Value>>
    where
        'a: 'b,
    {
        let value = |argument: &Argument| match argument {
            &Argument::Local(value) => Ok(value),
            Argument::Constant(ty, constant) => self.materialize(*ty, constant),
            &Argument::Metadata(_, at) => {
                Err(self.cursor.error_at(at, "this metadata argument is not supported"))
            }
        };
        arguments.into_iter().map(value).collect()
    }

    /// Reads operand bundles, and gives their operands.
    fn bundles(&mut self, op: NewOp) -> Result<(NewOp, Vec<Value>)> {
        let mut bundles = Vec::new();
        if self.cursor.eat(b'[') {
            bundles = self.list(b']', |reader| {
                let tag = Attr::string(reader.cursor.string()?);
                reader.cursor.expect(b'(')?;
                Ok((tag, reader.list(b')', Self::typed_value)?))
            })?;
        }
        let sizes = Attr::int_array(32, bundles.iter().map(|(_, values)| values.len() as i64));
        let tags = bundles.iter().map(|&(tag, _)| tag);
        let tags = (!bundles.is_empty()).then(|| ("op_bundle_tags".into(), Attr::array(tags)));
        let operands = bundles.into_iter().flat_map(|(_, values)| values).collect();
        Ok((op.attr("op_bundle_sizes", sizes).attrs(tags), operands))
    }

    fn function_call<V: OpView>(&mut self, mut call: Call<'a>) -> Result<Branch> {
        let mut branch = Branch::new::<V>(self.values(&call.arguments)?, Vec::new());
        let mut op =
            call.start_op(V::DEF).attrs(self.function_attributes(V::DEF)?.into_attrs(V::DEF));
        let mut signature = call.stated;
        if FunctionType::of(call.stated).is_some_and(|own| own.is_variadic) {
            op = op.attr("var_callee_type", Attr::ty(signature));
        } else {
            let types: Vec<Type> =
                branch.leading.iter().map(|value| value.ty(&self.program.ir)).collect();
            signature = FunctionType::get(call.result(), &types, false);
        }
        match call.target {
            Target::Symbol(name) => {
                op = op.attr("callee", Attr::symbol(name));
                branch.callee = Some((name, signature));
            }
            Target::Pointer(pointer) => branch.leading.insert(0, pointer),
            _ => {}
        }
        (branch.op, branch.bundles) = self.bundles(op)?;
        branch.has_result = call.result().is_some();
        Ok(branch)
    }

    fn assembly(&mut self) -> Result<Vec<NamedAttr>> {
        let mut attrs = Vec::from_iter(self.unit("sideeffect", "has_side_effects"));
        attrs.extend(self.unit("alignstack", "is_align_stack"));
        let dialect =
            keywords::ASM_DIALECT.attr("intel").filter(|_| self.cursor.eat_word("inteldialect"));
        attrs.extend(dialect.map(|dialect| ("asm_dialect".into(), dialect)));
        attrs.extend(self.unit("unwind", MAY_UNWIND));
        attrs.push(("asm_string".into(), Attr::string(self.cursor.string()?)));
        self.cursor.expect(b',')?;
        attrs.push(("constraints".into(), Attr::string(self.cursor.string()?)));
        Ok(attrs)
    }

    fn assembly_call(&mut self, mut call: Call<'a>) -> Result<NewOp> {
        let def = llvm::InlineAsm::DEF;
        // Of all parameter attributes, only `elementtype` matters to assembly.
        let element_type = |attrs: Vec<NamedAttr>| {
            let own = attrs.into_iter().filter(|(key, _)| &**key == "llvm.elementtype");
            own.map(|(_, ty)| ("elementtype".into(), ty)).collect()
        };
        let operand_attrs = attribute_list(
            "operand_attrs",
            call.argument_attrs.drain(..).map(element_type).collect(),
        );
        let op = call.start_op(def).attrs(operand_attrs).operands(self.values(&call.arguments)?);
        Ok(op.attrs(self.function_attributes(def)?.into_attrs(def)))
    }

    fn intrinsic_call(&mut self, name: Name, mut call: Call<'a>) -> Result<Instruction> {
        let def = llvm::CallIntrinsic::DEF;
        let function_attrs = self.function_attributes(def)?.into_attrs(def);
        if name.starts_with("llvm.dbg.") {
            return Ok(Instruction::Dropped);
        }
        if let Some(intrinsic) = Intrinsic::named(&name)
            && let Some(op) = self.intrinsic_op(intrinsic, &mut call)?
        {
            return Ok(Instruction::Op(intrinsic.def, op));
        }
        let (mut plain, mut texts) = (Vec::new(), Vec::new());
        for (position, argument) in call.arguments.iter().enumerate() {
            let Argument::Metadata(metadata, _) = argument else {
                plain.push(argument);
                continue;
            };
            match self.metadata_text(metadata)? {
                Some(text) => texts.push((position, text)),
                None => plain.push(argument),
            }
        }
        let operands = self.values(plain)?;
        texts.iter().rev().for_each(|&(position, _)| _ = call.argument_attrs.remove(position));
        let pair = |(position, text): &(usize, String)| {
            Attr::array([Attr::i64(*position as i64), Attr::string(text)])
        };
        let texts = (!texts.is_empty())
            .then(|| (METADATA_ARGUMENTS.into(), Attr::array(texts.iter().map(pair))));
        let op = call
            .start_op(def)
            .attr("intrin", Attr::string(&*name))
            .attrs(function_attrs)
            .attrs(texts);
        let (op, bundles) = self.bundles(op)?;
        Ok(Instruction::Op(def, op.operand_groups(&[&operands, &bundles])))
    }

    /// The intrinsic's own op, unless the call has a form that the op cannot hold.
    fn intrinsic_op(
        &mut self,
        intrinsic: &Intrinsic,
        call: &mut Call<'a>,
    ) -> Result<Option<NewOp>> {
        let def = intrinsic.def;
        if let [Argument::Metadata(scopes, _)] = &call.arguments[..]
            && def == llvm::NoAliasScopeDecl::DEF
        {
            let scope = self.alias_scopes(scopes)?.and_then(|scopes| scopes.as_array()?.first());
            return Ok(scope.map(|&scope| NewOp::new(def).attr("scope", scope)));
        }
        let mut operands: Vec<&Argument> = call.arguments.iter().collect();
        if intrinsic.is_lifetime_marker() && operands.len() == 2 {
            operands.remove(0);
        }
        let mut immediates = Vec::new();
        for &(position, key) in intrinsic.immediates.iter().rev() {
            let Some(Argument::Constant(ty, bits @ Constant::Bits(_))) = operands.get(position)
            else {
                return Ok(None);
            };
            immediates.extend(bits.to_attr(*ty).map(|attr| (key.into(), attr)));
            operands.remove(position);
        }
        if operands.len() != intrinsic.operand_count() {
            return Ok(None);
        }
        let operands = self.values(operands)?;
        call.argument_attrs.truncate(operands.len());
        let op = call.start_op(def).attrs(immediates).operands(operands);
        if def != llvm::Assume::DEF {
            return Ok(Some(op));
        }
        let (op, bundles) = self.bundles(op)?;
        Ok(Some(op.operands(bundles)))
    }
}
