//! `patternc list`: the passes and dialects that there are.

use std::collections::BTreeMap;
use std::path::PathBuf;

use patternc::__private::schema;
use patternc::Rules;
use patternc_dsl::diagnostic::{counted, nearest};
use patternc_dsl::index::Index;
use patternc_dsl::schema::PassKind;
use patternc_dsl::schema::{Arity, OpDef, PassDef, Schema, TermDef};
use patternc_engine::driver::DRIVER_OPTIONS;

use crate::failure::Failure;
use crate::output;

/// What migrations declare for their own use. No file has these.
const MIGRATION_DIALECTS: [&str; 3] = ["old", "new", "migration"];

/// List the passes with their options, and the dialects
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patternc list
  patternc list arith
  patternc list --rules my.pdl")]
pub struct Options {
    /// List this dialect's types, attributes and ops instead, each op as a pattern
    dialect: Option<String>,

    /// List what this rule file defines, in place of what is built in
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,
}

#[derive(Default)]
struct Dialect {
    terms: Vec<&'static TermDef>,
    ops: Vec<&'static OpDef>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let resolver = patternc_baked::resolver(&options.folders);
    let source = options.rules.as_ref().map(|path| resolver.open(path)).transpose().map_err(Failure::Message)?;
    let compiled = source.clone().map(|source| patternc_dsl::compile(vec![source], resolver));
    let loaded = compiled.as_ref().map(Failure::unless_compiled).transpose()?;
    let (builtin, is_loaded) = (schema(Rules::builtin()), loaded.is_some());
    let listed = loaded.map_or(builtin, |program| program.schema);
    let (mut dialects, builtin_dialects) = (dialects_of(listed), dialects_of(builtin));
    let lines = if let Some(name) = &options.dialect {
        let Some(dialect) = dialects.get(&**name).or(builtin_dialects.get(&**name)) else {
            let near = nearest(name, dialects.keys().chain(builtin_dialects.keys()));
            let hint = near.map_or("`patternc list` names them".to_owned(), |near| format!("did you mean `{near}`?"));
            return Err(Failure::Usage(format!("there is no dialect `{name}`; {hint}")));
        };
        let interface = patternc_baked::interface();
        let index = source.map(|source| interface.index(&source, resolver, Some(|_, _, _| {})));
        let definitions = interface.definitions().iter().chain(index.iter().flat_map(Index::own));
        let summaries: BTreeMap<&str, String> =
            definitions.filter(|it| it.base == "Op").map(|it| (&*it.name, it.summary())).collect();
        let ops = dialect.ops.iter().flat_map(|op| {
            let summary = summaries.get(op.name).filter(|summary| !summary.is_empty());
            summary.map(|summary| format!("// {summary}")).into_iter().chain([op_line(op)])
        });
        dialect.terms.iter().map(|term| term_line(term)).chain(ops).collect()
    } else {
        dialects.retain(|name, _| !MIGRATION_DIALECTS.contains(name));
        dialects.retain(|name, dialect| {
            let size = |dialect: &Dialect| dialect.ops.len() + dialect.terms.len();
            !is_loaded || builtin_dialects.get(name).is_none_or(|builtin| size(dialect) > size(builtin))
        });
        let passes = listed.passes.iter().filter(|pass| if is_loaded { pass.own } else { pass.has_flag() });
        let passes = passes.flat_map(|pass| pass_rows(listed, pass)).collect();
        let dialects = dialects.iter().map(|(name, dialect)| (name.to_string(), dialect.summary())).collect();
        [table("Passes:", passes), table("Dialects:", dialects)].join(&String::new())
    };
    output::write_text(None, (lines.join("\n") + "\n").as_bytes())
}

impl Dialect {
    fn summary(&self) -> String {
        let types = self.terms.iter().filter(|term| term.is_type).count();
        let counts = [(self.ops.len(), "op"), (types, "type"), (self.terms.len() - types, "attribute")];
        let parts: Vec<String> = counts.iter().filter(|part| part.0 > 0).map(|part| counted(part.0, part.1)).collect();
        parts.join(", ")
    }
}

fn dialects_of(schema: Schema) -> BTreeMap<&'static str, Dialect> {
    let mut dialects: BTreeMap<&str, Dialect> = BTreeMap::new();
    for op in schema.ops.iter() {
        dialects.entry(op.dialect()).or_default().ops.push(op);
    }
    for term in schema.terms {
        dialects.entry(term.name.split_once('.').map_or("builtin", |name| name.0)).or_default().terms.push(term);
    }
    dialects.values_mut().for_each(|dialect| dialect.ops.sort_by_key(|op| op.name));
    dialects
}

fn pass_rows(schema: Schema, pass: &PassDef) -> Vec<(String, String)> {
    if pass.flag.is_empty() {
        return vec![("--rules".to_owned(), "The rules that no pass lists, as one greedy pass".to_owned())];
    }
    let mut options = Vec::new();
    gather_options(schema, pass, &mut options);
    let options = options.iter().map(|&option| &schema.options[option as usize]);
    let options = options.map(|option| (format!("    {}={}", option.flag, option.default), option.summary.to_owned()));
    let for_driver = DRIVER_OPTIONS.iter().filter(|_| matches!(pass.kind, PassKind::Canonicalization(_)));
    let for_driver = for_driver.map(|[flag, default, summary]| (format!("    {flag}={default}"), summary.to_string()));
    std::iter::once((format!("--{}", pass.flag), pass.summary.to_owned())).chain(options).chain(for_driver).collect()
}

/// A pipeline takes the options of the passes that it runs.
fn gather_options(schema: Schema, pass: &PassDef, options: &mut Vec<u32>) {
    for option in pass.options {
        if !options.contains(option) {
            options.push(*option);
        }
    }
    pass.kind.members().iter().for_each(|&member| gather_options(schema, &schema.passes[member as usize], options));
}

fn table(title: &str, rows: Vec<(String, String)>) -> Vec<String> {
    let width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
    let lines = rows.iter().map(|(name, about)| format!("  {name:width$}  {about}").trim_end().to_owned());
    let title = if rows.is_empty() { format!("{title} none") } else { title.to_owned() };
    std::iter::once(title).chain(lines).collect()
}

fn term_line(term: &TermDef) -> String {
    let names: Vec<&str> = term.parameters.iter().map(|parameter| parameter.name).collect();
    let parameters = if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) };
    format!("{}{}{parameters}", if term.is_type { '!' } else { '#' }, term.name)
}

/// As in `(op $operand, $list..., attribute = _ -> $result)`, with `?` after a group that may be absent.
fn op_line(op: &OpDef) -> String {
    let group = |name, arity| match arity {
        Arity::One => format!("${name}"),
        Arity::Optional => format!("${name}?"),
        Arity::Variadic => format!("${name}..."),
    };
    let named = (op.attributes.iter().map(|attribute| attribute.name))
        .chain(op.regions.iter().map(|region| region.name))
        .chain(op.successors.iter().map(|successor| successor.name));
    let operands = op.operands.iter().map(|operand| group(operand.name, operand.arity));
    let parts: Vec<String> = operands.chain(named.map(|name| format!("{name} = _"))).collect();
    let results: Vec<String> = op.results.iter().map(|result| group(result.name, result.arity)).collect();
    let after =
        |lead, items: Vec<String>| if items.is_empty() { String::new() } else { format!("{lead}{}", items.join(", ")) };
    format!("({}{}{})", op.name, after(" ", parts), after(" -> ", results))
}
