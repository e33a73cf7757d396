//! The structs that the types of one instance use.

mod family;

use std::rc::Rc;

use weftc_core::{Attr, Diagnostic, Map, Op, Result, Set, Type};
use weftc_llzk::{ArrayType, PodType, StructType, is_concrete};

use self::family::{Family, MAX_FAMILY_ELEMENTS};
use super::{
    Discovered, Discovery, Request,
    rolled::{Rolled, is_rolled},
    shape::is_map,
};

/// Takes types whose bindings have been substituted.
pub(super) struct Uses<'a> {
    discovery: Discovery<'a>,
    source: Op,
    own_arguments: Vec<Option<Attr>>,
    pub(super) visited: Set<Op>,
    requests: Vec<Request>,
    /// The struct types and type arguments that have been looked at.
    checked: Set<Type>,
    parts: Map<Type, Rc<[Type]>>,
    /// The family of each array type, and of the same type within an empty array.
    arrays: Map<(Type, bool), Family>,
    elements_left: u64,
    families: Map<Op, Family>,
    /// What each rolled type may stand for. An empty set is known to be so.
    candidates: Map<Type, Set<Type>>,
    calls: Map<Op, RolledCall>,
}

#[derive(Default)]
struct RolledCall {
    results: Set<Type>,
    arguments: Vec<Type>,
}

impl<'a> Uses<'a> {
    pub(super) fn new(
        discovery: Discovery<'a>,
        source: Op,
        own_arguments: Vec<Option<Attr>>,
    ) -> Self {
        Self {
            discovery,
            source,
            own_arguments,
            visited: Set::default(),
            requests: Vec::new(),
            checked: Set::default(),
            parts: Map::default(),
            arrays: Map::default(),
            elements_left: MAX_FAMILY_ELEMENTS,
            families: Map::default(),
            candidates: Map::default(),
            calls: Map::default(),
        }
    }

    pub(super) fn member(&mut self, member: Op, ty: Type) -> Result<()> {
        if let Some(rolled) = self.parts(ty).iter().find(|&&part| is_rolled(part)) {
            let message =
                format!("a member of the affine struct type {rolled} needs an enclosing array");
            return Err(self.error(
                member,
                message,
                "put it in an array, or give it constant arguments",
            ));
        }
        self.values(member, &[ty])
    }

    /// Inspects the types of an op's results, or of a function's signature.
    pub(super) fn values(&mut self, site: Op, types: &[Type]) -> Result<()> {
        let mut families = Vec::new();
        for &ty in types {
            for &part in self.parts(ty).iter() {
                families.extend(self.part(site, part, false)?);
            }
        }
        let family = match &families[..] {
            [] => return Ok(()),
            [only] => only.clone(),
            several => several.concat().into(),
        };
        self.families.insert(site, family);
        Ok(())
    }

    pub(super) fn call_argument(&mut self, call: Op, ty: Type) {
        if is_rolled(ty) {
            self.calls.entry(call).or_default().arguments.push(ty);
        }
    }

    /// Notes that `call` gives the member of a family whose maps have these values.
    pub(super) fn call_result(&mut self, call: Op, rolled: &Rolled, values: &[i64]) -> Result<()> {
        let ty = self.instance(call, rolled, values)?;
        self.calls.entry(call).or_default().results.insert(ty);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Discovered> {
        // Calls that are given the same families share their list.
        let mut unions = Map::<&[Type], Rc<[Type]>>::default();
        let mut call_targets = Map::default();
        for (&call, RolledCall { results, arguments }) in &self.calls {
            if let Some(rolled) = arguments.iter().find(|&ty| !self.candidates.contains_key(ty)) {
                let message =
                    format!("this call's affine struct argument {rolled} has no known source");
                let help = "take it from an array of that type, or from a call with map operands";
                return Err(self.error(call, message, help));
            }
            let union = || {
                let given = arguments.iter().flat_map(|rolled| &self.candidates[rolled]);
                results.iter().chain(given).copied().collect::<Set<_>>().into_iter().collect()
            };
            let targets = match results.is_empty() {
                true => unions.entry(arguments).or_insert_with(union).clone(),
                false => union(),
            };
            call_targets.insert(call, targets);
        }
        let Self { requests, visited, families, .. } = self;
        Ok(Discovered { requests, visited, families, call_targets })
    }

    /// The structs and arrays that `ty` is, or holds in pods.
    fn parts(&mut self, ty: Type) -> Rc<[Type]> {
        if let Some(parts) = self.parts.get(&ty) {
            return parts.clone();
        }
        let mut parts = Set::default();
        if let Some(pod) = PodType::of(ty) {
            pod.records
                .iter()
                .for_each(|&(_, record)| parts.extend(self.parts(record).iter().copied()));
        } else if StructType::of(ty).is_some() || ArrayType::of(ty).is_some() {
            parts.insert(ty);
        }
        self.parts.entry(ty).or_insert(parts.into_iter().collect()).clone()
    }

    fn instance(&mut self, site: Op, rolled: &Rolled, values: &[i64]) -> Result<Type> {
        let ty = rolled.instance(values);
        self.component(site, ty)?;
        self.candidates.entry(rolled.ty).or_default().insert(ty);
        Ok(ty)
    }

    /// Requests the structs in the arguments of `ty`, and then `ty` itself unless it is rolled.
    fn component(&mut self, site: Op, ty: Type) -> Result<()> {
        let Some(component) = StructType::of(ty).filter(|_| !self.checked.contains(&ty)) else {
            return Ok(());
        };
        for &argument in component.arguments.iter().filter(|&&argument| !is_map(argument)) {
            self.argument(site, ty, argument)?;
        }
        self.checked.insert(ty);
        if is_rolled(ty) || self.is_own(ty, component) {
            return Ok(());
        }
        let limit = self.discovery.options.max_requests;
        if self.requests.len() >= limit {
            let message =
                format!("this instance exceeds the limit of {limit} distinct struct types");
            return Err(self.error(site, message, "check the bounds of its loops and arrays"));
        }
        self.requests.push(Request { ty, site });
        Ok(())
    }

    /// Checks an argument of `taker`, or a piece of one.
    fn argument(&mut self, site: Op, taker: Type, argument: Attr) -> Result<()> {
        let ty = argument.as_type();
        if is_map(argument) {
            let message = format!(
                "an affine map cannot be nested in a struct's type argument, as in {taker}"
            );
            return Err(self.error(
                site,
                message,
                "give the inner type constant arguments and sizes",
            ));
        } else if let Some((ty, component)) = ty.and_then(|ty| Some((ty, StructType::of(ty)?))) {
            if let Some(&map) = component.arguments.iter().find(|&&argument| is_map(argument)) {
                return self.argument(site, taker, map);
            }
            return self.component(site, ty);
        } else if ty.is_some_and(|ty| !self.checked.insert(ty)) {
            return Ok(());
        }
        let pieces: Vec<_> = if let Some(array) = ty.and_then(ArrayType::of) {
            array.dimensions.iter().copied().chain([Attr::ty(array.element)]).collect()
        } else if let Some(pod) = ty.and_then(PodType::of) {
            pod.records.iter().map(|&(_, record)| Attr::ty(record)).collect()
        } else if is_concrete(argument) {
            Vec::new()
        } else {
            let message =
                format!("cannot resolve the struct specialization argument {argument} of {taker}");
            let help = "use a constant, a bound parameter, or a `poly.expr` whose value is known";
            return Err(self.error(site, message, help));
        };
        pieces.into_iter().try_for_each(|piece| self.argument(site, taker, piece))
    }

    fn is_own(&self, ty: Type, component: StructType) -> bool {
        let Discovery { ir, symbols, .. } = self.discovery;
        component.arguments.iter().copied().map(Some).eq(self.own_arguments.iter().copied())
            && symbols.struct_of(ir, self.source, ty) == Some(self.source)
    }

    fn error(&self, site: Op, message: String, help: &str) -> Diagnostic {
        Diagnostic::error(site.loc(self.discovery.ir), message).with_help(help)
    }
}
