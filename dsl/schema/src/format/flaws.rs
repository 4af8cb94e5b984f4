//! Formats that follow the grammar and still cannot work, because the reader would never get through what they print.

use super::{
    Choice, FormatStep, OpFormat, OpItem, Repetition, Spelling, TermFormat, TermItem, TermSpelling, TypeStyle, Values,
};
use crate::{Arity, AttributeKind, OpDef, ParameterKind, TermDef};

/// Finds the declaration of a type, or with `false` of an attribute.
type FindTerm<'a> = &'a dyn Fn(bool, &str) -> Option<TermDef>;

/// What is wrong, a sentence for each flaw.
pub fn op_flaws(def: &OpDef, format: &OpFormat, terms: FindTerm) -> Vec<String> {
    let mut search = FlawSearch { def, terms, flaws: Vec::new(), type_parts: Vec::new() };
    search.sequence(&format.steps, &[], &mut GivenParts::default());
    search.check_type_parts();
    search.flaws.dedup();
    search.flaws
}

pub fn term_flaws(def: &TermDef, format: &TermFormat, terms: FindTerm) -> Vec<String> {
    let mut flaws = Vec::new();
    each_sequence(&format.steps, &mut |steps| {
        for (i, step) in steps.iter().enumerate() {
            let FormatStep::Item { item, .. } = step else { continue };
            let parameter = &def.parameters[item.position()];
            let (TermItem::Parameter { spelling, .. } | TermItem::Next { spelling, .. }) = *item else { continue };
            if let TermSpelling::Nameless(name) | TermSpelling::Stripped(name) = spelling
                && terms(parameter.kind == ParameterKind::Type, name).is_none()
            {
                flaws.push(undeclared(name));
            }
            if let [
                FormatStep::Literal(",", _),
                FormatStep::Item { item: TermItem::Parameter { position, spelling: other }, .. },
                ..,
            ] = steps[i + 1..]
                && matches!(item, TermItem::Parameter { .. })
                && parameter.list
                && (parameter.kind, spelling) == (def.parameters[usize::from(position)].kind, other)
            {
                flaws.push(swallowed(&format!("${}", parameter.name)));
            }
        }
    });
    flaws
}

fn each_sequence<I>(steps: &[FormatStep<I>], visit: &mut impl FnMut(&[FormatStep<I>])) {
    visit(steps);
    for step in steps {
        if let FormatStep::Choice(choice) = step {
            choice.alternatives.iter().for_each(|alternative| each_sequence(&alternative.steps, visit));
        }
    }
}

fn undeclared(name: &str) -> String {
    format!("`{name}` is not declared")
}

fn swallowed(list: &str) -> String {
    format!("the list `{list}` would also take what follows its comma; put it in brackets, or last")
}

/// What the text before some step has given.
#[derive(Clone, Default)]
struct GivenParts {
    /// The items that are there on every way to it, and on some way.
    always: Vec<OpItem>,
    maybe: Vec<OpItem>,
}

struct FlawSearch<'a> {
    def: &'a OpDef,
    terms: FindTerm<'a>,
    flaws: Vec<String>,
    type_parts: Vec<(u8, &'static str, &'static str)>,
}

impl FlawSearch<'_> {
    /// `after` is what follows the group that these steps are in.
    fn sequence(&mut self, steps: &[FormatStep<OpItem>], after: &[&FormatStep<OpItem>], seen: &mut GivenParts) {
        for (i, step) in steps.iter().enumerate() {
            let has_text = |step: &&FormatStep<OpItem>| match step {
                FormatStep::Glue | FormatStep::Space | FormatStep::Line(_) => false,
                FormatStep::Item { item, .. } => !item.is_silent(self.def),
                _ => true,
            };
            let next: Vec<_> = steps[i + 1..].iter().chain(after.iter().copied()).filter(has_text).take(2).collect();
            match step {
                FormatStep::Item { item, is_anchor } => {
                    self.check_names(item);
                    self.check_order(item, seen);
                    // A dictionary that is an anchor is never left out, so it has a `{` of its own.
                    if !(*is_anchor && matches!(item, OpItem::Dictionary { .. })) {
                        self.check_followers(item, &next);
                    }
                    seen.always.push(*item);
                    seen.maybe.push(*item);
                }
                FormatStep::Choice(choice) => self.choice(choice, &next, seen),
                _ => {}
            }
        }
    }

    fn choice(&mut self, choice: &Choice<OpItem>, after: &[&FormatStep<OpItem>], seen: &mut GivenParts) {
        let (before, count) = (seen.clone(), seen.maybe.len());
        for alternative in &choice.alternatives {
            let mut inner = before.clone();
            self.sequence(&alternative.steps, after, &mut inner);
            seen.maybe.extend(&inner.maybe[count..]);
        }
        if choice.count == Repetition::Repeated && !seen.maybe[count..].iter().any(advances) {
            self.flaws.push("a `*` group is only printed for a `next` or a `take` in it, and this has none".into());
        }
    }

    fn check_names(&mut self, item: &OpItem) {
        let (is_type, name) = match *item {
            OpItem::TypePart { group, name, parameter } => return self.type_parts.push((group, name, parameter)),
            OpItem::NextIs { name, .. } | OpItem::Types(_, TypeStyle::Stripped(name)) => (true, name),
            OpItem::Attribute { slot, spelling: Spelling::Stripped(name) } => {
                (matches!(self.def.slot(slot).kind, AttributeKind::Type { .. }), name)
            }
            OpItem::Signature { declared: Some(declared), .. } => {
                use ParameterKind::{Bool, Type};
                let kinds = |name| {
                    let parameters = (self.terms)(true, name)?.parameters.iter();
                    Some(parameters.map(|parameter| (parameter.kind, parameter.list)).collect::<Vec<_>>())
                };
                if kinds(declared.name) != Some(vec![(Type, false), (Type, true), (Bool, false)]) {
                    let name = declared.name;
                    self.flaws.push(format!("`{name}` must be a type of a result, a list of inputs and a `bool`"));
                }
                if kinds(declared.void) != Some(Vec::new()) {
                    self.flaws.push(format!("`{}` must be a type without parameters", declared.void));
                }
                return;
            }
            _ => return,
        };
        if (self.terms)(is_type, name).is_none() {
            self.flaws.push(undeclared(name));
        }
    }

    fn check_type_parts(&mut self) {
        for &(group, name, parameter) in &self.type_parts {
            let Some(term) = (self.terms)(true, name) else {
                self.flaws.push(undeclared(name));
                continue;
            };
            let mut others = term.parameters.iter().map(|other| other.name);
            self.flaws.extend(match term.parameters.iter().find(|other| other.name == parameter) {
                None => Some(format!("`{name}` has no parameter `{parameter}`")),
                Some(found) if found.list || !matches!(found.kind, ParameterKind::Type | ParameterKind::String) => {
                    Some(format!("`type-part` writes a type or a string, and `{parameter}` of `{name}` is neither"))
                }
                Some(_) => others
                    .find(|&other| !self.type_parts.contains(&(group, name, other)))
                    .map(|other| format!("no `type-part` gives `{other}` of `{name}`")),
            });
        }
    }

    fn check_order(&mut self, item: &OpItem, seen: &GivenParts) {
        let def = self.def;
        let operand = |group: u8| def.operands[usize::from(group)].name;
        let region_name = |region: u8| def.regions[usize::from(region)].name;
        let lacks = |wanted: &dyn Fn(&OpItem) -> bool| !seen.maybe.iter().any(wanted);
        let is_again = seen.always.contains(item);
        self.flaws.extend(match *item {
            OpItem::Operands(Values::Operand(group)) if is_again => Some(twice(operand(group))),
            OpItem::Attribute { slot, .. } if is_again && !item.is_silent(def) => {
                Some(twice(def.slot(slot).written_name()))
            }
            OpItem::Region { region, is_next: false, .. } if is_again => Some(twice(region_name(region))),
            OpItem::Successor(position) if is_again => Some(twice(def.successors[usize::from(position)].name)),
            OpItem::Arguments { region, .. }
            | OpItem::Argument { region, .. }
            | OpItem::Bindings { region, .. }
            | OpItem::MoreArguments { region, .. }
            | OpItem::Signature { region, .. }
                if seen.always.iter().any(|other| matches!(*other, OpItem::Region { region: it, .. } if it == region)) =>
            {
                Some(format!("the arguments of `${}` must be named before that region", region_name(region)))
            }
            OpItem::NextType(group) | OpItem::NextTypes(group) | OpItem::Subscripts(group)
                if lacks(&|other| {
                    matches!(*other, OpItem::Next { group: it, .. } | OpItem::Take { group: it, .. } if it == group)
                }) =>
            {
                Some(format!("this needs a `next(${})` before it", operand(group)))
            }
            OpItem::Cases { flag, .. }
                if lacks(&|other| {
                    matches!(*other, OpItem::Operands(values) if [Values::Operand(flag), Values::Operands].contains(&values))
                }) =>
            {
                Some(format!("`${}` must come before `cases`, which takes its type", operand(flag)))
            }
            _ => None,
        });
    }

    /// The reader is greedy, and does not give back what a list or a dictionary has taken.
    fn check_followers(&mut self, item: &OpItem, next: &[&FormatStep<OpItem>]) {
        match (item, next) {
            (OpItem::Dictionary { has_keyword: false, .. }, [FormatStep::Literal("{", _), ..])
            | (
                OpItem::Dictionary { has_keyword: false, .. },
                [FormatStep::Item { item: OpItem::Region { .. }, .. }, ..],
            ) => {
                self.flaws.push("`attr-dict` would take the `{` that follows it; write `attr-dict-with-keyword`".into())
            }
            (_, [FormatStep::Literal(",", _), FormatStep::Item { item: other, .. }, ..]) => {
                if let (Some((sort, true, name)), Some((other_sort, ..))) = (self.sort_of(item), self.sort_of(other))
                    && sort == other_sort
                {
                    self.flaws.push(swallowed(&name));
                }
            }
            _ => {}
        }
    }

    /// What an item's text is made of, whether it is a list of any length, and how it is written.
    fn sort_of(&self, item: &OpItem) -> Option<(TokenSort, bool, String)> {
        let group = |values| match values {
            Values::Operand(group) => self.def.operands.get(usize::from(group)),
            Values::Result(group) => self.def.results.get(usize::from(group)),
            Values::Operands | Values::Results => None,
        };
        match *item {
            OpItem::Operands(values) => group(values)
                .map(|group| (TokenSort::Value, group.arity == Arity::Variadic, format!("${}", group.name))),
            OpItem::Types(values, TypeStyle::Bare) => group(values)
                .map(|group| (TokenSort::Type, group.arity == Arity::Variadic, format!("type(${})", group.name))),
            OpItem::Attribute { slot, spelling: Spelling::Plain } => {
                let (kind, name) = (self.def.slot(slot).kind, format!("${}", self.def.slot(slot).written_name()));
                let is_list = matches!(kind, AttributeKind::Ints(_));
                (is_list || matches!(kind, AttributeKind::Int(_))).then_some((TokenSort::Number, is_list, name))
            }
            _ => None,
        }
    }
}

#[derive(PartialEq)]
enum TokenSort {
    Value,
    Type,
    Number,
}

fn twice(name: &str) -> String {
    format!("`${name}` is written twice")
}

/// Whether printing it uses up a part of some list.
fn advances(item: &OpItem) -> bool {
    use OpItem::*;
    matches!(
        item,
        Next { .. }
            | Take { .. }
            | NextItem { .. }
            | NextItemIs { .. }
            | NextSuccessor(_)
            | NextType(_)
            | Affine { .. }
            | Region { is_next: true, .. }
    )
}
