//! Asks z3, over a pipe, whether a formula can be true.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use super::formula::{FormulaGraph, FormulaId, FormulaNode};
use super::search::Model;
use patternc_schema::Binary;
use patternc_schema::meaning::Domain;

/// In z3's own count of its work, which is the same on every run. A million is about a quarter of a second.
const QUESTION_LIMIT: u64 = 3_000_000;
/// Only for a z3 that gets stuck where it does not count.
const CLOCK_LIMIT_MS: u64 = 120_000;

/// The `z3` on `PATH`.
pub fn find_z3() -> Option<PathBuf> {
    let name = format!("z3{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|path| path.is_file())
}

/// Whether it multiplies or divides, which takes a solver far longer than anything else.
pub fn is_product(binary: Binary) -> bool {
    use Binary::*;
    matches!(binary, Multiply | DivideSigned | DivideUnsigned | RemainderSigned | RemainderUnsigned)
}

pub enum Answer {
    Never,
    When(Model),
    OutOfResources,
}

/// Each rule has a process of its own, so that its verdict does not depend on the rules before it.
pub struct Solver<'a> {
    program: &'a Path,
    process: Option<Process>,
    /// The work done so far, in the unit of the limit.
    pub spent: u64,
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl<'a> Solver<'a> {
    pub fn new(program: &'a Path) -> Self {
        Self { program, process: None, spent: 0 }
    }

    pub fn solve(&mut self, formulas: &FormulaGraph, goal: FormulaId) -> io::Result<Answer> {
        // Many goals hold whatever their products and quotients are, and those are what a solver is slow at.
        if formulas.parts(&[goal]).into_iter().any(|id| is_hard(formulas, id))
            && let Answer::Never = self.ask(formulas, goal, true)?
        {
            return Ok(Answer::Never);
        }
        self.ask(formulas, goal, false)
    }

    /// One question, in which products and quotients of unknowns may be left free.
    pub fn ask(&mut self, formulas: &FormulaGraph, goal: FormulaId, hides_products: bool) -> io::Result<Answer> {
        let question = format!("(push)\n{}\n(check-sat-using qfbv)", assertion(formulas, goal, hides_products));
        let answer = match self.exchange(&question)?.trim() {
            "unsat" => Answer::Never,
            "unknown" => Answer::OutOfResources,
            "sat" if hides_products => Answer::OutOfResources,
            "sat" => Answer::When(self.model(formulas.variables(&[goal]))?),
            // Where the limit strikes inside a tactic, it is reported as an error.
            other if other.contains("resource limit") || other.contains("canceled") => Answer::OutOfResources,
            other => return Err(unexpected(other)),
        };
        let count = self.exchange("(pop)(get-info :rlimit)")?;
        let number = count.trim_matches(|letter: char| !letter.is_ascii_digit());
        self.spent = number.parse().map_err(|_| unexpected(&count))?;
        Ok(answer)
    }

    fn model(&mut self, variables: Vec<FormulaId>) -> io::Result<Model> {
        let value = |variable: FormulaId| {
            let reply = self.exchange(&format!("(get-value (t{}))", variable.0))?;
            let literal = reply.split_once('#').map_or("", |halves| halves.1).trim_end_matches([')', ' ', '\n', '\r']);
            let radix = if literal.starts_with('x') { 16 } else { 2 };
            let bits = literal.get(1..).and_then(|digits| u128::from_str_radix(digits, radix).ok());
            Ok((variable, bits.ok_or_else(|| unexpected(&reply))?))
        };
        variables.into_iter().map(value).collect()
    }

    /// Sends commands, and returns all that they print.
    fn exchange(&mut self, commands: &str) -> io::Result<String> {
        let process = match &mut self.process {
            Some(process) => process,
            none => none.insert(Process::start(self.program)?),
        };
        process.input.write_all(format!("{commands}\n(echo \"end\")\n").as_bytes())?;
        let mut reply = String::new();
        loop {
            let start = reply.len();
            if process.output.read_line(&mut reply)? == 0 {
                return Err(io::Error::other("it ended without an answer"));
            } else if reply[start..].trim().trim_matches('"') == "end" {
                reply.truncate(start);
                return Ok(reply);
            }
        }
    }
}

impl Process {
    fn start(program: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        let mut child =
            command.arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let mut process = Self { child, input, output: BufReader::new(output) };
        let limits = format!("(set-option :rlimit {QUESTION_LIMIT})(set-option :timeout {CLOCK_LIMIT_MS})");
        writeln!(process.input, "{limits}(set-logic QF_BV)")?;
        Ok(process)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn unexpected(reply: &str) -> io::Error {
    io::Error::other(format!("it answered `{}`", reply.trim()))
}

fn is_hard(formulas: &FormulaGraph, id: FormulaId) -> bool {
    matches!(formulas.node(id), FormulaNode::Binary(binary, _, b) if is_product(binary) && formulas.known(b).is_none())
}

/// SMT-LIB for "the goal is true". Formula N is the bit vector `tN`, and if it has one bit also the truth value `pN`.
fn assertion(formulas: &FormulaGraph, goal: FormulaId, hides_products: bool) -> String {
    let (mut declarations, mut bindings, mut depth) = (String::new(), String::new(), 0);
    for id in formulas.parts(&[goal]) {
        let (n, width) = (id.0, formulas.width(&id));
        let mut bind = |prefix: char, text: &str| {
            depth += 1;
            _ = writeln!(bindings, "(let (({prefix}{n} {text}))");
        };
        match spelled(formulas, id).filter(|_| !(hides_products && is_hard(formulas, id))) {
            Some(Spelled::Truth(text)) => {
                bind('p', &text);
                bind('t', &format!("(ite p{n} #b1 #b0)"));
                continue;
            }
            Some(Spelled::Bits(text)) => bind('t', &text),
            None => _ = writeln!(declarations, "(declare-const t{n} (_ BitVec {width}))"),
        }
        if width == 1 {
            bind('p', &format!("(= t{n} #b1)"));
        }
    }
    format!("{declarations}(assert {bindings}p{}{})", goal.0, ")".repeat(depth))
}

enum Spelled {
    Bits(String),
    Truth(String),
}

/// `None` for a variable.
fn spelled(formulas: &FormulaGraph, id: FormulaId) -> Option<Spelled> {
    let width = formulas.width(&id);
    let text = match formulas.node(id) {
        FormulaNode::Variable(_) => return None,
        FormulaNode::Constant(bits) => format!("(_ bv{bits} {width})"),
        FormulaNode::Select(FormulaId(a), FormulaId(b), FormulaId(c)) if width == 1 => {
            return Some(Spelled::Truth(format!("(ite p{a} p{b} p{c})")));
        }
        FormulaNode::Select(FormulaId(a), FormulaId(b), FormulaId(c)) => format!("(ite p{a} t{b} t{c})"),
        FormulaNode::Resize(a, is_signed) => match width.checked_sub(formulas.width(&a)) {
            Some(more) => format!("((_ {}_extend {more}) t{})", if is_signed { "sign" } else { "zero" }, a.0),
            None => format!("((_ extract {} 0) t{})", width - 1, a.0),
        },
        FormulaNode::Binary(binary @ (Binary::And | Binary::Or | Binary::Xor), FormulaId(a), FormulaId(b))
            if width == 1 =>
        {
            return Some(Spelled::Truth(format!("({} p{a} p{b})", &operator(binary)[2..])));
        }
        FormulaNode::Binary(binary, FormulaId(a), FormulaId(b)) => {
            let text = format!("({} t{a} t{b})", operator(binary));
            return Some(if binary.is_comparison() { Spelled::Truth(text) } else { Spelled::Bits(text) });
        }
    };
    Some(Spelled::Bits(text))
}

fn operator(binary: Binary) -> &'static str {
    match binary {
        Binary::Add => "bvadd",
        Binary::Subtract => "bvsub",
        Binary::Multiply => "bvmul",
        Binary::DivideUnsigned => "bvudiv",
        Binary::DivideSigned => "bvsdiv",
        Binary::RemainderUnsigned => "bvurem",
        Binary::RemainderSigned => "bvsrem",
        Binary::And => "bvand",
        Binary::Or => "bvor",
        Binary::Xor => "bvxor",
        Binary::ShiftLeft => "bvshl",
        Binary::ShiftRightUnsigned => "bvlshr",
        Binary::ShiftRightSigned => "bvashr",
        Binary::Equal => "=",
        Binary::LessUnsigned => "bvult",
        Binary::LessSigned => "bvslt",
        Binary::Power | Binary::Reverse => unreachable!("formulas spell these out"),
    }
}
