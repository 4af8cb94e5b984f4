//! A test's commands. The rules say what each tool and flag has become, and which language each tool writes.

mod flags;
mod script;
mod symbols;

use std::collections::BTreeSet;
use std::ops::Range;

use patternc_ir::fault::Fault;
use patternc_ir::{List, Loc, Word};
use patternc_text::lexer::lossy;

use crate::checks::{Language, Prefixes};
use crate::earlier::Evidence;
use crate::migration::{Migration, RELEASE_FLAG, TODAY};
use crate::session::{Session, Store};
use crate::tokens::{Splice, TokenKind, bare_tokens, unquoted};
use crate::why::Why;
use flags::{Flag, Respelling, Sites, closing};
use script::{Command, CommandLine, inside_quotes};

pub use script::Script;

/// How often the rules may replace one flag and those that they put in its place.
const MAX_REPLACEMENTS: usize = 64;

/// Each flag's rules see all the others, so a longer line would take quadratic time.
const MAX_FLAGS: usize = 1000;

/// The op that a pipeline must name first.
const MODULE: &[u8] = b"builtin.module";

#[derive(Default)]
pub struct CommandEdits {
    /// For each line of the script.
    edits: Vec<Vec<Respelling>>,
    renames: Vec<symbols::Rename>,
    pub warnings: Vec<Fault>,
    pub prefixes: Prefixes,
}

pub fn plan(rules: &Migration, source: &[u8], script: &Script, evidence: &Evidence) -> CommandEdits {
    let mut plan = CommandEdits::default();
    if script.lines.is_empty() {
        return plan;
    }
    let store = Store::new(rules);
    let mut planner =
        Planner { session: Session::new(rules, source, &store), ops: 0, latest: TODAY, notes: Vec::new() };
    planner.ops = planner.list(dotted_names(source));
    planner.latest = planner.latest_release(script, evidence);
    if evidence.is_old {
        plan.renames = planner.renamed_symbols(source, script);
    }
    for line in &script.lines {
        planner.add_prefixes(script, line, &mut plan.prefixes);
        let edits = planner.line(line).unwrap_or_else(|why| {
            planner.notes.push((0, format!("this command was not migrated: {why}")));
            Vec::new()
        });
        // A file whose code is valid today comes back as it is, unless the user says that it is old.
        if !evidence.is_old && plan.warnings.is_empty() {
            let first = edits.first().map(|edit| edit.0.start).or(planner.notes.first().map(|note| note.0));
            let message = format!("this command is of an older release; give {RELEASE_FLAG} to migrate it");
            plan.warnings.extend(first.map(|at| *Fault::new(Loc(line.place(at) as u32), message)));
        } else if evidence.is_old {
            let notes = planner.notes.iter().map(|(at, note)| *Fault::new(Loc(line.place(*at) as u32), note));
            plan.warnings.extend(notes);
            plan.edits.push(edits);
        }
        planner.notes.clear();
    }
    plan
}

impl CommandEdits {
    pub fn changes_anything(&self) -> bool {
        !self.renames.is_empty() || self.edits.iter().any(|edits| !edits.is_empty())
    }

    /// The text has the commands of the source, wherever its code has moved them.
    pub fn apply(&self, text: &[u8]) -> Option<Vec<u8>> {
        let script = self.changes_anything().then(|| Script::read(text))?;
        let mut splice = Splice::new(text);
        for (line, edits) in script.lines.iter().zip(&self.edits) {
            edits.iter().for_each(|(range, new)| line.replace(range.clone(), new, &mut splice));
        }
        Some(self.renames.iter().fold(splice.finish(), symbols::renamed))
    }
}

struct Planner<'a> {
    session: Session<'a>,
    /// The list of the names that the file's code has.
    ops: Word,
    latest: i64,
    /// The warnings about the line at hand, each with its position in it.
    notes: Vec<(usize, String)>,
}

impl Planner<'_> {
    fn line(&mut self, line: &CommandLine) -> Result<Vec<Respelling>, Why> {
        let (text, mut edits) = (&line.text[..], Vec::new());
        let sites: Vec<Sites> = line.commands.iter().map(|command| Sites::of(text, command)).collect();
        if sites.iter().map(|it| it.flags.len()).sum::<usize>() > MAX_FLAGS {
            return Err(format!("it has more than {MAX_FLAGS} flags").into());
        }
        let (mut waiting, mut done): (Vec<Flag>, Vec<Flag>) = (Vec::new(), Vec::new());
        // A command that reads the test anew gains nothing from the passes of those before it.
        let starts_anew =
            |it: &Command| !it.is_piped && it.arguments.iter().any(|word| text[word.clone()].ends_with(b"%s"));
        for (position, command) in line.commands.iter().enumerate() {
            if position == 0 || starts_anew(command) {
                let count = 1 + line.commands[position + 1..].iter().take_while(|&it| !starts_anew(it)).count();
                let flags = sites[position..position + count].iter().flat_map(|it| &it.flags);
                waiting = flags.map(|site| site.flag(text)).collect();
                waiting.reverse();
                done.clear();
            }
            let sites = &sites[position];
            let tool = &text[command.tool.clone()];
            let question = [self.string(tool)];
            if let Some(new) = self.ask(self.session.rules.questions.tool, &question, command.tool.start)? {
                edits.extend(Some(new.join(&b' ')).filter(|new| new != tool).map(|new| (command.tool.clone(), new)));
            }
            let is_current = self.anchors(text, tool, sites, &mut edits)?;
            for site in &sites.flags {
                let (first, rest) = (done.len(), waiting.len() - 1);
                let anchor = site.anchor.clone().map_or(&b""[..], |anchor| &text[anchor]);
                let anchor = self.session.today_name(anchor)?;
                self.settle(&mut waiting, rest, &mut done, (tool, anchor), site.name.start)?;
                if done[first..] != [site.flag(text)] {
                    site.replace(text, &done[first..], &mut edits);
                }
            }
            edits.extend(sites.pipeline.iter().filter(|_| !is_current).map(|it| (it.end..it.end, b")".to_vec())));
        }
        edits.sort_by_key(|edit| edit.0.start);
        Ok(edits)
    }

    /// Renames the anchors, and opens the module's around a pipeline that lacks it. Says whether it has it.
    fn anchors(&mut self, text: &[u8], tool: &[u8], sites: &Sites, edits: &mut Vec<Respelling>) -> Result<bool, Why> {
        let Some(pipeline) = sites.pipeline.clone().filter(|it| !sites.is_short && !text[it.clone()].starts_with(b"%"))
        else {
            return Ok(true);
        };
        let whole = text[pipeline.clone()].trim_ascii();
        let is_one_group =
            memchr::memchr(b'(', whole).and_then(|open| closing(whole, open)) == whole.len().checked_sub(1);
        let outermost = sites.anchors.first().filter(|it| is_one_group && whole.starts_with(&text[(*it).clone()]));
        let question =
            [self.string(tool), self.string(outermost.map_or(b"", |it| &text[it.clone()])), self.latest as Word];
        let is_current = self.ask(self.session.rules.questions.pipeline, &question, pipeline.start)?.is_none();
        let opening = [MODULE, b"("].concat();
        edits.extend((!is_current).then_some((pipeline.start..pipeline.start, opening)));
        for anchor in sites.anchors.iter().filter(|_| self.latest < TODAY) {
            let new = self.session.today_name(&text[anchor.clone()])?;
            edits.extend((*new != text[anchor.clone()]).then(|| (anchor.clone(), new.to_vec())));
        }
        Ok(is_current)
    }

    /// Asks about the last of `waiting`, and about what takes its place, until `rest` are left.
    fn settle(
        &mut self,
        waiting: &mut Vec<Flag>,
        rest: usize,
        done: &mut Vec<Flag>,
        (tool, anchor): (&[u8], &[u8]),
        at: usize,
    ) -> Result<(), Why> {
        for _ in 0..MAX_REPLACEMENTS {
            let has_more = waiting.len() > rest;
            let Some(mut flag) = waiting.pop_if(|_| has_more) else { return Ok(()) };
            flag.options = self.options(&flag, tool, at)?;
            let [name, options, tool, anchor] = [&flag.name, &flag.options, tool, anchor].map(|it| self.string(it));
            let earlier = self.list(done.iter().map(|it| &it.name[..]));
            let later = self.list(waiting.iter().rev().map(|it| &it.name[..]));
            let question = [name, options, tool, anchor, earlier, later, self.ops, self.latest as Word];
            let new = self.ask(self.session.rules.questions.flag, &question, at)?;
            match new.map(|new| new.iter().map(|it| Flag::parse(it)).collect::<Vec<_>>()) {
                Some(new) if new != [flag.clone()] => waiting.extend(new.into_iter().rev()),
                _ => done.push(flag),
            }
        }
        Err("the rules replace one of its flags without end".into())
    }

    fn options(&mut self, flag: &Flag, tool: &[u8], at: usize) -> Result<Vec<u8>, Why> {
        let (mut all, mut is_changed) = (Vec::new(), false);
        for option in flags::options(&flag.options) {
            let (name, value) = option.split_at(memchr::memchr(b'=', option).unwrap_or(option.len()));
            let question = [&flag.name, name, value.get(1..).unwrap_or_default(), tool].map(|it| self.string(it));
            let new = self.ask(self.session.rules.questions.option, &question, at)?;
            let new = new.unwrap_or_else(|| vec![option.to_vec()]);
            is_changed |= new != [option];
            all.extend(new);
        }
        Ok(if is_changed { all.join(&b' ') } else { flag.options.clone() })
    }

    fn renamed_symbols(&mut self, source: &[u8], script: &Script) -> Vec<symbols::Rename> {
        let symbols =
            bare_tokens(source).filter(|it| it.kind == TokenKind::Symbol).map(|it| unquoted(&source[it.range()]));
        let symbols: BTreeSet<&[u8]> = symbols.collect();
        let lines = self.list(script.lines.iter().map(|line| &line.text[..]));
        let mut renames = Vec::new();
        for &old in &symbols {
            let question = [self.string(old), lines, self.latest as Word];
            let answer = self.session.answer(self.session.rules.questions.symbol, &question);
            let new = answer.ok().flatten().and_then(|mut answer| answer.texts.pop());
            renames.extend(new.filter(|new| !symbols.contains(&new[..])).map(|new| (old.to_vec(), new)));
        }
        renames
    }

    /// The last release that has all that the file names.
    fn latest_release(&mut self, script: &Script, evidence: &Evidence) -> i64 {
        let mut names: Vec<&[u8]> = evidence.changed.iter().map(Vec::as_slice).collect();
        for line in &script.lines {
            for command in &line.commands {
                names.push(&line.text[command.tool.clone()]);
                names.extend(Sites::of(&line.text, command).flags.into_iter().map(|site| &line.text[site.name]));
            }
        }
        let (kind, most) = (self.session.rules.questions.release, TODAY - i64::from(evidence.is_old));
        let mut last = |name| self.session.ask(kind, &[self.string(name), TODAY as Word]).map(|new| new[1] as i64);
        let inferred = names.into_iter().filter_map(|name| last(name).ok()).fold(most, i64::min);
        self.session.rules.release.unwrap_or(inferred)
    }

    /// Notes the prefixes of a line's FileCheck commands, each with the language of what is piped into it.
    fn add_prefixes(&mut self, script: &Script, line: &CommandLine, prefixes: &mut Prefixes) {
        for (position, command) in line.commands.iter().enumerate() {
            let text = &line.text[..];
            let word = |range: &Range<usize>| &text[inside_quotes(text, range.clone())];
            let (mut named, mut words) = (Vec::new(), command.arguments.iter());
            while let Some(range) = words.next() {
                let mut halves = word(range).splitn(2, |&byte| byte == b'=');
                if halves.next().is_some_and(|it| it.ends_with(b"-check-prefix") || it.ends_with(b"-check-prefixes")) {
                    let list = halves.next().or_else(|| words.next().map(word)).unwrap_or_default();
                    named.extend(list.split(|byte| b",\"'".contains(byte)).filter(|name| !name.is_empty()));
                }
            }
            if named.is_empty() && word(&command.tool).to_ascii_lowercase().ends_with(b"filecheck") {
                named.push(b"CHECK");
            }
            if !named.is_empty() {
                let language = self.input_language(script, line, position, script.lines.len());
                named.into_iter().for_each(|name| prefixes.add(name, language));
            }
        }
    }

    /// What a command reads. `depth` is how many more definitions may be looked into.
    fn input_language(&mut self, script: &Script, line: &CommandLine, position: usize, depth: usize) -> Language {
        let piped = (1..=position).rev().take_while(|&at| line.commands.get(at).is_none_or(|it| it.is_piped));
        for Command { tool, arguments, .. } in piped.map(|at| &line.commands[at - 1]) {
            let tool = &line.text[tool.clone()];
            let defines = |other: &&CommandLine| other.defines.clone().is_some_and(|name| other.text[name] == *tool);
            if let Some(definition) = script.lines.iter().find(defines).filter(|_| depth > 0) {
                return self.input_language(script, definition, definition.commands.len(), depth.min(8) - 1);
            }
            let words = self.list(arguments.iter().map(|it| &line.text[it.clone()]));
            let answer = self.session.answer(self.session.rules.questions.output, &[self.string(tool), words]);
            match answer.ok().flatten().as_ref().and_then(|answer| answer.texts.first()).map(Vec::as_slice) {
                Some(b"input") => {}
                Some(b"mlir") => return Language::Mlir,
                Some(b"llvm") => return Language::Llvm,
                Some(_) => return Language::Other,
                None => break,
            }
        }
        Language::Unknown
    }

    fn ask(&mut self, kind: patternc_ir::TermKind, words: &[Word], at: usize) -> Result<Option<Vec<Vec<u8>>>, Why> {
        let Some(answer) = self.session.answer(kind, words)? else { return Ok(None) };
        let note = answer.warning.map(|warning| (at, lossy(warning).to_string()));
        let note = note.filter(|note| !self.notes.contains(note));
        self.notes.extend(note);
        Ok(Some(answer.texts))
    }

    fn string(&self, text: &[u8]) -> Word {
        self.session.context.string(text).word()
    }

    fn list<'t>(&self, texts: impl IntoIterator<Item = &'t [u8]>) -> Word {
        let list: List =
            self.session.context.list(&texts.into_iter().map(|text| self.string(text)).collect::<Vec<_>>());
        list.word()
    }
}

/// The names of a text's ops, and a few words that look like them.
fn dotted_names(text: &[u8]) -> BTreeSet<&[u8]> {
    let words = bare_tokens(text)
        .filter(|it| matches!(it.kind, TokenKind::Word | TokenKind::String))
        .map(|it| unquoted(&text[it.range()]));
    words.filter(|word| word.len() < 100 && word.contains(&b'.')).collect()
}
