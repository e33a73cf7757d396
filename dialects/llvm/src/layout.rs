//! Sizes, alignments and field offsets.

use std::sync::RwLock;

use weftc_core::{Attr, AttrKind, Diagnostic, Loc, Map, Program, Result, Type, TypeKind};

use crate::{ArrayType, StructType, address_space, fixed_vector};

const X86_64: &str = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128";
const LLVM_DEFAULTS: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128";

/// How a target lays types out in memory. All figures are bytes, and `None` means "has no size".
#[derive(Debug)]
pub struct DataLayout {
    /// By address space.
    pointers: Map<u64, Footprint>,
    /// Alignments, by width in bits.
    integers: Map<u64, u64>,
    floats: Map<u64, u64>,
    vectors: Map<u64, u64>,
    is_big_endian: bool,
    /// Structs share their parts, so measuring one afresh can take exponential time.
    structs: RwLock<Map<Type, Option<Footprint>>>,
}

#[derive(Clone, Copy, Debug)]
struct Footprint {
    /// What a store writes, without the padding that follows.
    size: u64,
    alignment: u64,
}

impl Footprint {
    fn stride(self) -> Option<u64> {
        self.size.checked_next_multiple_of(self.alignment)
    }
}

/// The layout of x86-64, which a module gets if it states none.
impl Default for DataLayout {
    fn default() -> Self {
        Self::parse(X86_64).expect("the built-in layout is well formed")
    }
}

impl DataLayout {
    /// The layout that a program's module states. A big-endian one is refused, as every level
    /// of Weft has little-endian memory.
    pub fn of(program: &Program) -> Result<Self> {
        let loc = program.module.loc(&program.ir);
        let Some(text) = Self::text_of(program) else { return Ok(Self::default()) };
        match Self::parse(&text).map_err(|error| error.or_at(loc))? {
            layout if layout.is_big_endian => Err(Diagnostic::error(
                loc,
                "the data layout is big-endian, and the Fabric is little-endian",
            )
            .with_help("compile the program for a little-endian target")),
            layout => Ok(layout),
        }
    }

    /// LLVM's layout string for a module with `llvm.data_layout` or `dlti.dl_spec`.
    pub fn text_of(program: &Program) -> Option<String> {
        let attr = |key| program.module.attr(&program.ir, key);
        match attr("llvm.data_layout") {
            Some(text) => text.as_str().map(str::to_owned),
            None => attr("dlti.dl_spec").map(spell_specification),
        }
    }

    /// Reads LLVM's layout string.
    pub fn parse(text: &str) -> Result<Self> {
        let mut layout = Self {
            pointers: Map::default(),
            integers: Map::default(),
            floats: Map::default(),
            vectors: Map::default(),
            is_big_endian: false,
            structs: RwLock::default(),
        };
        for entry in LLVM_DEFAULTS.split('-').chain(text.split('-')) {
            layout.add(entry).ok_or_else(|| {
                Diagnostic::error(Loc::Unknown, format!("`{entry}` is no data layout entry"))
            })?;
        }
        Ok(layout)
    }

    fn add(&mut self, entry: &str) -> Option<()> {
        let Some((kind, rest)) = entry.split_at_checked(1) else { return Some(()) };
        let rest = rest.trim_start_matches(['u', 'e']);
        let mut numbers =
            rest.split(':').map(|n| if n.is_empty() { Some(0) } else { n.parse().ok() });
        let key: Option<u64> = numbers.next()?;
        let mut bytes = || numbers.next()?.map(|bits| bits / 8).filter(|&bytes| bytes > 0);
        match kind {
            "E" | "e" => self.is_big_endian = kind == "E",
            "p" => {
                _ = self.pointers.insert(key?, Footprint { size: bytes()?, alignment: bytes()? })
            }
            "i" => _ = self.integers.insert(key?, bytes()?),
            "f" => _ = self.floats.insert(key?, bytes()?),
            "v" => _ = self.vectors.insert(key?, bytes()?),
            "a" | "m" | "n" | "s" | "A" | "F" | "G" | "P" | "S" => {}
            _ => return None,
        }
        Some(())
    }

    /// The distance between neighbours in an array, as C's `sizeof`.
    pub fn size(&self, ty: Type) -> Option<u64> {
        self.measure(ty)?.stride()
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        Some(self.measure(ty)?.size)
    }

    pub fn alignment(&self, ty: Type) -> Option<u64> {
        Some(self.measure(ty)?.alignment)
    }

    /// Where a struct's field or an array's element starts.
    pub fn field_offset(&self, aggregate: Type, index: usize) -> Option<u64> {
        if let Some(array) = ArrayType::of(aggregate) {
            return self.size(array.element)?.checked_mul(index as u64);
        }
        let structure = StructType::of(aggregate)?;
        let alignment = self.field(structure, structure.field(index)?)?.alignment;
        self.measure_fields(structure, index)?.size.checked_next_multiple_of(alignment)
    }

    fn field(&self, structure: StructType, ty: Type) -> Option<Footprint> {
        let own = self.measure(ty)?;
        let alignment = if structure.is_packed { 1 } else { own.alignment };
        Some(Footprint { size: own.stride()?, alignment })
    }

    fn measure_fields(&self, structure: StructType, count: usize) -> Option<Footprint> {
        structure.fields().take(count).try_fold(Footprint { size: 0, alignment: 1 }, |sum, ty| {
            let field = self.field(structure, ty)?;
            let size =
                sum.size.checked_next_multiple_of(field.alignment)?.checked_add(field.size)?;
            Some(Footprint { size, alignment: sum.alignment.max(field.alignment) })
        })
    }

    fn measure(&self, ty: Type) -> Option<Footprint> {
        let natural = |bits: u64, stated: &Map<u64, u64>| {
            let size = bits.div_ceil(8);
            let alignment = stated.get(&bits).copied().or(size.checked_next_power_of_two())?;
            Some(Footprint { size, alignment })
        };
        if let Some(width) = ty.int_width().or(ty.is_index().then_some(64)).map(u64::from) {
            let wider = self.integers.iter().filter(|&(&own, _)| own >= width).min();
            let (_, &alignment) = wider.or_else(|| self.integers.iter().max())?;
            Some(Footprint { size: width.div_ceil(8), alignment })
        } else if let Some(kind) = ty.float_kind() {
            natural(kind.width().into(), &self.floats)
        } else if let Some(space) = address_space(ty) {
            self.pointers.get(&u64::from(space)).or(self.pointers.get(&0)).copied()
        } else if let Some((length, element)) = fixed_vector(ty) {
            let bits = element.int_width().map(u64::from);
            let bits = bits.or_else(|| Some(self.store_size(element)? * 8))?;
            natural(bits.checked_mul(length)?, &self.vectors)
        } else if let Some(array) = ArrayType::of(ty) {
            let element = self.measure(array.element)?;
            Some(Footprint { size: element.stride()?.checked_mul(array.length)?, ..element })
        } else if let TypeKind::Complex(part) = *ty.kind() {
            self.measure(ArrayType::get(2, part))
        } else {
            self.measure_struct(ty)
        }
    }

    fn measure_struct(&self, ty: Type) -> Option<Footprint> {
        let structure = StructType::of(ty).filter(|structure| !structure.is_opaque())?;
        if let Some(&known) = self.structs.read().ok()?.get(&ty) {
            return known;
        }
        let fields = self.measure_fields(structure, usize::MAX);
        let whole = fields.and_then(|fields| Some(Footprint { size: fields.stride()?, ..fields }));
        self.structs.write().ok()?.insert(ty, whole);
        whole
    }
}

/// Spells the entries of `#dlti.dl_spec<key = value, ...>` that bear on sizes and alignments.
fn spell_specification(specification: Attr) -> String {
    let AttrKind::Dialect { params, .. } = specification.kind() else { return String::new() };
    let entries = params.iter().filter_map(|param| {
        let key = param.key.map(|key| format!("{key} = ")).unwrap_or_default();
        spell_entry(&format!("{key}{}", param.value))
    });
    entries.collect::<Vec<_>>().join("-")
}

fn spell_entry(entry: &str) -> Option<String> {
    let (key, value) = match entry.strip_prefix("#dlti.dl_entry<") {
        Some(older) => older.split_once(", ")?,
        None => entry.split_once(" = ")?,
    };
    if key == "\"dlti.endianness\"" {
        return Some(if value.contains("big") { "E" } else { "e" }.to_owned());
    }
    let (bits, _) = value.strip_prefix("dense<")?.split_once('>')?;
    // A splat gives one number for the size and the alignment alike.
    let mut bits = bits.trim_matches(['[', ']']).split(',').map(str::trim).cycle();
    Some(match key.strip_prefix("!llvm.ptr") {
        Some(space) => {
            format!("p{}:{}:{}", space.trim_matches(['<', '>']), bits.next()?, bits.next()?)
        }
        None => format!("{}:{}", key.trim_start_matches('b'), bits.next()?),
    })
}
