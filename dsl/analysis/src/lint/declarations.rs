//! Applies ops' declarations: an op that is matched is known to keep to its own, and one that is built must.

use super::machine::{Flow, Interruption, Mode, SymbolicMachine};
use super::symbols::Operation::{self, Call};
use super::symbols::{Built, FALSE, Symbol, SymbolId, UNSET};
use patternc_schema::diagnostic::{Code, Diagnostic, counted};
use patternc_schema::natives::Native;
use patternc_schema::program::Role;
use patternc_schema::source::Span;
use patternc_schema::{Arity, AttributeKind, Derivation, Formula, OpDef, Part, Traits, TypeSpec, ValueDef};

const CONVERT_HELP: &str = "cast one of the values, or use an op that takes these types";

/// An op that is being built.
struct BuiltOp {
    op: SymbolId,
    index: usize,
    def: &'static OpDef,
    /// The type of each operand group, as the op will see it.
    operand_types: Vec<SymbolId>,
    span: Span,
}

impl SymbolicMachine<'_> {
    /// Runs a part of a declaration, where a condition is no guess about what a rule will do.
    pub fn declaring<T>(&mut self, source: Option<u32>, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer =
            (std::mem::replace(&mut self.is_declaring, true), std::mem::replace(&mut self.symbols.source, source));
        let result = body(self);
        (self.is_declaring, self.symbols.source) = outer;
        result
    }

    pub fn declare_discovered(&mut self) -> Flow<()> {
        for op in std::mem::take(&mut self.symbols.discovered) {
            // One declaration may look at other ops, whose own are of no interest.
            if let Some(kind) = self.symbols.kind_of(op).filter(|_| self.symbols.source.is_none()) {
                self.declaring(Some(kind), |machine| machine.declare(op, kind)).map_err(|stop| match stop {
                    Interruption::Exhausted => stop,
                    _ => Interruption::Impossible,
                })?;
            }
        }
        Ok(())
    }

    pub fn build(&mut self, kind: u32, parts: &[(Role, SymbolId)], span: Span) -> Flow {
        let (def, index) = (self.symbols.schema.ops.at(kind as usize), self.symbols.built.len());
        parts.iter().filter(|part| part.0 == Role::Region).for_each(|part| self.move_region(part.1, Some(span)));
        let (built, expected) = self.gather_parts(kind, parts);
        self.symbols.built.push(built);
        let op = self.symbols.add(Symbol::Built(index));
        let mut draft = BuiltOp { op, index, def, operand_types: Vec::new(), span };
        let dictionary = parts.iter().find(|part| part.0 == Role::Attributes).map(|part| part.1);
        match self.declaring(Some(kind), |machine| machine.complete(&mut draft, dictionary, expected)) {
            Err(Interruption::Fail(_)) if self.goes_on => Ok(self.symbols.unknown()),
            end => end.map(|()| op),
        }
    }

    pub fn replace_root(&mut self, values: SymbolId) -> Flow {
        self.replacement = Some(values);
        let results = self.values(self.root, true);
        let (Some(old), Some(new), Some(&OpDef { name, .. })) =
            (self.symbols.items(results), self.symbols.items(values), self.symbols.def_of(self.root))
        else {
            return Ok(self.doubtful());
        };
        if old.len() != new.len() {
            let (old, new) = (counted(old.len(), "result"), counted(new.len(), "value"));
            return Err(self.fault(
                Code::Count,
                None,
                format!("`{name}` has {old}, but is replaced by {new}"),
                "give one value for each result",
            ));
        }
        for (&old, &new) in old.iter().zip(new.iter()) {
            if self.symbols.bare(old) == self.symbols.bare(new) {
                let message = format!("the result of `{name}` cannot replace itself");
                return Err(self.fault(Code::Loop, None, message, "return another value, or `fail` to leave the op"));
            } else if self.symbols.resolve(new) == FALSE {
                // This only applies to a result that has no use.
                self.doubtful();
                continue;
            }
            let (old, new) = (self.symbols.type_of(old), self.symbols.type_of(new));
            let (wanted, found) = (self.converted(old)?, self.converted(new)?);
            if !self.declaring(None, |machine| machine.can_equal(wanted, found))? {
                let message = match self.contrast(wanted, found) {
                    Ok((wanted, found)) => format!("`{name}` gives `{wanted}`, but is replaced by `{found}`"),
                    Err(cause) => format!("`{name}` is replaced by a value that can never have its type{cause}"),
                };
                return Err(self.fault(Code::TypeMismatch, None, message, "cast the value to the type of the result"));
            }
        }
        Ok(FALSE)
    }

    /// Notes a step that cannot succeed, at the innermost place that is not in a built-in file.
    pub fn fault(&mut self, code: Code, span: Option<Span>, message: String, help: &str) -> Interruption {
        let stop = self.fail(&message);
        if span.is_some() || self.symbols.source.is_none() {
            let span = span.or_else(|| self.place_of(code));
            let places = self.calls.iter().map(|call| call.1).chain(span).filter(|span| *span != Span::default());
            let places: Vec<Span> = places.filter(|span| self.setting.is_own(*span)).collect();
            let mut fault = Diagnostic::new(code, places.last().copied().unwrap_or_default(), message);
            let is_elsewhere = |call: &&Span| {
                call.file != fault.span.file || call.end < fault.span.start || fault.span.end < call.start
            };
            if let Some(&call) = places.get(1).filter(is_elsewhere) {
                fault.related(call, "reached from here");
            }
            fault.help(help);
            self.faults.push(fault);
        }
        stop
    }

    /// Natives have no place of their own, but a function seldom has two that erase or two that replace.
    fn place_of(&self, code: Code) -> Option<Span> {
        let function = &self.setting.program.functions[self.calls.last()?.0 as usize];
        match (code, &function.erasures[..], &function.replacements[..]) {
            (Code::ErasedUse, &[only], _) => Some(only),
            (Code::ErasedUse | Code::Position | Code::MovedRegion | Code::WholeModule, ..) => None,
            (_, _, &[only]) => Some(only),
            _ => None,
        }
    }

    fn declare(&mut self, op: SymbolId, kind: u32) -> Flow<()> {
        let def = self.symbols.schema.ops.at(kind as usize);
        let operands = (0..).map(Part::OperandType).zip(def.operands);
        let singles =
            operands.chain((0..).map(Part::ResultType).zip(def.results)).filter(|entry| entry.1.arity == Arity::One);
        for (part, group) in singles {
            let ty = self.matched_part(op, def, part);
            let is_absent = self.symbols.equal(ty, FALSE);
            self.assume(is_absent, false)?;
            let holds = match group.ty {
                TypeSpec::Satisfies { test, .. } => self.call(test, &[ty], Span::default())?,
                TypeSpec::SameAs(source) => {
                    let other = self.matched_part(op, def, source);
                    self.symbols.equal(ty, other)
                }
                TypeSpec::Computed(formula) => {
                    let inputs: Vec<SymbolId> =
                        formula.inputs.iter().map(|&part| self.matched_part(op, def, part)).collect();
                    let other = self.call(formula.function, &inputs, Span::default())?;
                    if !self.is_set(other)
                        && self.symbols.node(other) != self.symbols.node(ty)
                        && self.symbols.open(other, Call(Native::Parameter)).is_none()
                    {
                        continue;
                    }
                    self.symbols.equal(ty, other)
                }
                _ => continue,
            };
            // A choice among several types is made now, so that forking sees each.
            if self.symbols.open(holds, Operation::Choose).is_some() {
                self.decide(holds)?;
            }
            self.assume(holds, true)?;
        }
        self.verify(op, def).map(drop)
    }

    fn verify(&mut self, op: SymbolId, def: &OpDef) -> Flow {
        let Some(verifier) = def.verify else { return Ok(FALSE) };
        let is_plain =
            def.regions.is_empty() && def.operands.iter().chain(def.results).all(|group| group.arity == Arity::One);
        self.in_mode(if is_plain { self.mode } else { Mode::Merging }, |machine| {
            machine.call(verifier, &[op], Span::default())
        })
    }

    fn matched_part(&mut self, op: SymbolId, def: &OpDef, part: Part) -> SymbolId {
        let (readers, group, position) = match part {
            Part::Attribute(slot) => return self.symbols.part(Call(Native::Attribute), op, slot.into()),
            Part::OperandPointee(_) | Part::ResultPointee(_) | Part::Region(_) => return FALSE,
            Part::OperandType(i) => {
                ([Call(Native::Operand), Call(Native::OperandGroup)], &def.operands[usize::from(i)], i)
            }
            Part::ResultType(i) => ([Call(Native::Result), Call(Native::ResultGroup)], &def.results[usize::from(i)], i),
        };
        let is_list = group.arity == Arity::Variadic;
        let word = self.symbols.part(readers[usize::from(is_list)], op, position.into());
        if is_list { self.types(word) } else { self.symbols.type_of(word) }
    }

    /// The op as the rule gives it, and the types that its surroundings expect.
    fn gather_parts(&mut self, kind: u32, parts: &[(Role, SymbolId)]) -> (Built, Option<SymbolId>) {
        let def = self.symbols.schema.ops.at(kind as usize);
        let attributes = def.attributes.iter().map(|attribute| absent(attribute.kind)).collect();
        let mut built = Built { kind, attributes, result_types: vec![FALSE; def.results.len()], ..Built::default() };
        let mut expected = None;
        for &(role, word) in parts {
            let mut listed = |group: &ValueDef| match group.arity {
                Arity::Variadic if self.symbols.resolve(word) == FALSE => self.symbols.list([]),
                Arity::Variadic if self.is_set(word) => self.symbols.list([word]),
                Arity::Variadic => self.symbols.unknown(),
                _ => word,
            };
            match role {
                Role::Operand => built.operands.push(listed(&def.operands[built.operands.len()])),
                Role::Operands => built.operands.push(word),
                Role::Attribute(slot) => built.attributes[usize::from(slot)] = word,
                Role::Result(i) => built.result_types[usize::from(i)] = listed(&def.results[usize::from(i)]),
                Role::Results(i) => built.result_types[usize::from(i)] = word,
                Role::Expected => expected = Some(self.symbols.list([word])),
                Role::AllExpected => expected = Some(word),
                _ => {}
            }
        }
        (built, expected)
    }

    /// Follows the engine's builder step by step.
    fn complete(&mut self, draft: &mut BuiltOp, dictionary: Option<SymbolId>, expected: Option<SymbolId>) -> Flow<()> {
        let def = draft.def;
        let first = self.symbols.built[draft.index].attributes.first().copied();
        if let Some(splat) = first.and_then(|first| self.symbols.open(first, Call(Native::Splat)))
            && def.traits.has(Traits::CONSTANT)
        {
            self.symbols.built[draft.index]
                .result_types
                .iter_mut()
                .filter(|ty| **ty == FALSE)
                .for_each(|ty| *ty = splat[1]);
            return Ok(());
        }
        for (slot, attribute) in def.attributes.iter().enumerate() {
            let is_absent = self.symbols.built[draft.index].attributes[slot] == absent(attribute.kind);
            let has_default = def.default_of(Part::Attribute(slot as u8)).is_some();
            if is_absent && (has_default || dictionary.is_some_and(|it| self.may_have(it, attribute.name))) {
                self.symbols.built[draft.index].attributes[slot] = self.symbols.unknown();
            }
        }
        for group in 0..def.operands.len() {
            let ty = self.operand_type(draft, group)?;
            draft.operand_types.push(ty);
        }
        def.derivations.iter().try_for_each(|derivation| self.derive(draft, derivation))?;
        for (slot, attribute) in def.attributes.iter().enumerate() {
            let word = self.symbols.resolve(self.symbols.built[draft.index].attributes[slot]);
            let may_be_zero = matches!(
                attribute.kind,
                AttributeKind::Bool
                    | AttributeKind::Ints(_)
                    | AttributeKind::Enum(patternc_schema::EnumDef { flags: true, .. })
            );
            if word == absent(attribute.kind) && !attribute.optional && !may_be_zero {
                let help = format!("add `{} = ...`", attribute.name);
                return Err(self.refuse(
                    draft,
                    Code::Count,
                    format!("`{}` is neither given nor derived", attribute.name),
                    &help,
                ));
            }
        }
        (0..def.results.len()).try_for_each(|group| self.infer_result(draft, group, expected))?;
        for (i, group) in def.operands.iter().enumerate().filter(|entry| entry.1.arity == Arity::One) {
            let (wanted, found) = (self.implied(draft, group)?, draft.operand_types[i]);
            let source = self.symbols.part(Call(Native::Operand), draft.op, i);
            let source = self.symbols.type_of(source);
            // An operand that only fits as it was before conversion is taken so.
            if source == self.symbols.resolve(found) || self.symbols.equal(wanted, source) == FALSE {
                self.require_type(draft, group, wanted, found)?;
            }
        }
        // The verifier would see the operands' types as they were before conversion.
        let is_as_given = (0..)
            .zip(&draft.operand_types)
            .all(|(i, &ty)| self.matched_part(draft.op, def, Part::OperandType(i)) == self.symbols.resolve(ty));
        match if is_as_given { self.verify(draft.op, def) } else { Ok(FALSE) } {
            Err(Interruption::Fail(reason)) => Err(self.refuse(
                draft,
                Code::TypeMismatch,
                self.symbols.message(reason),
                "the op would not verify; see its declaration",
            )),
            end => end.map(drop),
        }
    }

    /// Whether the dictionary of `attributes = ...` can hold this name.
    fn may_have(&mut self, dictionary: SymbolId, name: &str) -> bool {
        if let Some(op) = self.symbols.open(dictionary, Call(Native::Attributes)) {
            return self.symbols.def_of(op[0]).is_none_or(|def| def.attribute(name.as_bytes()).is_none());
        }
        let names = self
            .symbols
            .open(dictionary, Operation::Dictionary)
            .and_then(|parts| self.symbols.items(self.symbols.items(parts[0])?[0]));
        let name = self.symbols.add(Symbol::Text(name.as_bytes().into()));
        names.is_none_or(|names| names.iter().any(|&other| self.symbols.equal(name, other) != FALSE))
    }

    fn operand_type(&mut self, draft: &BuiltOp, position: usize) -> Flow {
        let (group, pass) = (&draft.def.operands[position], self.setting.pass);
        let source = self.matched_part(draft.op, draft.def, Part::OperandType(position as u8));
        let converts = pass.converter.is_some() && !pass.lists_as_illegal(draft.def);
        if group.arity != Arity::One {
            return Ok(if converts && self.symbols.items(source).is_none_or(|all| !all.is_empty()) {
                self.symbols.unknown()
            } else {
                source
            });
        }
        let converted = if converts { self.converted(source)? } else { source };
        let TypeSpec::Satisfies { test, description } = group.ty else { return Ok(converted) };
        if self.symbols.resolve(converted) != source {
            let passes = self.in_mode(Mode::Merging, |machine| machine.call(test, &[converted], Span::default()))?;
            if self.symbols.truth(passes) != Some(false) {
                return Ok(converted);
            }
        }
        let passes = self.call(test, &[source], Span::default())?;
        if self.can_hold(passes)? { Ok(source) } else { Err(self.wrong_type(draft, group, description, converted)) }
    }

    fn draft_part(&mut self, draft: &BuiltOp, part: Part) -> SymbolId {
        let built = &self.symbols.built[draft.index];
        match part {
            Part::Attribute(slot) => built.attributes[usize::from(slot)],
            Part::OperandType(i) => draft.operand_types[usize::from(i)],
            Part::ResultType(i) => built.result_types[usize::from(i)],
            Part::Region(_) => self.symbols.unknown(),
            Part::ResultPointee(_) => built.pointee.unwrap_or(FALSE),
            Part::OperandPointee(i) => self.symbols.apply(Call(Native::Pointee), &[built.operands[usize::from(i)]]),
        }
    }

    fn formula(&mut self, draft: &BuiltOp, formula: &Formula) -> Flow {
        let inputs: Vec<SymbolId> = formula.inputs.iter().map(|&part| self.draft_part(draft, part)).collect();
        let reason = match self.call(formula.function, &inputs, Span::default()) {
            Err(Interruption::Fail(reason)) => self.symbols.message(reason),
            end => return end,
        };
        let is_path = |part: &Part| matches!(*part, Part::Attribute(slot) if matches!(draft.def.attributes[usize::from(slot)].kind, AttributeKind::Ints(_)));
        Err(match formula.inputs.iter().any(is_path) {
            true => self.refuse(
                draft,
                Code::Position,
                reason,
                "positions count from 0; a `Layout` derives them from the fields' names",
            ),
            false => self.refuse(draft, Code::TypeMismatch, reason, CONVERT_HELP),
        })
    }

    fn derive(&mut self, draft: &BuiltOp, derivation: &Derivation) -> Flow<()> {
        let (derived, stated) = (self.formula(draft, &derivation.formula)?, self.draft_part(draft, derivation.target));
        let (def, is_set) = (draft.def, self.is_set(derived));
        let (name, unset, is_type) = match derivation.target {
            Part::Attribute(slot) => {
                let attribute = &def.attributes[usize::from(slot)];
                (attribute.name, absent(attribute.kind), matches!(attribute.kind, AttributeKind::Type { .. }))
            }
            Part::OperandType(i) => {
                (def.operands[usize::from(i)].name, FALSE, def.operands[usize::from(i)].arity == Arity::One)
            }
            Part::ResultType(i) => {
                (def.results[usize::from(i)].name, FALSE, def.results[usize::from(i)].arity == Arity::One)
            }
            Part::Region(_) => return Ok(()),
            Part::OperandPointee(_) | Part::ResultPointee(_) => {
                self.symbols.built[draft.index].pointee = Some(derived);
                return Ok(());
            }
        };
        if self.symbols.resolve(stated) == unset {
            let word = if is_set || !self.symbols.is_open(derived) { derived } else { self.symbols.unknown() };
            match derivation.target {
                Part::Attribute(slot) => self.symbols.built[draft.index].attributes[usize::from(slot)] = word,
                Part::ResultType(i) => self.symbols.built[draft.index].result_types[usize::from(i)] = word,
                _ => {}
            }
        } else if is_type && is_set && !self.can_equal(stated, derived)? {
            let is_pointee = derivation.formula.inputs.iter().any(|part| matches!(part, Part::OperandPointee(_)));
            let is_member =
                self.symbols.is_open(stated) && self.symbols.is_inside(self.symbols.resolve(stated), derived);
            let stated =
                if is_member { "that of one member".to_owned() } else { format!("`{}`", self.symbols.show(stated)) };
            let (start, derived) = (format!("the type of `{name}` is {stated}, but"), self.symbols.show(derived));
            let help = "leave the type out, to have it derived; or `reinterpret` the pointer, if that is meant";
            return Err(match is_pointee {
                true => self.refuse(
                    draft,
                    Code::Pointee,
                    format!("{start} the pointer is known to point to `{derived}`"),
                    help,
                ),
                false => self.refuse(draft, Code::TypeMismatch, format!("{start} must be `{derived}`"), CONVERT_HELP),
            });
        }
        Ok(())
    }

    /// The type that the other parts give to a group, or `?`.
    fn implied(&mut self, draft: &BuiltOp, group: &ValueDef) -> Flow {
        match group.ty {
            TypeSpec::SameAs(source) => Ok(self.draft_part(draft, source)),
            TypeSpec::Computed(formula) | TypeSpec::Listed(formula) => self.formula(draft, &formula),
            _ => Ok(FALSE),
        }
    }

    fn infer_result(&mut self, draft: &BuiltOp, position: usize, expected: Option<SymbolId>) -> Flow<()> {
        let (def, part) = (draft.def, Part::ResultType(position as u8));
        let group = &def.results[position];
        let (implied, mut ty) = (self.implied(draft, group)?, self.draft_part(draft, part));
        if self.symbols.resolve(ty) == FALSE {
            let alike =
                def.operands.iter().position(|other| other.ty == TypeSpec::SameAs(part) && other.arity == Arity::One);
            let are_single = def.results[..=position].iter().all(|group| group.arity == Arity::One);
            ty = match (alike, expected) {
                _ if matches!(group.ty, TypeSpec::Listed(_)) => implied,
                (_, None) if group.arity == Arity::Variadic => FALSE,
                _ if group.arity != Arity::Variadic && self.symbols.resolve(implied) != FALSE => implied,
                (Some(operand), _) => draft.operand_types[operand],
                (_, Some(types)) if are_single => self.symbols.part(Call(Native::Item), types, position),
                (_, Some(_)) => self.symbols.unknown(),
                (_, None) => FALSE,
            };
            self.symbols.built[draft.index].result_types[position] = ty;
        }
        match group.ty {
            _ if group.arity != Arity::One => Ok(()),
            _ if self.symbols.resolve(ty) == FALSE => {
                let message = format!("the type of `${}` is not known", group.name);
                Err(self.refuse(draft, Code::TypeMismatch, message, "state it after the operands, with `-> type`"))
            }
            TypeSpec::Satisfies { test, description } => {
                let passes = self.call(test, &[ty], Span::default())?;
                if self.can_hold(passes)? { Ok(()) } else { Err(self.wrong_type(draft, group, description, ty)) }
            }
            _ => self.require_type(draft, group, implied, ty),
        }
    }

    fn require_type(&mut self, draft: &BuiltOp, group: &ValueDef, wanted: SymbolId, found: SymbolId) -> Flow<()> {
        if !self.is_set(wanted) || self.can_equal(wanted, found)? {
            return Ok(());
        }
        let message = match self.contrast(wanted, found) {
            Ok((wanted, found)) => format!("`${}` must be `{wanted}`, not `{found}`", group.name),
            Err(cause) => format!("`${}` can never have the type that it needs{cause}", group.name),
        };
        Err(self.refuse(draft, Code::TypeMismatch, message, CONVERT_HELP))
    }

    fn can_equal(&mut self, a: SymbolId, b: SymbolId) -> Flow<bool> {
        let are_equal = self.symbols.equal(a, b);
        self.can_hold(are_equal)
    }

    /// Whether a word is surely not `?`.
    fn is_set(&mut self, word: SymbolId) -> bool {
        self.symbols.equal(word, FALSE) == FALSE
    }

    /// Two types that cannot be one, or where showing them would not tell why, the cause.
    fn contrast(&self, a: SymbolId, b: SymbolId) -> Result<(String, String), String> {
        let shown = (self.symbols.show(a), self.symbols.show(b));
        match self.conflict {
            Some(op) => Err(format!(", as `{}` does not allow it", self.symbols.schema.ops[op as usize].name)),
            None if shown.0 == shown.1 => Err(String::new()),
            None => Ok(shown),
        }
    }

    fn wrong_type(&mut self, draft: &BuiltOp, group: &ValueDef, wanted: &str, found: SymbolId) -> Interruption {
        let message = format!("`${}` must be `{wanted}`, not `{}`", group.name, self.symbols.show(found));
        self.refuse(draft, Code::TypeMismatch, message, CONVERT_HELP)
    }

    fn refuse(&mut self, draft: &BuiltOp, code: Code, reason: String, help: &str) -> Interruption {
        self.fault(code, Some(draft.span), format!("cannot build `{}`: {reason}", draft.def.name), help)
    }
}

/// What a rule sees of an attribute that an op does not have.
pub fn absent(kind: AttributeKind) -> SymbolId {
    if matches!(kind, AttributeKind::Int(_)) { UNSET } else { FALSE }
}
