//! Puts a snippet in the template `@Top`, and runs discovery on it with `@N` bound to 3.
//!
//! In a snippet, `ASK(%v)` is a call that requests `Cell<%v>`, so the requests show what is known of
//! a value. `Cell«1»` and `Pair«1, 2»` are struct types. `// here` marks the line of an expected error.

use weftc_core::{Attr, Diagnostic, Op, ParseOptions, Program, Result, Type, parse, verify};
use weftc_llzk::{Fields, Symbols};
use weftc_specialize::{Bindings, Discovered, Discovery, DiscoveryOptions};

const HEAD: &str = r#"!F = !felt.type<"babybear">
    #id = affine_map<(i) -> (i)>
    !Rolled = !struct.type<@Cell::@Cell<[#id]>>
    !Row = !array.type<2 x index>
    !Grid = !array.type<2,2 x index>
    !Rec = !pod.type<[@v: index]>
    !Self = !struct.type<@Top::@Source<[@N]>>"#;
const LIBRARY: &str = "global.def const @Four : index = 4
    function.def @four() -> index {
      %four = arith.constant 4 : index
      function.return %four : index
    }
    function.def private @touch(%row: !Row) attributes {extern}
    function.def private @pass(%row: !Row) -> !Row attributes {extern}";
const ALLOW: &str = "function.allow_non_native_field_ops";
const ASK: &str = "function.call @Cell::@Cell::@compute() {(%v)} : () -> !Rolled";

pub(crate) struct Case {
    text: String,
    pub(crate) program: Program,
    pub(crate) source: Op,
    pub(crate) bindings: Bindings,
    pub(crate) options: DiscoveryOptions,
}

/// `%c0` to `%c4`, `%yes` and `%no`.
fn constants() -> String {
    let indices: String = (0..5).map(|n| format!("%c{n} = arith.constant {n} : index\n")).collect();
    indices + "%yes = arith.constant true\n%no = arith.constant false"
}

/// A free function, which has the constants and the unknown `%x` and `%flag`.
pub(crate) fn function(body: &str) -> Case {
    function_after("", body)
}

pub(crate) fn function_after(declarations: &str, body: &str) -> Case {
    let allowed = format!("{ALLOW}, function.allow_witness, function.allow_constraint");
    template(&format!(
        "{declarations}
        function.def @Source(%x: index, %flag: i1) attributes {{{allowed}}} {{
          {}
          {body}
          function.return
        }}",
        constants()
    ))
}

pub(crate) fn members(members: &str) -> Case {
    component(members, "", "")
}

/// A struct. Both methods have the constants, and the instance as `%self`.
pub(crate) fn component(members: &str, compute: &str, constrain: &str) -> Case {
    template(&definition("Source", "!Self", [members, compute, constrain]))
}

fn definition(name: &str, ty: &str, [members, compute, constrain]: [&str; 3]) -> String {
    let constants = constants();
    format!(
        "struct.def @{name} {{
          {members}
          function.def @compute() -> {ty} {{
            %self = struct.new : {ty}
            {constants}
            {compute}
            function.return %self : {ty}
          }}
          function.def @constrain(%self: {ty}) {{
            {constants}
            {constrain}
            function.return
          }}
        }}"
    )
}

/// The contents of `@Top` after its parameter, which must define `@Source`.
pub(crate) fn template(contents: &str) -> Case {
    let library = [("Cell", "@A"), ("Pair", "@A, @B")].map(|(name, params)| {
        let declared: String = params.split(", ").map(|it| format!("poly.param {it}\n")).collect();
        let ty = format!("!struct.type<@{name}::@{name}<[{params}]>>");
        format!("poly.template @{name} {{ {declared} {} }}", definition(name, &ty, [""; 3]))
    });
    let text = format!(
        "{HEAD}\nmodule attributes {{llzk.lang}} {{ {LIBRARY}\n{}
          poly.template @Top {{ poly.param @N\n{}\n}} }}",
        library.join("\n"),
        expand(contents)
    );
    let program = parse("case".into(), text.as_bytes(), &ParseOptions::default()).unwrap();
    let ir = &program.ir;
    verify(ir, *program.module).unwrap();
    let mut ops = program.module.descendants(ir).into_iter();
    let source = ops.find(|op| op.symbol_name(ir) == Some("Source".into())).unwrap();
    let bindings = Bindings::from_iter([("N".into(), index(3))]);
    Case { text, program, source, bindings, options: DiscoveryOptions::default() }
}

fn expand(snippet: &str) -> String {
    let text = snippet
        .replace("Cell«", "!struct.type<@Cell::@Cell<[")
        .replace("Pair«", "!struct.type<@Pair::@Pair<[")
        .replace('»', "]>>");
    let mut pieces = text.split("ASK(");
    let first = pieces.next().unwrap().to_owned();
    pieces.enumerate().fold(first, |text, (number, piece)| {
        let (value, rest) = piece.split_once(')').unwrap();
        format!("{text}%asked{number} = {}{rest}", ASK.replace("%v", value))
    })
}

pub(crate) fn index(value: i64) -> Attr {
    Attr::int(value, Type::index())
}

/// `Cell<1>` and the like, separated by spaces.
pub(crate) fn spell(types: impl IntoIterator<Item = Type>) -> String {
    let short = |ty: Type| {
        let text = ty.to_string().replace("!struct.type<@", "").replace("]>>", ">");
        text.replace("<[", "<").replace("Cell::@", "").replace("Pair::@", "").replace("Top::@", "")
    };
    types.into_iter().map(short).collect::<Vec<_>>().join(" ")
}

impl Case {
    pub(crate) fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub(crate) fn using<T>(&self, query: impl FnOnce(Discovery) -> Result<T>) -> Result<T> {
        let (ir, module) = (&self.program.ir, *self.program.module);
        query(Discovery::new(ir, &Symbols::new(ir, module), &Fields::default(), self.options))
    }

    #[track_caller]
    pub(crate) fn discover(&self) -> Discovered {
        self.using(|discovery| discovery.discover(self.source, &self.bindings)).unwrap()
    }

    #[track_caller]
    pub(crate) fn requests(&self, expected: &str) {
        assert_eq!(spell(self.discover().requests.iter().map(|request| request.ty)), expected);
    }

    /// The line of the text on which `op` starts.
    pub(crate) fn line_of(&self, op: Op) -> &str {
        self.line(op.loc(&self.program.ir))
    }

    fn line(&self, loc: weftc_core::Loc) -> &str {
        self.text.lines().nth(loc.source().unwrap().line as usize - 1).unwrap().trim()
    }

    /// Discovery fails on the marked line, with a way out, and its message or a note has `cause`.
    #[track_caller]
    pub(crate) fn refuses(&self, cause: &str) {
        let found = self.using(|discovery| discovery.discover(self.source, &self.bindings));
        let error: Diagnostic = found.expect_err("discovery should fail");
        let mut messages = error.notes().iter().map(|note| &*note.message).chain([error.message()]);
        assert!(messages.any(|message| message.contains(cause)), "{error:?}");
        assert!(self.line(error.loc()).ends_with("// here"), "{error:?}");
        assert!(error.help().is_some(), "{error:?}");
    }
}
