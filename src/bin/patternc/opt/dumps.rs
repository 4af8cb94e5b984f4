//! `--mlir-print-ir-before` and its kin, which show the module between passes.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use patternc::Pipeline;

use super::style::Style;
use crate::fingerprint::fingerprint;

#[derive(clap::Args)]
#[command(next_help_heading = "Showing the module between passes (on standard error)")]
pub struct Dumps {
    /// Before each of these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    mlir_print_ir_before: Vec<String>,

    /// After each of these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    mlir_print_ir_after: Vec<String>,

    /// Before every pass
    #[arg(long)]
    mlir_print_ir_before_all: bool,

    /// After every pass
    #[arg(long)]
    mlir_print_ir_after_all: bool,

    /// Not after a pass that changed nothing
    #[arg(long)]
    mlir_print_ir_after_change: bool,

    /// Has no effect: the whole module is always shown
    #[arg(long)]
    mlir_print_ir_module_scope: bool,
}

impl Dumps {
    /// The passes that the flags name.
    pub fn named(&self) -> impl Iterator<Item = &str> {
        self.mlir_print_ir_before.iter().chain(&self.mlir_print_ir_after).map(String::as_str)
    }

    /// Has `add` add the pass with this flag, and puts the dumps that are asked for around it.
    pub fn around(&self, pipeline: &mut Pipeline, flag: &str, style: Style, add: impl FnOnce(&mut Pipeline)) {
        let lists = |flags: &[String]| flags.iter().any(|listed| listed == flag);
        if self.mlir_print_ir_before_all || lists(&self.mlir_print_ir_before) {
            let heading = heading("Before", flag);
            pipeline.show_here(move |text| show(&heading, &style.apply(text)));
        }
        if !self.mlir_print_ir_after_all && !lists(&self.mlir_print_ir_after) {
            return add(pipeline);
        }
        let (heading, before) =
            (heading("After", flag), self.mlir_print_ir_after_change.then(Arc::<AtomicU64>::default));
        if let Some(before) = before.clone() {
            pipeline.show_here(move |text| before.store(fingerprint(text), Ordering::Relaxed));
        }
        add(pipeline);
        pipeline.show_here(move |text| {
            if before.as_ref().is_none_or(|before| before.load(Ordering::Relaxed) != fingerprint(text)) {
                show(&heading, &style.apply(text));
            }
        });
    }
}

/// MLIR gives a pass's class and its flag, and scripts look for that shape.
fn heading(when: &str, flag: &str) -> String {
    let capitalized =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    let name: String = flag.split('-').map(|word| -> String { capitalized(word) }).collect();
    format!("// -----// IR Dump {when} {name} ({flag}) //----- //\n")
}

fn show(heading: &str, text: &[u8]) {
    // If standard error is closed, there is nobody to tell.
    _ = std::io::stderr().write_all(&[heading.as_bytes(), text, b"\n"].concat());
}
