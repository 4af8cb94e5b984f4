//! Checks the built-in files, and encodes their image and their interface.

use std::collections::BTreeMap;
use std::sync::Arc;

use patternc_schema::diagnostic::Diagnostic;
use patternc_schema::image::Image;
use patternc_schema::packed::{Packed, Table, Text, encode};
use patternc_schema::program::Program;
use patternc_schema::with_deep_stack;
use patternc_syntax::ast::{Item, StatementKind};
use serde::Serialize;

use crate::checker::{self, Exports};
use crate::expand;
use crate::interface::{Contents, RecordPlace};
use crate::load::{self, Files};
use crate::mentions;
use crate::record::{Link, Record};
use crate::resolver::Resolver;
use crate::stages::Compiled;

pub struct Baked {
    /// An encoded [`Image`].
    pub image: Vec<u8>,
    /// For [`crate::interface::Interface::new`].
    pub interface: Vec<u8>,
}

/// Bakes `root` and what it includes, or gives the errors as a person is shown them.
pub fn bake(texts: &[(&str, &str)], root: &str) -> Result<Baked, String> {
    with_deep_stack(|| {
        let (resolver, mut diagnostics) = (Resolver::new(&[], texts), Vec::new());
        let files = load::load(vec![resolver.open_builtin(root)?], resolver, &mut diagnostics);
        let records = diagnostics.is_empty().then(|| expand::expand(&files, &mut diagnostics)).flatten();
        let checked = records.map(|records| checker::export(&files, &records, &mut diagnostics));
        let Some((program, exports)) = checked.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)) else {
            return Err(Compiled::new(files.sources, diagnostics, None).render_errors(false));
        };
        let image = encode(&Image::of(&program, &files.sources));
        Ok(Baked { image, interface: encode(&contents(texts, files, &program, exports)) })
    })
}

fn contents(texts: &[(&str, &str)], files: Files, program: &Program, exports: Exports) -> Contents {
    let mut names: BTreeMap<Arc<str>, Vec<RecordPlace>> = BTreeMap::new();
    let (mut heads, mut wholes) = (Vec::new(), Vec::new());
    for (index, (mut record, roots)) in (0..).zip(exports.linked) {
        let file = record.span.file;
        let mut offered = mentions::offered(&mut record, files.visibility.is_prelude(file));
        offered.extend(matches!(record.link, Link::Pass(_)).then(|| mentions::ALWAYS.into()));
        let rules_from = |&(pass, op): &(u32, u32)| mentions::rules_from(pass, program.schema.ops[op as usize].name);
        offered.extend(roots.iter().map(|root| rules_from(root).into()));
        offered.into_iter().for_each(|name| names.entry(name).or_default().push(RecordPlace { file, record: index }));
        strip(&mut record);
        heads.push(head(record.clone()));
        wholes.push(whole(record));
    }

    let (mut template_names, mut templates) = (BTreeMap::<Arc<str>, Vec<_>>::new(), Vec::<Item>::new());
    for item in files.items.iter().flat_map(|(_, items)| items) {
        if let Some(name) = expand::template_name(item) {
            template_names.entry(name.text.clone()).or_default().push((name.span, templates.len() as u32));
            templates.push(item.clone());
        }
    }
    let position = |name: &str| texts.iter().position(|text| text.0 == name).expect("only built-in files were read");
    Contents {
        files: files.sources.files.iter().map(|file| position(&file.name) as u32).collect(),
        order: files.items.iter().map(|entry| entry.0).collect(),
        visibility: files.visibility,
        template_names: index(template_names),
        templates: Table::Plain(templates.leak()),
        names: index(names),
        heads: heads.into_iter().collect(),
        wholes: wholes.into_iter().collect(),
        candidates: exports.candidates.into_iter().collect(),
    }
}

/// Takes out the fields that would only bring in more records. The built-in library has what they say.
fn strip(record: &mut Record) {
    let unwanted: &[&str] = match record.link {
        Link::Pass(_) => &["rules", "illegal", "within", "fold"],
        Link::Rule(_) => &["pass", "drops"],
        Link::None | Link::Op | Link::Function(_) => &[],
    };
    if matches!(record.link, Link::Op) {
        record.methods.clear();
    }
    record.fields.retain(|field| !unwanted.contains(&&*field.name.text));
}

/// A record without the code that the built-in library runs for it.
fn head(mut record: Record) -> Record {
    match record.link {
        Link::Function(_) => record.body.clear(),
        Link::Op => {
            record.body.retain(|statement| matches!(statement.kind, StatementKind::Derive(..)));
            record.fields.retain(|field| &*field.name.text != "volatile");
        }
        _ => {}
    }
    record
}

/// A record whose functions will be checked again.
fn whole(mut record: Record) -> Record {
    if let Link::Function(_) = record.link {
        record.link = Link::None;
    }
    Record { methods: std::mem::take(&mut record.methods).into_iter().map(whole).collect(), ..record }
}

fn index<T: Serialize>(sorted: BTreeMap<Arc<str>, T>) -> Packed<(Text, T)> {
    sorted.into_iter().map(|(name, value)| (&*name.to_string().leak(), value)).collect()
}
