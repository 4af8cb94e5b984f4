//! Reads MLIR's generic form, as far as the LLVM dialect needs it.

use std::collections::HashMap;

use super::Result;
use super::float::Format;
use super::syntax::{Attribute, Block, Op};
use super::types::Type;

/// Reads one `builtin.module`, and the alias definitions around it.
pub fn read(text: &str) -> Result<Op<'_>> {
    let mut reader = Reader { text, at: 0, types: HashMap::new(), attributes: HashMap::new() };
    reader.aliases()?;
    let module = reader.op()?;
    reader.aliases()?;
    if reader.peek().is_some() || module.name != "builtin.module" {
        return reader.fail("a single `builtin.module`");
    }
    Ok(module)
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    types: HashMap<&'a str, Type>,
    attributes: HashMap<&'a str, Attribute<'a>>,
}

impl<'a> Reader<'a> {
    fn aliases(&mut self) -> Result<()> {
        while let Some(sigil @ ('!' | '#')) = self.peek() {
            let name = self.word()?;
            self.expect("=")?;
            if sigil == '!' {
                let ty = self.ty()?;
                self.types.insert(name, ty);
            } else {
                let attribute = self.attribute()?;
                self.attributes.insert(name, attribute);
            }
        }
        Ok(())
    }

    fn op(&mut self) -> Result<Op<'a>> {
        let has_result = self.peek() == Some('%');
        let source = self.rest().lines().next().unwrap_or_default();
        let results = if has_result { self.list("=", Self::result_name)? } else { Vec::new() };
        let name = self.quoted()?;
        // Refused here, so that a leftover op fails the test even where it never runs.
        if !name.starts_with("llvm.") && name != "builtin.module" {
            return Err(format!("`{name}` is not in the LLVM dialect\n  at {source}"));
        }
        self.expect("(")?;
        let operands = self.list(")", Self::word)?;
        let successors = if self.eat("[") { self.list("]", Self::word)? } else { Vec::new() };
        let mut attributes = Vec::new();
        if self.eat("<{") {
            attributes = self.list("}>", Self::entry)?;
        }
        let blocks = if self.eat("(") { self.list(")", Self::region)?.pop().unwrap_or_default() } else { Vec::new() };
        if self.eat("{") {
            attributes.extend(self.list("}", Self::entry)?);
        }
        self.expect(":")?;
        let (operand_types, result_types) = self.signature()?;
        if operand_types.len() != operands.len() {
            return self.fail("one type for each operand");
        }
        self.location()?;
        let result = results.into_iter().zip(result_types).next();
        Ok(Op { name, source, result, operands, operand_types, successors, attributes, blocks })
    }

    fn result_name(&mut self) -> Result<&'a str> {
        let name = self.word()?;
        if self.eat(":") {
            self.count()?;
        }
        Ok(name)
    }

    fn region(&mut self) -> Result<Vec<Block<'a>>> {
        self.expect("{")?;
        let mut blocks = Vec::new();
        while !self.eat("}") {
            let mut block = Block::default();
            if self.peek() == Some('^') {
                block.label = self.word()?;
                if self.eat("(") {
                    block.arguments = self.list(")", Self::argument)?;
                }
                self.expect(":")?;
            }
            while !matches!(self.peek(), Some('^' | '}')) {
                block.ops.push(self.op()?);
            }
            blocks.push(block);
        }
        Ok(blocks)
    }

    fn argument(&mut self) -> Result<&'a str> {
        let name = self.word()?;
        self.expect(":")?;
        let start = self.at;
        if self.ty()? == Type::Other {
            self.at = start;
            return self.fail("an LLVM type");
        }
        self.location()?;
        Ok(name)
    }

    fn location(&mut self) -> Result<()> {
        if self.eat("loc") { self.skip_brackets() } else { Ok(()) }
    }

    fn entry(&mut self) -> Result<(&'a str, Attribute<'a>)> {
        let name = if self.peek() == Some('"') { self.quoted()? } else { self.word()? };
        Ok((name, if self.eat("=") { self.attribute()? } else { Attribute::Other("") }))
    }

    fn attribute(&mut self) -> Result<Attribute<'a>> {
        let attribute = match self.peek() {
            Some('"') => Attribute::Bytes(unescape(self.quoted()?)),
            Some('-' | '0'..='9') => Attribute::Number(self.word()?),
            _ if self.eat("true") => Attribute::Number("true"),
            _ if self.eat("false") => Attribute::Number("false"),
            _ if self.eat("@") => {
                Attribute::Symbol(if self.peek() == Some('"') { self.quoted()? } else { self.word()? })
            }
            _ if self.eat("[") => Attribute::List(self.list("]", Self::attribute)?),
            _ if self.eat("{") => self.list("}", Self::entry).map(|_| Attribute::Other(""))?,
            _ if self.eat("dense<") => self.dense()?,
            _ if self.eat("array<") => {
                self.ty()?;
                self.eat(":");
                Attribute::List(self.list(">", Self::attribute)?)
            }
            Some('#') => {
                let text = self.opaque()?;
                self.attributes.get(text).cloned().unwrap_or(Attribute::Other(text))
            }
            Some('(') => self.signature().map(|_| Attribute::Type(Type::Other))?,
            _ => Attribute::Type(self.ty()?),
        };
        if self.eat(":") {
            self.ty()?;
        }
        Ok(attribute)
    }

    fn dense(&mut self) -> Result<Attribute<'a>> {
        let elements = match self.peek() {
            Some('>') => Attribute::List(Vec::new()),
            Some('[') => self.element()?,
            Some('"') => {
                let digits = self.quoted()?.trim_start_matches("0x");
                match digits.as_bytes().chunks(2).map(hex_byte).collect() {
                    Some(bytes) => Attribute::Bytes(bytes),
                    None => return self.fail("hexadecimal digits"),
                }
            }
            _ => Attribute::Splat(Box::new(self.element()?)),
        };
        self.expect(">")?;
        Ok(elements)
    }

    fn element(&mut self) -> Result<Attribute<'a>> {
        if self.eat("[") {
            self.list("]", Self::element).map(Attribute::List)
        } else if self.eat("(") {
            self.list(")", Self::element).map(Attribute::List)
        } else {
            self.word().map(Attribute::Number)
        }
    }

    fn signature(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        self.expect("(")?;
        let inputs = self.list(")", Self::ty)?;
        self.expect("->")?;
        Ok((inputs, if self.eat("(") { self.list(")", Self::ty)? } else { vec![self.ty()?] }))
    }

    fn ty(&mut self) -> Result<Type> {
        let word = self.word()?;
        let name = word.strip_prefix("!llvm.").unwrap_or(word);
        let ty = match name {
            "f16" => Type::Float(Format::HALF),
            "bf16" => Type::Float(Format::BRAIN),
            "f32" => Type::Float(Format::SINGLE),
            "f64" => Type::Float(Format::DOUBLE),
            "ptr" => self.skip_brackets().map(|()| Type::Pointer)?,
            "vector" | "array" => {
                self.expect("<")?;
                let count = self.count()?;
                self.expect("x")?;
                let element = Box::new(self.ty()?);
                self.expect(">")?;
                if name == "vector" { Type::Vector(count, element) } else { Type::Array(count, element) }
            }
            "struct" => {
                self.expect("<")?;
                if self.peek() == Some('"') {
                    self.quoted()?;
                    self.expect(",")?;
                }
                let packed = self.eat("packed");
                self.expect("(")?;
                let fields = self.list(")", Self::ty)?;
                self.expect(">")?;
                Type::Struct { packed, fields }
            }
            _ => match name.strip_prefix('i').and_then(|width| width.parse().ok()) {
                Some(width @ 1..=128) => Type::Integer(width),
                Some(_) => return self.fail("an integer type of 1 to 128 bits"),
                None => {
                    self.skip_brackets()?;
                    self.types.get(word).cloned().unwrap_or(Type::Other)
                }
            },
        };
        Ok(ty)
    }

    /// Reads items that are separated by commas, and the token that ends them.
    fn list<T>(&mut self, end: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads a name and any brackets that touch it.
    fn opaque(&mut self) -> Result<&'a str> {
        let start = self.at;
        self.word()?;
        self.skip_brackets()?;
        Ok(&self.text[start..self.at])
    }

    fn skip_brackets(&mut self) -> Result<()> {
        let mut depth = 0;
        while depth > 0 || self.rest().starts_with(['<', '(', '[']) {
            match self.peek() {
                None => return self.fail("a closing bracket"),
                Some('"') => _ = self.quoted()?,
                _ if self.eat("->") => {}
                Some(next) => {
                    depth += i32::from("<([".contains(next)) - i32::from(">)]".contains(next));
                    self.at += next.len_utf8();
                }
            }
        }
        Ok(())
    }

    /// Reads a string, and leaves its escapes in.
    fn quoted(&mut self) -> Result<&'a str> {
        self.expect("\"")?;
        let mut escaped = false;
        let body = self.take(|next| {
            let inside = escaped || next != '"';
            escaped = !escaped && next == '\\';
            inside
        });
        self.expect("\"")?;
        Ok(body)
    }

    /// Reads a keyword, a number, or a name with its sigil.
    fn word(&mut self) -> Result<&'a str> {
        self.peek();
        match self.take(|next| next.is_ascii_alphanumeric() || "%^!#_.$-+".contains(next)) {
            "" => self.fail("a name or a number"),
            word => Ok(word),
        }
    }

    fn count(&mut self) -> Result<u64> {
        self.peek();
        self.take(|next| next.is_ascii_digit()).parse().or_else(|_| self.fail("a count"))
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.fail(&format!("`{token}`")) }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let found = self.rest().starts_with(token);
        if found {
            self.at += token.len();
        }
        found
    }

    /// Skips spaces and comments, and returns what follows them.
    fn peek(&mut self) -> Option<char> {
        self.take(char::is_whitespace);
        while self.rest().starts_with("//") {
            self.take(|next| next != '\n');
            self.take(char::is_whitespace);
        }
        self.rest().chars().next()
    }

    fn take(&mut self, mut wanted: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|next| !wanted(next)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn fail<T>(&self, expected: &str) -> Result<T> {
        let line = self.text[..self.at].matches('\n').count() + 1;
        Err(format!("line {line}: expected {expected} at `{}`", self.rest().lines().next().unwrap_or_default()))
    }
}

fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', next, ..] => rest.get(1..3).and_then(hex_byte).map_or((*next, 2), |byte| (byte, 3)),
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

fn hex_byte(digits: &[u8]) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
