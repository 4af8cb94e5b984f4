//! Confines a stage to the ops that a pipeline nests it in.
//!
//! In `builtin.module(gpu.module(gpu.func(cse)))` the anchors are `gpu.module` and `gpu.func`. Each names an op that
//! stands directly in the one before, so a `gpu.func` at any other depth is left alone.

use patternc_ir::registry::Registry;
use patternc_ir::{Body, Op};
use patternc_schema::Traits;

use crate::machine::Machine;

/// The anchor that any isolated op fits.
const ANY: &str = "any";

/// Says why passes cannot be nested in these ops. A pass could not see all the uses of what is in an open one.
pub(super) fn check(registry: &Registry, anchors: &[String]) -> Result<(), String> {
    let is_open = |name: &&String| {
        let info = registry.op_named(name.as_bytes()).and_then(|kind| registry.op(kind));
        info.is_some_and(|info| !info.traits.has(Traits::ISOLATED))
    };
    match anchors.iter().find(is_open) {
        Some(name) => Err(format!("a pass cannot be nested in `{name}`, which is not isolated from above")),
        None => Ok(()),
    }
}

/// The outermost ops of the body that the stage works on, or `None` if that is all of them.
pub(crate) fn anchored_ops(machine: &Machine) -> Option<Vec<Op>> {
    let anchors = Some(&machine.setting.anchors).filter(|anchors| !anchors.is_empty())?;
    let fits = |anchor: &str, kind| match anchor {
        ANY => machine.context.traits(kind).has(Traits::ISOLATED),
        _ => machine.context.op_name(kind) == anchor.as_bytes(),
    };
    // The outermost op is the module itself, which no anchor names.
    let around = machine.ir.kinds_around_body();
    if !around.iter().skip(1).zip(anchors).all(|(&kind, anchor)| fits(anchor, kind)) {
        return Some(Vec::new());
    }
    let body = &machine.ir.body;
    let mut ops: Vec<Op> = body.ops(Body::TOP).collect();
    for depth in around.len()..=anchors.len() {
        ops.retain(|&op| depth == 0 || (fits(&anchors[depth - 1], body.kind(op)) && body.results(op).len() == 0));
        if depth < anchors.len() {
            let blocks = ops.iter().flat_map(|&op| body.regions(op)).flat_map(|&region| body.blocks(region));
            ops = blocks.flat_map(|block| body.ops(block)).collect();
        }
    }
    Some(ops)
}

/// The outermost ops that the stage works on, with those that its rules have built for the module.
pub(crate) fn outermost_ops(machine: &Machine) -> Vec<Op> {
    let mut ops = anchored_ops(machine).unwrap_or_else(|| machine.ir.body.ops(Body::TOP).collect());
    ops.extend(machine.ir.scope.added_blocks().flat_map(|block| machine.ir.body.ops(block)));
    ops
}
