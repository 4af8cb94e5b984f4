//! The passes that a program goes through: the rule's own, and after a type conversion the rest of the way to LLVM.

use patternc_ir::OpKind;
use patternc_ir::registry::LibraryId;
use patternc_rewrite::driver::{self, PassChoice, Stage};
use patternc_rewrite::library::Rulebook;
use patternc_schema::{OptionDef, ParameterKind, PassDef, PassKind};

use crate::{Bench, Subject};

/// The option that says how wide `index` is. A program that is lowered with it is also run with it.
const INDEX_OPTION: &str = "index-bitwidth";

pub struct Lowering {
    pub stages: Vec<Stage>,
    pub index_width: u32,
    /// The arguments of `patternc run` that do the same.
    pub flags: String,
}

impl Lowering {
    /// The one without options, and one for each option that can be set another way.
    pub fn all(bench: &Bench, subject: &Subject, roots: &[OpKind]) -> Result<Vec<Self>, String> {
        let rulebook = bench.trial.rulebook;
        let options = options_of(rulebook, LibraryId(rulebook.libraries.len() as u32 - 1), subject.pass);
        let settings = options.iter().filter_map(|option| match option.kind {
            ParameterKind::Bool => Some((option.flag, if option.default == "true" { "false" } else { "true" })),
            _ => (option.flag == INDEX_OPTION).then_some((option.flag, "32")),
        });
        std::iter::once(None)
            .chain(settings.map(Some))
            .map(|setting| Self::new(bench, subject, roots, setting))
            .collect()
    }

    fn new(bench: &Bench, subject: &Subject, roots: &[OpKind], setting: Option<(&str, &str)>) -> Result<Self, String> {
        let (rulebook, builtin) = (bench.trial.rulebook, &bench.trial.rulebook.libraries[0]);
        let own = (LibraryId(rulebook.libraries.len() as u32 - 1), subject.pass);
        let def = pass_def(rulebook, own);
        let named = |flag: &String| {
            Some((LibraryId::BUILTIN, builtin.library.schema.passes.iter().position(|it| it.flag == flag)? as u32))
        };
        let mut passes = vec![own];
        if def.converter.is_some() {
            let takes_root = |&pass: &(LibraryId, u32)| {
                pass_def(rulebook, pass).roots.iter().any(|&op| roots.contains(&builtin.op_kinds[op as usize]))
            };
            passes.splice(..0, bench.plan.passes_before.iter().filter_map(named).filter(|pass| !takes_root(pass)));
            passes.extend(bench.plan.passes_after.iter().filter_map(named));
        }
        // As in a proof, a rule that simplifies must be right by itself.
        let is_alone = def.flag.is_empty() || matches!(def.kind, PassKind::Canonicalization(_));
        let (mut choices, mut flags) = (Vec::new(), vec![format!("--declare {}", bench.trial.file)]);
        for (library, pass) in passes {
            let setting =
                setting.filter(|it| options_of(rulebook, library, pass).iter().any(|option| option.flag == it.0));
            let options = Vec::from_iter(setting.map(|(name, value)| (name.to_owned(), value.to_owned())));
            let mut written = Vec::from_iter(setting.map(|(name, value)| format!("{name}={value}")));
            written.extend((is_alone && (library, pass) == own).then(|| format!("enable-patterns={}", subject.name)));
            flags.push(match pass_def(rulebook, (library, pass)).flag {
                "" => format!("--rules {}", bench.trial.file),
                flag if written.is_empty() => format!("--{flag}"),
                flag => format!("--{flag}='{}'", written.join(" ")),
            });
            choices.push(PassChoice { library, pass, options, anchors: Vec::new() });
        }
        flags.drain(..usize::from(def.flag.is_empty()));
        let mut stages = driver::stages(rulebook, &choices, bench.trial.drivers)?;
        driver::look_ahead(stages.iter_mut());
        if is_alone {
            let (library, _) = rulebook.runner_of(own.0, own.1);
            let rules = rulebook.libraries[library.index()].library.schema.candidates;
            stages[0].tuning.set("enable-patterns", subject.name, rules)?;
        }
        let index_width = if setting.is_some_and(|it| it.0 == INDEX_OPTION) { 32 } else { 64 };
        Ok(Self { stages, index_width, flags: flags.join(" ") })
    }
}

fn pass_def(rulebook: &Rulebook, (library, pass): (LibraryId, u32)) -> &'static PassDef {
    let (library, pass) = rulebook.runner_of(library, pass);
    &rulebook.libraries[library.index()].library.schema.passes[pass as usize]
}

/// Those of a pass and of the passes that it runs.
fn options_of(rulebook: &Rulebook, library: LibraryId, pass: u32) -> Vec<&'static OptionDef> {
    let (library, pass) = rulebook.runner_of(library, pass);
    let schema = rulebook.libraries[library.index()].library.schema;
    let def = &schema.passes[pass as usize];
    let inner = def.kind.members().iter().flat_map(|&member| options_of(rulebook, library, member));
    def.options.iter().map(|&option| &schema.options[option as usize]).chain(inner).collect()
}
