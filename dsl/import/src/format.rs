//! ODS's `assemblyFormat`, and the part of its translation that ops, types and attributes share.

use std::fmt;
use std::iter::Peekable;

use crate::draft::{Draft, LIBRARY};
use crate::ods::{MAX_DEPTH, normalized};

#[derive(Clone, PartialEq)]
pub enum Element {
    /// With its backquotes.
    Literal(String),
    Variable(String),
    /// A directive, with its arguments if it has any.
    Call(String, Vec<Element>),
    /// `custom<name>(arguments)`
    Custom(String, Vec<Element>),
    /// A string of C++, as an argument.
    Code(String),
    Anchor(Box<Element>),
    /// `(then) : (otherwise)?`
    Optional(Vec<Element>, Vec<Element>),
    Clauses(Vec<Vec<Element>>),
}

impl Element {
    /// Whether `fits` holds for it or for anything inside it.
    pub fn any(&self, fits: &impl Fn(&Self) -> bool) -> bool {
        fits(self)
            || match self {
                Self::Call(_, inner) | Self::Custom(_, inner) => inner.iter().any(|it| it.any(fits)),
                Self::Anchor(inner) => inner.any(fits),
                Self::Optional(then, otherwise) => then.iter().chain(otherwise).any(|it| it.any(fits)),
                Self::Clauses(clauses) => clauses.iter().flatten().any(|it| it.any(fits)),
                Self::Literal(_) | Self::Variable(_) | Self::Code(_) => false,
            }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(formatter, "`${name}`, whose text is up to C++"),
            Self::Call(name, _) => write!(formatter, "this use of `{name}`"),
            Self::Custom(name, _) => write!(formatter, "`custom<{name}>`"),
            Self::Code(_) => formatter.write_str("C++ as an argument"),
            _ => formatter.write_str("an element in an unusual place"),
        }
    }
}

type Tokens<'a> = Peekable<std::vec::IntoIter<&'a str>>;

fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_start();
        let Some(first) = rest.chars().next() else { return tokens };
        let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let length = match first {
            '`' | '"' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
            _ if first == '$' || is_letter(first) => {
                rest[1..].find(|c| !is_letter(c)).map_or(rest.len(), |end| end + 1)
            }
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
}

pub fn parse(format: &str) -> Result<Vec<Element>, String> {
    let tokens = &mut tokens(format).into_iter().peekable();
    sequence(tokens, MAX_DEPTH).filter(|_| tokens.peek().is_none()).ok_or("its format is not well formed".to_owned())
}

fn sequence(tokens: &mut Tokens, depth: usize) -> Option<Vec<Element>> {
    let mut elements = Vec::new();
    while tokens.peek().is_some_and(|token| ![")", ",", "|"].contains(token)) {
        let element = element(tokens, depth.checked_sub(1)?)?;
        elements.push(if tokens.next_if_eq(&"^").is_some() { Element::Anchor(element.into()) } else { element });
    }
    Some(elements)
}

/// What stands between `(` and `)`, cut at each separator.
fn bracketed(tokens: &mut Tokens, separator: &str, depth: usize) -> Option<Vec<Vec<Element>>> {
    let mut parts = vec![sequence(tokens, depth)?];
    while tokens.next_if_eq(&separator).is_some() {
        parts.push(sequence(tokens, depth)?);
    }
    tokens.next_if_eq(&")").map(|_| parts)
}

fn element(tokens: &mut Tokens, depth: usize) -> Option<Element> {
    let arguments =
        |tokens: &mut Tokens, separator| tokens.next_if_eq(&"(").and_then(|_| bracketed(tokens, separator, depth));
    Some(match tokens.next()? {
        "(" => {
            let then = bracketed(tokens, "", depth)?.concat();
            let otherwise =
                if tokens.next_if_eq(&":").is_some() { arguments(tokens, "")?.concat() } else { Vec::new() };
            tokens.next_if_eq(&"?").map(|_| Element::Optional(then, otherwise))?
        }
        "oilist" => Element::Clauses(arguments(tokens, "|")?),
        "custom" => {
            let name = tokens.next_if_eq(&"<").and(tokens.next()).filter(|_| tokens.next_if_eq(&">").is_some())?;
            Element::Custom(name.to_owned(), arguments(tokens, ",")?.concat())
        }
        name @ ("type" | "functional-type" | "qualified" | "ref" | "struct") => {
            Element::Call(name.to_owned(), arguments(tokens, ",")?.concat())
        }
        token if token.starts_with('`') => Element::Literal(token.replace("\\n", "\n")),
        token if token.starts_with('"') => Element::Code(normalized(token.trim_matches('"'))),
        token => token
            .strip_prefix('$')
            .map_or(Element::Call(token.to_owned(), Vec::new()), |it| Element::Variable(it.to_owned())),
    })
}

/// Says a variable or a directive. The flag is set for one that is inside a group or a clause.
pub type Leaf<'f> = &'f mut dyn FnMut(bool, &Element) -> Result<String, String>;

impl Draft<'_> {
    /// The words of our format for ODS's, or why there is none.
    pub fn translated(&mut self, elements: &[Element], leaf: Leaf) -> Result<Vec<String>, String> {
        let mut words = Vec::new();
        elements.iter().try_for_each(|element| self.translate(element, false, leaf, &mut words))?;
        words.retain(|word| !word.is_empty());
        Ok(words)
    }

    fn translate(
        &mut self,
        element: &Element,
        is_inner: bool,
        leaf: Leaf,
        words: &mut Vec<String>,
    ) -> Result<(), String> {
        let mut group = |opener: &str, choices: &[&[Element]], closer: &str| {
            for (i, choice) in choices.iter().enumerate() {
                words.push(if i == 0 { opener } else { "|" }.to_owned());
                choice.iter().try_for_each(|inner| self.translate(inner, true, leaf, words))?;
            }
            words.push(closer.to_owned());
            Ok(())
        };
        match element {
            Element::Optional(then, otherwise) if otherwise.is_empty() => return group("(", &[then], ")?"),
            Element::Optional(then, otherwise) => return group("(", &[then, otherwise], ")"),
            Element::Clauses(clauses) => {
                return group("oilist(", &clauses.iter().map(Vec::as_slice).collect::<Vec<_>>(), ")");
            }
            Element::Literal(literal) => words.push(literal.clone()),
            Element::Anchor(inner) => {
                self.translate(inner, true, leaf, words)?;
                words.last_mut().into_iter().for_each(|last| last.push('^'));
            }
            Element::Custom(name, arguments) => {
                let (name, arguments) = without_settings(name, arguments);
                let missing = || {
                    format!(
                        "`custom<{name}>` is C++. A `Format` of that name, given with `--formats`, would stand for it"
                    )
                };
                if *self.formats.get(name).ok_or_else(missing)? {
                    self.includes.insert(LIBRARY.to_owned());
                }
                let arguments: Result<Vec<String>, String> = arguments.iter().map(argument).collect();
                words.push(format!("custom<{name}>({})", arguments?.join(", ")));
            }
            _ => words.push(leaf(is_inner, element)?),
        }
        Ok(())
    }
}

/// `DynamicIndexList` takes its brackets as C++, and has a format for each pair.
fn without_settings<'e>(name: &'e str, arguments: &'e [Element]) -> (&'e str, &'e [Element]) {
    let settings = arguments.iter().skip(2).map(|it| if let Element::Code(code) = it { &**code } else { "?" });
    let settings: Vec<&str> = settings.filter(|code| *code != "{}").map(crate::ods::unqualified).collect();
    match (name, &settings[..], arguments.get(..2)) {
        ("DynamicIndexList", [] | ["Square"], Some(lists)) => (name, lists),
        ("DynamicIndexList", ["Paren"], Some(lists)) => ("DynamicIndexTuple", lists),
        _ => (name, arguments),
    }
}

/// That of a named format, which is only a name for a part or its type.
fn argument(element: &Element) -> Result<String, String> {
    match element {
        Element::Variable(name) => Ok(format!("${name}")),
        Element::Call(name, inner) if inner.is_empty() => Ok(name.clone()),
        Element::Call(name, inner) if inner.len() == 1 => Ok(format!("{name}({})", argument(&inner[0])?)),
        _ => Err(format!("its format has {element}")),
    }
}
