//! Ops, blocks and regions.

use patternc_ir::fault::Fault;
use patternc_ir::{Block, List, OpKind, Region, TermKind, Type, Value};
use patternc_schema::Traits;
use patternc_schema::diagnostic::counted;
use smallvec::SmallVec;

use super::{Argument, Draft, MAX_NESTING, Reader, TrailingLocation, custom};
use crate::Result;
use crate::lexer::END;

/// What the op around the cursor means for the ops directly inside it.
#[derive(Clone, Copy)]
pub struct Place {
    pub default_dialect: Option<&'static str>,
    /// Every op around the cursor is a symbol table, so the ops here can be cut into units.
    pub may_cut: bool,
    pub depth: u32,
}

impl Place {
    pub const TOP: Self = Self { default_dialect: None, may_cut: true, depth: 0 };
}

impl Reader<'_> {
    /// Reads `{ ... }` for the op being drafted. The caller adds it to the draft.
    ///
    /// With `arguments` the entry block has them, and no label. Without any, `{}` is a region with no block.
    pub fn region(&mut self, draft: &Draft, arguments: &[Argument]) -> Result<Region> {
        let default_dialect = self.context.op_def(draft.kind).and_then(|def| def.default_dialect);
        self.region_with(draft, arguments, default_dialect)
    }

    /// Reads one op, or skims over a run of them, onto the end of a block.
    #[inline]
    pub(super) fn op(&mut self, block: Block) -> Result<()> {
        if self.place.may_cut && self.skim_unit(block) {
            return Ok(());
        }
        if self.repeat(block)? { Ok(()) } else { self.new_op(block) }
    }

    #[inline(never)]
    fn new_op(&mut self, block: Block) -> Result<()> {
        let mut draft = self.spare_drafts.pop().unwrap_or_default();
        draft.result_names.clear();
        draft.clear_parts();
        if self.peek() == b'%' {
            self.result_names(&mut draft)?;
        }
        draft.loc = self.loc();
        if self.peek() == b'"' { self.generic_op(&mut draft) } else { self.custom_op(&mut draft) }?;
        let location = self.trailing_location()?;
        self.note_location(draft.loc, location);
        let op = self.create(&mut draft)?;
        self.body.append_op(block, op);
        if let Some(&(first_name, _)) = draft.result_names.first() {
            let (named, results) = (draft.named_results(), self.body.results(op).len());
            if named != results {
                let message = format!("has {}, but is given names for {named}", counted(results, "result"));
                return Err(self.op_fault(&draft, first_name.at, message));
            }
            let mut next = self.body.results(op).next().unwrap_or_default();
            for &(name, count) in &draft.result_names {
                self.define(name, next, count)?;
                next = Value(next.0 + count);
            }
        }
        if location == TrailingLocation::Absent {
            self.note_repeat(&draft, op);
        }
        self.spare_drafts.push(draft);
        Ok(())
    }

    /// The declared op that a bare name means here.
    #[inline]
    pub(super) fn declared_op(&self, name: &[u8]) -> Option<OpKind> {
        let registry = &self.context.registry;
        registry.op_named(name).or_else(|| {
            let mut dialects = self.place.default_dialect.into_iter().chain(["builtin"]);
            dialects.find_map(|dialect| {
                let mut full = SmallVec::<[u8; 64]>::from_slice(dialect.as_bytes());
                full.push(b'.');
                full.extend_from_slice(name);
                registry.op_named(&full).filter(|_| !name.contains(&b'.'))
            })
        })
    }

    #[inline]
    fn result_names(&mut self, draft: &mut Draft) -> Result<()> {
        loop {
            let name = self.new_name()?;
            let mut count = 1;
            if self.eat(b':') {
                let (at, written) = (self.loc(), self.integer()?);
                let positive = u32::try_from(written).ok().filter(|&count| count > 0);
                count = positive.ok_or_else(|| Fault::new(at, format!("a name cannot stand for {written} results")))?;
            }
            draft.result_names.push((name, count));
            if !self.eat(b',') {
                return self.expect(b'=');
            }
        }
    }

    #[inline]
    fn custom_op(&mut self, draft: &mut Draft) -> Result<()> {
        let (context, name) = (self.context, self.peek_word());
        let declared = self.declared_op(name).and_then(|kind| Some((kind, context.registry.op(kind)?)));
        let Some((kind, info)) = declared else { return Err(self.unknown_op(name)) };
        draft.kind = kind;
        if info.def.format.is_none() {
            let fault = self.op_fault(draft, draft.loc, "has no custom form");
            return Err(
                fault.help(format!("write it in the generic form: `\"{}\"(...) : (...) -> ...`", info.def.name))
            );
        }
        self.advance(name.len());
        custom::read_op(self, draft, info)
    }

    fn generic_op(&mut self, draft: &mut Draft) -> Result<()> {
        let name = self.string()?;
        draft.kind = self.context.op_kind(&name);
        if draft.kind.is_undeclared() && (name.is_empty() || memchr::memchr(0, &name).is_some()) {
            return Err(Fault::new(draft.loc, "an op's name cannot be empty or hold a zero byte"));
        }
        self.generic_parts(draft)
    }

    /// Reads what follows the name of an op in the generic form.
    pub(super) fn generic_parts(&mut self, draft: &mut Draft) -> Result<()> {
        self.list(b'(', b')', |this| this.operand().map(|operand| draft.uses.push(operand)))?;
        if self.peek() == b'[' {
            let at = self.loc();
            self.list(b'[', b']', |this| this.successor().map(|block| draft.successors.push(block)))?;
            if draft.successors.is_empty() {
                return Err(Fault::new(at, "a list of successors cannot be empty"));
            }
        }
        if self.peek() == b'<' {
            self.op_properties(draft)?;
        }
        if self.eat(b'(') {
            let own = self.context.op_def(draft.kind).and_then(|def| def.default_dialect);
            while draft.regions.is_empty() || self.eat(b',') {
                let region = self.region_with(draft, &[], own.or(self.place.default_dialect))?;
                draft.regions.push(region);
            }
            self.expect(b')')?;
        }
        if self.peek() == b'{' {
            self.op_attributes(draft)?;
        }
        self.expect(b':')?;
        self.signature(draft)?;
        self.require_segments(draft)?;
        self.take_defaults(draft)
    }

    /// Reads the op's function type, and resolves its operands against it.
    fn signature(&mut self, draft: &mut Draft) -> Result<()> {
        let (context, at, types) = (self.context, self.loc(), &mut draft.result_types);
        let inputs;
        if self.peek() == b'(' {
            self.types_in_parentheses(|ty| types.push(ty))?;
            inputs = types.len();
            self.expect_punctuation(b"->")?;
            self.result_types(|ty| types.push(ty))?;
        } else {
            let ty = self.ty()?;
            let Some(lists) = context.parameters::<2>(ty, TermKind::FUNCTION) else {
                return Err(Fault::new(at, format!("expected a function type, found `{}`", context.show(ty))));
            };
            let lists = lists.map(|list| context.words(List::from_word(list)));
            inputs = lists[0].len();
            types.extend(lists.into_iter().flatten().map(|&ty| Type::from_word(ty)));
        }
        if inputs != draft.uses.len() {
            let message = format!("has {}, but its type lists {inputs}", counted(draft.uses.len(), "operand"));
            return Err(self.op_fault(draft, at, message));
        }
        for (&operand, ty) in draft.uses.iter().zip(draft.result_types.drain(..inputs)) {
            draft.operands.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    fn region_with(
        &mut self,
        draft: &Draft,
        arguments: &[Argument],
        default_dialect: Option<&'static str>,
    ) -> Result<Region> {
        if self.reads_fragments {
            return self.skip_region();
        } else if self.skips_regions {
            return self.hollow_region(!arguments.is_empty());
        }
        let (open, outer, traits) = (self.loc(), self.place, self.context.traits(draft.kind));
        self.expect(b'{')?;
        if outer.depth >= MAX_NESTING {
            return Err(Fault::new(open, format!("regions are nested more than {MAX_NESTING} deep")));
        }
        let may_cut = outer.may_cut && traits.has(Traits::SYMBOL_TABLE);
        self.place = Place { default_dialect, may_cut, depth: outer.depth + 1 };
        let (region, outer_scope) = (self.body.new_region(), self.open_scope(traits.has(Traits::ISOLATED)));

        let mut block = Block::NONE;
        if !arguments.is_empty() || !matches!(self.peek(), b'^' | b'}') {
            if self.peek() == b'^' {
                return Err(self.fault("this entry block cannot have a label, since the op names its arguments"));
            }
            block = self.body.new_block();
            self.body.append_block(region, block);
            arguments.iter().try_for_each(|argument| self.define_argument(block, argument))?;
        }
        loop {
            match self.peek() {
                b'}' => break,
                b'^' => block = self.block_header(region)?,
                END => return Err(self.expected("`}`").related(open, "the region starts here")),
                _ => self.op(block)?,
            }
        }
        self.advance(1);
        self.place = outer;
        self.close_scope(outer_scope).map(|()| region)
    }

    fn block_header(&mut self, region: Region) -> Result<Block> {
        let block = self.block_label()?;
        self.body.append_block(region, block);
        if self.peek() == b'(' {
            self.list(b'(', b')', |this| {
                let argument = this.argument(false)?;
                this.define_argument(block, &argument)
            })?;
        }
        self.expect(b':').map(|()| block)
    }
}
