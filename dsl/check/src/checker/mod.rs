//! Checks expanded records and lowers them to the typed program.
//!
//! Declarations come first, so that bodies may use any name in any order.

mod analysis;
mod assign;
mod build;
mod call;
mod canonical;
mod coerce;
mod examples;
mod expr;
mod field;
mod formats;
mod frame;
mod imports;
mod interfaces;
mod layout;
mod limits;
mod maps;
mod meaning;
mod names;
mod notes;
mod ops;
mod passes;
mod pattern;
mod print;
mod records;
mod rules;
mod shapes;
mod statement;
mod terms;

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::candidate::Candidate;
use crate::expand::folded;
use crate::interface::Depth;
use crate::load::Files;
use crate::record::{Link, Record};
use crate::types::{Shape, Ty};
pub(crate) use imports::Exports;
use names::{Named, Namespaces};
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::packed::Table;
use patternc_schema::program::{Expr, Extern, Function, Import, Program};
use patternc_schema::source::{Places, Span};
use patternc_schema::{EnumDef, FunctionId, OptionDef, Schema};
use patternc_syntax::ast::{self, ExprKind};

pub(crate) fn check(files: &Files, records: &[Record], depth: Depth, diagnostics: &mut Vec<Diagnostic>) -> Program {
    run(files, records, depth, diagnostics, |_, _, _| ()).0
}

/// Checks the built-in files for their interface.
pub(crate) fn export(files: &Files, records: &[Record], diagnostics: &mut Vec<Diagnostic>) -> (Program, Exports) {
    run(files, records, Depth::Bodies, diagnostics, |checker, imports, candidates| Exports {
        linked: checker.linked(records, imports),
        candidates,
    })
}

fn run<T>(
    files: &Files,
    records: &[Record],
    depth: Depth,
    diagnostics: &mut Vec<Diagnostic>,
    export: impl FnOnce(&Checker, &[Import], Vec<Vec<Candidate>>) -> T,
) -> (Program, T) {
    let mut checker = Checker::new(files);
    let of = |bases: &'static [&str]| records.iter().filter(move |record| bases.contains(&record.base));
    // Types and attributes use the formats as they are declared.
    of(&["Format"]).for_each(|record| checker.declare(record));
    records.iter().filter(|record| record.base != "Format").for_each(|record| checker.declare(record));
    (0..checker.terms.len()).for_each(|term| checker.find_term_flaws(term));
    (0..checker.records.len()).for_each(|record| checker.declare_record(record));
    (0..checker.interfaces.len()).for_each(|interface| checker.declare_interface(interface));
    of(&["Fn", "Native", "Extern"]).for_each(|record| checker.declare_function(record));
    (0..checker.layouts.len()).for_each(|layout| checker.declare_layout(layout));
    (0..checker.ops.len()).for_each(|op| checker.declare_op(op));
    (0..checker.ops.len()).for_each(|op| checker.define_formulas(op));
    (0..checker.ops.len()).for_each(|op| checker.define_defaults(op));
    (0..checker.ops.len()).for_each(|op| checker.define_op_format(op));
    (0..checker.ops.len()).for_each(|op| checker.define_verifier(op));
    (0..checker.ops.len()).for_each(|op| checker.define_volatile(op));
    (0..checker.constraints.len()).for_each(|constraint| checker.define_constraint(constraint));
    (0..checker.constants.len()).for_each(|constant| drop(checker.constant(constant as u32)));
    (0..checker.layouts.len()).for_each(|layout| checker.define_layout(layout));
    (0..checker.signatures.len()).for_each(|function| checker.define_function(function));
    let implementations = checker.define_implementations(
        of(&["Op", "Implementation"]).filter(|record| !matches!(record.link, Link::Op)).collect(),
    );
    let passes = checker.define_passes(of(&["Pat", "Rule"]).collect(), depth);
    let converters = checker.define_converters(of(&["TypeRule"]).collect());
    let costs = leak(of(&["Cost"]).filter_map(|record| checker.cost(record)));
    let examples = of(&["Example", "Unchanged", "Refused", "Prints"]);
    let examples = examples.filter_map(|record| checker.example(record, &passes.defs)).collect();
    let imports =
        analysis::mark(&mut checker.functions, &checker.function_types, checker.ops.iter_mut().map(|op| &mut op.def));
    let exports = export(&checker, &imports, passes.checked);
    diagnostics.append(&mut checker.diagnostics);
    let schema = Schema {
        ops: Table::Plain(leak(checker.ops.iter().map(|op| op.def))),
        terms: leak(checker.terms.iter().map(|term| term.def)),
        passes: leak(passes.defs),
        options: leak(checker.options),
        converters,
        candidates: Table::Plain(leak(passes.candidates)),
        strings: Table::Plain(leak(checker.strings)),
        costs,
        implementations: Table::Plain(implementations),
    };
    let term_names = checker.terms.iter().map(|term| term.record.name().to_owned()).collect();
    let op_spans = checker.ops.iter().map(|op| op.record.span).collect();
    let outline = patternc_schema::outline::Outline { passes: passes.outlines, term_names, op_spans };
    let Checker { functions, externs, .. } = checker;
    let call_sites = checker.call_sites;
    (Program { schema, functions, examples, plans: passes.plans, externs, call_sites, outline }, exports)
}

struct Checker<'a> {
    files: &'a Files,
    diagnostics: Vec<Diagnostic>,
    names: Namespaces<'a>,

    terms: Vec<terms::TermDecl<'a>>,
    enums: Vec<EnumDef>,
    ops: Vec<ops::OpDecl<'a>>,
    constraints: Vec<(&'a Record, FunctionId)>,
    /// Filled as they are asked for, which most ops do.
    constraint_shapes: RefCell<FxHashMap<usize, Ty>>,
    constants: Vec<(&'a Record, expr::Progress)>,
    signatures: Vec<call::FunctionSignature<'a>>,
    meanings: FxHashMap<&'a str, Vec<(Span, &'a Record)>>,
    formats: FxHashMap<&'a str, Vec<(Span, &'a Record)>>,
    layouts: Vec<layout::LayoutDecl<'a>>,
    records: Vec<records::RecordDecl<'a>>,
    interfaces: Vec<interfaces::InterfaceDecl<'a>>,
    options: Vec<OptionDef>,
    converters: Vec<&'a Record>,
    passes: Vec<&'a Record>,
    /// Each rule's record, by its address, with a pass that has it and the op that it starts from.
    rule_places: Vec<(*const Record, u32, Option<u32>)>,

    functions: Vec<Function>,
    /// The parameter and result types of each of `functions`.
    function_types: Vec<(Vec<Ty>, Ty)>,
    /// Functions that the checker makes up, so that each is made once.
    helpers: FxHashMap<Helper, FunctionId>,
    externs: Vec<Extern>,
    call_sites: std::collections::BTreeMap<(Span, FunctionId), String>,
    strings: Vec<&'static [u8]>,
    string_ids: FxHashMap<&'static [u8], u32>,

    /// The function being checked.
    frame: frame::FunctionFrame,
    work: limits::CheckBudget,
    places: Places,
}

#[derive(PartialEq, Eq, Hash)]
enum Helper {
    IntegerType(String),
    ShapeTest(Shape),
    /// Reads a parameter from any of these terms, where it has these positions.
    Parameter(Vec<(u32, usize)>),
    /// A test or a formula that a class gives to many ops.
    Written(Span, String),
}

/// A checked expression.
#[derive(Clone, Debug)]
struct Typed {
    expr: Expr,
    ty: Ty,
    span: Span,
}

impl Typed {
    fn new(expr: Expr, ty: Ty, span: Span) -> Self {
        Self { expr, ty, span }
    }

    fn error(span: Span) -> Self {
        Self::new(Expr::NOTHING, Ty::Error, span)
    }

    fn after(self, steps: Vec<Expr>) -> Self {
        Self { expr: self.expr.after(steps), ..self }
    }
}

/// For the schema: see [`crate::storage`].
fn leak<T: Send + Sync>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    crate::storage::keep(items.into_iter().collect())
}

fn leak_str(text: &str) -> &'static str {
    crate::storage::keep_str(text)
}

impl<'a> Checker<'a> {
    fn new(files: &'a Files) -> Self {
        Self {
            files,
            diagnostics: Vec::new(),
            names: Namespaces::default(),
            terms: Vec::new(),
            enums: Vec::new(),
            ops: Vec::new(),
            constraints: Vec::new(),
            constraint_shapes: RefCell::default(),
            constants: Vec::new(),
            signatures: Vec::new(),
            meanings: FxHashMap::default(),
            formats: FxHashMap::default(),
            layouts: Vec::new(),
            records: Vec::new(),
            interfaces: Vec::new(),
            options: Vec::new(),
            converters: Vec::new(),
            passes: Vec::new(),
            rule_places: Vec::new(),
            functions: Vec::new(),
            function_types: Vec::new(),
            helpers: FxHashMap::default(),
            externs: Vec::new(),
            call_sites: Default::default(),
            strings: Vec::new(),
            string_ids: FxHashMap::default(),
            frame: frame::FunctionFrame::default(),
            work: limits::CheckBudget::default(),
            places: Places::default(),
        }
    }

    /// Gives a record its name and its place in a table.
    fn declare(&mut self, record: &'a Record) {
        fn add<T>(table: &mut Vec<T>, entry: T) -> u32 {
            table.push(entry);
            table.len() as u32 - 1
        }
        if !self.has_right_form(record) {
            return;
        }
        let item = match record.base {
            "Fn" | "Native" | "Extern" | "Example" | "Unchanged" | "Refused" | "Prints" | "Cost" => return,
            "Implementation" => return,
            "Record" => Named::Record(add(&mut self.records, records::RecordDecl::new(record))),
            "Interface" => Named::Interface(add(&mut self.interfaces, interfaces::InterfaceDecl::new(record))),
            "Meaning" => return self.declare_meaning(record),
            "Format" => return self.declare_format(record),
            "Dialect" => return self.declare_dialect(record),
            "Pat" | "Rule" | "TypeRule" => Named::Rule,
            "Op" => Named::Op(add(&mut self.ops, ops::OpDecl::new(record))),
            "Layout" => Named::Layout(add(&mut self.layouts, layout::LayoutDecl::new(record))),
            "TypeConverter" => Named::Converter(add(&mut self.converters, record)),
            "defvar" => Named::Constant(add(&mut self.constants, (record, expr::Progress::Waiting))),
            "Type" | "Attr" => {
                let term = self.term_decl(record);
                Named::Term(add(&mut self.terms, term))
            }
            "Enum" | "Flags" => {
                let def = self.enum_def(record);
                Named::Enum(add(&mut self.enums, def))
            }
            "Constraint" => {
                let test = self.reserve_function();
                Named::Constraint(add(&mut self.constraints, (record, test)))
            }
            "Option" => {
                let def = self.option_def(record);
                Named::Option(add(&mut self.options, def))
            }
            _ => Named::Pass(add(&mut self.passes, record)),
        };
        self.define_name(record, item);
    }

    /// Checks what the rest of the checker takes for granted: the number of arguments, the name, and the body.
    fn has_right_form(&mut self, record: &Record) -> bool {
        let (count, form) = match record.base {
            "Dialect" | "Layout" | "TypeConverter" | "Record" | "Interface" => (0..=0, ""),
            "Implementation" => (2..=2, "<op, interface>"),
            "Op" => (0..=1, "<[traits]>"),
            "Meaning" => (0..=1, "<formula>"),
            "Fn" => (0..=1, "<result type>"),
            "Type" | "Attr" => (1..=1, "<\"dialect.name\">"),
            "Format" => (1..=1, "<\"text\">"),
            "Enum" | "Flags" => (1..=1, "<[cases]>"),
            "Constraint" | "Rule" => (1..=1, "<pattern>"),
            "Pat" => (2..=2, "<pattern, replacement>"),
            "TypeRule" => (1..=2, "<pattern, type>"),
            "Native" | "Extern" => (1..=2, "<result type, \"name\">"),
            "Option" => (2..=2, "<type, default>"),
            "Cost" => (2..=2, "<op, number>"),
            "Example" => (2..=2, "<[{ input }], [{ expected output }]>"),
            "Unchanged" => (1..=1, "<[{ input }]>"),
            "Refused" => (2..=2, "<[{ input }], \"part of the message\">"),
            "Prints" => (2..=2, "<[{ program }], [{ what it prints }]>"),
            "defvar" => (1..=1, ""),
            _ => (1..=1, "<\"flag\">"),
        };
        let base = record.base;
        let runs =
            matches!(base, "Fn" | "Format" | "Meaning" | "Op" | "Layout" | "Record" | "Pat" | "Rule" | "TypeRule");
        if !count.contains(&record.arguments.len()) {
            self.error(Code::Count, record.span, format!("the wrong number of arguments: write `{base}{form}`"));
        } else if record.name.is_none()
            && !matches!(base, "Pat" | "Rule" | "TypeRule" | "Example" | "Unchanged" | "Refused" | "Prints" | "Cost")
            && base != "Implementation"
        {
            self.error(Code::Declaration, record.span, format!("this `{base}` needs a name"));
        } else if let (Some(statement), false) = (record.body.first(), runs) {
            self.error(
                Code::Declaration,
                statement.span,
                format!("the body of `{base}` can only set fields, with `let name = value;`"),
            );
        } else if !record.parameters.is_empty()
            && !matches!(base, "Fn" | "Format" | "Meaning" | "Native" | "Extern" | "Layout")
        {
            self.error(Code::Declaration, record.span, format!("`{base}` cannot have parameters"))
                .help("make it a `class`");
        } else {
            return true;
        }
        false
    }

    fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        let mut diagnostic = Diagnostic::new(code, span, message);
        diagnostic.rules.extend(self.frame.rule.as_ref().map(|rule| rule.name.clone()));
        self.diagnostics.push(diagnostic);
        self.diagnostics.last_mut().expect("one was just pushed")
    }

    fn string_id(&mut self, bytes: &[u8]) -> u32 {
        if let Some(&id) = self.string_ids.get(bytes) {
            return id;
        }
        let (id, bytes) = (self.strings.len() as u32, leak(bytes.iter().copied()));
        self.strings.push(bytes);
        self.string_ids.insert(bytes, id);
        id
    }

    fn string(&mut self, text: &str) -> Expr {
        Expr::String(self.string_id(text.as_bytes()))
    }

    fn fail(&mut self, reason: &str) -> Expr {
        Expr::Fail(Box::new(self.string(reason)))
    }

    /// The source of an expression on one line, for a reason given at run time.
    fn quoted(&self, span: Span) -> String {
        self.files.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn literal_string(&mut self, expr: &ast::Expr) -> &'static str {
        if let ExprKind::String(bytes) = self.literal(expr).kind {
            return leak_str(&String::from_utf8_lossy(&bytes));
        }
        self.error(Code::TypeMismatch, expr.span, "expected a string that is written out");
        ""
    }

    fn literal_list(&mut self, expr: Option<&ast::Expr>) -> Vec<ast::Expr> {
        let Some(expr) = expr else { return Vec::new() };
        if let ExprKind::List(items) = self.literal(expr).kind {
            return items;
        }
        self.error(Code::TypeMismatch, expr.span, "expected a list that is written out");
        Vec::new()
    }

    fn literal_bool(&mut self, expr: &ast::Expr) -> bool {
        if let ExprKind::Bool(truth) = self.literal(expr).kind {
            return truth;
        }
        self.error(Code::TypeMismatch, expr.span, "expected `true` or `false`");
        false
    }

    fn literal_int(&mut self, expr: &ast::Expr) -> i64 {
        if let ExprKind::Int(number) = self.literal(expr).kind {
            return number;
        }
        self.error(Code::TypeMismatch, expr.span, "expected a number that is written out");
        0
    }

    /// Folds a field's value, looking through constants that were defined before.
    fn literal(&self, expr: &ast::Expr) -> ast::Expr {
        let (mut expr, mut budget) = (expr.clone(), 100);
        expr.walk(&mut |expr| {
            while let (Some(Named::Constant(id)), 1..) =
                (expr.name().and_then(|name| self.find(name, expr.span)), budget)
            {
                *expr = self.constants[id as usize].0.arguments[0].clone();
                budget -= 1;
            }
            matches!(expr.kind, ExprKind::Binary("#", ..))
        });
        folded(&expr)
    }

    fn summary(&mut self, record: &Record) -> &'static str {
        record.field("summary").map_or("", |summary| self.literal_string(summary))
    }
}
