//! Gives a program's globals their storage and initial values.

use weftc_core::{AttrKind, Diagnostic, Ir, Loc, Map, Program, Result, eval::Memory};
use weftc_llvm::{DataLayout, InitialImage};
use weftc_structured::memref;

use crate::Arena;

pub(crate) fn lay_out(program: &Program, arena: &mut Arena) -> Result<()> {
    let (ir, layout) = (&program.ir, DataLayout::of(program)?);
    let mut addresses = Map::default();
    let mut relocations = Vec::new();
    let mut constants = Vec::new();
    for (name, op) in program.symbols() {
        let image = if let Some(global) = op.cast::<weftc_llvm::Global>(ir) {
            global.initial_image(ir, &layout)
        } else if let Some(global) = op.cast(ir) {
            memref_image(global, ir, &layout)
        } else {
            Ok(InitialImage { bytes: Vec::new(), relocations: Vec::new() })
        };
        // A function, or a global with no known value, still has an address for others to hold.
        let bytes = image.as_ref().map(|image| image.bytes.as_slice()).unwrap_or_default();
        let address = arena.add(bytes).ok_or_else(|| no_room(op.loc(ir)))?;
        addresses.insert(name, address);
        constants.extend(op.attr(ir, "constant").map(|_| address));
        let laid_out = image.map(|image| {
            relocations.extend(image.relocations.into_iter().map(|entry| (address, entry)));
            address
        });
        arena.symbols.insert(name, laid_out);
    }
    for (base, entry) in relocations {
        let target = addresses.get(&entry.symbol).copied().unwrap_or_default();
        let stored = arena.store(base + entry.offset, 8, target.wrapping_add_signed(entry.addend));
        stored.map_err(|trap| Diagnostic::internal(Loc::Unknown, trap.to_string()))?;
    }
    constants.into_iter().for_each(|address| arena.protect(address));
    Ok(())
}

fn no_room(loc: Loc) -> Diagnostic {
    Diagnostic::error(loc, "there is no room for this global")
}

fn memref_image(global: memref::Global, ir: &Ir, layout: &DataLayout) -> Result<InitialImage> {
    let refuse = |message| Diagnostic::error(global.loc(ir), message);
    let ty = global.memref_type(ir).as_type().expect("the verifier requires a type");
    let element = ty.element_or_self();
    let is_number = weftc_complex::part_type(element).unwrap_or(element).scalar().is_some();
    let sizes = layout.store_size(element).zip(layout.size(element)).filter(|_| is_number);
    let (stored, stride) = sizes.ok_or_else(|| refuse("this global does not hold scalars"))?;
    let size = ty.element_count().and_then(|count| count.checked_mul(stride));
    let size =
        size.filter(|&size| size <= Arena::CAPACITY).ok_or_else(|| no_room(global.loc(ir)))?;
    let value =
        global.initial_value(ir).ok_or_else(|| refuse("this global is defined elsewhere"))?;
    let mut bytes = vec![0; size as usize];
    match value.kind() {
        AttrKind::Unit => {}
        AttrKind::DenseElements { data, .. } => {
            let elements = data.chunks(stored as usize).cycle();
            for (slot, element) in bytes.chunks_mut(stride as usize).zip(elements) {
                slot[..element.len()].copy_from_slice(element);
            }
        }
        _ => return Err(refuse("this global's value is not made of dense elements")),
    }
    Ok(InitialImage { bytes, relocations: Vec::new() })
}
