//! A session's outlines, and the aliases that it has passed in the file's.

use patternc_ir::fault::Fault;

use crate::outline::{RegionAt, Statement, StatementKind, TextOutline, alias_parts};
use crate::scanner::{Extent, scan};
use crate::session::Session;
use crate::why::Why;

impl<'a> Session<'a> {
    /// The outline of a text from `start` on. Its shapes mean something to this session alone.
    pub fn outline(
        &mut self,
        text: &'a [u8],
        start: usize,
        extent: Extent,
        outer: Option<RegionAt<'a, 'a>>,
    ) -> Result<TextOutline<'a>, Box<Fault>> {
        let mut shapes = std::mem::take(&mut self.shapes);
        let wanted = (extent != Extent::Fragment).then_some(&mut shapes);
        let outline = scan(text, start, extent, &mut |name| self.known_op(name), wanted);
        self.shapes = shapes;
        let mut outline = TextOutline { outer, ..outline? };
        outline.list_symbols();
        Ok(outline)
    }

    pub fn outline_of(&mut self, line: &'a [u8]) -> Result<TextOutline<'a>, Why> {
        self.outline(line, 0, Extent::Fragment, self.file).map_err(|fault| fault.message.into())
    }

    /// Defines the aliases that the file has before a position. The position must never go back past one.
    pub fn reach(&mut self, file: &TextOutline<'a>, position: usize) {
        let statements = file.statements[self.searched..].iter().take_while(|statement| statement.start < position);
        for statement in statements {
            self.searched += 1;
            if statement.role == StatementKind::Alias {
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
