//! Replacing each kernel's body with a call to Weft.

use weftc_core::{
    Attr, AttrKind, Block, Builder, Ir, Loc, Map, Name, Op, Position, Program, Result, Set, Type,
    Value, fail,
};
use weftc_llvm::{
    AddressOf, Alloca, Call, Constant, DataLayout, Func, FunctionType, Gep, Load, Return, Store,
    ptr_type,
};

use crate::Frame;

/// `void __weft_launch(uint64_t kernel, void *frame, uint64_t size)`, which the host's runtime defines.
const LAUNCH: &str = "__weft_launch";

/// What a stub keeps of its kernel's attributes: how it is linked and called, but not what it does.
const LINKING: &str = "sym_name function_type linkage CConv visibility_ dso_local comdat \
    unnamed_addr alignment section target_cpu target_features uwtable_kind";
const PASSING: &str =
    "llvm.byval llvm.byref llvm.sret llvm.signext llvm.zeroext llvm.inreg llvm.nest llvm.align";

/// Lowers the program, makes a stub of each kernel, and gives their frames.
pub(crate) fn replace_kernels(program: &mut Program, kernels: &[Name]) -> Result<Vec<Frame>> {
    let symbols = program.symbols();
    let wanted = |kernel: &Name| match symbols.get(kernel) {
        Some(&function) => wanted_words(&program.ir, function),
        None => fail!(Loc::Unknown, "no function is named `{kernel}`"),
    };
    let wanted = kernels.iter().map(wanted).collect::<Result<Vec<_>>>()?;
    weftc_to_llvm::lower(program)?;
    let layout = DataLayout::of(program)?;
    let symbols = program.symbols();
    // One kernel may call another, so no body goes before all have been read.
    let with_globals = |kernel: &Name| match symbols[kernel].cast::<Func>(&program.ir) {
        Some(function) => Ok((function, globals_of(&program.ir, *function, &symbols))),
        None => fail!(symbols[kernel].loc(&program.ir), "`{kernel}` is no function"),
    };
    let functions = kernels.iter().map(with_globals).collect::<Result<Vec<_>>>()?;

    let word = Type::int(64);
    let launch = Func::build()
        .attr("sym_name", Attr::string(LAUNCH))
        .attr("function_type", Attr::ty(FunctionType::get(None, &[word, ptr_type(), word], false)));
    let end = Position::End(program.body());
    Builder::new(&mut program.ir, end, Default::default()).insert(launch);

    let replace =
        |(index, (function, globals))| replace(&mut program.ir, function, index, globals, &layout);
    let mut frames = (0..).zip(functions).map(replace).collect::<Result<Vec<_>>>()?;
    for (frame, mut wanted) in frames.iter_mut().zip(wanted.into_iter().map(Vec::into_iter)) {
        frame.arguments.retain(|_| wanted.next().unwrap_or(true));
    }
    Ok(frames)
}

/// For each word of a kernel's lowered arguments, whether Weft takes it. Of a memref's descriptor
/// it takes the aligned pointer and the sizes. The list is empty for a kernel that needs no lowering.
fn wanted_words(ir: &Ir, kernel: Op) -> Result<Vec<bool>> {
    let ty = kernel.attr(ir, "function_type").and_then(Attr::as_type);
    let (parameters, results) = ty.and_then(Type::signature).unwrap_or_default();
    if let Some(ty) = results.iter().find(|ty| ty.is_memref()) {
        fail!(kernel.loc(ir), "a kernel cannot return a value of type {ty} to the host");
    }
    let words = |ty: Type| match ty.memref_shape().map(<[_]>::len) {
        Some(rank) => [vec![false, true, false], vec![true; rank], vec![false; rank]].concat(),
        None => vec![true; weftc_interpret::scalars_of(ty).map_or(0, |scalars| scalars.len())],
    };
    Ok(parameters.iter().copied().flat_map(words).collect())
}

/// The symbols whose addresses a function takes, itself or in what it calls.
fn globals_of(ir: &Ir, function: Op, symbols: &Map<Name, Op>) -> Set<Name> {
    let (mut functions, mut globals) = (Set::from_iter([function]), Set::default());
    let mut next = 0;
    while let Some(function) = functions.get_index(next) {
        for op in function.descendants(ir) {
            let symbol = |key| op.attr(ir, key).and_then(Attr::as_symbol);
            globals.extend(symbol("global_name"));
            functions.extend(symbol("callee").and_then(|callee| symbols.get(&callee)));
        }
        next += 1;
    }
    globals
}

fn replace(
    ir: &mut Ir,
    function: Func,
    index: u64,
    globals: Set<Name>,
    layout: &DataLayout,
) -> Result<Frame> {
    let (loc, signature) = (function.loc(ir), function.signature(ir));
    let parameters: Vec<_> = signature.parameters().collect();
    let mut frame = Frame::default();
    let mut add = |ty: Type| match frame.add(ty, layout) {
        Some(room) => Ok(room),
        None => fail!(loc, "a value of type {ty} cannot pass between the host and a kernel"),
    };
    let inputs = parameters.iter().copied().chain(globals.iter().map(|_| ptr_type()));
    let inputs = inputs.map(&mut add).collect::<Result<Vec<_>>>()?;
    let output = signature.result.map(add).transpose()?;

    keep_only_linking(ir, *function);
    let body = (*function).region(ir, 0);
    let blocks: Vec<_> = body.blocks(ir).collect();
    Block::erase_all(ir, &blocks);
    let entry = body.add_block(ir, &parameters);
    let mut values = entry.arguments(ir);
    let b = &mut Builder::new(ir, Position::End(entry), loc);

    let (size, index) = (word(b, frame.size), word(b, index));
    let bytes = Alloca::build().operands([size]).attr("elem_type", Attr::ty(Type::int(8)));
    let bytes = b.value(bytes.result(ptr_type()));
    let address = |b: &mut Builder, offset| {
        let offset = word(b, offset);
        let gep = Gep::build().operands([bytes, offset]).attr("elem_type", Attr::ty(Type::int(8)));
        b.value(
            gep.attr("rawConstantIndices", Attr::int_array(32, [i32::MIN.into()]))
                .result(ptr_type()),
        )
    };
    for &global in &globals {
        values.push(b.value(
            AddressOf::build().attr("global_name", Attr::symbol(global)).result(ptr_type()),
        ));
    }
    for (value, &(offset, _)) in values.into_iter().zip(&inputs) {
        let address = address(b, offset);
        b.insert(Store::build().operands([value, address]).attr("alignment", Attr::i64(1)));
    }
    b.insert(Call::direct(LAUNCH.into(), &[index, bytes, size]));
    let result = output.as_ref().zip(signature.result).map(|(&(offset, _), ty)| {
        let address = address(b, offset);
        b.value(Load::build().operands([address]).attr("alignment", Attr::i64(1)).result(ty))
    });
    b.insert(Return::build().operands(result));

    let mut places = inputs.into_iter().map(|(_, places)| places);
    frame.arguments = places.by_ref().take(parameters.len()).flatten().collect();
    frame.globals = globals.into_iter().zip(places.flatten()).collect();
    frame.results = output.map_or_else(Vec::new, |(_, places)| places);
    Ok(frame)
}

fn word(builder: &mut Builder, value: u64) -> Value {
    builder.value(Constant::build().attr("value", Attr::i64(value as i64)).result(Type::int(64)))
}

fn keep_only_linking(ir: &mut Ir, function: Op) {
    let lists = |list: &str, key: Name| list.split_whitespace().any(|own| own == &*key);
    let passing = |attrs: &Attr| match attrs.kind() {
        AttrKind::Dictionary(all) => {
            Attr::dictionary(all.iter().copied().filter(|it| lists(PASSING, it.0)))
        }
        _ => *attrs,
    };
    for (key, value) in function.attrs(ir) {
        if let ("arg_attrs" | "res_attrs", Some(each)) = (&*key, value.as_array()) {
            function.set_attr(ir, &key, Attr::array(each.iter().map(passing)));
        } else if !lists(LINKING, key) {
            function.remove_attr(ir, &key);
        }
    }
}
