//! What a generator needs to make many children that each differ in one Spatial region.

use weftc_core::{Definition, Ir, Map, Name, Op, OpView, Program, Result, Value};
use weftc_structured::SpatialRegion;

use crate::{Candidate, Choice, Context, Draft, Offspring};

/// In a [`Context`], confines decisions to the kernel with this source name.
pub struct Focus(pub Name);

/// One Spatial region of a candidate, thawed to be analysed.
pub struct Site {
    parent: Candidate,
    /// The top-level op that holds the region.
    owner: Option<Name>,
    draft: Draft,
    positions: Map<Op, usize>,
    region: SpatialRegion,
}

/// A private copy of a [`Site`], to be changed.
pub struct Edit<'a> {
    pub draft: &'a mut Draft,
    pub region: SpatialRegion,
    site: &'a Site,
    /// In the order of the site's positions.
    ops: Vec<Op>,
}

impl Site {
    /// The regions that are in [`Focus`], if there is one, in program order. A fallback stays as
    /// the program has it, so it is none of them.
    pub fn all(parent: &Candidate, context: &Context) -> Vec<Self> {
        let focus = context.get::<Focus>().map(|focus| focus.0);
        let mut sites = Vec::new();
        for item in parent.items().filter(|item| item.contains::<SpatialRegion>()) {
            let owner = item.symbol_name();
            for index in 0.. {
                let (draft, ops) = thaw(parent, owner);
                let ir = &draft.program.ir;
                let is_open = |region: &SpatialRegion| {
                    region.fallback(ir).is_none()
                        && focus.is_none_or(|name| name == kernel_of(ir, *region))
                };
                let mut regions = ops.iter().filter_map(|op| op.cast(ir)).filter(is_open);
                let Some(region) = regions.nth(index) else { break };
                let is_last = regions.next().is_none();
                let positions = ops.into_iter().zip(0..).collect();
                sites.push(Self { parent: parent.clone(), owner, draft, positions, region });
                if is_last {
                    break;
                }
            }
        }
        sites
    }

    /// The region's function, and all that it refers to.
    pub fn program(&self) -> &Program {
        &self.draft.program
    }

    pub fn region(&self) -> SpatialRegion {
        self.region
    }

    /// The kernel's name in the source, which is the entity of decisions about it.
    pub fn kernel(&self) -> Name {
        kernel_of(&self.program().ir, self.region)
    }

    /// Publishes the child that `edit` makes of a copy. See [`Offspring::derive`].
    pub fn child(
        &self,
        out: &mut Offspring,
        choice: impl Choice,
        edit: impl FnOnce(&mut Edit) -> Result<()>,
    ) -> Result<()> {
        out.child(&self.parent, choice, || {
            let (mut draft, ops) = thaw(&self.parent, self.owner);
            let region = SpatialRegion::wrap(ops[self.positions[&*self.region]]);
            edit(&mut Edit { draft: &mut draft, region, site: self, ops })?;
            Ok(draft)
        })
    }
}

impl Edit<'_> {
    pub fn ir(&mut self) -> &mut Ir {
        &mut self.draft.program.ir
    }

    /// The copy of an op of the site's function.
    pub fn op(&self, original: Op) -> Op {
        self.ops[self.site.positions[&original]]
    }

    /// The copy of a value of the site's function. Ask before the edit erases what defines it.
    pub fn value(&self, original: Value) -> Value {
        let (from, to) = (&self.site.program().ir, &self.draft.program.ir);
        match original.definition(from) {
            Definition::Result(op, index) => self.op(op).result(to, index),
            Definition::Argument(block, index) => {
                let owner = block.parent_op(from).expect("the site's blocks are attached");
                let blocks = |ir, op: Op| op.regions(ir).into_iter().flat_map(|it| it.blocks(ir));
                let mut pairs = blocks(from, owner).zip(blocks(to, self.op(owner)));
                let (_, copy) = pairs.find(|&(own, _)| own == block).expect("the copy is alike");
                copy.argument(to, index)
            }
        }
    }
}

fn kernel_of(ir: &Ir, region: SpatialRegion) -> Name {
    Name::new(region.name(ir).as_str().unwrap_or_default())
}

/// A draft of `owner`, and its ops. Two drafts of one candidate list them in the same order.
fn thaw(parent: &Candidate, owner: Option<Name>) -> (Draft, Vec<Op>) {
    let draft = parent.edit(|item| item.symbol_name() == owner);
    let ir = &draft.program.ir;
    let own =
        draft.program.body().ops(ir).filter(|op| owner.is_none() || op.symbol_name(ir) == owner);
    let ops = own.flat_map(|op| [op].into_iter().chain(op.descendants(ir))).collect();
    (draft, ops)
}
