//! Symbols and their uses, and what any op can be asked whether it is declared or not.

use patternc_ir::{Attr, Op, Str};
use patternc_text::encode_attribute;

use crate::machine::{Items, Machine, Outcome};

pub fn symbol_name(machine: &mut Machine, op: Op) -> Outcome<Str> {
    Ok(patternc_ir::symbols::symbol_name(machine.context, &machine.ir.body, op))
}

pub fn symbol_references(machine: &mut Machine, op: Op) -> Outcome<Items> {
    let paths = machine.ir.symbol_references(op);
    Ok(machine.list_of(paths.into_iter()))
}

pub fn lookup_in(machine: &mut Machine, table: Op, name: Str) -> Outcome<Op> {
    machine.require_seen(table)?;
    let block = machine.ir.table_of(table);
    if machine.ir.scope.is_shared_table(block) && !machine.setting.sees_whole_module() {
        return Err(machine.unseen("a symbol in a table of its own choice"));
    }
    Ok(machine.ir.symbol_in(block, name))
}

pub fn symbol_users(machine: &mut Machine, symbol: Op) -> Outcome<Items> {
    if !machine.setting.sees_whole_module() {
        return Err(machine.unseen("the users of a symbol"));
    }
    let users = machine.ir.symbol_users(symbol);
    Ok(machine.list_of(users.into_iter().map(Op::word)))
}

pub fn named_attribute(machine: &mut Machine, op: Op, name: Str) -> Outcome<Attr> {
    let (context, body) = (machine.context, &machine.ir.body);
    let declared = context.op_def(body.kind(op)).and_then(|def| {
        let slot = def.attribute(context.text(name))?;
        Some(encode_attribute(context, &def.attributes[slot].kind, body.slots(op).get(slot)?))
    });
    let mut others = context.entries(body.properties(op)).chain(context.entries(body.attributes(op)));
    Ok(declared.or_else(|| Some(others.find(|entry| entry.0 == name)?.1)).unwrap_or_default())
}

pub fn is_declared(machine: &mut Machine, op: Op) -> Outcome<bool> {
    Ok(!machine.ir.body.kind(op).is_undeclared())
}

pub fn is_volatile(machine: &mut Machine, op: Op) -> Outcome<bool> {
    match machine.registry.op(machine.ir.body.kind(op)).and_then(|info| Some((info.library, info.def.volatile?))) {
        Some((library, test)) => {
            Ok(machine.nested("volatile", 1, |machine| machine.call(library, test, &[op.word()]))? != 0)
        }
        None => Ok(false),
    }
}
