//! Reading the directives that stand for several parts of an op at once.

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, List, TermKind, Type, Word};
use patternc_schema::format::{DeclaredFunction, OpItem, SignatureAttributes, Values};
use patternc_schema::{AttributeKind, Scalar};
use smallvec::SmallVec;

use super::op::{IN_TURN, OpReader};
use crate::Result;
use crate::formats::reading::{self, A_VALUE, Expected, Reading};
use crate::formats::vector_of;
use crate::lexer::string_end;
use crate::reader::{Argument, Words, read_attribute};

impl OpReader<'_, '_> {
    pub fn directive(&mut self, item: &OpItem) -> Result<bool> {
        let (context, at, start) = (self.reader.context, self.reader.loc(), self.parts.types.len());
        match *item {
            OpItem::TypeIs(values, scalar) => {
                self.parts.types.push(context.scalar_type(scalar));
                self.end_run(values, start, at, false);
            }
            OpItem::FunctionalType { .. } if !self.at_type() => {
                return self.missed(Expected::Described("a function type"));
            }
            OpItem::FunctionalType { inputs, results, attributes, callee } => {
                self.functional_type(inputs, results, attributes)?;
                callee.into_iter().for_each(|group| self.type_callee(group));
            }
            OpItem::Arguments { region, .. } => self.each_name(|this| this.argument(region, IN_TURN, Type::NONE))?,
            OpItem::Bindings { region, group } => self.each_name(|this| {
                this.argument(region, IN_TURN, Type::NONE)?;
                this.reader.expect(b'=')?;
                this.operand(group, Type::NONE)
            })?,
            OpItem::Signature { .. } if self.reader.peek() != b'(' => return self.missed(Expected::Literal("(")),
            OpItem::Signature { slot, attributes, region, declared } => {
                self.signature(slot, attributes, region, declared)?
            }
            OpItem::Mixed { group, slot, marker } => self.mixed(group, slot, marker as Word)?,
            OpItem::Cases { slot, successor, flag } => self.switch_cases(slot, successor, flag)?,
            OpItem::Argument { .. } if self.reader.peek() != b'%' => return self.missed(A_VALUE),
            OpItem::Argument { region, position, ty } => {
                self.argument(region, position, ty.map_or(Type::NONE, |scalar| context.scalar_type(scalar)))?
            }
            _ => return self.list_directive(item),
        }
        Ok(true)
    }

    /// Reads a number that fits the type, with or without a sign, and gives it as an op stores it.
    pub fn integer(&mut self, scalar: Scalar) -> Result<Word> {
        let (at, number) = (self.reader.loc(), self.reader.integer()?);
        match scalar {
            Scalar::Integer(width @ 2..64) if number >= -1 << (width - 1) && number >> width <= 0 => {
                Ok((number << (64 - width) >> (64 - width)) as Word)
            }
            Scalar::Integer(width @ 2..64) => Err(Fault::new(at, format!("{number} does not fit in `i{width}`"))),
            _ => Ok(number as Word),
        }
    }

    /// Reads a piece of text for each `...`, with commas between them, and then the attribute that they complete.
    pub fn template(&mut self, template: &str) -> Result<Attr> {
        let reader = &mut *self.reader;
        let (at, source) = (reader.loc(), reader.source);
        let is_enclosed = matches!(source[..reader.previous_end()].last(), Some(b'<' | b'(' | b'['));
        let (mut text, holes) = (Vec::new(), template.matches("...").count());
        for (i, piece) in template.split("...").enumerate() {
            text.extend_from_slice(piece.as_bytes());
            if i < holes {
                let is_last = i + 1 == holes;
                let end = hole_end(source, reader.position(), |byte| match byte {
                    b',' => !is_last,
                    b':' | b'{' => !is_enclosed,
                    _ => false,
                });
                text.extend_from_slice(source[reader.position()..end].trim_ascii_end());
                reader.advance_to(end);
                if !is_last {
                    reader.expect(b',')?;
                }
            }
        }
        read_attribute(reader.context, &text).map_err(|fault| Fault::new(at, fault.message))
    }

    fn each_name(&mut self, each: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        reading::separated(self, |this| this.reader.peek() == b'%', each)
    }

    fn argument(&mut self, region: u8, position: u16, ty: Type) -> Result<()> {
        let (name, location) = (self.reader.new_name()?, self.reader.trailing_location()?);
        self.parts.arguments.push((region, position, Argument { name, ty, location, ..Argument::default() }));
        Ok(())
    }

    fn element_of(&self, slot: u8) -> Scalar {
        match self.def.slot(slot).kind {
            AttributeKind::Ints(scalar) => scalar,
            _ => Scalar::Index,
        }
    }

    fn mixed(&mut self, group: u8, slot: u8, marker: Word) -> Result<()> {
        let mut numbers = Words::new();
        let starts = |this: &mut Self| this.reader.peek() == b'%' || this.reader.at_number();
        reading::separated(self, starts, |this| {
            let at = this.reader.loc();
            if this.reader.peek() == b'%' {
                numbers.push(marker);
                return this.operand(group, Type::NONE);
            }
            let written = this.reader.mark();
            let number = this.reader.integer()? as Word;
            this.reader.reset(written);
            if number == marker || this.integer(this.element_of(slot))? != number {
                return Err(Fault::new(at, format!("{} is out of range for a constant here", number as i64)));
            }
            numbers.push(number);
            Ok(())
        })?;
        self.set_list(slot, &numbers);
        Ok(())
    }

    fn functional_type(&mut self, inputs: Values, results: Values, slots: Option<SignatureAttributes>) -> Result<()> {
        let (context, at, start) = (self.reader.context, self.reader.loc(), self.parts.types.len());
        if self.reader.peek() != b'(' {
            let ty = self.reader.ty()?;
            let Some(lists) = context.parameters::<2>(ty, TermKind::FUNCTION) else {
                return Err(Fault::new(at, format!("expected a function type, found `{}`", context.show(ty))));
            };
            for (values, list) in [inputs, results].into_iter().zip(lists) {
                let start = self.parts.types.len();
                self.parts.types.extend(context.words(List::from_word(list)).iter().map(|&ty| Type::from_word(ty)));
                self.end_run(values, start, at, false);
            }
            return Ok(());
        }
        self.attributed_types(slots.map(|slots| slots.arguments))?;
        self.end_run(inputs, start, at, false);
        self.reader.expect_punctuation(b"->")?;
        let (at, start) = (self.reader.loc(), self.parts.types.len());
        self.attributed_types(slots.map(|slots| slots.results))?;
        self.end_run(results, start, at, false);
        Ok(())
    }

    /// Reads one type, or any number in parentheses. With a slot for them, those may each have a dictionary.
    fn attributed_types(&mut self, slot: Option<u8>) -> Result<()> {
        if self.reader.peek() != b'(' {
            return self.ty();
        }
        let mut dictionaries = SmallVec::<[Attr; 8]>::new();
        self.reader.list(b'(', b')', |reader| {
            self.parts.types.push(reader.ty()?);
            if slot.is_some() {
                dictionaries.push(if reader.peek() == b'{' { reader.dictionary()? } else { Attr::NONE });
            }
            Ok(())
        })?;
        if let Some(slot) = slot {
            self.set_dictionaries(slot, &dictionaries);
        }
        Ok(())
    }

    /// As in MLIR, the attribute is absent while all of them are empty.
    pub fn set_dictionaries(&mut self, slot: u8, dictionaries: &[Attr]) {
        let context = self.reader.context;
        if dictionaries.iter().any(|&each| each.is_some() && context.entries(each).next().is_some()) {
            let empty = context.dictionary(&mut Vec::new());
            let all: Words = dictionaries.iter().map(|each| each.some().unwrap_or(empty).word()).collect();
            self.set(slot, context.term(TermKind::ARRAY_ATTR, &[context.list(&all).word()]).word());
        }
    }

    fn signature(
        &mut self,
        slot: u8,
        slots: SignatureAttributes,
        region: u8,
        declared: Option<DeclaredFunction>,
    ) -> Result<()> {
        let (context, at) = (self.reader.context, self.reader.loc());
        let (mut inputs, mut dictionaries) = (Words::new(), SmallVec::<[Attr; 8]>::new());
        let (mut is_variadic, mut are_named) = (false, None);
        self.reader.list(b'(', b')', |reader| {
            if is_variadic {
                return Err(reader.fault("nothing may follow `...`"));
            }
            is_variadic = declared.is_some() && reader.eat_punctuation(b"...");
            if is_variadic {
                return Ok(());
            }
            let (ty, dictionary) = if *are_named.get_or_insert(reader.peek() == b'%') {
                let argument = reader.argument(true)?;
                self.parts.arguments.push((region, IN_TURN, argument));
                (argument.ty, argument.attributes)
            } else {
                let ty = reader.ty()?;
                let dictionary = if reader.peek() == b'{' { reader.dictionary()? } else { Attr::NONE };
                reader.trailing_location().map(|_| (ty, dictionary))?
            };
            inputs.push(ty.word());
            dictionaries.push(dictionary);
            Ok(())
        })?;
        self.set_dictionaries(slots.arguments, &dictionaries);

        let start = self.parts.types.len();
        if self.reader.eat_punctuation(b"->") {
            self.attributed_types(Some(slots.results))?;
        }
        let results: Words = self.parts.types.drain(start..).map(Type::word).collect();
        let inputs = context.list(&inputs).word();
        let Some(declared) = declared else {
            self.set(slot, context.term(TermKind::FUNCTION, &[inputs, context.list(&results).word()]).word());
            return Ok(());
        };
        let kind = |name: &str, parameters| {
            let fits =
                |&kind: &_| context.registry.term(kind).is_some_and(|info| info.def.parameters.len() == parameters);
            let found = context.registry.term_named(true, name.as_bytes()).filter(fits);
            found.ok_or_else(|| self.fault(at, format!("has a wrong format: `{name}` is no type for a signature")))
        };
        let result = match results[..] {
            [] => context.term(kind(declared.void, 0)?, &[]).word(),
            [result] => result,
            _ => return Err(self.fault(at, "can have at most one result")),
        };
        self.set(slot, context.term(kind(declared.name, 3)?, &[result, inputs, is_variadic.into()]).word());
        Ok(())
    }

    fn switch_cases(&mut self, slot: u8, successor: u8, flag: u8) -> Result<()> {
        let context = self.reader.context;
        let (mut values, mut sizes) = (Vec::new(), Words::new());
        if self.reader.at_number() {
            let ty = self.operand_type(flag)?;
            reading::separated(
                self,
                |this| this.reader.at_number(),
                |this| {
                    let (at, value) = (this.reader.loc(), this.reader.attribute_of(ty)?);
                    values.push(
                        context
                            .integer_width(ty)
                            .map(|_| value)
                            .ok_or_else(|| this.fault(at, "needs an integer to switch on"))?,
                    );
                    this.reader.expect(b':')?;
                    this.successor(successor).map(|size| sizes.push(size))
                },
            )?;
            let vector = vector_of(context, sizes.len(), ty);
            self.set(slot, crate::dense::dense_of(context, vector, &values).word());
        }
        if let Some(slot) = self.def.successors[usize::from(successor)].sizes {
            self.set_list(slot, &sizes);
        }
        Ok(())
    }
}

/// Where text ends whose brackets pair up: at a bracket that it did not open, or at a byte outside all of them.
fn hole_end(source: &[u8], mut position: usize, ends: impl Fn(u8) -> bool) -> usize {
    let mut depth = 0;
    while let Some(&byte) = source.get(position) {
        match byte {
            _ if depth == 0 && ends(byte) => break,
            b'-' if source.get(position + 1) == Some(&b'>') => position += 1,
            b'<' | b'(' | b'[' | b'{' => depth += 1,
            b'>' | b')' | b']' | b'}' if depth == 0 => break,
            b'>' | b')' | b']' | b'}' => depth -= 1,
            b'"' => position = string_end(source, position).map_or(position, |end| end - 1),
            _ => {}
        }
        position += 1;
    }
    position
}
