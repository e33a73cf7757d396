//! The layouts and the zeros of bound types, and the affine maps that unroll them.

use std::rc::Rc;

use weftc_core::{Attr, AttrKind, Map, Op, Result, Type};
use weftc_llzk::{ArrayType, PodType, StructType, felt, structure};

use crate::{
    execute::Operands,
    machine::Machine,
    scope::is_known,
    value::{Layout, Record, Value, fault},
};

/// The most elements that an array may have.
const MAX_ELEMENTS: usize = 1 << 24;
/// The most elements of a zero that is kept for the next use of its type.
const MAX_KEPT: usize = 256;

/// Gives the inputs for the next affine map, which takes this many; `None` leaves the map in place.
type Inputs<'a> = dyn FnMut(usize) -> Option<Vec<i64>> + 'a;

impl Machine<'_> {
    /// `None` if `ty` is no aggregate, or an array with a dimension that is not known.
    pub(crate) fn layout(&mut self, ty: Type) -> Result<Option<Rc<Layout>>> {
        if let Some(layout) = self.layouts.get(&ty) {
            return Ok(Some(layout.clone()));
        }
        let (ir, mut layout) = (self.ir, Layout { ty, sizes: Vec::new(), records: Map::default() });
        if let Some(array) = ArrayType::of(ty) {
            if !array.dimensions.iter().all(|&size| is_known(size)) {
                return Ok(None);
            }
            layout.sizes = sizes(array)?;
        } else if let Some(pod) = PodType::of(ty) {
            let record = |(name, ty)| (name, Record { ty, is_public: true });
            layout.records = pod.records.into_iter().map(record).collect();
        } else if let Some(component) = StructType::of(ty) {
            let members = self.symbols.members(self.structs[&component.name]);
            let member = |op: &Op| {
                let ty = op.cast::<structure::Member>(ir)?.ty(ir).as_type()?;
                Some((
                    op.symbol_name(ir)?,
                    Record { ty, is_public: op.attr(ir, "llzk.pub").is_some() },
                ))
            };
            layout.records = members.iter().filter_map(member).collect();
        } else {
            return Ok(None);
        }
        Ok(Some(self.layouts.entry(ty).or_insert(Rc::new(layout)).clone()))
    }

    /// An array with these elements.
    pub(crate) fn filled(&mut self, ty: Type, items: Vec<Value>) -> Result<Value> {
        let fits = |it: &Rc<Layout>| {
            !it.sizes.is_empty() && it.sizes.iter().product::<usize>() == items.len()
        };
        match self.layout(ty)?.filter(fits) {
            Some(layout) => Ok(Value::new_aggregate(layout, items)),
            None => Err(fault(format!("{} elements do not fill {ty}", items.len()))),
        }
    }

    /// What is read where nothing was written. A struct's members stay unset until they are read.
    pub(crate) fn zero(&mut self, ty: Type) -> Result<Value> {
        if let Some(zero) = self.zeros.get(&ty) {
            return Ok(zero.copy());
        }
        let zero = match self.layout(ty)? {
            Some(layout) => {
                let items = self.zero_items(&layout)?;
                if items.len() > MAX_KEPT && !layout.sizes.is_empty() {
                    return Ok(Value::new_aggregate(layout, items));
                }
                Value::new_aggregate(layout, items)
            }
            None => self.number(&0.into(), ty)?.unwrap_or_default(),
        };
        self.zeros.insert(ty, zero.copy());
        Ok(zero)
    }

    fn zero_items(&mut self, layout: &Layout) -> Result<Vec<Value>> {
        let Some(ArrayType { element, .. }) = ArrayType::of(layout.ty) else {
            let is_struct = StructType::of(layout.ty).is_some();
            let zero =
                |record: &Record| if is_struct { Ok(Value::Unset) } else { self.zero(record.ty) };
            return layout.records.values().map(zero).collect();
        };
        let (count, rank) = (layout.sizes.iter().product(), layout.sizes.len());
        self.spend(count as u64)?;
        let mut is_rolled = false;
        self.unrolled(element, &mut |inputs| {
            is_rolled |= inputs == rank;
            None
        })?;
        if !is_rolled {
            return Ok(vec![self.zero(element)?; count]);
        }
        let zero = |mut position: usize| {
            let mut indices = vec![0; rank];
            for (index, size) in indices.iter_mut().zip(&layout.sizes).rev() {
                (*index, position) = ((position % size) as i64, position / size);
            }
            let ty =
                self.unrolled(element, &mut |inputs| (inputs == rank).then(|| indices.clone()));
            self.zero(ty?)
        };
        (0..count).map(zero).collect()
    }

    /// Feeds the maps in `types`, in order, with groups of these sizes from `operands`.
    pub(crate) fn apply_maps(
        &mut self,
        types: &[Type],
        groups: &[usize],
        mut operands: Operands,
    ) -> Result<Vec<Type>> {
        if groups.is_empty() {
            return Ok(types.to_vec());
        }
        let group = |&size: &usize| {
            let own;
            (own, operands) = operands.split_at(size);
            own.integers()
        };
        let mut groups = groups.iter().map(group).collect::<Result<Vec<_>>>()?.into_iter();
        types.iter().map(|&ty| self.unrolled(ty, &mut |_| groups.next())).collect()
    }

    /// Replaces the maps among dimensions and struct arguments, and those in the records of pods.
    fn unrolled(&mut self, ty: Type, inputs: &mut Inputs) -> Result<Type> {
        let mut apply = |&attr: &Attr| match attr.kind() {
            AttrKind::AffineMap(map) if let Some(inputs) = inputs(map.dims + map.symbols) => {
                Ok(Attr::int(self.apply_map(attr, &inputs)?, Type::index()))
            }
            _ => Ok(attr),
        };
        if let Some(array) = ArrayType::of(ty) {
            let dimensions =
                &array.dimensions.iter().map(&mut apply).collect::<Result<Vec<_>>>()?;
            Ok(ArrayType { dimensions, ..array }.ty())
        } else if let Some(component) = StructType::of(ty) {
            let arguments =
                &component.arguments.iter().map(&mut apply).collect::<Result<Vec<_>>>()?;
            Ok(StructType { arguments, ..component }.ty())
        } else if let Some(mut pod) = PodType::of(ty) {
            for record in &mut pod.records {
                record.1 = self.unrolled(record.1, inputs)?;
            }
            Ok(pod.ty())
        } else {
            Ok(ty)
        }
    }
}

fn sizes(array: ArrayType) -> Result<Vec<usize>> {
    let size = |&attr: &Attr| match felt::constant_of(attr) {
        Some((number, _)) => usize::try_from(number).ok(),
        None => usize::try_from(attr.as_int()?).ok(),
    };
    let Some(sizes) = array.dimensions.iter().map(size).collect::<Option<Vec<_>>>() else {
        return Err(fault(format!("{} has a dimension that is no size", array.ty())));
    };
    match sizes.iter().try_fold(1usize, |all, &size| all.checked_mul(size.max(1))) {
        Some(..=MAX_ELEMENTS) => Ok(sizes),
        _ => Err(fault(format!(
            "{} is too large: an array has at most {MAX_ELEMENTS} elements",
            array.ty()
        ))),
    }
}
