//! The attributes of ops: their kinds, their defaults, and how a format says each.

use crate::draft::{Draft, Section};
use crate::ods::{Def, MAX_DEPTH, normalized, unqualified};
use crate::text;

/// C++ classes, and the patterns that accept the same.
const CLASSES: [(&str, &str); 11] = [
    ("Attribute", "Attr"),
    ("ArrayAttr", "ArrayAttr"),
    ("DictionaryAttr", "Dictionary"),
    ("AffineMapAttr", "AffineMap"),
    ("IntegerSetAttr", "IntegerSet"),
    ("IntegerAttr", "IntegerAttr"),
    ("FloatAttr", "FloatAttr"),
    ("SymbolRefAttr", "SymbolRefAttr"),
    ("FlatSymbolRefAttr", "SymbolRef"),
    ("UnitAttr", "Unit"),
    ("BoolAttr", "Bool"),
];

pub struct Attribute<'a> {
    /// Without `Optional`.
    pub kind: String,
    pub is_optional: bool,
    /// The value that MLIR stores when none is written.
    pub default: Option<String>,
    /// It accepts no more than the constraint does.
    pub is_exact: bool,
    /// How a format says it, without and with `qualified`. `{}` stands for the variable. Empty if none can.
    pub written: [String; 2],
    cases: Option<Def<'a>>,
}

impl Attribute<'_> {
    fn new(kind: impl Into<String>, written: &str) -> Self {
        let written = [written.to_owned(), written.to_owned()];
        Self { kind: kind.into(), is_optional: false, default: None, is_exact: true, written, cases: None }
    }

    fn inexact(self) -> Self {
        Self { is_exact: false, ..self }
    }

    /// For a kind that `qualified` writes as the generic form does.
    fn qualified(mut self) -> Self {
        self.written[1] = "qualified({})".to_owned();
        self
    }

    pub fn declaration(&self, name: &str) -> String {
        match &self.default {
            Some(value) => format!("{}:${name} = {value}", self.kind),
            None if self.is_optional => format!("Optional<{}>:${name}", self.kind),
            None => format!("{}:${name}", self.kind),
        }
    }

    /// A constant of its kind, from C++ that is only a literal.
    pub fn value(&self, code: &str) -> Option<String> {
        let plain = normalized(code);
        if let Some(cases) = self.cases {
            let case = cases.defs("enumerants").find(|case| case.text("symbol") == unqualified(&plain))?;
            let value = if is_flags(cases) { flags(cases, case)? } else { text::quoted(case.text("str")) };
            return Some(value).filter(|_| !plain.contains('|'));
        }
        if let Some(ty) = self.kind.strip_prefix("IntegerAttr<type = ") {
            let truth = ["false", "true"].iter().position(|word| *word == plain).map(|bit| bit as i64);
            return Some(format!("IntegerAttr<{}, {ty}", truth.or(number(&plain))?));
        }
        match self.kind.split('<').next()? {
            "Bool" => ["true", "false"].contains(&&*plain).then_some(plain),
            "Int" => number(&plain).map(|number| number.to_string()),
            "Ints" => {
                let items = plain.strip_prefix('{')?.strip_suffix('}')?.split(',').filter(|item| !item.is_empty());
                let items: Option<Vec<String>> = items.map(|item| Some(number(item)?.to_string())).collect();
                Some(format!("[{}]", items?.join(", ")))
            }
            "String" => {
                let inner = code.trim().strip_prefix('"')?.strip_suffix('"')?;
                (!inner.contains(['"', '\\'])).then(|| text::quoted(inner))
            }
            _ => None,
        }
    }
}

/// A literal of C++, where a leading zero means octal.
fn number(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or(("", text), |digits| ("-", digits));
    let (digits, radix) = match digits.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    i64::from_str_radix(&format!("{sign}{digits}"), radix).ok()
}

/// A rule sees the single bits, and neither the case for none nor that for a group.
fn flags(cases: Def, case: Def) -> Option<String> {
    let (wanted, bits) = (case.init("value").number()?, |case: &Def| case.init("value").number().unwrap_or(0));
    let set: Vec<Def> =
        cases.defs("enumerants").filter(|it| bits(it).count_ones() == 1 && bits(it) & wanted != 0).collect();
    let names: Vec<String> = set.iter().map(|it| text::quoted(it.text("str"))).collect();
    (set.len() == wanted.count_ones() as usize).then(|| format!("[{}]", names.join(", ")))
}

fn is_enum(record: Def) -> bool {
    record.is("EnumInfo") || record.is("EnumAttrInfo")
}

fn is_flags(cases: Def) -> bool {
    cases.is("BitEnumBase") || cases.is("BitEnumAttr")
}

/// Whether it is an enum whose every case is written as one word.
pub fn has_plain_cases(cases: Def) -> bool {
    !is_flags(cases) && cases.defs("enumerants").all(|case| text::is_word(case.text("str")))
}

impl<'a> Draft<'a> {
    pub fn enum_records(&self) -> impl Iterator<Item = Def<'a>> + use<'a> {
        self.ods.instances("EnumInfo").chain(self.ods.instances("EnumAttrInfo"))
    }

    pub fn attribute(&mut self, constraint: Def<'a>) -> Attribute<'a> {
        let layers =
            std::iter::successors(Some(constraint), |outer| outer.def("baseAttr").filter(|_| !is_enum(*outer)));
        let layers: Vec<Def> = layers.take(MAX_DEPTH).collect();
        let mut attribute = self.plain_attribute(layers[layers.len() - 1]);
        let only_wraps = |it: &Def| {
            ["OptionalAttr", "DefaultValuedAttr", "DefaultValuedOptionalAttr"].iter().any(|class| it.is(class))
        };
        attribute.is_exact &= layers[..layers.len() - 1].iter().all(only_wraps);
        // MLIR stores the default of an attribute only if that is not optional as well.
        let default = Some(constraint.text("defaultValue")).filter(|code| !code.is_empty());
        attribute.default = default.filter(|_| !constraint.flag("isOptional")).and_then(|code| attribute.value(code));
        attribute.is_optional = constraint.flag("isOptional") || default.is_some();
        // To a rule, an absent `Bool` is `false`, which is right only if that is its default.
        if attribute.kind == "Bool" && attribute.is_optional && attribute.default.is_none() && default != Some("false")
        {
            attribute.kind = "IntegerAttr<type = i1>".to_owned();
        }
        attribute
    }

    fn plain_attribute(&mut self, record: Def<'a>) -> Attribute<'a> {
        if let Some(attribute) = self.enum_attribute(record) {
            return attribute;
        }
        let unknown = Attribute::new("Attr", "{}").inexact();
        if record.is("AttrDef") {
            let Some(term) = self.term(record) else { return unknown };
            let is_stripped = term.parameters.is_some_and(|parameters| !parameters.is_empty());
            let written = [if is_stripped { "stripped({})" } else { "{}" }.to_owned(), "{}".to_owned()];
            return Attribute { written, ..Attribute::new(term.name, "") };
        }
        let class = normalized(record.text("storageType"));
        let value_type = record.def("valueType").map(|ty| self.pattern(ty));
        let ty = value_type.as_ref().filter(|it| it.is_exact).and_then(|it| it.only()).filter(|it| is_scalar(it));
        let width = class.strip_prefix("DenseI").and_then(|rest| rest.strip_suffix("ArrayAttr")?.parse::<u8>().ok());
        let known = CLASSES.iter().find(|known| known.0 == class).map(|known| Attribute::new(known.1, "{}"));
        match (&*class, ty, width) {
            (_, _, Some(width)) => Attribute::new(format!("Ints<i{width}>"), "stripped({})").qualified(),
            // An `Int` is signless, and has at most 64 bits.
            ("IntegerAttr", Some(ty), _)
                if ty.starts_with(['s', 'u']) || ty[1..].parse::<u32>().is_ok_and(|width| width > 64) =>
            {
                Attribute::new(format!("IntegerAttr<type = {ty}>"), &format!("untyped({{}}, {ty})"))
            }
            // ODS writes these as `[1.0, 2.0]`, which would be read as another kind of attribute.
            ("DenseBoolArrayAttr" | "DenseF32ArrayAttr" | "DenseF64ArrayAttr", ..) => {
                let element = if class == "DenseBoolArrayAttr" { "i1".to_owned() } else { class[5..8].to_lowercase() };
                Attribute::new(format!("DenseArray<element = {element}>"), "").qualified()
            }
            ("IntegerAttr", Some("i1"), _) => Attribute::new("Bool", "{}"),
            ("IntegerAttr", Some(ty), _) => Attribute::new(format!("Int<{ty}>"), "{}"),
            ("FloatAttr", Some(ty), _) => {
                Attribute::new(format!("FloatAttr<type = {ty}>"), &format!("untyped({{}}, {ty})"))
            }
            ("StringAttr", ..) if record.name() == "SymbolNameAttr" => Attribute::new("SymbolName", "{}"),
            ("StringAttr", ..) => Attribute { is_exact: record.name() == "StrAttr", ..Attribute::new("String", "{}") },
            ("TypeAttr", ..) => {
                let is_function = unqualified(record.text("returnType")) == "FunctionType";
                let kind = Attribute::new(if is_function { "Function" } else { "Type" }, "{}");
                Attribute { is_exact: record.name() == "TypeAttr" || is_function, ..kind }
            }
            ("ArrayAttr" | "Attribute" | "IntegerAttr" | "FloatAttr", ..) => {
                let is_exact = ["ArrayAttr", "AnyAttr", "APIntAttr", "AnyIntegerAttr"].contains(&record.name());
                Attribute { is_exact, ..known.unwrap_or(unknown) }
            }
            _ => known.unwrap_or(unknown),
        }
    }

    /// An enum that is stored as a number, or an attribute that holds nothing but one. It is declared on first use.
    pub fn enum_attribute(&mut self, record: Def<'a>) -> Option<Attribute<'a>> {
        let cases = if is_enum(record) { record } else { record.def("enum").filter(|_| record.is("EnumAttr"))? };
        let dots = if is_flags(cases) && cases.text("separator") == "|" { "...|..." } else { "..." };
        let bare =
            if is_flags(cases) { format!("joined({{}}, `{}`)", cases.text("separator")) } else { "{}".to_owned() };
        let syntax: String = record.text("assemblyFormat").split_whitespace().collect();
        let (storage, written) = match &*syntax {
            _ if is_enum(record) => {
                let width = cases
                    .init("bitwidth")
                    .number()
                    .or_else(|| cases.def("baseAttrClass")?.def("valueType")?.init("bitwidth").number())?;
                let written = if has_plain_cases(cases) { "{}" } else { "(quoted({}) | {})" };
                (format!("i{width}"), Attribute::new("", written))
            }
            _ if record.flag("hasCustomAssemblyFormat") => return None,
            _ if !cases.defs("enumerants").all(|case| text::is_word(case.text("str"))) => return None,
            "`<`$value`>`" => (
                text::quoted(&format!("#{}<{dots}>", record.mlir_name())),
                Attribute::new("", "stripped({})").qualified(),
            ),
            "$value" => {
                let storage = format!("#{}<{} {dots}>", record.dialect(), record.text("mnemonic"));
                (text::quoted(&storage), Attribute::new("", &bare).qualified())
            }
            _ => return None,
        };
        if !self.enums.contains_key(record.name()) {
            let name = self.fresh(cases.text("className"));
            self.add(Section::Enums, record.name(), declaration(&name, cases, storage), Vec::new());
            self.enums.insert(record.name(), name);
        }
        Some(Attribute { kind: self.enums[record.name()].clone(), cases: Some(cases), ..written })
    }
}

fn is_scalar(name: &str) -> bool {
    name == "index" || name.trim_start_matches(['s', 'u', 'i', 'b', 'f']).parse::<u32>().is_ok()
}

/// A case has its number only where counting on would give another.
fn declaration(name: &str, cases: Def, storage: String) -> String {
    let (mut next, mut items) = (i64::from(is_flags(cases)), Vec::new());
    for case in cases.defs("enumerants") {
        let (word, number) = (text::quoted(case.text("str")), case.init("value").number().unwrap_or(next));
        let is_implied = number == next && !is_flags(cases);
        items.push(if is_implied { word } else { format!("({word}, {number})") });
        next = number.wrapping_add(1);
    }
    let fields: Vec<_> = crate::draft::summary(cases).into_iter().chain([("storage", storage)]).collect();
    let base = if is_flags(cases) { "Flags" } else { "Enum" };
    format!("def {name} : {base}<[{}]>{}", text::list(&items), text::body(&fields))
}
