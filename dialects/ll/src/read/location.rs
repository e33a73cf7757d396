//! Line tables, as locations.

use std::path::Path;

use weftc_core::{CompositeLoc, Loc, Map, Name, Result};

use super::{Reader, metadata::Metadata};

/// Calls beyond this many are left out of the location of inlined code.
const MAX_CALL_SITES: usize = 64;

#[derive(Default)]
pub(super) struct Places {
    /// `None` if the module has no debug information.
    compile_directory: Option<String>,
    files: Map<u32, Option<Name>>,
    /// Each location, and how many call sites it has.
    locations: Map<u32, (Loc, usize)>,
}

fn id(metadata: &Metadata) -> Option<u32> {
    if let &Metadata::Reference(number, _) = metadata { Some(number) } else { None }
}

fn text(node: &Metadata, key: &str) -> String {
    String::from_utf8_lossy(node.field(key).bytes().unwrap_or_default()).into_owned()
}

fn is_in_system_header(loc: Loc) -> bool {
    loc.source().is_some_and(|point| {
        point.file.starts_with("/usr/include/") || point.file.contains("/include/c++/")
    })
}

impl<'a> Reader<'a> {
    pub(super) fn find_compile_directory(&mut self) -> Result<()> {
        if let Some(unit) = self.named_metadata("llvm.dbg.cu")?.first() {
            let unit = self.resolve(unit)?;
            self.places.compile_directory =
                Some(text(&self.resolve(unit.field("file"))?, "directory"));
        }
        Ok(())
    }

    /// The location of an op without `!dbg`, whose text starts at `start`.
    pub(super) fn default_loc(&self, start: usize) -> Loc {
        match self.places.compile_directory {
            Some(_) => Loc::Unknown,
            None => self.cursor.loc_at(start),
        }
    }

    /// Converts a `DILocation`.
    pub(super) fn location(&mut self, metadata: &Metadata<'a>) -> Result<Loc> {
        let (mut chain, mut next) = (Vec::new(), metadata.clone());
        let mut outer = loop {
            let known = id(&next).and_then(|id| self.places.locations.get(&id)).copied();
            if known.is_some() || matches!(next, Metadata::Other) || chain.len() == MAX_CALL_SITES {
                break known;
            }
            let node = self.resolve(&next)?;
            chain.push((id(&next), self.point(&node, "scope")?));
            next = node.field("inlinedAt").clone();
        };
        for (id, callee) in chain.into_iter().rev() {
            let own = match outer {
                // The user's own line says more than one in `<cmath>`.
                Some(site) if is_in_system_header(callee) => site,
                Some((caller, count)) if count < MAX_CALL_SITES => {
                    (Loc::composite(CompositeLoc::CallSite { callee, caller }), count + 1)
                }
                _ => (callee, 0),
            };
            self.places.locations.extend(id.map(|id| (id, own)));
            outer = Some(own);
        }
        Ok(outer.map_or(Loc::Unknown, |(loc, _)| loc))
    }

    /// Converts a `DISubprogram` or a `DIGlobalVariableExpression`, and keeps its source name.
    pub(super) fn symbol_location(&mut self, metadata: &Metadata<'a>) -> Result<Loc> {
        let mut node = self.resolve(metadata)?;
        if id(node.field("var")).is_some() {
            node = self.resolve(node.field("var"))?;
        }
        let (name, child) = (text(&node, "name"), self.point(&node, "file")?);
        Ok(match name.is_empty() {
            true => child,
            false => Loc::composite(CompositeLoc::Named { name: Name::new(&name), child }),
        })
    }

    fn point(&mut self, node: &Metadata<'a>, scope: &str) -> Result<Loc> {
        let number = |key| node.field(key).number().and_then(|n| n.try_into().ok()).unwrap_or(0);
        let file = self.file_of(node.field(scope))?;
        Ok(file.map_or(Loc::Unknown, |file| Loc::point(file, number("line"), number("column"))))
    }

    /// The path of a `DIFile`, or of the file of a scope.
    fn file_of(&mut self, scope: &Metadata<'a>) -> Result<Option<Name>> {
        let Some(id) = id(scope) else { return Ok(None) };
        if let Some(&file) = self.places.files.get(&id) {
            return Ok(file);
        }
        let node = self.resolve(scope)?;
        let file = if node.field("filename").bytes().is_some() {
            let (name, directory) = (text(&node, "filename"), text(&node, "directory"));
            let is_here = self.places.compile_directory.as_ref() == Some(&directory);
            let path = Path::new(if is_here { "" } else { &directory }).join(name);
            Some(Name::new(&path.to_string_lossy()))
        } else {
            self.nested(|reader| reader.file_of(node.field("file")))?
        };
        self.places.files.insert(id, file);
        Ok(file)
    }
}
