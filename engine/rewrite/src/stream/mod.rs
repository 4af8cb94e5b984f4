//! Takes each unit from its text through every stage to its text again, so that the module is never in memory whole.
//!
//! A stage sees the symbols as the stages before it left them in *all* units, which is not known yet. So every stage is
//! shown the symbols of the input, and what it asks of them is noted. Afterwards the stages run as usual on what is left
//! of the module: its root, and the headers of each unit as that stage left them. Each guess is then compared with the
//! truth. If one was wrong, or anything at all fails, the caller starts again with the whole module, and so finds the
//! same faults in the same order as ever.

mod unit;

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use patternc_ir::cache::{Switch, threshold};
use patternc_ir::fault::Fault;
use patternc_ir::symbols::Symbols;
use patternc_ir::{Block, Body, Loc, Module, Str};
use patternc_text::{self as text, PrintOptions, Source};

use self::unit::{Course, Finished, Passage, Passed};
use crate::bodies::on_each_body;
use crate::driver::{Stage, run_rest};
use crate::machine::Machine;
use crate::machine::library::Rulebook;
use crate::rewriter::Additions;
use crate::verify::{Valid, passes_alone, verify, verify_body, verify_root};

/// A smaller module takes little memory, and is done a tenth sooner whole: its symbols are read and its text is written once.
const MIN_BYTES: usize = 8 << 20;
/// What is noted of a smaller unit takes more room than the unit.
const MIN_STREAMED_BYTES: usize = 1 << 10;
/// A larger unit is one huge function. It is kept, since it is then held only once, and printed on all threads.
const MAX_STREAMED_BYTES: usize = 1 << 19;

/// Where text waits until the whole module is known to be valid.
pub trait Spool: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> Spool for T {}

/// A module that has been rewritten and verified, and most of whose text is waiting in a spool.
pub struct Streamed {
    module: Module,
    /// Where each unit's text is, if it has been printed.
    texts: Vec<Option<Range<u64>>>,
    spool: Mutex<Box<dyn Spool>>,
}

impl Streamed {
    pub fn print(&self, options: PrintOptions, source: &Source, out: &mut (dyn Write + Send)) -> io::Result<()> {
        let read = |range: &Range<u64>| {
            let mut text = vec![0; (range.end - range.start) as usize];
            let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
            spool.seek(SeekFrom::Start(range.start))?;
            spool.read_exact(&mut text).map(|()| text)
        };
        text::print_with(&self.module, options, source, &|unit| self.texts.get(unit)?.as_ref().map(read), out)
    }
}

/// Reads `source[range]`, verifies it, runs the stages and verifies the result. `None` if that cannot be done this way.
pub fn stream(
    rulebook: &Arc<Rulebook>,
    (source, range): (&[u8], Range<usize>),
    stages: &[&Stage],
    options: PrintOptions,
    mut spool: Box<dyn Spool>,
) -> Option<Streamed> {
    let sees_whole_module = stages.iter().any(|stage| stage.setting.sees_whole_module());
    if !Switch::Stream.is_on() || range.len() < threshold(MIN_BYTES) || sees_whole_module || options.debug_info {
        return None;
    }
    let outline = text::SkimmedModule::read(rulebook.clone(), source, range.clone()).ok()?;
    let is_worth_it = |size: &usize| (threshold(MIN_STREAMED_BYTES)..=MAX_STREAMED_BYTES).contains(size);
    if outline.unread.sizes().filter(is_worth_it).sum::<usize>() < range.len() / 2 {
        return unstreamed(rulebook, outline, stages).map(|module| Streamed {
            module,
            texts: Vec::new(),
            spool: spool.into(),
        });
    }
    let (mut module, mut unread) = outline.skeleton().ok()?;
    let mut symbols = Symbols::take(&mut module).ok()?;
    verify_root(rulebook, &mut module, &symbols).ok()?;
    let mut places = text::unit_places(&module, options.generic);
    places
        .iter_mut()
        .zip(unread.sizes())
        .filter(|entry| entry.1 > MAX_STREAMED_BYTES)
        .for_each(|entry| *entry.0 = None);

    symbols.locations = std::mem::take(&mut module.locations);
    let (is_generic, has_ended) = (options.generic, AtomicBool::new(false));
    let course =
        Course { rulebook, skeleton: &module, symbols: &symbols, stages, places: &places, is_generic, has_ended };
    let visitor = || {
        let mut passage = Passage::new(&course);
        move |unit, part| passage.pass(unit, part)
    };
    let (mut passed, mut texts, mut end) = (Vec::new(), Vec::new(), 0);
    let take = |_, (unit, text): (Passed, Vec<u8>)| {
        let start = end;
        end += text.len() as u64;
        texts.push(unit.kept.is_none().then_some(start..end));
        passed.push(unit);
        spool.write_all(&text).map_err(|error| Fault::new(Loc(0), error.to_string()))
    };
    unread.visit(&module, visitor, take).ok()?;
    module.locations = std::mem::take(&mut symbols.locations);

    let mut module = unread.finish(module);
    let mut finished = Vec::new();
    for (unit, Passed { kept, done, locations }) in module.units.iter_mut().zip(passed) {
        module.locations.extend(locations);
        finished.push(kept.map(|body| *unit = body).is_none().then_some(done));
    }
    module.symbols = Some(symbols.clone());
    catch_up(rulebook, &mut module, stages, &symbols, finished)?;
    let mut both = places.into_iter().zip(text::unit_places(&module, options.generic));
    let is_in_place = both.all(|(guess, truth)| guess.is_none() || guess == truth);
    is_in_place.then(|| Streamed { module, texts, spool: Mutex::new(spool) })
}

/// Most of the module is in huge functions, in tiny modules or in its root, so all its units are kept.
fn unstreamed(rulebook: &Rulebook, outline: text::SkimmedModule, stages: &[&Stage]) -> Option<Module> {
    let mut module = outline.whole().ok()?;
    verify(rulebook, &mut module).ok()?;
    let finished = module.units.iter().map(|_| None).collect();
    catch_up(rulebook, &mut module, stages, &Symbols::default(), finished).map(|()| module)
}

/// Runs the stages on the root and on the units that were kept, and checks what was guessed for the others.
fn catch_up(
    rulebook: &Rulebook,
    module: &mut Module,
    stages: &[&Stage],
    guess: &Symbols,
    mut finished: Vec<Option<Finished>>,
) -> Option<()> {
    let mut is_stale = false;
    let mut check_guesses = |module: &mut Module, finished: &[Option<Finished>], stage: usize| {
        is_stale |= module.symbols.is_none();
        let truth = Symbols::take(module).ok()?;
        let mut asked: Vec<_> = finished.iter().flatten().flat_map(|unit| unit.questions(stage)).collect();
        // All units ask the same of the tables' ops, and there may be many of both.
        let asks_of_tables = asked.iter().any(|question| question.1.is_none());
        asked.retain(|question| question.1.is_some());
        asked.extend(asks_of_tables.then_some((Block::NONE, Str::NONE)));
        let holds = |&(table, name): &_| guess.agrees_with(&truth, table, name);
        let has_guessed = finished.iter().any(Option::is_some);
        let were_right = !is_stale || !has_guessed || (guess.nests_like(&truth) && asked.iter().all(holds));
        were_right.then(|| module.symbols = Some(truth))
    };
    for (position, stage) in stages.iter().enumerate() {
        check_guesses(module, &finished, position)?;
        let outcome = |(unit, body): (&mut Option<Finished>, &mut Body)| {
            let changed = unit.as_mut()?.take_change(position);
            Some(changed.map_or_else(Additions::default, |(headers, additions)| {
                *body = headers;
                additions
            }))
        };
        let done = finished.iter_mut().zip(&mut module.units).map(outcome).collect();
        run_rest(rulebook, module, stage, None, done).ok()?;
    }
    if stages.is_empty() {
        return Some(());
    }
    check_guesses(module, &finished, stages.len())?;
    let terms = finished.iter_mut().flatten().flat_map(|unit| std::mem::take(&mut unit.terms));
    text::keep_used_aliases(module, terms.collect());
    verify_rest(rulebook, module, &finished).then_some(())
}

/// Verifies the root, the units that were kept, and the postponed ops of the others.
fn verify_rest(rulebook: &Rulebook, module: &mut Module, finished: &[Option<Finished>]) -> bool {
    let Ok(symbols) = Symbols::take(module) else { return false };
    let state = |context| (Machine::new(context, rulebook), Valid::default(), Body::default());
    let verdicts = on_each_body(module, state, |(machine, valid, scratch), body, unit| {
        let Some(Finished { postponed: (arena, ops), .. }) = unit.and_then(|unit| finished[unit].as_ref()) else {
            return machine.work_on(body, &symbols, unit, |machine| verify_body(machine, valid)).0.is_ok();
        };
        scratch.copy_from(arena);
        let pass = |machine: &mut Machine| ops.iter().all(|&op| passes_alone(machine, op));
        machine.work_on(scratch, &symbols, unit, pass).0
    });
    verdicts.into_iter().all(|is_valid| is_valid)
}
