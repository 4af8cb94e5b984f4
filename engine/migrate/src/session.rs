//! The state of one thread's work on one file.

use patternc_ir::Context;
use patternc_ir::fault::Fault;
use patternc_rewrite::machine::Machine;
use patternc_text::Reader;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Migration;
use super::checks::Earlier;
use super::file::Evidence;
use super::names::{NameKey, Named};
use super::outline::{Outline, Place, Role, Statement};
use super::plans::{Plans, Template};
use super::scanner::{Extent, scan};
use super::shapes::Shapes;
use super::terms::Respelled;
use super::tokens::{Token, token, tokens};

/// What a session makes along the way. It outlives the session, so that it can be borrowed like the file's own text.
pub struct Store {
    context: Context,
    texts: boxcar::Vec<Vec<u8>>,
    pub templates: boxcar::Vec<Template>,
}

pub struct Session<'a> {
    pub rules: &'a Migration,
    pub source: &'a [u8],
    pub store: &'a Store,
    pub context: &'a Context,
    pub machine: Machine<'a>,
    /// For the type rules that look up symbols.
    pub among_symbols: Machine<'a>,
    /// Reads old forms as well as today's.
    pub old: Reader<'a>,
    /// While FileCheck lines are migrated: the file, and the part of it that the line at hand is in.
    pub file: Option<Place<'a, 'a>>,
    /// And what its code has shown, and the lines before.
    pub evidence: Option<&'a Evidence>,
    pub earlier: Earlier<'a>,

    /// What has been met since the last edits were decided. See [`super::edits::Reports`].
    pub changed: FxHashSet<&'a [u8]>,
    pub undeclared: FxHashSet<&'a [u8]>,

    /// The aliases that have been defined so far, and those of them that have lost a pointee.
    pub aliases: FxHashSet<&'a [u8]>,
    pub lossy_aliases: FxHashSet<&'a [u8]>,
    /// How many statements of the file have been searched for aliases.
    searched: usize,
    /// The aliases that the rules for the statement at hand ask for, each with its part of the file.
    pub definitions: Vec<(usize, &'a [u8])>,
    /// And the arguments that they add to its first region, each as `%name: type`.
    pub new_arguments: Vec<Vec<u8>>,

    /// For the names of the values that rules add.
    pub first_free_number: Option<usize>,
    pub added_values: usize,

    /// What has been worked out before.
    shapes: Shapes,
    pub plans: Plans<'a>,
    pub dialect_names: FxHashMap<&'a [u8], &'a [u8]>,
    pub op_names: FxHashMap<NameKey<'a>, Named<'a>>,
    pub respelled: FxHashMap<&'a [u8], Respelled<'a>>,
    /// More was asked about what is around the op at hand, so its text does not settle what becomes of it.
    pub has_looked_around: bool,
}

impl Store {
    pub fn new(rules: &Migration) -> Self {
        let mut context = patternc_text::new_context(rules.rulebook.clone());
        context.keeps_spelling = true;
        Self { context, texts: boxcar::Vec::new(), templates: boxcar::Vec::new() }
    }
}

impl<'a> Session<'a> {
    pub fn new(rules: &'a Migration, source: &'a [u8], store: &'a Store) -> Self {
        Self {
            rules,
            source,
            store,
            context: &store.context,
            machine: rules.machine(&store.context),
            among_symbols: rules.machine(&store.context),
            old: Reader::for_fragments(&store.context, true),
            file: None,
            evidence: None,
            earlier: Earlier::default(),
            changed: FxHashSet::default(),
            undeclared: FxHashSet::default(),
            aliases: FxHashSet::default(),
            lossy_aliases: FxHashSet::default(),
            searched: 0,
            definitions: Vec::new(),
            new_arguments: Vec::new(),
            first_free_number: None,
            added_values: 0,
            shapes: Shapes::default(),
            plans: Plans::default(),
            dialect_names: FxHashMap::default(),
            op_names: FxHashMap::default(),
            respelled: FxHashMap::default(),
            has_looked_around: false,
        }
    }

    pub fn is_in_check_line(&self) -> bool {
        self.file.is_some()
    }

    pub fn keep(&self, text: Vec<u8>) -> &'a [u8] {
        &self.store.texts[self.store.texts.push(text)]
    }

    /// The outline of a text from `start` on. Its shapes mean something to this session alone.
    pub fn outline(
        &mut self,
        text: &'a [u8],
        start: usize,
        extent: Extent,
        outer: Option<Place<'a, 'a>>,
    ) -> Result<Outline<'a>, Box<Fault>> {
        let mut shapes = std::mem::take(&mut self.shapes);
        let wanted = (extent != Extent::Fragment).then_some(&mut shapes);
        let outline = scan(text, start, extent, &mut |name| self.known_op(name), wanted);
        self.shapes = shapes;
        let mut outline = Outline { outer, ..outline? };
        outline.list_symbols();
        Ok(outline)
    }

    /// Defines the aliases that the file has before a position. The position must never go back past one.
    pub fn reach(&mut self, file: &Outline<'a>, position: usize) {
        let statements = file.statements[self.searched..].iter().take_while(|statement| statement.start < position);
        for statement in statements {
            self.searched += 1;
            if statement.role == Role::Alias {
                self.define_alias(file.text, statement);
            }
        }
    }

    pub fn define_alias(&mut self, text: &'a [u8], statement: &Statement) {
        let Some((_, start)) = alias_parts(text, statement) else { return };
        let (name, definition) = (&text[statement.name.clone()], &text[start.start..statement.end]);
        if definition.starts_with(b"loc(") {
            return;
        }
        // What was found out about a text with this name in it no longer holds.
        self.plans.forget();
        self.respelled = Default::default();
        self.aliases.insert(name);
        self.lossy_aliases.remove(name);
        // One that cannot be read matters only where a rule needs it, and is reported there.
        let renamed = self.with_new_dialects(definition).unwrap_or(definition);
        _ = self.old.lone_alias(self.keep([name, b" = ", renamed].concat()));
        if self.respell(definition).is_ok_and(|new| new.is_lossy) {
            self.lossy_aliases.insert(name);
        }
    }
}

/// The first token after an alias's `=`, and the first of its definition. They differ in `!name = type ...`.
pub fn alias_parts(text: &[u8], statement: &Statement) -> Option<(Token, Token)> {
    let text = &text[..statement.end];
    let first = tokens(text, statement.name.end).nth(1)?;
    Some((first, token(text, first.end).filter(|_| &text[first.range()] == b"type").unwrap_or(first)))
}
