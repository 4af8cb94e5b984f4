//! Checks an op against its declaration.

use patternc_ir::cache::Switch;
use patternc_ir::fault::Fault;
use patternc_ir::registry::LibraryId;
use patternc_ir::{Block, Op, Region, Term, Type, Value, set_bits};
use patternc_schema::diagnostic::counted;
use patternc_schema::{Arity, AttributeKind, Formula, OpDef, Part, RegionDef, Traits, TypeSpec, ValueDef};

use super::{Checked, Valid, Validity, fault};
use crate::machine::{Items, Machine, Outcome, Stop};

pub(super) fn check(machine: &mut Machine, valid: &mut Valid, op: Op) -> Checked {
    // The printer needs it too.
    let shape = machine.caches.shaper.shape(machine.context, &mut machine.ir.body, op);
    let Some(info) = machine.registry.op(machine.ir.body.kind(op)) else { return Ok(()) };
    let (def, library) = (info.def, info.library);
    let is_known = valid.of(shape) != Validity::Unknown;
    if valid.of(shape) == Validity::Anywhere {
        return Ok(());
    }
    machine.begin();
    machine.ir.edits.root = op;
    if !is_known {
        check_parts(machine, op, def, library)?;
    }
    check_surroundings(machine, op, def)?;
    if let Some(verify) = def.verify.filter(|_| !is_known || !def.has_local_verifier) {
        let has_no_links = def.regions.is_empty() && def.successors.is_empty();
        machine.ir.scope.is_postponed = (valid.postponed.is_some() && has_no_links).then_some(false);
        let verdict = machine.call(library, verify, &[op.word()]);
        match (machine.ir.scope.is_postponed.take(), &mut valid.postponed) {
            (Some(true), Some(postponed)) => postponed.push(op),
            _ => _ = verdict.map_err(|Stop| refusal(machine, op))?,
        }
    }
    if shape.is_some() && !is_known && def.has_local_formulas && Switch::VerifyShapes.is_on() {
        let is_local = def.has_local_verifier && def.parents.is_empty() && def.regions.is_empty();
        let validity = match is_local {
            false => Validity::FitsDeclaration,
            true if def.traits.has(Traits::TERMINATOR) || !def.successors.is_empty() => Validity::AtAnEnd,
            true => Validity::Anywhere,
        };
        valid.note(shape, validity);
    }
    Ok(())
}

/// Runs the verifier on a copy of a postponed op. False also if it asks for what the copy lacks: its neighbours, or the
/// ops that define its operands.
pub(crate) fn passes_alone(machine: &mut Machine, op: Op) -> bool {
    let info = machine.registry.op(machine.ir.body.kind(op));
    let Some((library, verify)) = info.and_then(|info| Some((info.library, info.def.verify?))) else { return true };
    machine.begin();
    (machine.ir.edits.root, machine.ir.reads) = (op, Default::default());
    machine.call(library, verify, &[op.word()]).is_ok()
        && !machine.ir.reads.place
        && !machine.ir.reads.definitions.get()
}

/// Fails the running function unless another op has the parts that it declares. Only a symbol's attributes are at hand.
#[inline(never)]
pub(crate) fn require_declared_parts(machine: &mut Machine, op: Op) -> Outcome<()> {
    let Some(info) = machine.registry.op(machine.ir.body.kind(op)) else { return Ok(()) };
    let check = if machine.ir.scope.is_imported(op) { check_attributes } else { check_parts };
    check(machine, op, info.def, info.library).map_err(|fault| machine.fail(|_| format!("a nearby {}", fault.message)))
}

#[inline(never)]
fn check_parts(machine: &mut Machine, op: Op, def: &OpDef, library: LibraryId) -> Checked {
    check_counts(machine, op, def)?;
    check_attributes(machine, op, def, library)?;
    // Constraints first, so that a formula only meets the types that it was written for.
    for is_dependent in [false, true] {
        let groups = (0..).map(Part::OperandType).zip(def.operands).chain((0..).map(Part::ResultType).zip(def.results));
        for (part, group) in
            groups.filter(|(_, group)| is_dependent != matches!(group.ty, TypeSpec::Any | TypeSpec::Satisfies { .. }))
        {
            check_types(machine, op, def, library, part, group)?;
        }
    }
    Ok(())
}

fn check_surroundings(machine: &mut Machine, op: Op, def: &OpDef) -> Checked {
    if !machine.ir.body.is_plain(op) {
        for i in 0..machine.ir.body.regions(op).len() {
            check_region(machine, op, &def.regions[i.min(def.regions.len() - 1)], machine.ir.body.regions(op)[i])?;
        }
        check_successors(machine, op)?;
    }
    if !def.parents.is_empty() {
        let parent = machine.ir.parent(op);
        if !def.parents.iter().any(|name| name.as_bytes() == machine.context.op_name(machine.ir.body.kind(parent))) {
            return Err(fault(machine, op, &format!("must be directly inside `{}`", def.parents.join("` or `"))));
        }
    }
    Ok(())
}

#[cold]
fn refusal(machine: &Machine, op: Op) -> Box<Fault> {
    fault(machine, op, &format!("is not valid: {}", machine.reason()))
}

#[inline]
fn check_counts(machine: &Machine, op: Op, def: &OpDef) -> Checked {
    let body = &machine.ir.body;
    let arities = |groups: &'static [ValueDef]| groups.iter().map(|group| group.arity);
    if body.segments(op).is_empty() {
        check_count(machine, op, "operand", body.operands(op).len(), arities(def.operands))?;
    }
    for (group, &size) in def.operands.iter().zip(body.segments(op)) {
        if (group.arity == Arity::One && size != 1) || (group.arity == Arity::Optional && size > 1) {
            return Err(fault(machine, op, &format!("cannot have {size} values for `${}`", group.name)));
        }
    }
    if def.traits.has(Traits::SAME_SIZES) {
        let open = def.operands.iter().zip(body.segments(op)).filter(|(group, _)| group.arity != Arity::One);
        if open.clone().zip(open.skip(1)).any(|(group, next)| group.1 != next.1) {
            return Err(fault(machine, op, "needs equally many operands in each of its variadic groups"));
        }
    }
    check_count(machine, op, "result", body.results(op).len(), arities(def.results))?;
    if body.is_plain(op) && def.regions.is_empty() && def.successors.is_empty() {
        return Ok(());
    }
    let regions =
        def.regions.iter().map(|region| if region.arity == Arity::Optional { Arity::One } else { region.arity });
    check_count(machine, op, "region", body.regions(op).len(), regions)?;
    check_count(
        machine,
        op,
        "successor",
        body.successors(op).len(),
        def.successors.iter().map(|successor| successor.arity),
    )
}

#[inline]
fn check_count(machine: &Machine, op: Op, noun: &str, count: usize, arities: impl Iterator<Item = Arity>) -> Checked {
    let (mut least, mut open, mut most_each) = (0, 0, usize::MAX);
    for arity in arities {
        least += usize::from(arity == Arity::One);
        open += usize::from(arity != Arity::One);
        most_each = if arity == Arity::Optional { 1 } else { most_each };
    }
    if count == least
        || (count > least && open > 0 && (count - least).is_multiple_of(open) && (count - least) / open <= most_each)
    {
        return Ok(());
    }
    let problem = match open {
        0 => format!("needs {}, not {count}", counted(least, noun)),
        _ if count < least => format!("needs at least {}, not {count}", counted(least, noun)),
        _ => format!("cannot have {}", counted(count, noun)),
    };
    Err(fault(machine, op, &problem))
}

/// It may be there under a wrong name.
#[cold]
fn missing_attribute(machine: &Machine, op: Op, name: &str) -> Box<Fault> {
    let (context, body) = (machine.context, &machine.ir.body);
    let others = context.entries(body.properties(op)).chain(context.entries(body.attributes(op)));
    let mut others = others.map(|entry| String::from_utf8_lossy(context.text(entry.0)));
    let slip = others.find(|other| patternc_schema::diagnostic::nearest_part(other, &[name]).is_some());
    let hint = slip.map_or(String::new(), |slip| format!("; is `{slip}` meant to be that?"));
    fault(machine, op, &format!("needs the attribute `{name}`{hint}"))
}

#[inline]
fn check_attributes(machine: &mut Machine, op: Op, def: &OpDef, library: LibraryId) -> Checked {
    let (mask, Some(info)) = (machine.ir.body.slots(op).mask, machine.registry.op(machine.ir.body.kind(op))) else {
        return Ok(());
    };
    for slot in set_bits(info.required_slots & !mask | info.tested_slots & mask) {
        let attribute = &def.attributes[slot];
        if mask >> slot & 1 == 0 {
            return Err(missing_attribute(machine, op, attribute.name));
        } else if let AttributeKind::Attr { test: Some(test), description }
        | AttributeKind::Type { test: Some(test), description } = attribute.kind
        {
            let term = Term::from_word(machine.ir.body.slots(op).get(slot).unwrap_or(0));
            if !machine.passes(library, test, term) {
                return Err(fault(
                    machine,
                    op,
                    &format!("needs `{}` to be `{description}`, not `{}`", attribute.name, machine.context.show(term)),
                ));
            }
        }
    }
    Ok(())
}

fn evaluate(machine: &mut Machine, op: Op, formula: &Formula) -> Result<u64, Box<Fault>> {
    machine
        .apply(machine.ir.body.kind(op), formula, |machine, def, part| machine.part_of(op, def, part))
        .map_err(|Stop| refusal(machine, op))
}

#[inline]
fn check_types(
    machine: &mut Machine,
    op: Op,
    def: &OpDef,
    library: LibraryId,
    part: Part,
    group: &ValueDef,
) -> Checked {
    let range = machine.ir.body.part_range(op, def, part);
    let implied = match group.ty {
        TypeSpec::Any => return Ok(()),
        TypeSpec::Computed(_) if range.is_empty() => return Ok(()),
        TypeSpec::Satisfies { .. } => 0,
        TypeSpec::SameAs(source) => machine.part_of(op, def, source),
        TypeSpec::Computed(formula) | TypeSpec::Listed(formula) => evaluate(machine, op, &formula)?,
    };
    if matches!(group.ty, TypeSpec::Listed(_)) && machine.items(Items(implied)).len() != range.len() {
        return Err(fault(
            machine,
            op,
            &format!(
                "needs {} for `${}`, not {}",
                counted(machine.items(Items(implied)).len(), "value"),
                group.name,
                range.len()
            ),
        ));
    }
    for (i, position) in range.enumerate() {
        let ty = machine.ir.body.type_of(machine.ir.body.part_value(op, part, position));
        let wanted = match group.ty {
            TypeSpec::Satisfies { test, .. } if machine.passes(library, test, ty.into()) => continue,
            TypeSpec::Satisfies { description, .. } => description.to_owned(),
            _ => {
                let wanted = Type::from_word(if let TypeSpec::Listed(_) = group.ty {
                    machine.items(Items(implied))[i]
                } else {
                    implied
                });
                if machine.context.same_type(wanted, ty) {
                    continue;
                }
                machine.context.show(wanted)
            }
        };
        return Err(fault(
            machine,
            op,
            &format!("needs `${}` to be `{wanted}`, not `{}`", group.name, machine.context.show(ty)),
        ));
    }
    Ok(())
}

fn check_region(machine: &mut Machine, op: Op, def: &RegionDef, region: Region) -> Checked {
    let entry = machine.ir.body.entry(region);
    if entry.is_none() {
        return if def.arity == Arity::Optional {
            Ok(())
        } else {
            Err(fault(machine, op, &format!("needs a block in `${}`", def.name)))
        };
    }
    if let Some(formula) = &def.arguments {
        let wanted = Items(evaluate(machine, op, formula)?);
        let wanted = machine.items(wanted).iter().map(|&ty| Type::from_word(ty));
        if let Some((wanted, found)) = mismatch(machine, wanted, entry) {
            return Err(fault(
                machine,
                op,
                &format!("needs the arguments of `${}` to be ({wanted}), not ({found})", def.name),
            ));
        }
    }
    let Some(terminator) = def.terminator else { return Ok(()) };
    if machine.ir.body.next_block(entry).is_some() {
        return Err(fault(machine, op, &format!("can have only one block in `${}`", def.name)));
    }
    if machine.context.op_name(machine.ir.body.kind(machine.ir.body.last_op(entry))) != terminator.as_bytes() {
        return Err(fault(machine, op, &format!("needs `${}` to end in `{terminator}`", def.name)));
    }
    Ok(())
}

fn check_successors(machine: &Machine, op: Op) -> Checked {
    let body = &machine.ir.body;
    for (i, (block, operands)) in body.successors_with_operands(machine.context, op).enumerate() {
        let Some(range) = operands else {
            return Err(fault(machine, op, "does not share its operands out among its successors"));
        };
        if let Some((passed, taken)) =
            mismatch(machine, body.operands(op)[range].iter().map(|&value| body.type_of(value)), block)
        {
            return Err(fault(machine, op, &format!("passes ({passed}) to successor #{i}, which takes ({taken})")));
        }
    }
    Ok(())
}

/// Both lists of types, if a block's arguments do not have these.
fn mismatch(
    machine: &Machine,
    types: impl ExactSizeIterator<Item = Type> + Clone,
    block: Block,
) -> Option<(String, String)> {
    let (context, arguments) = (
        machine.context,
        machine.ir.body.arguments(block).iter().map(|&argument: &Value| machine.ir.body.type_of(argument)),
    );
    if types.len() == arguments.len() && types.clone().zip(arguments.clone()).all(|(a, b)| context.same_type(a, b)) {
        return None;
    }
    let shown = |types: &mut dyn Iterator<Item = Type>| types.map(|ty| context.show(ty)).collect::<Vec<_>>().join(", ");
    Some((shown(&mut { types }), shown(&mut { arguments })))
}
