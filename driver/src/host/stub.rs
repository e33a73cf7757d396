//! Replacing each kernel's body with a call to Weft.

use weftc_core::{
    Attr, AttrKind, Block, Builder, Ir, Map, Name, Op, Position, Program, Result, Set, Type, Value,
    eval::Scalar, fail,
};
use weftc_execution_shape::Shape;
use weftc_llvm::{
    AddressOf, Alloca, Call, Constant, DataLayout, FAdd, FMul, FMulAdd, Fma, Func, FunctionType,
    Gep, Load, Return, Store, ptr_type,
};

use crate::{function::Function, target::Kernel};

/// `void __weft_launch(uint64_t kernel, void *frame, uint64_t size)`, of `runtime.c`.
const LAUNCH: &str = "__weft_launch";

/// What a stub keeps of its kernel's attributes: how it is linked and called, but not what it does.
const LINKING: &str = "sym_name function_type linkage CConv visibility_ dso_local comdat \
    unnamed_addr alignment section target_cpu target_features uwtable_kind";
const PASSING: &str =
    "llvm.byval llvm.byref llvm.sret llvm.signext llvm.zeroext llvm.inreg llvm.nest llvm.align";

/// The layout of the bytes that a stub and Weft exchange. Each value is there as it is in memory.
#[derive(Default)]
pub(super) struct Frame {
    arguments: Vec<Place>,
    results: Vec<Place>,
    globals: Map<Name, Place>,
    size: u64,
}

/// Where one scalar is.
type Place = (u64, Scalar);

impl Frame {
    pub(super) fn size(&self) -> usize {
        self.size as usize
    }

    pub(super) fn arguments(&self, bytes: &[u8]) -> Vec<u64> {
        self.arguments.iter().map(|&place| read(bytes, place)).collect()
    }

    pub(super) fn address_of(&self, symbol: Name, bytes: &[u8]) -> Option<u64> {
        self.globals.get(&symbol).map(|&place| read(bytes, place))
    }

    pub(super) fn put_results(&self, results: &[u64], bytes: &mut [u8]) {
        for (&(offset, scalar), bits) in self.results.iter().zip(results) {
            let size = usize::from(scalar.bytes());
            bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }

    /// Makes room for a value, and gives its offset and the places of its scalars.
    fn add(&mut self, ty: Type, layout: &DataLayout) -> Option<(u64, Vec<Place>)> {
        let start = self.size;
        let places = weftc_interpret::places_of(ty, layout)?;
        self.size += layout.size(ty)?;
        Some((start, places.into_iter().map(|(offset, scalar)| (start + offset, scalar)).collect()))
    }
}

fn read(bytes: &[u8], (offset, scalar): Place) -> u64 {
    let own = &bytes[offset as usize..][..scalar.bytes().into()];
    scalar.truncate(own.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)))
}

/// Makes a stub of each kernel, and gives their frames.
pub(super) fn replace_kernels(program: &mut Program, kernels: &[Kernel]) -> Result<Vec<Frame>> {
    let wanted =
        |kernel: &Kernel| wanted_words(&program.ir, Function::named(program, kernel.symbol));
    let wanted = kernels.iter().map(wanted).collect::<Result<Vec<_>>>()?;
    weftc_to_llvm::lower(program)?;
    let layout = DataLayout::of(program)?;
    let symbols = program.symbols();
    // One kernel may call another, so no body goes before all have been read.
    let functions = kernels.iter().map(|kernel| Function::named(program, kernel.symbol));
    let functions: Vec<_> =
        functions.map(|it| (it, globals_of(&program.ir, it.op, &symbols))).collect();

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
/// it takes the aligned pointer and the sizes.
fn wanted_words(ir: &Ir, kernel: Function) -> Result<Vec<bool>> {
    if let Some(ty) = kernel.results(ir).into_iter().find(|ty| ty.is_memref()) {
        fail!(kernel.loc(ir), "a kernel cannot return a value of type {ty} to the host");
    }
    let words = |ty: Type| match ty.memref_shape().map(<[_]>::len) {
        Some(rank) => [vec![false, true, false], vec![true; rank], vec![false; rank]].concat(),
        None => vec![true; weftc_interpret::scalars_of(ty).map_or(0, |scalars| scalars.len())],
    };
    Ok(kernel.parameters(ir).into_iter().flat_map(words).collect())
}

/// Makes a `main` that returns nothing, as is usual in MLIR, return 0.
pub(super) fn give_main_a_status(program: &mut Program) {
    let (main, status) = (Function::named(program, "main".into()), Type::int(32));
    let ir = &mut program.ir;
    if !main.results(ir).is_empty() {
        return;
    }
    let ty = FunctionType::get(Some(status), &main.parameters(ir), false);
    main.op.set_attr(ir, "function_type", Attr::ty(ty));
    for op in main.op.descendants(ir) {
        if op.is::<Return>(ir) {
            let zero = Constant::build().attr("value", Attr::int(0, status)).result(status);
            let zero = Builder::before(ir, op).value(zero);
            op.set_operands(ir, &[zero]);
        }
    }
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
    function: Function,
    index: u64,
    globals: Set<Name>,
    layout: &DataLayout,
) -> Result<Frame> {
    let (loc, parameters, results) =
        (function.loc(ir), function.parameters(ir), function.results(ir));
    let mut frame = Frame::default();
    let mut add = |ty: Type| match frame.add(ty, layout) {
        Some(room) => Ok(room),
        None => fail!(loc, "a value of type {ty} cannot pass between the host and a kernel"),
    };
    let inputs = parameters.iter().copied().chain(globals.iter().map(|_| ptr_type()));
    let inputs = inputs.map(&mut add).collect::<Result<Vec<_>>>()?;
    let output = results.first().copied().map(add).transpose()?;

    keep_only_linking(ir, function.op);
    let body = function.op.region(ir, 0);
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
    let result = output.as_ref().map(|&(offset, _)| {
        let address = address(b, offset);
        b.value(
            Load::build().operands([address]).attr("alignment", Attr::i64(1)).result(results[0]),
        )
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

/// Gives every `fmuladd` a shape, in ops that the `.ll` writer knows. Where the processor has no
/// FMA, LLVM turns the fused one into a call of libm's.
pub(super) fn resolve_multiply_adds(program: &mut Program, shape: Shape) {
    let ir = &mut program.ir;
    for op in program.module.descendants(ir) {
        if !op.is::<FMulAdd>(ir) {
            continue;
        }
        let ([a, b, c], ty) =
            ([0, 1, 2].map(|index| op.operand(ir, index)), op.result(ir, 0).ty(ir));
        let mut builder = Builder::before(ir, op);
        let result = match shape {
            Shape::Fused => builder.value(Fma::build().operands([a, b, c]).result(ty)),
            Shape::Split => {
                let product = builder.value(FMul::build().operands([a, b]).result(ty));
                builder.value(FAdd::build().operands([product, c]).result(ty))
            }
        };
        op.replace_with(ir, &[result]);
    }
}
