//! The parts of an op while it is being read.

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Block, List, Loc, NewOp, Op, OpKind, Region, Slots, TermKind, Type, Value, Word, group_range};
use patternc_schema::{AttributeKind, EnumDef, MAX_ATTRIBUTES, OpDef, Scalar, Traits};

use super::attributes::{DictionaryEntry, given_twice};
use super::{Reader, Use, custom};
use crate::Result;
use crate::slots::decode_attribute;

/// Drafts are reused, so their vectors stop allocating after the first few ops.
pub struct Draft {
    pub kind: OpKind,
    pub loc: Loc,
    pub operands: Vec<Value>,
    /// The size of each operand group. An op that has segments needs them, here or from `operandSegmentSizes`.
    pub segments: Vec<u32>,
    pub result_types: Vec<Type>,
    pub successors: Vec<Block>,
    pub regions: Vec<Region>,
    /// The attributes that are not declared.
    pub attributes: Vec<DictionaryEntry>,
    /// Room for operands that are not resolved yet. It means nothing to the op.
    pub uses: Vec<Use>,
    /// The same text would mean another op if two of its names were one.
    pub joins_equal_names: bool,

    /// The names before the `=`, each with the number of results that it stands for.
    pub(super) result_names: Vec<(Use, u32)>,
    /// An undeclared op's `<...>`.
    pub(super) opaque_properties: Attr,
    pub(super) properties: Vec<DictionaryEntry>,
    written_segments: Option<(List, Loc)>,
    /// The slots that were set, and those of them that hold something.
    given: u64,
    mask: u64,
    words: [Word; MAX_ATTRIBUTES],
}

impl Draft {
    /// Stores a declared attribute. Optional flags of which none is set stay absent.
    #[inline]
    pub fn set_slot(&mut self, def: &OpDef, slot: usize, word: Word) {
        let attribute = &def.attributes[slot];
        let is_absent = word == 0
            && attribute.optional
            && matches!(attribute.kind, AttributeKind::Enum(EnumDef { flags: true, .. }));
        self.given |= 1 << slot;
        self.mask = self.mask & !(1 << slot) | u64::from(!is_absent) << slot;
        self.words[slot] = word;
    }

    #[inline]
    pub fn slot(&self, slot: usize) -> Option<Word> {
        (self.mask >> slot & 1 != 0).then(|| self.words[slot])
    }

    /// How many results the names before the `=` stand for. Zero means that there are no names.
    pub fn named_results(&self) -> usize {
        self.result_names.iter().map(|name| name.1 as usize).sum()
    }

    /// Forgets all that was read after the op's name.
    #[inline]
    pub fn clear_parts(&mut self) {
        self.operands.clear();
        self.segments.clear();
        self.result_types.clear();
        self.successors.clear();
        self.regions.clear();
        self.attributes.clear();
        self.uses.clear();
        self.joins_equal_names = false;
        self.properties.clear();
        (self.opaque_properties, self.written_segments, self.given, self.mask) = (Attr::NONE, None, 0, 0);
    }
}

impl Default for Draft {
    fn default() -> Self {
        Self {
            kind: OpKind::NONE,
            loc: Loc::default(),
            operands: Vec::new(),
            segments: Vec::new(),
            result_types: Vec::new(),
            successors: Vec::new(),
            regions: Vec::new(),
            attributes: Vec::new(),
            uses: Vec::new(),
            joins_equal_names: false,
            result_names: Vec::new(),
            opaque_properties: Attr::NONE,
            properties: Vec::new(),
            written_segments: None,
            given: 0,
            mask: 0,
            words: [0; MAX_ATTRIBUTES],
        }
    }
}

impl Reader<'_> {
    /// Reads `{name = value, ...}`. Declared attributes go to their slots, and may be set only once.
    pub fn op_attributes(&mut self, draft: &mut Draft) -> Result<()> {
        self.entries(|this, name, value, at| this.add_attribute(draft, name, value, at))
    }

    /// Adds an attribute as if it stood at `at` in the op's dictionary.
    pub fn add_attribute(&self, draft: &mut Draft, name: &[u8], value: Attr, at: Loc) -> Result<()> {
        if !self.take_declared(draft, name, value, at)? {
            draft.attributes.push((self.context.string(name), value, at));
        }
        Ok(())
    }

    /// Reads `<...>`.
    pub fn op_properties(&mut self, draft: &mut Draft) -> Result<()> {
        self.expect(b'<')?;
        let add = |this: &mut Self, draft: &mut Draft, name: &[u8], value, at| {
            if !this.take_declared(draft, name, value, at)? {
                draft.properties.push((this.context.string(name), value, at));
            }
            Ok(())
        };
        if draft.kind.is_undeclared() {
            draft.opaque_properties = self.attribute()?;
        } else if self.peek() == b'{' {
            self.entries(|this, name, value, at| add(this, draft, name, value, at))?;
        } else {
            let (context, at, dictionary) = (self.context, self.loc(), self.attribute()?);
            if context.kind(dictionary) != TermKind::DICTIONARY {
                return Err(self.op_fault(draft, at, "needs a dictionary for its properties"));
            }
            context
                .entries(dictionary)
                .try_for_each(|(name, value)| add(self, draft, context.text(name), value, at))?;
        }
        self.expect(b'>')
    }

    /// Creates the op, in no block yet.
    #[inline]
    pub fn create(&mut self, draft: &mut Draft) -> Result<Op> {
        if let Some((sizes, at)) = draft.written_segments {
            self.take_segments(draft, sizes, at)?;
        }
        let attributes = self.dictionary_or_none(&mut draft.attributes)?;
        let properties = self.dictionary_or_none(&mut draft.properties)?.some().unwrap_or(draft.opaque_properties);
        let (mut left, mut count) = (draft.mask, 0);
        while left != 0 {
            draft.words[count] = draft.words[left.trailing_zeros() as usize];
            (left, count) = (left & (left - 1), count + 1);
        }
        Ok(self.body.new_op(&NewOp {
            kind: draft.kind,
            loc: draft.loc,
            operands: &draft.operands,
            segments: &draft.segments,
            result_types: &draft.result_types,
            slots: Slots { mask: draft.mask, words: &draft.words[..count] },
            attributes,
            properties,
            successors: &draft.successors,
            regions: &draft.regions,
        }))
    }

    /// "`the.op` ..."
    #[cold]
    pub fn op_fault(&self, draft: &Draft, at: Loc, message: impl AsRef<str>) -> Box<Fault> {
        Fault::new(at, format!("`{}` {}", crate::lexer::lossy(self.context.op_name(draft.kind)), message.as_ref()))
    }

    /// Refuses an op in the generic form that leaves it open where its operand groups start.
    pub(super) fn require_segments(&self, draft: &mut Draft) -> Result<()> {
        match self.context.op_def(draft.kind) {
            Some(def) if def.traits.has(Traits::SAME_SIZES) && def.has_segments() => {
                let total = draft.operands.len();
                let sizes = (0..def.operands.len()).map(|group| group_range(def.operands, &[], total, group).len());
                draft.segments.extend(sizes.map(|size| size as u32));
                if draft.segments.iter().sum::<u32>() as usize == total {
                    return Ok(());
                }
                Err(self.op_fault(draft, draft.loc, format!("cannot share {total} operands equally among its groups")))
            }
            Some(def) if draft.written_segments.is_none() && def.has_segments() => {
                let groups: Vec<_> = def.operands.iter().map(|group| group.name).collect();
                let fault = self.op_fault(draft, draft.loc, "needs the attribute `operandSegmentSizes`");
                Err(fault.help(format!("give the number of operands in each of its groups: {}", groups.join(", "))))
            }
            _ => Ok(()),
        }
    }

    /// Gives an op in the generic form the attributes that have defaults.
    #[inline]
    pub(super) fn take_defaults(&mut self, draft: &mut Draft) -> Result<()> {
        if let Some(def) = self.context.op_def(draft.kind).filter(|def| !def.defaults.is_empty()) {
            if let Some((sizes, at)) = draft.written_segments {
                self.take_segments(draft, sizes, at)?;
            }
            custom::fill_defaults(self, draft, def);
        }
        Ok(())
    }

    #[inline]
    fn dictionary_or_none(&self, entries: &mut [DictionaryEntry]) -> Result<Attr> {
        if entries.is_empty() { Ok(Attr::NONE) } else { self.make_dictionary(entries) }
    }

    fn take_declared(&self, draft: &mut Draft, name: &[u8], value: Attr, at: Loc) -> Result<bool> {
        let Some(def) = self.context.op_def(draft.kind) else { return Ok(false) };
        let decode = |kind| {
            decode_attribute(self.context, kind, value).map_err(|why| {
                Fault::new(at, format!("the attribute `{}` of `{}` {why}", String::from_utf8_lossy(name), def.name))
            })
        };
        if let Some(slot) = def.attribute(name) {
            if draft.given >> slot & 1 != 0 {
                return Err(given_twice(name, at));
            }
            draft.set_slot(def, slot, decode(&def.attributes[slot].kind)?);
        } else if matches!(name, b"operandSegmentSizes" | b"operand_segment_sizes") && def.has_segments() {
            let sizes = List::from_word(decode(&AttributeKind::Ints(Scalar::Integer(32)))?);
            if let Some((_, first)) = draft.written_segments.replace((sizes, at)) {
                return Err(given_twice(name, at).related(first, "first given here"));
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn take_segments(&self, draft: &mut Draft, sizes: List, at: Loc) -> Result<()> {
        let sizes = self.context.words(sizes);
        let groups = self.context.op_def(draft.kind).map_or(0, |def| def.operands.len());
        let (operands, sum) = (draft.operands.len() as i64, sizes.iter().map(|&size| size as i64).sum::<i64>());
        let problem = if sizes.len() != groups {
            format!("has {groups} operand groups, but `operandSegmentSizes` lists {}", sizes.len())
        } else if sizes.iter().any(|&size| (size as i64) < 0) {
            "has a negative size in `operandSegmentSizes`".into()
        } else if sum != operands {
            format!("has {operands} operands, but `operandSegmentSizes` adds up to {sum}")
        } else if draft.segments.is_empty() {
            draft.segments.extend(sizes.iter().map(|&size| size as u32));
            return Ok(());
        } else if !draft.segments.iter().map(|&size| Word::from(size)).eq(sizes.iter().copied()) {
            "groups its operands otherwise than `operandSegmentSizes` says".into()
        } else {
            return Ok(());
        };
        Err(self.op_fault(draft, at, problem))
    }
}
