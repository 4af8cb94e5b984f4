//! A definition with nothing left to expand, which is what the checker takes.

use patternc_schema::packed::Text;
use patternc_schema::program::Import;
use patternc_schema::source::Span;
use patternc_syntax::ast::{Expr, FieldSetting, Ident, Parameter, Statement};
use serde::{Deserialize, Serialize};

/// The classes that the language provides, and the fields that each has.
pub(crate) const BASES: &[(&str, &[&str])] = &[
    ("Dialect", &["summary", "constant", "constant_type"]),
    (
        "Op",
        &[
            "summary",
            "operands",
            "results",
            "attributes",
            "regions",
            "successors",
            "format",
            "stripped",
            "parents",
            "default_dialect",
            "meaning",
            "volatile",
        ],
    ),
    ("Type", &["summary", "parameters", "format"]),
    ("Attr", &["summary", "parameters", "format"]),
    ("Format", &["summary", "variables"]),
    ("Enum", &["summary", "storage"]),
    ("Flags", &["summary", "storage"]),
    ("Constraint", &["summary"]),
    ("Fn", &[]),
    ("Meaning", &[]),
    ("Native", &[]),
    ("Extern", &[]),
    ("Layout", &["packing", "access"]),
    ("Record", &["summary"]),
    ("Interface", &["summary"]),
    ("Implementation", &[]),
    ("Addition", &["summary", "format", "stripped", "default_dialect", "meaning", "volatile"]),
    ("Example", &["pass", "options"]),
    ("Unchanged", &["pass", "options"]),
    ("Refused", &["pass", "options"]),
    ("Prints", &["pass", "options"]),
    ("Pat", &["benefit", "pass", "drops"]),
    ("Rule", &["benefit", "pass", "drops"]),
    ("TypeRule", &["benefit", "types"]),
    ("TypeConverter", &["base", "only_by_name"]),
    ("Pass", &["summary", "options", "rules", "ordered", "whole_module"]),
    ("Walk", &["summary", "options", "rules", "ordered", "whole_module"]),
    ("Conversion", &["summary", "options", "rules", "ordered", "illegal", "within", "types", "whole_module"]),
    ("Pipeline", &["summary", "options", "passes", "within", "types"]),
    ("Canonicalization", &["summary", "options", "rules", "ordered", "fold"]),
    ("Deduplication", &["summary"]),
    ("Saturation", &["summary", "options", "rules", "passes", "nodes", "iterations"]),
    ("Cost", &[]),
    ("Option", &["summary", "values", "least", "most"]),
];

/// A definition with its classes folded in.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Record {
    pub name: Option<Ident>,
    pub parameters: Vec<Parameter>,
    /// One of the classes that the language provides, or "defvar".
    pub base: Text,
    pub arguments: Vec<Expr>,
    pub fields: Vec<FieldSetting>,
    pub body: Vec<Statement>,
    /// The methods that an interface declares, or that an op or an implementation defines.
    pub methods: Vec<Record>,
    /// The name, or the class of a record that has none.
    pub span: Span,
    pub link: Link,
}

/// What a record of the interface is in the built-in library.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Link {
    #[default]
    None,
    Function(Import),
    /// It has the op's verifier and its methods.
    Op,
    /// An index into its passes.
    Pass(u32),
    /// A rule, with the passes that it has to join. The built-in library runs it there, so only the lints want any.
    Rule(Vec<u32>),
}

impl Record {
    pub fn field(&self, name: &str) -> Option<&Expr> {
        self.fields.iter().rfind(|field| &*field.name.text == name).map(|field| &field.value)
    }

    pub fn name(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.text)
    }
}
