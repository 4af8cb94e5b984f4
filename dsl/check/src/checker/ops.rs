//! Op declarations: their parts, the formulas that infer types, and their verifiers.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::names::Named;
use super::terms::ListedPart;
use super::{Checker, Helper, Typed, leak, leak_str};
use crate::record::Record;
use crate::types::{Shape, Ty};
use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_schema::*;
use patternc_syntax::ast::{self, ExprKind, Statement, StatementKind};

pub(super) struct OpDecl<'a> {
    pub record: &'a Record,
    pub def: OpDef,
    pub operand_shapes: Vec<Shape>,
    pub result_shapes: Vec<Shape>,
    pub attribute_types: Vec<Ty>,
    /// The written kinds of the operands, results, attributes and regions, without `Optional` or `Variadic`.
    kinds: [Vec<ast::Expr>; 4],
    /// What follows the `=` of an attribute or a region.
    pub defaults: Vec<(Part, ast::Expr)>,
}

/// The most groups of one sort that an op can have.
const MAX_GROUPS: usize = MAX_ATTRIBUTES;

impl<'a> OpDecl<'a> {
    pub fn new(record: &'a Record) -> Self {
        Self {
            record,
            def: OpDef::blank(leak_str(record.name())),
            operand_shapes: Vec::new(),
            result_shapes: Vec::new(),
            attribute_types: Vec::new(),
            kinds: Default::default(),
            defaults: Vec::new(),
        }
    }

    pub fn group(&self, part: Part) -> Option<(&'static ValueDef, &Shape)> {
        match part {
            Part::OperandType(i) | Part::OperandPointee(i) => {
                Some((&self.def.operands[i as usize], &self.operand_shapes[i as usize]))
            }
            Part::ResultType(i) | Part::ResultPointee(i) => {
                Some((&self.def.results[i as usize], &self.result_shapes[i as usize]))
            }
            Part::Attribute(_) | Part::Region(_) => None,
        }
    }

    /// The part whose type this one's is declared to be, or itself.
    pub fn type_source(&self, mut part: Part) -> Part {
        for _ in 0..2 * MAX_GROUPS {
            match self.group(part) {
                Some((ValueDef { ty: TypeSpec::SameAs(source), .. }, _)) => part = *source,
                _ => break,
            }
        }
        part
    }

    /// The part that `$group.type`, `$group.types`, `$group.pointee` or `$attribute` names.
    fn part(&self, expr: &ast::Expr) -> Option<Part> {
        let (name, field) = match &expr.kind {
            ExprKind::Var(name) => {
                return Some(Part::Attribute(self.def.slots().position(|slot| *slot.name == **name)? as u8));
            }
            ExprKind::Field(subject, field) => match &subject.kind {
                ExprKind::Var(name) => (name, &*field.text),
                _ => return None,
            },
            _ => return None,
        };
        let find = |groups: &[ValueDef]| {
            let wanted =
                |group: &ValueDef| *group.name == **name && (group.arity == Arity::Variadic) == (field == "types");
            groups.iter().position(wanted).map(|i| i as u8)
        };
        let (operand, result) = (find(self.def.operands), find(self.def.results));
        match field {
            "type" | "types" => operand.map(Part::OperandType).or(result.map(Part::ResultType)),
            "pointee" => operand.map(Part::OperandPointee).or(result.map(Part::ResultPointee)),
            _ => None,
        }
    }

    pub fn part_or_region(&self, expr: &ast::Expr) -> Option<Part> {
        let ExprKind::Var(name) = &expr.kind else { return self.part(expr) };
        let region = self.def.regions.iter().position(|it| *it.name == **name && it.arity != Arity::Variadic);
        region.map(|region| Part::Region(region as u8)).or_else(|| self.part(expr))
    }

    pub fn has_default(&self, part: Part) -> bool {
        self.defaults.iter().any(|default| default.0 == part)
    }

    pub fn part_type(&self, part: Part) -> Ty {
        match (part, self.group(part)) {
            (Part::Attribute(slot), _) => self.attribute_types[slot as usize].clone(),
            (Part::OperandType(_) | Part::ResultType(_), Some((group, shape))) => {
                listed(group.arity, Ty::Type(shape.clone()))
            }
            (Part::Region(_), _) => Ty::Region,
            _ => Ty::TYPE,
        }
    }
}

fn listed(arity: Arity, ty: Ty) -> Ty {
    if arity == Arity::Variadic { Ty::list(ty) } else { ty }
}

fn arity(kind: &ast::Expr) -> (Arity, ast::Expr) {
    match (kind.inside("Optional"), kind.inside("Variadic")) {
        (Some(inner), _) => (Arity::Optional, inner.clone()),
        (_, Some(inner)) => (Arity::Variadic, inner.clone()),
        _ => (Arity::One, kind.clone()),
    }
}

impl Checker<'_> {
    /// Reads all of a declaration that needs no function to be checked.
    pub(super) fn declare_op(&mut self, op: usize) {
        let OpDecl { record, mut def, .. } = self.ops[op];
        if !def.name.contains('.') {
            self.error(Code::Declaration, record.span, "an op's name begins with its dialect, as in `acme.fetch`");
        }
        let lists =
            ["operands", "results", "attributes", "regions", "successors"].map(|field| self.entries(record, field));
        if self.has_bad_entries(&lists) {
            return;
        }
        let [operands, results, attributes, regions, successors] = &lists;
        let name = |entry: &ListedPart| leak_str(&entry.name.text);
        let group = |entry: &ListedPart| ValueDef { name: name(entry), arity: arity(&entry.kind).0, ty: TypeSpec::Any };
        (def.operands, def.results) = (leak(operands.iter().map(group)), leak(results.iter().map(group)));
        let (attribute_defs, attribute_types): (Vec<_>, _) =
            attributes.iter().map(|entry| self.attribute_def(entry)).unzip();
        def.attributes = leak(attribute_defs);
        def.regions = leak(regions.iter().map(|entry| RegionDef {
            name: name(entry),
            arity: arity(&entry.kind).0,
            arguments: None,
            terminator: None,
        }));
        def.successors = leak(successors.iter().map(|entry| self.successor_def(&def, entry)));
        def.traits = self.traits(record);
        def.format = record.field("format").map(|format| self.literal_string(format));
        def.default_dialect = record
            .field("default_dialect")
            .map(|dialect| dialect.name().map_or_else(|| self.literal_string(dialect), leak_str));
        def.parents = leak(self.literal_list(record.field("parents")).iter().map(|parent| self.op_name(parent)));
        def.meaning = record.field("meaning").and_then(|written| self.meaning(&def, written));
        def.fingerprint = FxBuildHasher.hash_one(def);
        self.check_traits(&def, record.span);

        let kinds = [operands, results, attributes, regions]
            .map(|entries| entries.iter().map(|entry| arity(&entry.kind).1).collect::<Vec<_>>());
        let [operand_shapes, result_shapes] = [0, 1].map(|sort| {
            kinds[sort].iter().map(|kind| self.shape_of(kind).map_or(Shape::ANY, |ty| ty.shape())).collect()
        });
        let parts = (0..).map(Part::Attribute).zip(attributes).chain((0..).map(Part::Region).zip(regions));
        let defaults = parts.filter_map(|(part, entry)| Some((part, entry.default.clone()?))).collect();
        self.ops[op] = OpDecl { record, def, operand_shapes, result_shapes, attribute_types, kinds, defaults };
    }

    pub(super) fn define_formulas(&mut self, op: usize) {
        let OpDecl { record, mut def, .. } = self.ops[op];
        let [operands, results, attributes, regions] = self.ops[op].kinds.clone();
        def.operands = leak((0..).zip(&operands).map(|(i, kind)| self.value_def(op, Part::OperandType(i), kind)));
        def.results = leak((0..).zip(&results).map(|(i, kind)| self.value_def(op, Part::ResultType(i), kind)));
        def.attributes =
            leak(def.attributes.iter().zip(&attributes).map(|(attribute, kind)| self.with_test(*attribute, kind)));
        def.regions = leak(def.regions.iter().zip(&regions).map(|(region, kind)| self.region_def(op, *region, kind)));
        def.derivations = leak(record.body.iter().filter_map(|statement| self.derivation(op, statement)));
        let decl = &mut self.ops[op];
        decl.def = def;
        let shape =
            |decl: &OpDecl, part| decl.group(decl.type_source(part)).map_or(Shape::ANY, |group| group.1.clone());
        decl.operand_shapes = (0..operands.len() as u8).map(|i| shape(decl, Part::OperandType(i))).collect();
        decl.result_shapes = (0..results.len() as u8).map(|i| shape(decl, Part::ResultType(i))).collect();
    }

    /// A default may build ops, so this waits until the formulas of all of them are there.
    pub(super) fn define_defaults(&mut self, op: usize) {
        let defaults = self.ops[op].defaults.clone();
        let defaults = defaults.iter().map(|&(target, ref value)| {
            let wanted = self.ops[op].part_type(target).widened();
            if let Part::Attribute(slot) = target {
                let def = &self.ops[op].def;
                self.check_cases(op as u32, def.operands.len() + def.results.len() + usize::from(slot), value);
            }
            Derivation { target, formula: self.formula(op, value, Some(wanted)).0 }
        });
        let formulas = leak(defaults);
        self.ops[op].def.defaults = formulas;
    }

    pub(super) fn define_verifier(&mut self, op: usize) {
        let record = self.ops[op].record;
        let statements: Vec<Statement> = record
            .body
            .iter()
            .filter(|statement| !matches!(statement.kind, StatementKind::Derive(..)))
            .cloned()
            .collect();
        if statements.is_empty() {
            return;
        }
        let itself = Typed::new(Expr::Local(0), Ty::Op(Some(op as u32)), record.span);
        let verify = self.new_function(&format!("verify {}", record.name()), record.span, &[Ty::Op(None)], |checker| {
            checker.find_assigned(&statements);
            checker.frame.returns = Some(Ty::Void);
            checker.imply_parts(op as u32, &itself);
            checker.imply("self", itself);
            (checker.block(&statements).0, Ty::Void)
        });
        self.ops[op].def.verify = Some(verify);
    }

    pub(super) fn define_volatile(&mut self, op: usize) {
        let record = self.ops[op].record;
        let Some(condition) = record.field("volatile") else { return };
        let itself = Typed::new(Expr::Local(0), Ty::Op(Some(op as u32)), record.span);
        let name = format!("volatile {}", record.name());
        let volatile = self.new_function(&name, record.span, &[Ty::Op(None)], |checker| {
            checker.imply_parts(op as u32, &itself);
            (checker.condition(condition), Ty::Bool)
        });
        self.ops[op].def.volatile = Some(volatile);
    }

    pub(super) fn define_constraint(&mut self, constraint: usize) {
        let (record, id) = self.constraints[constraint];
        let pattern = &record.arguments[0];
        let ty = self.resolve_type(pattern).widened();
        self.define(id, record.name(), record.span, std::slice::from_ref(&ty), |checker| {
            (checker.matches(Typed::new(Expr::Local(0), ty.clone(), pattern.span), pattern), Ty::Bool)
        });
    }

    /// Each named part of an op: its operand groups first, then results, attributes, regions and successors.
    pub(super) fn op_parts(&self, op: u32, subject: &Typed) -> Vec<(&'static str, Typed)> {
        let OpDecl { def, operand_shapes, result_shapes, attribute_types, .. } = &self.ops[op as usize];
        let read = |natives: [Native; 2], i: usize, arity: Arity, ty: Ty| {
            let native = natives[usize::from(arity == Arity::Variadic)];
            Typed::new(Expr::native(native, [subject.expr.clone(), Expr::number(i)]), listed(arity, ty), subject.span)
        };
        let values = |natives, groups: &'static [ValueDef], shapes: &[Shape]| -> Vec<_> {
            groups
                .iter()
                .zip(shapes)
                .enumerate()
                .map(|(i, (group, shape))| (group.name, read(natives, i, group.arity, Ty::Value(shape.clone()))))
                .collect()
        };
        let mut parts = values([Native::Operand, Native::OperandGroup], def.operands, operand_shapes);
        parts.extend(values([Native::Result, Native::ResultGroup], def.results, result_shapes));
        parts.extend(
            def.attributes
                .iter()
                .zip(attribute_types)
                .enumerate()
                .map(|(i, (part, ty))| (part.name, read([Native::Attribute; 2], i, Arity::One, ty.clone()))),
        );
        parts.extend(
            def.regions
                .iter()
                .enumerate()
                .map(|(i, part)| (part.name, read([Native::RegionAt, Native::RegionsFrom], i, part.arity, Ty::Region))),
        );
        parts.extend(def.successors.iter().enumerate().map(|(i, part)| {
            (part.name, read([Native::SuccessorAt, Native::SuccessorsFrom], i, part.arity, Ty::Block))
        }));
        parts
    }

    /// Brings an op's parts into scope under their own names.
    pub(super) fn imply_parts(&mut self, op: u32, subject: &Typed) {
        self.op_parts(op, subject).into_iter().for_each(|(name, part)| self.imply(name, part));
    }

    fn has_bad_entries(&mut self, lists: &[Vec<ListedPart>; 5]) -> bool {
        let (errors, all) = (self.diagnostics.len(), lists.iter().flatten());
        for (i, entry) in all.clone().enumerate() {
            if let Some(first) = all.clone().take(i).find(|first| first.name.text == entry.name.text) {
                self.defined_twice(&format!("${}", entry.name.text), entry.name.span, first.name.span);
            }
        }
        let variadic_regions = lists[3].iter().filter(|entry| arity(&entry.kind).0 == Arity::Variadic);
        let others = [0, 1, 4].into_iter().flat_map(|sort| &lists[sort]).chain(variadic_regions);
        for default in others.filter_map(|entry| entry.default.as_ref()) {
            self.error(Code::Declaration, default.span, "only an attribute or a single region can have a default");
        }
        if let Some(extra) = lists.iter().find_map(|list| list.get(MAX_GROUPS)) {
            self.error(Code::Count, extra.name.span, format!("an op can have at most {MAX_GROUPS} parts of one sort"));
        }
        let mut before_last = lists[3..].iter().flat_map(|list| list.iter().rev().skip(1));
        if let Some(early) = before_last.find(|entry| arity(&entry.kind).0 == Arity::Variadic) {
            self.error(Code::Declaration, early.kind.span, "only the last region or successor can be variadic");
        }
        self.diagnostics.len() > errors
    }

    fn traits(&mut self, record: &Record) -> Traits {
        let interfaces: Vec<&str> = self.interfaces.iter().map(|interface| interface.record.name()).collect();
        let mut traits = Traits::NONE;
        for written in self.literal_list(record.arguments.first()) {
            let name = written.name().unwrap_or_default();
            match Traits::named(name.as_bytes()) {
                Some(found) => traits.0 |= found.0,
                None if self.interface_named(&written).is_some() => {}
                None => {
                    _ = self
                        .error(Code::UnknownName, written.span, format!("there is no trait `{name}`"))
                        .suggest(name, Traits::NAMES.iter().map(|entry| entry.0).chain(interfaces.iter().copied()))
                }
            }
        }
        traits
    }

    fn check_traits(&mut self, def: &OpDef, span: Span) {
        let are_single =
            |groups: &[ValueDef], count| groups.len() == count && groups.iter().all(|group| group.arity == Arity::One);
        let name = def.attribute(b"sym_name").map(|slot| def.attributes[slot].kind);
        let needs = [
            (Traits::COMMUTATIVE, are_single(def.operands, 2), "a `Commutative` op needs two single operands"),
            (
                Traits::CONSTANT,
                are_single(def.results, 1) && !def.attributes.is_empty(),
                "a `Constant` op needs an attribute and one result",
            ),
            (
                Traits::SYMBOL,
                matches!(name, Some(AttributeKind::SymbolName | AttributeKind::String)),
                "a `Symbol` op needs `SymbolName:$sym_name`",
            ),
        ];
        for (_, _, message) in needs.into_iter().filter(|need| def.traits.has(need.0) && !need.1) {
            self.error(Code::Declaration, span, message);
        }
    }

    /// An op of another dialect may be named without including it, if its name is in quotes.
    fn op_name(&mut self, expr: &ast::Expr) -> &'static str {
        match expr.kind {
            ExprKind::String(_) => self.literal_string(expr),
            _ => self.resolve_op(expr).map_or("", |op| self.ops[op as usize].def.name),
        }
    }

    pub(super) fn attribute_def(&mut self, entry: &ListedPart) -> (AttributeDef, Ty) {
        let (arity, written) = arity(&entry.kind);
        let (kind, ty) = match (written.name(), written.inside("Int"), written.inside("Ints")) {
            (_, Some(scalar), _) => (AttributeKind::Int(self.scalar(scalar)), Ty::Int),
            (_, _, Some(scalar)) => (AttributeKind::Ints(self.scalar(scalar)), Ty::list(Ty::Int)),
            (Some("Unit"), ..) => (AttributeKind::Unit, Ty::Bool),
            (Some("Bool"), ..) => (AttributeKind::Bool, Ty::Bool),
            (Some("String"), ..) => (AttributeKind::String, Ty::String),
            (Some("SymbolName"), ..) => (AttributeKind::SymbolName, Ty::String),
            (Some("SymbolRef"), ..) => (AttributeKind::SymbolRef, Ty::String),
            (name, ..) => match name.and_then(|name| self.find(name, written.span)) {
                Some(Named::Enum(id)) => {
                    let def = self.enums[id as usize];
                    (AttributeKind::Enum(def), if def.flags { Ty::list(Ty::String) } else { Ty::String })
                }
                _ => match self.resolve_type(&written) {
                    ty @ Ty::Type(_) => (AttributeKind::Type { test: None, description: "" }, ty),
                    ty => {
                        self.coerce(Typed::new(Expr::NOTHING, ty.clone(), written.span), &Ty::ATTR);
                        (AttributeKind::Attr { test: None, description: "" }, ty)
                    }
                },
            },
        };
        if arity == Arity::Variadic {
            self.error(Code::Declaration, entry.kind.span, "an attribute cannot be variadic");
        }
        (
            AttributeDef {
                name: leak_str(&entry.name.text),
                kind,
                optional: arity != Arity::One || kind == AttributeKind::Unit,
            },
            ty,
        )
    }

    pub(super) fn with_test(&mut self, attribute: AttributeDef, written: &ast::Expr) -> AttributeDef {
        let mut test_of =
            |ty| self.satisfies(written, ty).map_or((None, ""), |(test, description)| (Some(test), description));
        let kind = match attribute.kind {
            AttributeKind::Attr { .. } => {
                let (test, description) = test_of(Ty::ATTR);
                AttributeKind::Attr { test, description }
            }
            AttributeKind::Type { .. } => {
                let (test, description) = test_of(Ty::TYPE);
                AttributeKind::Type { test, description }
            }
            kind => kind,
        };
        AttributeDef { kind, ..attribute }
    }

    /// The test of a pattern, and its description. `None` if anything passes.
    fn satisfies(&mut self, pattern: &ast::Expr, ty: Ty) -> Option<(FunctionId, &'static str)> {
        let description = leak_str(&self.quoted(pattern.span));
        let test = match pattern.name().map(|name| (name, self.find(name, pattern.span))) {
            Some(("Type" | "Attr", None)) => return None,
            Some((_, Some(Named::Constraint(id)))) => self.constraints[id as usize].1,
            _ => self.helper(
                Helper::Written(pattern.span, format!("{pattern:?}")),
                description,
                std::slice::from_ref(&ty),
                |checker| (checker.matches(Typed::new(Expr::Local(0), ty.clone(), pattern.span), pattern), Ty::Bool),
            ),
        };
        Some((test, description))
    }

    fn value_def(&mut self, op: usize, part: Part, written: &ast::Expr) -> ValueDef {
        let decl = &self.ops[op];
        let group = *decl.group(part).expect("the part is a group").0;
        let is_single = |source| decl.group(source).is_some_and(|source| source.0.arity == Arity::One);
        let ty = match decl.part(written) {
            Some(source @ (Part::OperandType(_) | Part::ResultType(_))) if is_single(source) => {
                TypeSpec::SameAs(source)
            }
            _ if self.is_pattern(written, &|_| true) => self
                .satisfies(written, Ty::TYPE)
                .map_or(TypeSpec::Any, |(test, description)| TypeSpec::Satisfies { test, description }),
            _ => {
                let (formula, ty) = self.formula(op, written, None);
                if self.fit(&ty, &Ty::TYPE).is_none() && self.fit(&ty, &listed(group.arity, Ty::TYPE)).is_none() {
                    self.mismatch(
                        &Typed::new(Expr::NOTHING, ty.clone(), written.span),
                        "a type, or a pattern on types",
                    );
                }
                match part {
                    Part::OperandType(i) => self.ops[op].operand_shapes[i as usize] = ty.shape(),
                    Part::ResultType(i) => self.ops[op].result_shapes[i as usize] = ty.shape(),
                    _ => {}
                }
                if matches!(ty, Ty::List(_)) { TypeSpec::Listed(formula) } else { TypeSpec::Computed(formula) }
            }
        };
        ValueDef { ty, ..group }
    }

    fn region_def(&mut self, op: usize, mut def: RegionDef, written: &ast::Expr) -> RegionDef {
        let Some((_, arguments)) = written.applied().filter(|applied| &*applied.0.text == "Region") else {
            self.error(
                Code::Declaration,
                written.span,
                "expected `Region`, or `Region<arguments = types, terminator = op>`",
            );
            return def;
        };
        for argument in arguments {
            match argument.label.as_ref().map(|label| &*label.text) {
                Some("arguments") => {
                    def.arguments = Some(self.formula(op, &argument.value, Some(Ty::list(Ty::TYPE))).0)
                }
                Some("terminator") => def.terminator = Some(self.op_name(&argument.value)),
                _ => {
                    _ = self.error(
                        Code::UnknownField,
                        argument.value.span,
                        "expected `arguments = ...` or `terminator = ...`",
                    )
                }
            }
        }
        def
    }

    fn successor_def(&mut self, op: &OpDef, entry: &ListedPart) -> SuccessorDef {
        let (arity, written) = arity(&entry.kind);
        let mut def = SuccessorDef { name: leak_str(&entry.name.text), arity, operands: None, sizes: None };
        let arguments = written.applied().filter(|applied| &*applied.0.text == "Block").map(|applied| applied.1);
        let name = |i: usize| if let ExprKind::Var(name) = &arguments?.get(i)?.value.kind { Some(name) } else { None };
        def.operands =
            name(0).and_then(|name| op.operands.iter().position(|group| *group.name == **name)).map(|i| i as u8);
        let are_sizes = |&slot: &usize| matches!(op.attributes[slot].kind, AttributeKind::Ints(_));
        def.sizes = name(1).and_then(|name| op.attribute(name.as_bytes())).filter(are_sizes).map(|i| i as u8);
        if arity == Arity::Optional || arguments.map(<[_]>::len) != Some(def.operands.iter().chain(&def.sizes).count())
        {
            self.error(
                Code::Declaration,
                entry.kind.span,
                "expected `Block`, `Block<$operands>` or `Variadic<Block<$operands, $sizes>>`, naming parts of this op",
            );
        }
        def
    }

    fn derivation(&mut self, op: usize, statement: &Statement) -> Option<Derivation> {
        let StatementKind::Derive(written, value) = &statement.kind else { return None };
        let Some(target) = self.ops[op].part(written).filter(|part| !matches!(part, Part::OperandPointee(_))) else {
            self.error(
                Code::Declaration,
                written.span,
                "expected an attribute of this op, `$group.type` or `$result.pointee`",
            );
            return None;
        };
        Some(Derivation { target, formula: self.formula(op, value, Some(self.ops[op].part_type(target).widened())).0 })
    }

    /// Makes a function of the parts that an expression reads.
    fn formula(&mut self, op: usize, written: &ast::Expr, wanted: Option<Ty>) -> (Formula, Ty) {
        self.formula_over(op, written, wanted, false)
    }

    pub(super) fn formula_over(
        &mut self,
        op: usize,
        written: &ast::Expr,
        wanted: Option<Ty>,
        sees_regions: bool,
    ) -> (Formula, Ty) {
        let (mut expr, mut inputs, mut spans) = (written.clone(), Vec::new(), Vec::new());
        expr.walk(&mut |expr| {
            let part = if sees_regions { self.ops[op].part_or_region(expr) } else { self.ops[op].part(expr) };
            let Some(part) = part else { return true };
            if !inputs.contains(&part) {
                inputs.push(part);
                spans.push(expr.span);
            }
            expr.kind = ExprKind::Var(format!("{part:?}").into());
            false
        });
        let types: Vec<Ty> = inputs.iter().map(|&part| self.ops[op].part_type(part)).collect();
        let key = Helper::Written(written.span, format!("{expr:?} {types:?} {wanted:?}"));
        let function = self.helper(key, &format!("type in {}", self.ops[op].def.name), &types, |checker| {
            for (local, (part, ty)) in (0..).zip(inputs.iter().zip(&types)) {
                checker.imply(&format!("{part:?}"), Typed::new(Expr::Local(local), ty.clone(), written.span));
            }
            let value = checker.expr(&expr);
            let ty = wanted.unwrap_or(value.ty.clone());
            let body = checker.coerce(value, &ty);
            // The reader and a migration run formulas on ops that nothing has verified.
            let guarded = (0..).zip(types.iter().zip(&spans)).filter(|(_, (ty, _))| **ty != ty.widened());
            let guarded: Vec<_> = if checker.trusts_shapes(&body) { guarded.collect() } else { Vec::new() };
            let guards = guarded
                .into_iter()
                .map(|(local, (ty, &span))| checker.coerce(Typed::new(Expr::Local(local), ty.widened(), span), ty));
            (body.after(guards.collect()), ty)
        });
        (Formula { function, inputs: leak(inputs) }, self.function_types[function as usize].1.clone())
    }

    /// Whether code may read a parameter of a type without asking what kind of type that is.
    fn trusts_shapes(&self, code: &Expr) -> bool {
        code.has(|expr| match expr {
            Expr::Native(native, _) => *native == Native::Parameter,
            // A callee has no parameters on record until its own body has been checked.
            Expr::Call(callee, arguments, _) => {
                let parameters = &self.function_types[*callee as usize].0;
                parameters.len() != arguments.len() || parameters.iter().any(|ty| *ty != ty.widened())
            }
            _ => false,
        })
    }
}
