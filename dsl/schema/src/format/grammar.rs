//! Literals, groups and the outline of directives: the grammar that all formats share.

use super::{Alternative, Choice, FormatError, FormatStep, LiteralKind, Repetition};

pub type Parsed<T> = Result<T, FormatError>;

/// An element whose names are not resolved yet.
#[derive(Debug)]
pub struct Unresolved {
    pub offset: usize,
    pub kind: UnresolvedKind,
}

#[derive(Debug)]
pub enum UnresolvedKind {
    Variable(&'static str),
    /// A bare word has no arguments.
    Directive(&'static str, Vec<Unresolved>),
    Text(&'static str),
    Number(i64),
    EmptyList,
    /// `key=$variable`, as an argument.
    Keyed(&'static str, Box<Unresolved>),
}

/// Gives meaning to the variables and directives of one kind of format.
pub trait ItemResolver {
    type Item;

    /// `value` is what follows an `=`.
    fn resolve(&mut self, node: &Unresolved, value: Option<&Unresolved>) -> Parsed<Self::Item>;

    /// The key of a field of a `struct`, and the item for its value.
    fn field(&mut self, node: &Unresolved) -> Parsed<(&'static str, Self::Item)>;

    /// Whether the item has no text.
    fn is_silent(&self, item: &Self::Item) -> bool;

    /// The attributes without which the item cannot be printed.
    fn needs(&self, _item: &Self::Item) -> u64 {
        0
    }
}

pub fn parse<R: ItemResolver>(text: &'static str, resolver: &mut R) -> Parsed<Box<[FormatStep<R::Item>]>> {
    let mut parser = Parser { text, at: 0, depth: 0 };
    let steps = parser.sequence(resolver)?;
    match parser.peek() {
        None => Ok(steps),
        Some(b'|') => parser.fail("alternatives must be in parentheses"),
        Some(_) => parser.fail("this `)` closes no group"),
    }
}

pub fn fail<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(FormatError { offset, message: message.into() })
}

/// Visits every item, in the order of the text.
pub fn each_item<I>(steps: &mut [FormatStep<I>], visit: &mut impl FnMut(&mut I)) {
    for step in steps {
        match step {
            FormatStep::Item { item, .. } => visit(item),
            FormatStep::Choice(choice) => {
                choice.alternatives.iter_mut().for_each(|each| each_item(&mut each.steps, visit))
            }
            _ => {}
        }
    }
}

/// The message for a directive that is not one of `usage`, or has other arguments than it says there.
pub fn misused<T>(offset: usize, name: &str, usage: &[&str]) -> Parsed<T> {
    match usage.iter().find(|usage| usage.split('(').next() == Some(name)) {
        Some(usage) => fail(offset, format!("this directive is written {usage}")),
        None => fail(offset, format!("there is no directive `{name}`; a literal goes in backquotes")),
    }
}

impl Unresolved {
    /// The two sides of `key=value`, where the key may be missing.
    pub fn keyed(&self) -> (Option<&'static str>, &Unresolved) {
        if let UnresolvedKind::Keyed(key, value) = &self.kind { (Some(key), value) } else { (None, self) }
    }

    /// The arguments, if it is this directive.
    pub fn call(&self, directive: &str) -> Option<&[Unresolved]> {
        match &self.kind {
            UnresolvedKind::Directive(name, arguments) if *name == directive => Some(arguments),
            _ => None,
        }
    }

    pub fn text(&self) -> Parsed<&'static str> {
        match self.kind {
            UnresolvedKind::Text(text) => Ok(text),
            _ => fail(self.offset, "expected text in backquotes"),
        }
    }

    pub fn word(&self) -> Option<&'static str> {
        match &self.kind {
            UnresolvedKind::Directive(word, arguments) if arguments.is_empty() => Some(word),
            _ => None,
        }
    }
}

const DEEPEST: usize = 32;
/// A reader notes in one word which it has met.
const MAX_CLAUSES: usize = 64;

struct Parser {
    text: &'static str,
    at: usize,
    depth: usize,
}

impl Parser {
    fn sequence<R: ItemResolver>(&mut self, resolver: &mut R) -> Parsed<Box<[FormatStep<R::Item>]>> {
        let mut steps = Vec::new();
        while !matches!(self.peek(), None | Some(b')' | b'|')) {
            if self.eat(b'(') {
                steps.push(self.choice(resolver)?);
            } else if self.eat_text("oilist(") {
                steps.push(self.clauses(resolver)?);
            } else {
                steps.extend(self.element(resolver)?);
            }
        }
        Ok(steps.into())
    }

    fn choice<R: ItemResolver>(&mut self, resolver: &mut R) -> Parsed<FormatStep<R::Item>> {
        let alternatives = self.alternatives(resolver)?;
        let count = match (self.eat(b'?'), self.eat(b'*')) {
            (false, false) => Repetition::Once,
            (true, false) => Repetition::Optional,
            (_, true) => Repetition::Repeated,
        };
        Ok(group(alternatives, count, self.anchor()?))
    }

    /// As in ODS, a clause is printed if its first variable holds something.
    fn clauses<R: ItemResolver>(&mut self, resolver: &mut R) -> Parsed<FormatStep<R::Item>> {
        let start = self.at;
        let mut clauses = self.alternatives(resolver)?;
        if clauses.len() > MAX_CLAUSES
            || clauses.iter().any(|each| !matches!(each.steps[..], [FormatStep::Literal(..), ..]))
        {
            return fail(start, format!("an `oilist` has up to {MAX_CLAUSES} clauses, and each starts with a literal"));
        }
        for clause in &mut clauses {
            let mut anchors: Vec<&mut bool> = (clause.steps.iter_mut())
                .filter_map(|step| match step {
                    FormatStep::Item { is_anchor, .. } | FormatStep::Choice(Choice { is_anchor, .. }) => {
                        Some(is_anchor)
                    }
                    _ => None,
                })
                .collect();
            if anchors.iter().all(|is_anchor| !**is_anchor) {
                anchors.iter_mut().take(1).for_each(|is_anchor| **is_anchor = true);
            }
        }
        Ok(group(clauses, Repetition::AnyOrder { has_commas: false }, self.anchor()?))
    }

    fn fields<R: ItemResolver>(&mut self, fields: &[Unresolved], resolver: &mut R) -> Parsed<FormatStep<R::Item>> {
        if fields.len() > MAX_CLAUSES {
            return self.fail("a `struct` has too many fields");
        }
        let mut alternatives = Vec::new();
        for field in fields {
            let (key, item) = resolver.field(field)?;
            let steps =
                [literal(key, field.offset)?, literal("=", field.offset)?, FormatStep::Item { item, is_anchor: true }];
            alternatives.push(alternative(steps.into(), resolver));
        }
        Ok(group(alternatives, Repetition::AnyOrder { has_commas: true }, self.anchor()?))
    }

    fn anchor(&mut self) -> Parsed<bool> {
        let is_anchor = self.eat(b'^');
        if is_anchor && self.depth == 0 { fail(self.at - 1, "an anchor belongs in a group") } else { Ok(is_anchor) }
    }

    /// Reads from after a `(` to after its `)`.
    fn alternatives<R: ItemResolver>(&mut self, resolver: &mut R) -> Parsed<Vec<Alternative<R::Item>>> {
        let start = self.at - 1;
        self.descend()?;
        let mut alternatives = Vec::new();
        loop {
            let steps = self.sequence(resolver)?;
            alternatives.push(alternative(steps, resolver));
            if self.eat(b')') {
                break;
            }
            if !self.eat(b'|') {
                return fail(start, "this group is not closed");
            }
        }
        self.depth -= 1;
        Ok(alternatives)
    }

    fn element<R: ItemResolver>(&mut self, resolver: &mut R) -> Parsed<Option<FormatStep<R::Item>>> {
        let node = self.node()?;
        let step = match &node.kind {
            UnresolvedKind::Directive("ref", arguments) if arguments.len() == 1 => {
                return resolver.resolve(&arguments[0], None).map(|_| None);
            }
            UnresolvedKind::Directive("struct", fields) if !fields.is_empty() => self.fields(fields, resolver),
            UnresolvedKind::Text(text) => literal(text, node.offset),
            UnresolvedKind::Directive("error", arguments) => match arguments.as_slice() {
                [message] => Ok(FormatStep::Error { message: message.text()?, help: None }),
                [message, help] => Ok(FormatStep::Error { message: message.text()?, help: Some(help.text()?) }),
                _ => fail(node.offset, "`error` takes a message, and perhaps what to do about it"),
            },
            UnresolvedKind::Number(_) | UnresolvedKind::EmptyList => fail(node.offset, "a literal goes in backquotes"),
            _ => {
                let value = if self.eat(b'=') { Some(self.node()?) } else { None };
                let item = resolver.resolve(&node, value.as_ref())?;
                Ok(FormatStep::Item { item, is_anchor: self.anchor()? })
            }
        };
        step.map(Some)
    }

    fn node(&mut self) -> Parsed<Unresolved> {
        let first = self.peek();
        let offset = self.at;
        let kind = match first {
            Some(b'`') => {
                let Some((text, _)) = self.text[offset + 1..].split_once('`') else {
                    return self.fail("this backquote is not closed");
                };
                self.at += text.len() + 2;
                UnresolvedKind::Text(text)
            }
            Some(b'$') => {
                self.at += 1;
                UnresolvedKind::Variable(self.take(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'#')))
            }
            Some(b'-' | b'0'..=b'9') => match self.take(|byte| byte == b'-' || byte.is_ascii_digit()).parse() {
                Ok(number) => UnresolvedKind::Number(number),
                Err(_) => return fail(offset, "expected a number of at most 64 bits"),
            },
            Some(b'[') if self.text[offset..].starts_with("[]") => {
                self.at += 2;
                UnresolvedKind::EmptyList
            }
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => {
                let name = self.take(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-');
                UnresolvedKind::Directive(name, self.arguments()?)
            }
            _ => return self.fail("expected a `literal`, a $variable, a directive or a (group)"),
        };
        Ok(Unresolved { offset, kind })
    }

    /// Arguments follow a name without a space, which tells them from a group.
    fn arguments(&mut self) -> Parsed<Vec<Unresolved>> {
        let mut arguments = Vec::new();
        if self.text[self.at..].starts_with('(') {
            self.at += 1;
            self.descend()?;
            arguments.push(self.argument()?);
            while !self.eat(b')') {
                if !self.eat(b',') {
                    return self.fail("expected `,` or `)`");
                }
                arguments.push(self.argument()?);
            }
            self.depth -= 1;
        }
        Ok(arguments)
    }

    fn argument(&mut self) -> Parsed<Unresolved> {
        let mut node = self.node()?;
        if let Some(key) = node.word().filter(|_| self.eat(b'=')) {
            node.kind = UnresolvedKind::Keyed(key, Box::new(self.node()?));
        }
        Ok(match node.kind {
            UnresolvedKind::Directive("ref", mut arguments) if arguments.len() == 1 => arguments.remove(0),
            _ => node,
        })
    }

    fn eat_text(&mut self, text: &str) -> bool {
        let is_there = self.text[self.at..].starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST { self.fail("the format is nested too deeply") } else { Ok(()) }
    }

    fn take(&mut self, belongs: impl Fn(u8) -> bool) -> &'static str {
        let start = self.at;
        self.at += self.text[start..].bytes().take_while(|&byte| belongs(byte)).count();
        &self.text[start..self.at]
    }

    fn peek(&mut self) -> Option<u8> {
        while self.text.as_bytes().get(self.at)?.is_ascii_whitespace() {
            self.at += 1;
        }
        Some(self.text.as_bytes()[self.at])
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    fn fail<T>(&self, message: &str) -> Parsed<T> {
        fail(self.at, message)
    }
}

fn alternative<R: ItemResolver>(steps: Box<[FormatStep<R::Item>]>, resolver: &R) -> Alternative<R::Item> {
    let is_silent = steps.iter().all(|step| match step {
        FormatStep::Glue | FormatStep::Space | FormatStep::Line(_) => true,
        FormatStep::Choice(choice) => choice.is_silent(),
        FormatStep::Item { item, .. } => resolver.is_silent(item),
        FormatStep::Literal(..) | FormatStep::Error { .. } => false,
    });
    let needs = steps.iter().fold(0, |needs, step| match step {
        FormatStep::Item { item, .. } => needs | resolver.needs(item),
        _ => needs,
    });
    Alternative { steps, is_silent, needs }
}

fn group<I>(alternatives: Vec<Alternative<I>>, count: Repetition, is_anchor: bool) -> FormatStep<I> {
    let needs = alternatives.iter().try_fold(0, |all, each| (each.needs != 0).then_some(all | each.needs));
    FormatStep::Choice(Choice { alternatives: alternatives.into(), count, needs_one_of: needs.unwrap_or(0), is_anchor })
}

impl<I> Choice<I> {
    pub fn is_silent(&self) -> bool {
        self.alternatives.iter().all(|each| each.is_silent)
    }
}

fn literal<I>(text: &'static str, offset: usize) -> Parsed<FormatStep<I>> {
    // A raw string leaves `\n` as two characters.
    if let Some(indent) = text.strip_prefix('\n').or(text.strip_prefix("\\n"))
        && indent.bytes().all(|byte| byte == b' ')
    {
        return Ok(FormatStep::Line(indent.len()));
    }
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
    let kind = match text.as_bytes() {
        [] => return Ok(FormatStep::Glue),
        [b' '] => return Ok(FormatStep::Space),
        [b'(' | b'[' | b'<' | b'{'] => LiteralKind::Opener,
        [b')' | b']' | b'>' | b'}' | b','] => LiteralKind::Closer,
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', rest @ ..] if rest.iter().all(|&byte| is_in_word(byte)) => LiteralKind::Word,
        bytes if bytes.iter().all(|byte| b":=-><+*?|.&".contains(byte)) => LiteralKind::Punctuation,
        _ => return fail(offset, format!("the literal `{text}` is neither one word nor punctuation")),
    };
    Ok(FormatStep::Literal(text, kind))
}
