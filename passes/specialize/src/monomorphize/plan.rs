//! The worklist, which finds every instance and gives it its id and name.

use std::collections::VecDeque;

use weftc_core::{Attr, Diagnostic, Loc, Map, Name, Op, Result, Set, Type, fail};
use weftc_llzk::{Bindings, StructType, is_concrete, poly, substitute_attr};

use super::{
    INFIX, MAIN, MonomorphizeOptions,
    calls::FreeCall,
    catalog::Catalog,
    instances::{Instance, Instances, Key},
    types::{defined_values, ops_of, parametric_attrs, structs_in},
};
use crate::Discovery;

/// The entry, and all the instances that it needs.
pub(super) fn plan(catalog: &Catalog, options: &MonomorphizeOptions) -> Result<Instances> {
    let Catalog { ir, symbols, fields, .. } = *catalog;
    let mut planner = Planner {
        catalog,
        discovery: Discovery::new(ir, symbols, fields, options.discovery),
        limit: options.max_specializations,
        instances: Instances::default(),
        reusable: Map::default(),
        names: Set::default(),
        structs: Queue::default(),
        functions: Queue::default(),
    };
    for (&clone, &(key, id)) in &catalog.earlier {
        planner.reusable.entry(key).or_insert((clone, id));
        let queue = planner.queue_of(clone);
        queue.next_id = queue.next_id.max(id + 1);
    }
    planner.request_entry()?;
    while let Some(position) =
        planner.structs.pending.pop_front().or_else(|| planner.functions.pending.pop_front())
    {
        planner.within(position, Planner::explore)?;
    }
    // Only now is it known which structs have clones. This loop can add functions to its own end.
    let mut position = 0;
    while position < planner.instances.len() {
        planner.within(position, Planner::settle_remaining_calls)?;
        position += 1;
    }
    Ok(planner.instances)
}

struct Planner<'a> {
    catalog: &'a Catalog<'a>,
    discovery: Discovery<'a>,
    limit: usize,
    instances: Instances,
    /// The clones of an earlier run, with their ids.
    reusable: Map<Key, (Op, i64)>,
    /// The names that new clones have taken, each with its module.
    names: Set<(Op, Name)>,
    structs: Queue,
    functions: Queue,
}

#[derive(Default)]
struct Queue {
    pending: VecDeque<usize>,
    next_id: i64,
}

impl Planner<'_> {
    fn queue_of(&mut self, definition: Op) -> &mut Queue {
        if self.catalog.is_struct(definition) { &mut self.structs } else { &mut self.functions }
    }

    fn within(&mut self, position: usize, work: fn(&mut Self, usize) -> Result<()>) -> Result<()> {
        work(self, position)
            .map_err(|error| self.instances.trace(error, Some(self.instances[position].key)))
    }

    fn request_entry(&mut self) -> Result<()> {
        let Catalog { ir, top, .. } = *self.catalog;
        let Some(main) = top.attr(ir, MAIN) else {
            let error = Diagnostic::error(top.loc(ir), format!("the module has no `{MAIN}`"));
            return Err(error.with_help(format!("name the entry: `{MAIN} = !struct.type<@Name>`")));
        };
        let ty = main.as_type().filter(|&ty| StructType::of(ty).is_some() && is_concrete(main));
        let Some(ty) = ty else {
            fail!(top.loc(ir), "`{MAIN}` must be a concrete struct type, not {main}");
        };
        // The entry is the one struct that comes before those among its arguments.
        self.request_struct(ty, top, None)?;
        let entry = self.instances[0].key;
        self.request_structs_among(entry, top, Some(entry))
    }

    fn explore(&mut self, position: usize) -> Result<()> {
        let catalog = self.catalog;
        let Instance { key, body, ref bindings, .. } = self.instances[position];
        let found = self.discovery.discover(body, bindings)?;
        for request in &found.requests {
            self.request_struct(request.ty, request.site, Some(key))?;
        }
        for &op in &found.visited {
            let instance = &self.instances[position];
            let call = FreeCall::of(catalog, op, &instance.bindings);
            let Some(call) = call.filter(|call| !call.is_external(catalog)) else { continue };
            let callee = call.key(catalog)?;
            self.request_structs_among(callee, op, Some(key))?;
            self.request(callee, op, Some(key))?;
            self.instances[position].callees.push((op, callee));
        }
        self.instances[position].explored = Some(found);
        Ok(())
    }

    /// Handles the free calls that exploring leaves: those of externals, and those in untaken branches.
    fn settle_remaining_calls(&mut self, position: usize) -> Result<()> {
        let (catalog, ir) = (self.catalog, self.catalog.ir);
        let Instance { key, body, .. } = self.instances[position];
        for op in body.descendants(ir) {
            let instance = &self.instances[position];
            let Some(call) = FreeCall::of(catalog, op, &instance.bindings) else { continue };
            let is_external = call.is_external(catalog);
            if !is_external && instance.visits(op) {
                continue;
            }
            let Some(cloned) = call.cloned_struct(catalog, &self.instances) else { continue };
            if is_external {
                return Err(call.refuse_external(catalog, cloned));
            }
            let callee = call.key(catalog)?;
            // Nothing is evaluated here, so no condition would ever end a recursion.
            let is_recursive = (self.instances.chain(Some(key)))
                .take_while(|caller| caller.explored.is_none())
                .any(|caller| caller.key.source == callee.source);
            if !is_recursive {
                self.request(callee, op, Some(key))?;
            }
            self.instances[position].callees.push((op, callee));
        }
        Ok(())
    }

    fn request_struct(&mut self, ty: Type, site: Op, requester: Option<Key>) -> Result<()> {
        let place = |error: Diagnostic| error.or_at(site.loc(self.catalog.ir));
        let key = self.catalog.key_of(site, ty).map_err(place)?;
        self.request(key, site, requester)
    }

    fn request_structs_among(&mut self, key: Key, site: Op, requester: Option<Key>) -> Result<()> {
        let catalog = self.catalog;
        let types = key.arguments().iter().filter_map(|argument| argument.as_type());
        for ty in types.flat_map(structs_in) {
            let place = |error: Diagnostic| error.or_at(site.loc(catalog.ir));
            self.request(catalog.key_of(catalog.top, ty).map_err(place)?, site, requester)?;
        }
        Ok(())
    }

    fn request(&mut self, key: Key, site: Op, requester: Option<Key>) -> Result<()> {
        if self.instances.get(key).is_some() {
            return Ok(());
        }
        let (catalog, site) = (self.catalog, site.loc(self.catalog.ir));
        if self.instances.len() >= self.limit {
            let (limit, plural) = (self.limit, if self.limit == 1 { "" } else { "s" });
            let message = format!("{key} exceeds the limit of {limit} specialization{plural}");
            return Err(Diagnostic::error(site, message)
                .with_help("end the recursion, or raise the option `max-specializations`"));
        }
        let reused = self.reusable.get(&key).copied();
        let (body, id, name) = match reused {
            Some((clone, id)) => (clone, id, catalog.name(clone)),
            None => {
                let queue = self.queue_of(key.source);
                let id = queue.next_id;
                queue.next_id += 1;
                (key.source, id, self.claim_name(key.source, id))
            }
        };
        let position = self.instances.push(Instance {
            key,
            body,
            is_reused: reused.is_some(),
            bindings: Bindings::default(),
            id,
            name,
            requester,
            site,
            explored: None,
            callees: Vec::new(),
        });
        self.queue_of(body).pending.push_back(position);
        if reused.is_none() {
            self.instances[position].bindings = self.bind(key).map_err(|e| e.or_at(site))?;
        }
        Ok(())
    }

    fn claim_name(&mut self, source: Op, id: i64) -> Name {
        let (catalog, home) = (self.catalog, self.catalog.home(source));
        let plain = format!("{}{INFIX}{id}", catalog.name(source));
        let numbered = (0u64..).map(|number| Name::new(&format!("{plain}_{number}")));
        let mut names = [Name::new(&plain)].into_iter().chain(numbered);
        let is_free = |&name: &Name| {
            catalog.symbols.get(home, name).is_none() && self.names.insert((home, name))
        };
        names.find(is_free).expect("the names do not end")
    }

    /// The params and exprs of a new instance. It fails if the clone would use an unknown expr.
    fn bind(&self, key: Key) -> Result<Bindings> {
        let Catalog { ir, symbols, .. } = *self.catalog;
        let params = self.catalog.bindings(key)?;
        let bindings = self.discovery.evaluate_bindings(key.source, &params).map_err(|error| {
            error.with_note(Loc::Unknown, format!("in the expressions of {key}"))
        })?;
        for &expr in symbols.exprs(ir, key.source) {
            let name = self.catalog.name(expr);
            if !bindings.contains_key(&name)
                && let Some(user) = self.first_use(key.source, name)
            {
                let message = format!("the expression `@{name}` has no known value in {key}");
                return Err(Diagnostic::error(Loc::Unknown, message)
                    .with_note(expr.loc(ir), "it does not fold to a constant")
                    .with_note(user.loc(ir), "the clone would use it here"));
            }
        }
        Ok(bindings)
    }

    fn first_use(&self, source: Op, expr: Name) -> Option<Op> {
        let ir = self.catalog.ir;
        let probe = Bindings::from_iter([(expr, Attr::int(0, Type::index()))]);
        ops_of(ir, source).into_iter().find(|&op| {
            let types = defined_values(ir, op).map(|value| Attr::ty(value.ty(ir)));
            let read = op.cast::<poly::ReadConst>(ir).map(|read| read.name(ir));
            let mut places = types.chain(parametric_attrs(ir, op).map(|attr| attr.1)).chain(read);
            places.any(|place| substitute_attr(place, &probe) != place)
        })
    }
}
