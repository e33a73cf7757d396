//! Constants: first read as trees, then turned into attributes or ops.

use weftc_core::{Attr, AttrKind, Name, NewOp, OpDef, OpView, Result, Type, TypeKind, Value};
use weftc_llvm::{self as llvm, ArrayType, StructType, fixed_vector, member_type};

use super::{OP_BYTES, Reader};
use crate::spelling::record;

/// A run of zeros that is longer than this stays out of dense data.
const MAX_ZERO_BYTES: u64 = 1 << 16;
/// So do all runs once a file has had this many bytes of them.
const MAX_ZEROS_PACKED: u64 = 1 << 26;

#[derive(Clone, Debug)]
pub(super) enum Constant {
    /// An integer or float of up to 128 bits.
    Bits(u128),
    Attr(Attr),
    Zero,
    /// An op with no operands, and perhaps one attribute.
    Op(&'static OpDef, Option<(&'static str, Attr)>),
    Bytes(Vec<u8>),
    /// The numbers in a vector or in nested arrays, as dense elements store them.
    Dense(Vec<u8>),
    Members(Vec<Constant>),
    /// Where a constant expression starts. It is read again as an instruction, in its place.
    Expression(usize),
}

impl Constant {
    /// The attribute that spells this constant, if one does.
    pub(super) fn to_attr(&self, ty: Type) -> Option<Attr> {
        match self {
            &Self::Bits(bits) if ty.float_kind().is_some() => {
                Some(Attr::new(AttrKind::Float { bits, ty }))
            }
            &Self::Bits(bits) => Some(Attr::int(bits as i128, ty)),
            &Self::Attr(attr) => Some(attr),
            Self::Bytes(bytes) => Some(Attr::string(bytes)),
            Self::Dense(data) => Some(Attr::dense(dense_type(ty)?, data.clone())),
            Self::Zero if ty.bit_width().is_some() => Self::Bits(0).to_attr(ty),
            Self::Zero => {
                let shaped = dense_type(ty)?;
                Some(Attr::dense(shaped, vec![0; number_size(shaped.element_or_self())?]))
            }
            _ => None,
        }
    }

    pub(super) fn symbol(&self) -> Option<Name> {
        match self {
            Self::Op(def, Some((_, symbol))) if *def == llvm::AddressOf::DEF => symbol.as_symbol(),
            _ => None,
        }
    }

    pub(super) fn address_of(symbol: Name) -> Self {
        Self::Op(llvm::AddressOf::DEF, Some(("global_name", Attr::symbol(symbol))))
    }
}

fn number_size(ty: Type) -> Option<usize> {
    ty.bit_width().filter(|&width| width <= 128).map(|width| width.div_ceil(8) as usize)
}

/// The type of the dense elements for a vector of numbers, or for nested arrays of them.
fn dense_type(ty: Type) -> Option<Type> {
    if let Some((_, element)) = fixed_vector(ty) {
        return number_size(element).map(|_| ty);
    }
    let (mut shape, mut element) = (Vec::new(), ty);
    while let Some(array) = ArrayType::of(element).filter(|array| array.length > 0) {
        shape.push(Some(array.length));
        element = array.element;
    }
    let tensor = Type::new(TypeKind::Tensor { shape, element, encoding: None });
    let is_dense = element != ty && number_size(element).is_some();
    (is_dense && tensor.element_count().is_some_and(|count| count < 1 << 48)).then_some(tensor)
}

/// Packs members into dense data, if all are numbers.
fn pack(ty: Type, members: &[Constant], zeros_packed: &mut u64) -> Option<Vec<u8>> {
    let shaped = dense_type(ty)?;
    let size = number_size(shaped.element_or_self())?;
    let member_bytes = shaped.element_count()? / members.len() as u64 * size as u64;
    let mut data = Vec::new();
    for member in members {
        match member {
            Constant::Bits(bits) => data.extend_from_slice(&bits.to_le_bytes()[..size]),
            Constant::Bytes(bytes) | Constant::Dense(bytes) => data.extend_from_slice(bytes),
            Constant::Zero
                if member_bytes <= MAX_ZERO_BYTES && *zeros_packed < MAX_ZEROS_PACKED =>
            {
                *zeros_packed += member_bytes;
                data.resize(data.len() + member_bytes as usize, 0)
            }
            _ => return None,
        }
    }
    Some(data)
}

impl Reader<'_> {
    pub(super) fn constant(&mut self, ty: Type) -> Result<Constant> {
        let start = self.cursor.at;
        let constant = match (self.cursor.peek(), self.cursor.peek_at(1)) {
            (b'0'..=b'9' | b'-' | b'+', _) => return self.literal(ty),
            (b'@', _) => Constant::address_of(self.used_symbol()?),
            (b'[' | b'{' | b'<', _) => return self.nested(|reader| reader.aggregate(ty)),
            (b'c', b'"') => {
                self.cursor.advance(1);
                Constant::Bytes(self.cursor.string()?.into_owned())
            }
            _ => return self.keyword_constant(ty),
        };
        let fits = match &constant {
            Constant::Bytes(bytes) => ty == ArrayType::get(bytes.len() as u64, Type::int(8)),
            _ => llvm::address_space(ty).is_some(),
        };
        if !fits {
            return Err(self.cursor.error_at(start, format!("this constant is not of type {ty}")));
        }
        Ok(constant)
    }

    fn keyword_constant(&mut self, ty: Type) -> Result<Constant> {
        let start = self.cursor.at;
        Ok(match self.cursor.word() {
            "null" | "zeroinitializer" => Constant::Zero,
            "undef" => Constant::Op(llvm::Undef::DEF, None),
            "poison" => Constant::Op(llvm::Poison::DEF, None),
            "none" => Constant::Op(llvm::NoneToken::DEF, None),
            "no_cfi" => Constant::address_of(self.used_symbol()?),
            "dso_local_equivalent" => {
                let function = Attr::symbol(self.used_symbol()?);
                Constant::Op(llvm::DsoLocalEquivalent::DEF, Some(("function_name", function)))
            }
            "blockaddress" => self.block_address()?,
            "splat" => self.nested(|reader| reader.splat(ty))?,
            word if super::computation::is_expression(word) => {
                while self.cursor.peek() != b'(' {
                    match self.cursor.word() {
                        "" => return Err(self.cursor.expected("`(`")),
                        "inrange" => _ = self.cursor.skip_group()?,
                        _ => {}
                    }
                }
                self.cursor.skip_group()?;
                Constant::Expression(start)
            }
            _ => {
                self.cursor.at = start;
                self.literal(ty)?
            }
        })
    }

    fn block_address(&mut self) -> Result<Constant> {
        self.cursor.expect(b'(')?;
        let function = self.used_symbol()?;
        self.cursor.expect(b',')?;
        let start = self.cursor.at;
        let entry = self.taken_addresses.entry((function, self.cursor.identifier(b'%')?));
        let tag = block_tag(entry.index());
        entry.or_insert(start);
        self.cursor.expect(b')')?;
        let address =
            record("llvm.blockaddress", [("function", Attr::symbol(function)), ("tag", tag)]);
        Ok(Constant::Op(llvm::BlockAddress::DEF, Some(("block_addr", address))))
    }

    fn splat(&mut self, ty: Type) -> Result<Constant> {
        let start = self.cursor.at;
        self.cursor.expect(b'(')?;
        if !matches!(ty.kind(), TypeKind::Vector { .. }) {
            return Err(self.cursor.error_at(start, format!("cannot make a splat of type {ty}")));
        }
        let lane = self.member(Some(ty.element_or_self()))?;
        self.cursor.expect(b')')?;
        match (&lane, ty.kind(), fixed_vector(ty)) {
            (Constant::Bits(bits), TypeKind::Vector { element, .. }, _) => {
                let data = bits.to_le_bytes()[..number_size(*element).unwrap_or(16)].to_vec();
                Ok(Constant::Attr(Attr::dense(ty, data)))
            }
            (_, _, Some((length @ ..=1024, _))) => {
                self.expand(OP_BYTES * length as usize)?;
                Ok(Constant::Members(vec![lane; length as usize]))
            }
            _ => Err(self.cursor.error_at(start, format!("cannot make a splat of type {ty}"))),
        }
    }

    fn member(&mut self, expected: Option<Type>) -> Result<Constant> {
        let start = self.cursor.at;
        let ty = self.value_type()?;
        match expected {
            Some(expected) if expected == ty => self.constant(ty),
            Some(expected) => {
                Err(self.cursor.error_at(start, format!("expected {expected}, found {ty}")))
            }
            None => Err(self.cursor.error_at(start, "this is one member more than its type has")),
        }
    }

    fn aggregate(&mut self, ty: Type) -> Result<Constant> {
        let start = self.cursor.at;
        let (vector, structure) = (fixed_vector(ty), StructType::of(ty));
        let (brackets, count): (&[u8], u64) = match (ArrayType::of(ty), vector, structure) {
            (Some(array), ..) => (b"[]", array.length),
            (_, Some((length, _)), _) => (b"<>", length),
            (.., Some(own)) => {
                (if own.is_packed { b"<{}>" } else { b"{}" }, own.fields().len() as u64)
            }
            _ => return Err(self.cursor.expected(&format!("a value of type {ty}"))),
        };
        let (open, close) = brackets.split_at(brackets.len() / 2);
        open.iter().try_for_each(|&bracket| self.cursor.expect(bracket))?;
        let mut index = -1;
        let members = self.list(close[0], |reader| {
            index += 1;
            reader.member(vector.map(|(_, lane)| lane).or_else(|| member_type(ty, &[index])))
        })?;
        close[1..].iter().try_for_each(|&bracket| self.cursor.expect(bracket))?;
        if members.len() as u64 != count {
            let message = format!("expected {count} members, found {}", members.len());
            return Err(self.cursor.error_at(start, message));
        }
        Ok(pack(ty, &members, &mut self.zeros_packed)
            .map_or(Constant::Members(members), Constant::Dense))
    }

    /// Puts a constant's ops at the start of the current body.
    pub(super) fn materialize(&mut self, ty: Type, constant: &Constant) -> Result<Value> {
        if let Some(attr) = constant.to_attr(ty) {
            return Ok(self.shared_constant(llvm::Constant::DEF, Some(("value", attr)), ty));
        }
        match constant {
            &Constant::Op(def, attr) => Ok(self.shared_constant(def, attr, ty)),
            &Constant::Expression(at) => {
                let op = self.visit(at, |reader| reader.nested(Self::constant_expression))?;
                let value = self.place_constant(op);
                let found = value.ty(&self.program.ir);
                if found != ty {
                    return Err(self.cursor.error_at(at, format!("expected {ty}, found {found}")));
                }
                Ok(value)
            }
            Constant::Members(members) => self.nested(|reader| reader.assemble(ty, members)),
            _ => Ok(self.shared_constant(llvm::Zero::DEF, None, ty)),
        }
    }

    fn assemble(&mut self, ty: Type, members: &[Constant]) -> Result<Value> {
        let mut whole = self.shared_constant(llvm::Undef::DEF, None, ty);
        for (index, member) in (0i64..).zip(members) {
            let insert: NewOp = match member_type(ty, &[index]) {
                Some(own) => llvm::InsertValue::build()
                    .operands([whole, self.materialize(own, member)?])
                    .attr("position", Attr::int_array(64, [index])),
                None => llvm::InsertElement::build().operands([
                    whole,
                    self.materialize(ty.element_or_self(), member)?,
                    self.materialize(Type::int(32), &Constant::Bits(index as u128))?,
                ]),
            };
            whole = self.place_constant(insert.result(ty));
        }
        Ok(whole)
    }
}

pub(super) fn block_tag(id: usize) -> Attr {
    record("llvm.blocktag", [("id", Attr::number(id as u64))])
}
