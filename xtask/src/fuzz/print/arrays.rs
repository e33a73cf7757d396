//! The extents of arrays, and accesses that stay within them.

use super::{
    function::Printer,
    value::{Range, Value, is_within},
};
use crate::fuzz::ast::{
    Array, Binary, Expr, Integer, LONG, Place, Program, Rows, Scalar, Size, Storage,
};

/// The elements that a parameter has before the one that it points at, and from there on.
pub(super) const BEFORE: i128 = 64;
const AFTER: i128 = 320;
/// The elements that hold a parameter at any offset.
const SPAN: i128 = BEFORE + AFTER + u8::MAX as i128 + 1;

/// With a step or a short length more, these are subscripts of every parameter, and fit every type.
pub(super) const NEAR: Range = (-48, 96);

/// An element, which may be touched only if the guard holds.
pub(super) struct Access {
    pub guard: Option<String>,
    pub element: String,
}

impl Array {
    fn has_variable_rows(self) -> bool {
        self.is_parameter() && self.rows == Some(Rows::Variable)
    }

    /// The elements in the memory that the program sets aside for it.
    pub(super) fn length(self) -> i128 {
        match (self.storage, self.rows) {
            (Storage::Table | Storage::Local, None) => 16,
            (Storage::Table | Storage::Local, Some(_)) => 64,
            _ => SPAN,
        }
    }

    fn row_length(self) -> i128 {
        if self.length() == SPAN { 16 } else { 8 }
    }

    /// The brackets of its definition.
    pub(super) fn dimensions(self) -> String {
        match self.rows.filter(|_| !self.is_parameter()) {
            None => format!("[{}]", self.length()),
            Some(_) => format!("[{}][{}]", self.length() / self.row_length(), self.row_length()),
        }
    }

    /// How a parameter with this name is declared, after its element type.
    pub(super) fn declarator(self, name: &str) -> String {
        let restrict = if self.storage == Storage::Restrict { "restrict " } else { "" };
        match self.rows {
            None => format!("*{restrict}{name}"),
            Some(Rows::Variable) => format!("(*{restrict}{name})[w]"),
            Some(Rows::Fixed) => format!("(*{restrict}{name})[{}]", self.row_length()),
        }
    }

    /// Whether C lets this parameter point into the memory of `owner`.
    pub(super) fn may_point_into(self, owner: Self) -> bool {
        let is_compatible = match (self.element, owner.element) {
            (Some(Scalar::Integer(own)), Some(Scalar::Integer(other))) => {
                own.bits == other.bits || own.bits == 8
            }
            (own, other) => own == other,
        };
        let is_open = owner.storage == Storage::Pointer
            || (owner.storage == Storage::Global && owner.rows.is_none());
        self.storage == Storage::Pointer && is_open && is_compatible
    }
}

impl Program {
    /// Globals carry the seed, as programs may share a file.
    pub(super) fn array_name(&self, array: usize) -> String {
        match self.arrays[array].storage {
            Storage::Global | Storage::Table => self.memory_name(array),
            _ => format!("a{array}"),
        }
    }

    pub(super) fn memory_name(&self, array: usize) -> String {
        format!("g{array}_{}", self.seed)
    }

    pub(super) fn element_name(&self, array: usize) -> String {
        let record = || format!("struct record{}", self.seed);
        self.arrays[array].element.map_or_else(record, |scalar| scalar.to_string())
    }

    fn are_alike(&self, arrays: [usize; 2]) -> bool {
        let [a, b] = arrays.map(|array| self.arrays[array]);
        a.is_flat_parameter() && b.is_flat_parameter() && a.element == b.element
    }

    /// The valid rows, and the valid columns.
    fn bounds(&self, array: Array) -> (Range, Range) {
        let length = if array.is_parameter() { AFTER } else { array.length() };
        let (narrowest, widest) = match self.range_of(Size::Width) {
            (least, most) if array.has_variable_rows() => (least.into(), most.into()),
            _ => (array.row_length(), array.row_length()),
        };
        match array.rows {
            Some(_) => ((0, length / widest - 1), (0, narrowest - 1)),
            None => ((0, 0), (if array.is_parameter() { -BEFORE } else { 0 }, length - 1)),
        }
    }
}

impl Printer<'_> {
    pub(super) fn array(&mut self, array: usize) -> String {
        self.found.arrays.insert(array);
        self.program.array_name(array)
    }

    pub(super) fn access(&mut self, place: &Place) -> Access {
        let array = self.program.arrays[place.array];
        let mut element = self.array(place.array);
        self.found.sizes.extend(array.has_variable_rows().then_some(Size::Width));
        let column = match &place.column {
            Some(column) => self.expr(column),
            None if self.walks(place.array) => {
                self.found.cursors.entry(place.array).or_default();
                return Access { guard: None, element: format!("c{}[0]", place.array) };
            }
            None => self.position(place.array).narrowed(self.reach(place.array)),
        };
        let (rows, columns) = self.program.bounds(array);
        let row = array.rows.map(|_| (self.expr(&place.row), rows));
        let mut guards = Vec::new();
        if let Some((condition, other)) = &place.stand_in
            && self.program.are_alike([place.array, *other])
        {
            element = format!("({} ? {} : {element})", self.expr(condition), self.array(*other));
        }
        for (subscript, valid) in row.into_iter().chain([(column, columns)]) {
            let (mut subscript, ty) = subscript.integral();
            if !is_within(subscript.range, valid) {
                let natural = subscript.cast(Integer { is_signed: false, ..ty });
                let count = Value::constant(valid.1 + 1);
                match array.is_guarded {
                    true => guards.push(format!("{natural} < {count}")),
                    false => subscript = natural.binary(Binary::Remainder, &count),
                }
            }
            element += &format!("[{}]", subscript.bare());
        }
        Access { guard: (!guards.is_empty()).then(|| guards.join(" && ")), element }
    }

    /// Like [`Self::access`], down to a scalar.
    pub(super) fn scalar_access(&mut self, place: &Place) -> Access {
        let mut access = self.access(place);
        if self.program.arrays[place.array].element.is_none() {
            access.element += &format!(".f{}", place.field);
        }
        access
    }

    /// It is left out unless the arrays are alike.
    pub(super) fn move_elements(&mut self, to: &Place, from: Option<&Place>, count: &Expr) {
        if !self.program.are_alike([to.array, from.unwrap_or(to).array]) {
            return;
        }
        let bytes = format!("{} * sizeof *a{}", self.expr(count).confined((0, 48), 7), to.array);
        let mut address = |place: &Place| {
            let column = self.expr(place.column.as_ref().unwrap_or(&place.row)).confined(NEAR, 31);
            format!("{} + {column}", self.array(place.array))
        };
        let line = match from {
            Some(from) => {
                format!("__builtin_memmove({}, {}, {bytes});", address(to), address(from))
            }
            None => format!("__builtin_memset({}, 0, {bytes});", address(to)),
        };
        self.line(line);
    }

    pub(super) fn swap(&mut self, arrays: [usize; 2]) {
        let is_free = |&array: &usize| self.program.arrays[array].storage == Storage::Pointer;
        if self.program.are_alike(arrays) && arrays.iter().all(is_free) {
            self.found.swapped.extend(arrays);
            let (ty, [a, b]) =
                (self.program.element_name(arrays[0]), arrays.map(|it| self.array(it)));
            self.line(format!("do {{ {ty} *old = {a}; {a} = {b}, {b} = old; }} while (0);"));
        }
    }

    fn reach(&self, array: usize) -> Range {
        self.known.cursors.get(&array).copied().unwrap_or_default()
    }

    /// Whether the array's cursor is a pointer.
    pub(super) fn walks(&self, array: usize) -> bool {
        let own = self.program.arrays[array];
        let stays_inside = is_within(self.reach(array), self.program.bounds(own).1);
        own.is_walked
            && !self.known.swapped.contains(&array)
            && own.rows.is_none()
            && own.storage != Storage::Table
            && stays_inside
    }

    /// It has the range of its type, so that no loop's trips depend on a cursor's reach.
    pub(super) fn position(&mut self, array: usize) -> Value {
        self.found.cursors.entry(array).or_default();
        let name = self.array(array);
        match self.walks(array) {
            true => Value::new(format!("(c{array} - {name})"), LONG),
            false => Value::new(format!("c{array}"), LONG),
        }
    }
}
