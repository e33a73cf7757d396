//! The dialect's attributes: which print through an alias, and which have one right spelling.

use weftc_arith::FastMath;
use weftc_core::{Attr, AttrDef, inventory};

use crate::{fast_math_attr, keywords};

macro_rules! attributes {
    ($($def:expr;)*) => {$(const _: () = {
        static DEF: AttrDef = $def;
        inventory::submit!(&DEF);
    };)*};
}

macro_rules! aliased {
    ($($name:ident)*) => { attributes! { $(AttrDef::aliased(concat!("llvm.", stringify!($name)));)* } };
}

aliased! {
    access_group alias_scope alias_scope_domain mmra_tag tbaa_tag tbaa_type_desc
    loop_annotation loop_distribute loop_interleave loop_licm loop_peeled loop_pipeline loop_unroll
    loop_unroll_and_jam loop_unswitch loop_vectorize
    di_basic_type di_common_block di_compile_unit di_composite_type di_derived_type di_file
    di_global_variable di_global_variable_expression di_imported_entity di_label di_lexical_block
    di_lexical_block_file di_local_variable di_module di_namespace di_string_type di_subprogram
    di_subroutine_type
}

const fn bare(def: AttrDef) -> AttrDef {
    AttrDef { bare: true, ..def }
}

const fn checked(name: &'static str, canonical: fn(Attr) -> Option<Attr>) -> AttrDef {
    AttrDef { canonical: Some(canonical), ..AttrDef::named(name) }
}

attributes! {
    bare(AttrDef::aliased("llvm.tbaa_root"));
    bare(AttrDef::aliased("llvm.di_null_type"));
    bare(AttrDef::named("llvm.zero"));
    bare(AttrDef::named("llvm.undef"));
    bare(AttrDef::named("llvm.poison"));
    checked("llvm.fastmath", |attr| Some(fast_math_attr(&FastMath::from_attr(attr)?.words())));
    checked("llvm.linkage", |attr| keywords::LINKAGES.contains(&only_word(attr)?).then_some(attr));
    // The importer states the data layout in this dialect, which has no ops.
    AttrDef::named("dlti.dl_spec");
}

pub(crate) fn only_word(attr: Attr) -> Option<&'static str> {
    let mut words = attr.words();
    words.next().filter(|_| words.next().is_none())
}
