//! Type constraints. ODS keeps each as a tree of C++ tests, of which the usual ones are known here.
//!
//! A pattern accepts at least what its constraint does. It is exact if every test was known.

use crate::draft::{Draft, Section};
use crate::ods::{Def, MAX_DEPTH, applied, normalized, unqualified};
use crate::text;

/// Beyond this, a conjunction of choices keeps only its first.
const MAX_CASES: usize = 200;
/// A longer pattern is given a name.
const MAX_INLINE: usize = 36;

const CONTAINERS: [&str; 6] = ["Vector", "Tensor", "UnrankedTensor", "MemRef", "UnrankedMemRef", "Complex"];
/// The shape of a type that is only known to have a rank.
const ANY_SHAPE: &str = "_";
const RANKED: [&str; 3] = ["Vector", "Tensor", "MemRef"];

/// MLIR's classes, and the built-in types that each stands for.
const CLASSES: [(&str, &[&str]); 21] = [
    ("IntegerType", &["Integer"]),
    ("IndexType", &["index"]),
    ("FloatType", &["Float"]),
    ("NoneType", &["None"]),
    ("ComplexType", &["Complex"]),
    ("TupleType", &["Tuple"]),
    ("FunctionType", &["Function"]),
    ("VectorType", &["Vector"]),
    ("RankedTensorType", &["Tensor"]),
    ("UnrankedTensorType", &["UnrankedTensor"]),
    ("TensorType", &["Tensor", "UnrankedTensor"]),
    ("MemRefType", &["MemRef"]),
    ("UnrankedMemRefType", &["UnrankedMemRef"]),
    ("BaseMemRefType", &["MemRef", "UnrankedMemRef"]),
    ("BFloat16Type", &["bf16"]),
    ("Float16Type", &["f16"]),
    ("Float32Type", &["f32"]),
    ("Float64Type", &["f64"]),
    ("Float80Type", &["f80"]),
    ("Float128Type", &["f128"]),
    ("FloatTF32Type", &["Float<\"tf32\", 19>"]),
];

/// The prelude's names for what would otherwise be written out.
const PRELUDE: [(&str, &str); 6] = [
    ("Signless | index", "SignlessOrIndex"),
    ("MemRef | UnrankedMemRef", "AnyMemRef"),
    ("Tensor | UnrankedTensor", "AnyTensor"),
    ("UnrankedTensor | Tensor", "AnyTensor"),
    ("UnrankedMemRef | MemRef", "AnyMemRef"),
    ("Vector | Tensor | MemRef", "Ranked"),
];

#[derive(Clone, PartialEq)]
pub struct Pattern {
    /// A type must fit one of them.
    cases: Vec<PatternCase>,
    pub is_exact: bool,
}

#[derive(Clone, Default, PartialEq)]
struct PatternCase {
    /// A type, or a kind of types. Nothing stands for any.
    head: String,
    element: Option<Pattern>,
    shape: Option<String>,
}

impl Pattern {
    fn any(is_exact: bool) -> Self {
        Self { cases: vec![PatternCase::default()], is_exact }
    }

    fn of<S: ToString>(heads: &[S]) -> Self {
        let cases = heads.iter().map(|head| PatternCase { head: head.to_string(), ..PatternCase::default() });
        Self { cases: cases.collect(), is_exact: true }
    }

    fn refining(case: PatternCase) -> Self {
        Self { is_exact: case.element.as_ref().is_none_or(|element| element.is_exact), cases: vec![case] }
    }

    pub fn is_any(&self) -> bool {
        self.cases.iter().any(|case| case.head.is_empty())
    }

    /// Whether it allows only types whose extents may be unknown.
    pub fn is_tensor_or_memref(&self) -> bool {
        self.cases.iter().all(|case| ["Tensor", "MemRef"].contains(&case.head.trim_start_matches("Unranked")))
    }

    /// The name of the one kind of type that it allows.
    pub fn only(&self) -> Option<&str> {
        if let [case] = &self.cases[..] { Some(&case.head) } else { None }
    }

    fn or(mut self, other: Self) -> Self {
        self.is_exact &= other.is_exact;
        for case in other.cases {
            if !self.cases.contains(&case) {
                self.cases.push(case);
            }
        }
        self
    }

    fn and(self, other: &Self) -> Self {
        if self.cases.len() * other.cases.len() > MAX_CASES {
            return Self { is_exact: false, ..self };
        }
        let none = Self { cases: Vec::new(), is_exact: self.is_exact && other.is_exact };
        let pairs = self.cases.iter().flat_map(|a| other.cases.iter().filter_map(|b| a.and(b)));
        pairs.map(Self::refining).fold(none, Self::or)
    }

    /// Drops what no pattern can say: the element or shape of a type that may have none.
    fn settled(mut self) -> Self {
        for case in &mut self.cases {
            let lost = case.element.take_if(|_| !CONTAINERS.contains(&&*case.head)).is_some();
            self.is_exact &= !(lost | case.shape.take_if(|_| !RANKED.contains(&&*case.head)).is_some());
            case.shape.take_if(|shape| shape == ANY_SHAPE);
            case.element = case.element.take().map(Self::settled);
            self.is_exact &= case.element.as_ref().is_none_or(|element| element.is_exact);
            case.element.take_if(|element| element.is_any());
        }
        match self.cases.is_empty() || self.is_any() {
            true => Self::any(self.is_exact && !self.cases.is_empty()),
            false => Self { cases: Vec::new(), is_exact: true }.or(self),
        }
    }
}

impl PatternCase {
    /// `None` if no type can be both.
    fn and(&self, other: &Self) -> Option<Self> {
        let head = common(&self.head, &other.head).or_else(|| common(&other.head, &self.head))?;
        let element = match (&self.element, &other.element) {
            (Some(a), Some(b)) => Some(a.clone().and(b)),
            (a, b) => a.clone().or(b.clone()),
        };
        let rank = |shape: &String| shape.split(',').filter(|extent| *extent != "[]").count();
        let shape = match (&self.shape, &other.shape) {
            (Some(a), Some(b)) if a == ANY_SHAPE || b == ANY_SHAPE => Some(if a == ANY_SHAPE { b } else { a }.clone()),
            (Some(a), Some(b)) if rank(a) != rank(b) || (a != b && !a.contains('_') && !b.contains('_')) => {
                return None;
            }
            (Some(a), Some(b)) => Some(if a.contains('_') { b } else { a }.clone()),
            (a, b) => a.clone().or(b.clone()),
        };
        let is_unranked = head.starts_with("Unranked") && shape.is_some();
        (!is_unranked).then_some(Self { head, element, shape })
    }
}

/// The types that are of both kinds, if the first is the wider or gives only a width.
fn common(first: &str, second: &str) -> Option<String> {
    if includes(first, second) {
        return Some(second.to_owned());
    }
    let width = first.strip_prefix("Integer<width = ")?.strip_suffix('>')?;
    ["i", "si", "ui"].into_iter().map(|prefix| format!("{prefix}{width}")).find(|ty| includes(second, ty))
}

/// Whether every type of the second kind is of the first.
fn includes(wide: &str, narrow: &str) -> bool {
    let has_width = |prefix: &str| narrow.strip_prefix(prefix).is_some_and(|digits| digits.parse::<u32>().is_ok());
    match wide {
        _ if wide.is_empty() || wide == narrow => true,
        "Integer" => {
            ["i", "si", "ui"].map(has_width).contains(&true) || narrow.starts_with("Integer<") || narrow == "Signless"
        }
        "Signless" => has_width("i"),
        "Integer<signedness = \"signed\">" => has_width("si"),
        "Integer<signedness = \"unsigned\">" => has_width("ui"),
        "Float" => has_width("f") || has_width("bf") || narrow.starts_with("Float<"),
        _ => wide
            .strip_prefix("Integer<width = ")
            .is_some_and(|width| narrow.trim_start_matches(['s', 'u']).strip_prefix('i') == width.strip_suffix('>')),
    }
}

impl<'a> Draft<'a> {
    pub fn pattern(&mut self, constraint: Def<'a>) -> Pattern {
        let predicate = constraint.def("predicate");
        predicate.map_or(Pattern::any(false), |predicate| self.predicate(predicate, MAX_DEPTH)).settled()
    }

    fn predicate(&mut self, predicate: Def<'a>, depth: usize) -> Pattern {
        if predicate.is("CPred") {
            return self.test(&normalized(predicate.text("predExpr"))).unwrap_or(Pattern::any(false));
        }
        let Some(depth) = depth.checked_sub(1) else { return Pattern::any(false) };
        let children: Vec<Pattern> = predicate.defs("children").map(|child| self.predicate(child, depth)).collect();
        let of_element = |code: &str| {
            let code = normalized(code);
            let call = code.strip_prefix(";}(").and_then(|it| it.strip_suffix(')')).unwrap_or(&code);
            applied(call, "cast").is_some_and(|(_, rest)| rest == ".getElementType()")
        };
        match (predicate.def("kind").map_or("", Def::name), &children[..]) {
            ("PredCombinerAnd", _) => children.iter().fold(Pattern::any(true), Pattern::and),
            ("PredCombinerOr", _) => children.into_iter().reduce(Pattern::or).unwrap_or(Pattern::any(false)),
            // This only names the argument of the lambda around it.
            ("PredCombinerSubstLeaves", [child]) if predicate.text("replacement") == "elementType" => child.clone(),
            ("PredCombinerSubstLeaves" | "PredCombinerConcat", [child])
                if of_element(predicate.text("replacement")) || of_element(predicate.text("suffix")) =>
            {
                Pattern::refining(PatternCase { element: Some(child.clone()), ..PatternCase::default() })
            }
            _ => Pattern::any(false),
        }
    }

    fn test(&mut self, code: &str) -> Option<Pattern> {
        let shaped = |shape: String| Pattern::refining(PatternCase { shape: Some(shape), ..PatternCase::default() });
        if let Some((classes, "")) = applied(code, "isa") {
            return classes.split(',').map(|class| self.class(class)).reduce(|a, b| Some(a?.or(b?)))?;
        }
        if let Some((_, test)) = applied(code, "cast") {
            if let Some(rank) = test.strip_prefix(".getRank()==").and_then(|rank| rank.parse::<u8>().ok()) {
                return Some(shaped(format!("[{}]", vec!["_"; rank.into()].join(", "))));
            }
            if test == ".hasRank()" {
                return Some(shaped(ANY_SHAPE.to_owned()));
            }
            let extents = test.strip_prefix(".getShape()==ArrayRef<int64_t>({").and_then(|it| it.strip_suffix("})"));
            let extents = extents.filter(|list| list.split(',').all(|extent| extent.parse::<u32>().is_ok()));
            return extents.map(|list| shaped(format!("[{}]", list.replace(',', ", "))));
        }
        let method = code.strip_prefix("$_self.").and_then(|call| call.strip_suffix(')')?.split_once('('));
        let signedness = |word: &str| format!("Integer<signedness = \"{word}\">");
        Some(match (code, method.filter(|(_, width)| width.bytes().all(|digit| digit.is_ascii_digit()))) {
            ("true", _) => Pattern::any(true),
            ("$_self.hasTrait<ValueSemantics>()", _) => Pattern::of(&["Vector", "Tensor", "UnrankedTensor"]),
            (_, Some(("isSignlessInteger", ""))) => Pattern::of(&["Signless"]),
            (_, Some(("isSignedInteger", ""))) => Pattern::of(&[signedness("signed")]),
            (_, Some(("isUnsignedInteger", ""))) => Pattern::of(&[signedness("unsigned")]),
            (_, Some(("isInteger", ""))) => Pattern::of(&["Integer"]),
            (_, Some(("isSignlessInteger", width))) => Pattern::of(&[format!("i{width}")]),
            (_, Some(("isSignedInteger", width))) => Pattern::of(&[format!("si{width}")]),
            (_, Some(("isUnsignedInteger", width))) => Pattern::of(&[format!("ui{width}")]),
            (_, Some(("isInteger", width))) => Pattern::of(&[format!("Integer<width = {width}>")]),
            (_, Some(("isSignlessIntOrIndex", ""))) => Pattern::of(&["Signless", "index"]),
            (_, Some(("isIntOrIndex", ""))) => Pattern::of(&["Integer", "index"]),
            (_, Some(("isIndex", ""))) => Pattern::of(&["index"]),
            (_, Some((name @ ("isF16" | "isBF16" | "isF32" | "isF64" | "isF80" | "isF128"), ""))) => {
                Pattern::of(&[name[2..].to_lowercase()])
            }
            (_, Some((name, ""))) => small_float(name.strip_prefix("is")?)?,
            _ => return None,
        })
    }

    fn class(&mut self, class: &str) -> Option<Pattern> {
        let own = self.term_of_class("TypeDef", class).filter(|term| term.dialect() != "builtin");
        match (own, CLASSES.iter().find(|known| known.0 == class)) {
            (_, Some((_, heads))) => Some(Pattern::of(heads)),
            _ if ["FixedVectorType", "ScalableVectorType"].contains(&class) => {
                Some(Pattern { is_exact: false, ..Pattern::of(&["Vector"]) })
            }
            (Some(term), _) => Some(Pattern::of(&[self.term(term)?.name])),
            _ => small_float(class.strip_suffix("Type")?),
        }
    }

    /// The one type or attribute that a C++ class can be, which may be written with only a part of its namespace.
    pub fn term_of_class(&self, base: &str, class: &str) -> Option<Def<'a>> {
        let (class, namespace) = (normalized(class), |term: Def<'a>| Some(term.def("dialect")?.text("cppNamespace")));
        let all: Vec<Def> =
            self.ods.instances(base).filter(|it| unqualified(it.text("cppClassName")) == unqualified(&class)).collect();
        let is_named = |term: &&Def<'a>| {
            let whole = format!("::{}::{}", namespace(**term).unwrap_or_default(), unqualified(&class));
            whole.ends_with(&format!("::{}", class.trim_start_matches(':')))
        };
        let named: Vec<&Def> = all.iter().filter(is_named).collect();
        let own = named.iter().find(|term| term.dialect() == self.dialect);
        if let [only] = named[..] { Some(*only) } else { own.map(|term| **term) }
    }

    /// A pattern as it is written. A long one is defined once, under the constraint's name or else the hint.
    pub fn written(&mut self, pattern: &Pattern, constraint: Option<Def>, hint: &str) -> String {
        if pattern.is_any() {
            return "Type".to_owned();
        }
        let named = constraint.filter(|constraint| !constraint.is_anonymous());
        let hint = named.map_or(hint, |constraint| constraint.name());
        let mut cases = Vec::new();
        for PatternCase { head, element, shape } in &pattern.cases {
            let element = element.as_ref().map(|it| self.written(it, None, &format!("{hint}_element")));
            let parameters =
                shape.iter().map(|it| format!("shape = {it}")).chain(element.map(|it| format!("element = {it}")));
            let parameters = parameters.collect::<Vec<_>>().join(", ");
            cases.push(if parameters.is_empty() { head.clone() } else { format!("{head}<{parameters}>") });
        }
        let whole = cases.join(" | ");
        if let Some((_, name)) = PRELUDE.iter().find(|known| known.0 == whole) {
            return (*name).to_owned();
        } else if whole.len() <= MAX_INLINE && (named.is_none() || cases.len() == 1) {
            return whole;
        } else if let Some(name) = self.constraints.get(&whole) {
            return name.clone();
        }
        let name = self.fresh(hint);
        let definition = format!("def {name} : Constraint<{}>;\n", text::alternatives(&cases));
        self.add(Section::Constraints, &name, definition, Vec::new());
        self.constraints.insert(whole, name.clone());
        name
    }
}

/// `Float8E5M2` is `f8E5M2`.
fn small_float(class: &str) -> Option<Pattern> {
    let format = class.strip_prefix("Float").filter(|format| text::is_word(&format!("f{format}")))?;
    let width: u8 = format.split_once('E')?.0.parse().ok()?;
    Some(Pattern::of(&[format!("Float<\"f{format}\", {width}>")]))
}

pub fn is_builtin_class(class: &str) -> bool {
    class == "ShapedType" || CLASSES.iter().any(|known| known.0 == class)
}
