//! Asks the type rules. What is not a type reaches them wrapped in one of the types that `migration.pdl` declares.

use patternc_ir::{List, Str, Term, TermKind, Type, Word};
use patternc_rewrite::machine::Machine;

use crate::session::Session;
use crate::why::Why;

pub struct Answer<'a> {
    pub texts: Vec<Vec<u8>>,
    pub warning: Option<&'a [u8]>,
}

impl<'a> Session<'a> {
    pub fn convert(&mut self, ty: Type) -> Result<Type, Why> {
        convert(&mut self.machine, ty)
    }

    pub fn convert_attribute(&mut self, old: Term) -> Result<Term, Why> {
        Ok(Term::from_word(self.ask(self.rules.questions.attribute, &[old.word()])?[0]))
    }

    /// Converts the wrapper with these parameters, and gives those of the result.
    pub fn ask(&mut self, wrapper: TermKind, words: &[Word]) -> Result<&'a [Word], Why> {
        let new = self.convert(self.context.intern(wrapper, words).into())?;
        self.unwrapped(wrapper, new)
    }

    /// What the rules give for a question whose answer is a `Replacement`. `None` if no rule takes it.
    pub fn answer(&mut self, question: TermKind, words: &[Word]) -> Result<Option<Answer<'a>>, Why> {
        let (context, asked) = (self.context, self.context.intern(question, words).into());
        let Some(new) = Some(self.convert(asked)?).filter(|&new| new != asked) else { return Ok(None) };
        let words = self.unwrapped(self.rules.questions.replacement, new)?;
        let texts =
            context.words(List::from_word(words[0])).iter().map(|&it| context.text(Str::from_word(it)).to_vec());
        Ok(Some(Answer { texts: texts.collect(), warning: Str::from_word(words[1]).some().map(|it| context.text(it)) }))
    }

    pub fn unwrapped(&self, wrapper: TermKind, new: Type) -> Result<&'a [Word], Why> {
        match self.context.kind(new) == wrapper {
            true => Ok(self.context.words(new)),
            false => {
                Err(format!("a rule for a name, an attribute or an entry gives the type `{}`", self.context.show(new))
                    .into())
            }
        }
    }
}

pub fn convert(machine: &mut Machine, ty: Type) -> Result<Type, Why> {
    machine.begin();
    machine.convert_type(ty).map_err(|_| Why::of(machine))
}
