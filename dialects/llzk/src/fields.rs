//! The fields that a program can name.

use std::sync::LazyLock;

use weftc_core::{Diagnostic, Ir, Loc, Map, ModuleOp, Op, Result, Type, Walk, did_you_mean, fail};

use crate::{FeltType, Field, felt, field::NAMED};

const DECLARATIONS: &str = "llzk.fields";

/// The named fields, and those that a program's modules declare in `llzk.fields`.
#[derive(Clone, Debug)]
pub struct Fields(Map<Type, Field>);

impl Default for Fields {
    /// The named fields alone.
    fn default() -> Self {
        static FIELDS: LazyLock<Fields> = LazyLock::new(|| {
            let entry = |name| Some((FeltType { field: Some(name) }.ty(), Field::named(name)?));
            Fields(NAMED.iter().filter_map(|&(name, _)| entry(name)).collect())
        });
        FIELDS.clone()
    }
}

impl Fields {
    /// The fields of `module` and of the modules in it. A name has one prime in a whole program.
    pub fn new(ir: &Ir, module: Op) -> Result<Self> {
        let (mut fields, mut modules) = (Self::default(), vec![module]);
        module.walk(ir, &mut |op| match op.is::<ModuleOp>(ir) {
            true => {
                modules.push(op);
                Walk::Enter
            }
            false => Walk::Skip,
        });
        modules.into_iter().try_for_each(|module| fields.declare(ir, module))?;
        Ok(fields)
    }

    fn declare(&mut self, ir: &Ir, module: Op) -> Result<()> {
        let Some(attr) = module.attr(ir, DECLARATIONS) else { return Ok(()) };
        for &declaration in attr.as_array().unwrap_or(&[attr]) {
            let Some((name, prime)) = felt::declaration_of(declaration) else {
                fail!(module.loc(ir), "`{DECLARATIONS}` must be a `#felt.field` or a list of them");
            };
            let Some(field) = Field::new(prime.clone()) else {
                fail!(module.loc(ir), "the field \"{name}\" needs a prime, and {prime} is none");
            };
            let known = self.0.entry(FeltType { field: Some(name) }.ty()).or_insert(field);
            if *known != field {
                fail!(module.loc(ir), "the field \"{name}\" has the prime {}", known.prime());
            }
        }
        Ok(())
    }

    /// Puts the felts that name no field in the field `name`, so that their arithmetic folds too.
    pub fn assume(&mut self, name: &str) -> Result<()> {
        self.0.insert(FeltType::default().ty(), self.named(name)?);
        Ok(())
    }

    /// The field of a felt type.
    #[inline]
    pub fn of(&self, ty: Type) -> Option<Field> {
        self.0.get(&ty).copied()
    }

    pub fn named(&self, name: &str) -> Result<Field> {
        self.of(FeltType { field: Some(weftc_core::Name::new(name).as_str()) }.ty()).ok_or_else(|| {
            let known = self.0.keys().filter_map(|&ty| FeltType::of(ty)?.field);
            Diagnostic::error(Loc::Unknown, format!("no field is called `{name}`"))
                .with_help("name one that LLZK knows, such as bn254 or babybear, or one that `llzk.fields` declares")
                .with_suggestion(did_you_mean(name, known))
        })
    }
}
