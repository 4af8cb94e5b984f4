//! Lowerings that never look at a declared attribute of their op, and so lose it.
//!
//! This follows the root op through the locals and the calls of a rule. One read on any path is enough, as a rule may
//! well carry an attribute over only where it matters.

use std::collections::{HashMap, HashSet};

use super::machine::PassRules;
use super::{Rule, listed};
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::natives::Native;
use patternc_schema::program::{Expr, Local, Program};
use patternc_schema::{FunctionId, MIGRATION, OpDef, PassKind, Traits};

/// The natives that take an op with all its attributes.
const TAKE_ALL: &[Native] =
    &[Native::Rebuild, Native::Evaluate, Native::CloneOp, Native::MoveOp, Native::PassAlong, Native::CallMethod];

/// A bit for each attribute of the root op.
type AttributeMask = u64;

pub fn faults(setting: PassRules, rule: &Rule) -> Option<Diagnostic> {
    let (program, function) = (setting.program, rule.orders[0].function);
    let (op, code) = (&program.schema.ops[rule.root as usize], &program.functions[function as usize]);
    if op.attributes.is_empty() || code.is_faulty || code.only_fails() || !is_lowering(setting, op, function) {
        return None;
    }
    let read = AttributeReads { program, root: rule.root, known: HashMap::new() }.of_call(function, vec![0]);
    let ignored = op.attributes.iter().enumerate().filter(|(slot, _)| read >> slot & 1 == 0);
    let ignored: Vec<&str> = ignored.map(|(_, it)| it.name).filter(|name| !rule.drops.contains(name)).collect();
    let pronoun = match ignored.len() {
        0 => return None,
        1 => "it",
        _ => "them",
    };
    let message = format!("`{}` drops {} of `{}`", rule.name, listed(ignored.iter().copied()), op.name);
    let mut warning = Diagnostic::new(Code::DroppedAttribute, rule.span, message);
    let names = ignored.join(", ");
    warning
        .help(format!("carry {pronoun} over, refuse {pronoun}, or say that this is meant: `let drops = [{names}];`"));
    warning.rules = vec![rule.name.clone()];
    Some(warning)
}

/// Every rule of a conversion lowers. One of a plain pass does if it leaves its op's dialect.
fn is_lowering(setting: PassRules, op: &OpDef, function: FunctionId) -> bool {
    match setting.pass.kind {
        _ if setting.pass.flag == MIGRATION => false,
        PassKind::Conversion => true,
        PassKind::Greedy => {
            let built =
                setting.program.ops_built_by(function).into_iter().map(|op| &setting.program.schema.ops[op as usize]);
            let mut dialects = built.filter(|it| !it.traits.has(Traits::CONSTANT)).map(|it| it.dialect());
            dialects.next().is_some_and(|first| first != op.dialect()) && dialects.all(|other| other != op.dialect())
        }
        _ => false,
    }
}

struct AttributeReads<'p> {
    program: &'p Program,
    root: u32,
    /// By a function, and those of its parameters that may be the root.
    known: HashMap<(FunctionId, Vec<Local>), AttributeMask>,
}

impl AttributeReads<'_> {
    fn of_call(&mut self, function: FunctionId, parameters: Vec<Local>) -> AttributeMask {
        let key = (function, parameters);
        if let Some(&slots) = self.known.get(&key) {
            return slots;
        }
        // A call that comes round again adds nothing.
        self.known.insert(key.clone(), 0);
        let code = &self.program.functions[function as usize];
        let slots = if code.is_faulty { !0 } else { self.of(&code.body, &mut key.1.iter().copied().collect()) };
        self.known.insert(key, slots);
        slots
    }

    /// `roots` are the locals that may hold the root, or a list or tuple with it inside.
    fn of(&mut self, expr: &Expr, roots: &mut HashSet<Local>) -> AttributeMask {
        match expr {
            // What is only said in a refusal does not reach the output.
            Expr::Fail(_) => return 0,
            Expr::Native(Native::Keep, _) => return !0,
            Expr::If(parts) if self.is_for_other_op(&parts[0], roots) => return self.of(&parts[2], roots),
            Expr::Foreach { item, list, body, .. } => {
                let slots = self.of(list, roots);
                roots.extend(holds_root(list, roots).then_some(*item));
                return slots | self.of(body, roots);
            }
            _ => {}
        }
        let mut slots = 0;
        expr.for_each_inner(|inner| slots |= self.of(inner, roots));
        match expr {
            Expr::Set(local, value) if holds_root(value, roots) => _ = roots.insert(*local),
            Expr::Call(function, arguments, _) => {
                let given = (0..).zip(arguments).filter(|(_, argument)| holds_root(argument, roots));
                let parameters: Vec<Local> = given.map(|(parameter, _)| parameter).collect();
                slots |= if parameters.is_empty() { 0 } else { self.of_call(*function, parameters) };
            }
            Expr::Native(native, arguments) if arguments.first().is_some_and(|op| holds_root(op, roots)) => {
                slots |= self.of_native(*native, arguments.get(1));
            }
            _ => {}
        }
        slots
    }

    fn of_native(&self, native: Native, second: Option<&Expr>) -> AttributeMask {
        let schema = &self.program.schema;
        match (native, second) {
            (Native::Attribute, Some(&Expr::Word(slot))) => 1 << slot,
            (Native::CaseNumber | Native::NamedAttribute, Some(&Expr::String(text))) => {
                schema.ops[self.root as usize].attribute(schema.strings[text as usize]).map_or(0, |slot| 1 << slot)
            }
            (Native::CaseNumber | Native::NamedAttribute, _) => !0,
            _ if TAKE_ALL.contains(&native) => !0,
            _ => 0,
        }
    }

    /// Whether a condition needs the root to be another op, whose attributes have other slots.
    fn is_for_other_op(&self, condition: &Expr, roots: &HashSet<Local>) -> bool {
        match condition {
            Expr::Native(Native::IsOp, arguments) => {
                matches!(&arguments[..], [op, Expr::OpKind(kind)] if *kind != self.root && holds_root(op, roots))
            }
            Expr::Sequence(steps) => steps.last().is_some_and(|last| self.is_for_other_op(last, roots)),
            Expr::If(parts) => {
                matches!(parts[2], Expr::Word(0)) && parts[..2].iter().any(|part| self.is_for_other_op(part, roots))
            }
            _ => false,
        }
    }
}

fn holds_root(expr: &Expr, roots: &HashSet<Local>) -> bool {
    match expr {
        Expr::Local(local) => roots.contains(local),
        Expr::Sequence(steps) => steps.last().is_some_and(|last| holds_root(last, roots)),
        Expr::If(parts) => parts[1..].iter().any(|part| holds_root(part, roots)),
        Expr::List(items) => items.iter().any(|item| holds_root(item, roots)),
        Expr::Native(Native::Item, arguments) => holds_root(&arguments[0], roots),
        _ => false,
    }
}
