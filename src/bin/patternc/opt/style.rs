//! The flags that change how types and attributes are shown. They edit the printed text, so the printer stays fast.

use std::borrow::Cow;
use std::collections::HashMap;

const ELIDED: &[u8] = b"dense_resource<__elided__>";

/// Aliases of aliases can double in length with each. One that would be longer than this keeps its name.
const LONGEST_INLINED: usize = 1 << 20;

#[derive(Clone, Copy, clap::Args)]
#[group(skip)]
pub struct Style {
    /// Print what each alias stands for, in its place
    #[arg(long)]
    mlir_print_local_scope: bool,

    /// Print `dense_resource<__elided__>` for a constant of more elements than this
    #[arg(long, value_name = "N")]
    mlir_elide_elementsattrs_if_larger: Option<u64>,
}

type Aliases<'t> = HashMap<&'t [u8], Vec<u8>>;

impl Style {
    pub fn is_plain(self) -> bool {
        !self.mlir_print_local_scope && self.mlir_elide_elementsattrs_if_larger.is_none()
    }

    /// `text` is what the printer gave for any number of modules.
    pub fn apply(self, text: &[u8]) -> Cow<'_, [u8]> {
        if self.is_plain() {
            return text.into();
        }
        let (mut out, mut aliases) = (Vec::with_capacity(text.len()), Aliases::new());
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let (name, rest) = line.split_at(word_end(line, 0));
            match rest.strip_prefix(b" = ").filter(|_| self.mlir_print_local_scope && b"#!".contains(&line[0])) {
                Some(definition) => match self.line(definition.trim_ascii_end(), &aliases) {
                    long if long.len() > LONGEST_INLINED => {
                        aliases.remove(name);
                        out.extend([name, b" = ", &long, b"\n"].concat());
                    }
                    definition => _ = aliases.insert(name, definition),
                },
                None => out.extend(self.line(line, &aliases)),
            }
        }
        out.into()
    }

    fn line(self, line: &[u8], aliases: &Aliases) -> Vec<u8> {
        // For each open bracket: whether locations stand in it bare, as in `loc(callsite(#a at #b))`.
        let (mut out, mut at, mut brackets) = (Vec::new(), 0, Vec::new());
        while at < line.len() {
            let mut end = word_end(line, at);
            let (word, is_in_location) = (&line[at..end], brackets.last() == Some(&true));
            match word {
                b"(" | b"[" => brackets.push(is_in_location || line[..at].ends_with(b"loc")),
                b"<" | b"{" => brackets.push(false),
                b")" | b"]" | b"}" | b">" => _ = brackets.pop(),
                _ => {}
            }
            let meaning = aliases.get(word).filter(|_| line.get(end) != Some(&b'<'));
            let bare = meaning.filter(|_| is_in_location).and_then(|it| it.strip_prefix(b"loc(")?.strip_suffix(b")"));
            match self.large_constant_end(line, at, end) {
                Some(constant_end) => {
                    out.extend_from_slice(ELIDED);
                    end = constant_end;
                }
                None => out.extend_from_slice(bare.or(meaning.map(Vec::as_slice)).unwrap_or(word)),
            }
            at = end;
        }
        out
    }

    /// Where the `dense<...>` or `sparse<...>` ends that starts with this word, if it is to be left out.
    fn large_constant_end(self, line: &[u8], start: usize, open: usize) -> Option<usize> {
        let limit = self.mlir_elide_elementsattrs_if_larger?;
        let is_sparse = &line[start..open] == b"sparse";
        if !(is_sparse || &line[start..open] == b"dense") || line.get(open) != Some(&b'<') {
            return None;
        }
        let (mut at, mut count, mut is_in_pair) = (open + 1, 1, false);
        while *line.get(at)? != b'>' {
            is_in_pair = line[at] == b'(' || (is_in_pair && line[at] != b')');
            count += u64::from(line[at] == b',' && !is_in_pair);
            at = word_end(line, at);
        }
        let count = match line[open + 1..] {
            [b'[', ..] => count,
            // Bytes do not show how many elements they are. The type follows them, or else comes before.
            [b'"', b'0', b'x', ..] => element_count(&line[at..]).or_else(|| element_count(&line[..start]))?,
            _ => return None,
        };
        (count > limit).then_some(at + 1)
    }
}

/// That of the first shaped type in a text.
fn element_count(text: &[u8]) -> Option<u64> {
    let shape = text.splitn(2, |&byte| byte == b'<').nth(1)?.split(|&byte| byte == b'x');
    Some(shape.map_while(|size| str::from_utf8(size).ok()?.parse().ok()).fold(1, u64::saturating_mul))
}

/// Where the string, name, arrow or single byte ends that starts here.
fn word_end(line: &[u8], start: usize) -> usize {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    let rest = &line[start + 1..];
    let length = match line[start] {
        b'"' => {
            let mut is_escaped = false;
            let closes = |&byte: &u8| {
                let was_escaped = std::mem::replace(&mut is_escaped, false);
                is_escaped = !was_escaped && byte == b'\\';
                !was_escaped && byte == b'"'
            };
            rest.iter().position(closes).map_or(rest.len(), |at| at + 1)
        }
        b'-' => usize::from(rest.starts_with(b">")),
        b'#' | b'!' | b'%' | b'@' => rest.iter().take_while(|byte| is_in_name(byte) || **byte == b'-').count(),
        first if is_in_name(&first) => rest.iter().take_while(|byte| is_in_name(byte)).count(),
        _ => 0,
    };
    start + 1 + length
}
