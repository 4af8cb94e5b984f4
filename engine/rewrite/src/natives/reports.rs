//! What a rule tells its user.

use std::io::Write;

use patternc_ir::{Op, Str, Value};
use patternc_text::{print_op_line, print_value_name};

use crate::machine::{Machine, Outcome};

/// Like a debugger's, the line is written at once: the rule may never end.
pub fn print(machine: &mut Machine, line: Str) -> Outcome<()> {
    _ = std::io::stderr().write_all(&[machine.context.text(line), b"\n"].concat());
    Ok(())
}

pub fn show_op(machine: &mut Machine, op: Op) -> Outcome<Str> {
    machine.new_string(&[print_op_line(machine.context, &machine.ir.body, op).as_bytes()])
}

pub fn show_value(machine: &mut Machine, value: Value) -> Outcome<Str> {
    let (name, ty) = (print_value_name(machine.context, &machine.ir.body, value), machine.ir.body.type_of(value));
    machine.new_string(&[name.as_bytes(), b": ", machine.context.text(ty)])
}

pub fn on_behalf_of(machine: &mut Machine, op: Op) -> Outcome<()> {
    machine.ir.edits.blamed = op;
    machine.commit()
}

pub fn fail_at(machine: &mut Machine, op: Op, reason: Str) -> Outcome<()> {
    machine.ir.edits.blamed = op;
    Err(machine.runaway(String::from_utf8_lossy(machine.context.text(reason)).into_owned()))
}

pub fn stop(machine: &mut Machine, code: Str, reason: Str) -> Outcome<()> {
    machine.evaluator.stop_code = code;
    Err(machine.runaway(String::from_utf8_lossy(machine.context.text(reason)).into_owned()))
}
