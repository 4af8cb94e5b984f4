//! Following a format while printing: literals, spacing, and the first alternative that can say what there is.

use patternc_schema::format::{Choice, FormatStep, LiteralKind, Repetition};

/// What stands before the next token, which decides whether a space comes between.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Before {
    /// An opening bracket, or glue.
    Tight,
    Word,
    /// Punctuation, or a space that was asked for.
    Loose,
}

pub trait Printing {
    type Item;
    /// How much has been printed.
    type Progress: Copy;

    fn out(&mut self) -> &mut Vec<u8>;
    fn before(&mut self) -> &mut Before;
    fn new_line(&mut self, indent: usize);
    /// The attributes that are there, for [`patternc_schema::format::Alternative::needs`].
    fn present(&self) -> u64;
    /// Prints the item, or says that it cannot. What it has written is then taken back.
    fn item(&mut self, item: &Self::Item) -> bool;
    /// Whether the item, which has just been printed from `start` on, is too empty to be an anchor.
    fn is_empty(&self, item: &Self::Item, start: usize) -> bool;
    /// Whether the item has its default, which also is too empty to be an anchor.
    fn has_default(&self, item: &Self::Item) -> bool;
    fn progress(&self) -> Self::Progress;
    fn take_back(&mut self, progress: Self::Progress);
    /// Whether a repeated group has used anything up since.
    fn has_advanced(&self, progress: Self::Progress) -> bool;

    /// After a region the length of [`Printing::out`] tells nothing, since it may have been emptied.
    fn regions_written(&self) -> u32 {
        0
    }

    /// Goes before a word, a name or a number.
    #[inline(always)]
    fn space(&mut self) {
        if std::mem::replace(self.before(), Before::Word) != Before::Tight {
            self.out().push(b' ');
        }
    }

    #[inline(always)]
    fn literal(&mut self, text: &str, kind: LiteralKind) {
        let before = *self.before();
        let (has_space, after) = match kind {
            LiteralKind::Word => (before != Before::Tight, Before::Word),
            LiteralKind::Opener => (before == Before::Loose, Before::Tight),
            LiteralKind::Closer => (false, Before::Loose),
            LiteralKind::Punctuation => (before != Before::Tight, Before::Loose),
        };
        *self.before() = after;
        match (has_space, text.as_bytes()) {
            (true, &[byte]) => self.out().extend_from_slice(&[b' ', byte]),
            (false, &[byte]) => self.out().push(byte),
            (_, text) => {
                self.out().extend(has_space.then_some(b' '));
                self.out().extend_from_slice(text);
            }
        }
    }
}

pub fn sequence<P: Printing>(printing: &mut P, steps: &[FormatStep<P::Item>]) -> bool {
    for (i, step) in steps.iter().enumerate() {
        match step {
            FormatStep::Literal(text, kind) => printing.literal(text, *kind),
            FormatStep::Glue => *printing.before() = Before::Tight,
            // A closing bracket takes no space by itself.
            FormatStep::Space if matches!(steps.get(i + 1), Some(FormatStep::Literal(_, LiteralKind::Closer))) => {
                printing.out().push(b' ')
            }
            FormatStep::Space => *printing.before() = Before::Loose,
            FormatStep::Line(indent) => {
                printing.new_line(*indent);
                *printing.before() = Before::Tight;
            }
            FormatStep::Choice(group) => {
                if !(if group.is_anchor { anchored(printing, group) } else { choice(printing, group) }) {
                    return false;
                }
            }
            FormatStep::Item { item, is_anchor } => {
                let start = printing.out().len();
                if (*is_anchor && printing.has_default(item))
                    || !printing.item(item)
                    || (*is_anchor && printing.is_empty(item, start))
                {
                    return false;
                }
            }
            FormatStep::Error { .. } => return false,
        }
    }
    true
}

#[inline]
fn choice<P: Printing>(printing: &mut P, group: &Choice<P::Item>) -> bool {
    let absent = !printing.present();
    if group.needs_one_of & !absent == 0 && group.needs_one_of != 0 {
        return group.count != Repetition::Once;
    }
    match group.count {
        Repetition::AnyOrder { has_commas } => clauses(printing, group, has_commas),
        _ => alternatives(printing, group, absent),
    }
}

fn anchored<P: Printing>(printing: &mut P, group: &Choice<P::Item>) -> bool {
    let (start, regions) = (printing.out().len(), printing.regions_written());
    choice(printing, group)
        && (printing.out().len() != start || printing.regions_written() != regions || group.is_silent())
}

/// Prints each that can be printed.
fn clauses<P: Printing>(printing: &mut P, group: &Choice<P::Item>, has_commas: bool) -> bool {
    let mut is_first = true;
    for clause in &group.alternatives {
        let (length, before, progress) = (printing.out().len(), *printing.before(), printing.progress());
        if has_commas && !is_first {
            printing.literal(",", LiteralKind::Closer);
        }
        if sequence(printing, &clause.steps) {
            is_first = false;
        } else {
            printing.out().truncate(length);
            *printing.before() = before;
            printing.take_back(progress);
        }
    }
    true
}

fn alternatives<P: Printing>(printing: &mut P, group: &Choice<P::Item>, absent: u64) -> bool {
    loop {
        let (length, before, progress) = (printing.out().len(), *printing.before(), printing.progress());
        let fits = group.alternatives.iter().filter(|each| each.needs & absent == 0).any(|alternative| {
            let fits = sequence(printing, &alternative.steps)
                && (group.count != Repetition::Repeated || printing.has_advanced(progress));
            if !fits {
                printing.out().truncate(length);
                *printing.before() = before;
                printing.take_back(progress);
            }
            fits
        });
        if !fits || group.count != Repetition::Repeated {
            return fits || group.count != Repetition::Once;
        }
    }
}
