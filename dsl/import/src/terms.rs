//! Types and attributes. One that cannot be declared loses nothing: patternc keeps its text.

use crate::draft::{Draft, Gap, ImportedTerm, Section, summary};
use crate::format::{self, Element};
use crate::ods::{Def, Init, is_mlirs, normalized, unqualified};
use crate::text;

const INTEGERS: [&str; 13] = [
    "int",
    "unsigned",
    "unsignedint",
    "size_t",
    "long",
    "int8_t",
    "int16_t",
    "int32_t",
    "int64_t",
    "uint8_t",
    "uint16_t",
    "uint32_t",
    "uint64_t",
];

/// MLIR's own attributes, which are written in full wherever they stand.
const BUILTIN_ATTRIBUTES: [&str; 13] = [
    "Attribute",
    "TypedAttr",
    "IntegerAttr",
    "FloatAttr",
    "BoolAttr",
    "StringAttr",
    "TypeAttr",
    "ArrayAttr",
    "DictionaryAttr",
    "SymbolRefAttr",
    "FlatSymbolRefAttr",
    "AffineMapAttr",
    "DenseElementsAttr",
];

/// Those of a definition, each with its value.
type Fields = Vec<(&'static str, String)>;

struct TermParameter {
    name: String,
    declaration: String,
    /// How a format says it, without and with `qualified`.
    written: [String; 2],
}

impl<'a> Draft<'a> {
    pub fn add_terms(&mut self) {
        let is_own = |term: &Def| term.dialect() == self.dialect && !term.text("mnemonic").is_empty();
        let mut terms: Vec<Def> = self.ods.instances("AttrOrTypeDef").filter(is_own).collect();
        terms.sort_by_key(|term| term.mlir_name());
        for term in terms {
            match self.enum_attribute(term) {
                Some(_) => {}
                None => self.add_term(term),
            }
        }
    }

    /// What a type or an attribute is called in rules, if it is of this dialect or is built in.
    pub fn term(&mut self, term: Def<'a>) -> Option<ImportedTerm> {
        if term.dialect() == self.dialect {
            return self.terms.get(term.name()).cloned();
        }
        let ending = format!(" : {}<{}>", base(term), text::quoted(&term.mlir_name()));
        let builtin = self.builtin(|definition| definition.signature.ends_with(&ending))?;
        Some(ImportedTerm { name: builtin.name.to_string(), parameters: None })
    }

    fn add_term(&mut self, term: Def<'a>) {
        let (base, mlir_name) = (base(term), term.mlir_name());
        let (section, sigil, suffix) =
            if base == "Type" { (Section::Types, '!', "") } else { (Section::Attributes, '#', "Attr") };
        let parser = if base == "Type" { "useDefaultTypePrinterParser" } else { "useDefaultAttributePrinterParser" };
        let kept = |reason: &str| vec![(Gap::Term, format!("`{sigil}{mlir_name}` is kept as text: {reason}."))];
        if !term.def("dialect").is_some_and(|dialect| dialect.flag(parser)) {
            return self.add(section, term.name(), String::new(), kept("the dialect reads it in C++"));
        }
        let declared = match self.setbacks(section, term.name()) {
            [] => self.term_fields(term),
            [reason, ..] => Err(reason.clone()),
        };
        let name = self.fresh(&format!("{mlir_name}{suffix}"));
        let quoted = text::quoted(&mlir_name);
        let (definition, gaps, parameters) = match declared {
            Ok((fields, parameters)) => {
                let verifier = term.flag("genVerifyDecl").then(|| (Gap::Verifier, "Its verifier is C++.".to_owned()));
                (
                    format!("def {name} : {base}<{quoted}>{}", text::body(&fields)),
                    Vec::from_iter(verifier),
                    Some(parameters),
                )
            }
            Err(reason) => (format!("def {name} : Constraint<Opaque{base}<name = {quoted}>>;\n"), kept(&reason), None),
        };
        self.terms.insert(term.name(), ImportedTerm { name, parameters });
        self.add(section, term.name(), definition, gaps);
    }

    /// The fields of its declaration, and the names of its parameters.
    fn term_fields(&mut self, term: Def<'a>) -> Result<(Fields, Vec<String>), String> {
        if term.flag("hasCustomAssemblyFormat") {
            return Err("its parser is C++".to_owned());
        }
        let written = term.init("parameters").arguments();
        let parameters = written.map(|(kind, name)| self.parameter(kind, name.unwrap_or_default()));
        let parameters = parameters.collect::<Result<Vec<_>, _>>()?;
        let mut fields = Vec::from_iter(summary(term));
        if !parameters.is_empty() {
            let declarations: Vec<String> = parameters.iter().map(|it| it.declaration.clone()).collect();
            fields.push(("parameters", format!("(ins {})", text::list(&declarations))));
        }
        let elements = format::parse(term.text("assemblyFormat"))?;
        if !elements.is_empty() {
            let translated = self.translated(&elements, &mut |_, element| term_element(element, &parameters))?;
            fields.push(("format", text::format(&translated)));
        }
        Ok((fields, parameters.into_iter().map(|parameter| parameter.name).collect()))
    }

    fn parameter(&mut self, written: Init<'a>, name: &str) -> Result<TermParameter, String> {
        let record = written.def();
        let field = |field| record.map_or("", |record| record.text(field));
        let spelled = written.text().unwrap_or(field("cppType"));
        let class = normalized(spelled);
        let unknown = || format!("its parameter `{name}` is a `{class}`, whose text is up to C++");
        let has_own_text = !field("parser").is_empty() || !field("printer").is_empty();
        let is_usual = |record: Def| record.is("StringRefParameter") || record.is("EnumParameter");
        if record.is_some_and(|it| (has_own_text && !is_usual(it)) || it.is("AttributeSelfTypeParameter")) {
            return Err(unknown());
        }
        let list = ["ArrayRef<", "SmallVector<"].iter().find_map(|head| class.strip_prefix(head)?.strip_suffix('>'));
        let (item, variable) = (list.unwrap_or(&class), format!("${name}"));
        let is_enum = |it: &Def| it.text("className") == unqualified(item) && crate::attributes::has_plain_cases(*it);
        let term = ["TypeDef", "AttrDef"].iter().find_map(|base| self.term_of_class(base, item));
        let (kind, forms) = match (item, term.filter(|term| term.dialect() != "builtin" && !is_mlirs(spelled))) {
            _ if INTEGERS.contains(&item.trim_start_matches("std::")) => ("int", [variable.clone(), variable]),
            ("bool", _) => ("bool", [0, 1].map(|_| format!("qualified({variable})"))),
            ("StringRef" | "std::string", _) => ("string", [variable.clone(), variable]),
            _ if self.enum_records().any(|it| is_enum(&it)) => {
                ("string", [0, 1].map(|_| format!("unquoted({variable})")))
            }
            (_, Some(term)) if !term.is("EnumAttr") => {
                (base(term), [format!("stripped({variable}, `{}`)", term.mlir_name()), variable])
            }
            _ if BUILTIN_ATTRIBUTES.contains(&item) => ("Attr", [variable.clone(), variable]),
            _ if item == "Type" || crate::constraints::is_builtin_class(item) => ("Type", [variable.clone(), variable]),
            _ => return Err(unknown()),
        };
        let default = normalized(field("defaultValue"));
        let is_empty = default == format!("{class}()") || default == "{}" || default == "nullptr" || default == "false";
        let declaration = match (kind, default.parse::<i64>()) {
            _ if list.is_some() && (default.is_empty() || is_empty) => format!("list<{kind}>:${name}"),
            _ if default.is_empty() || (kind == "bool" && is_empty) => format!("{kind}:${name}"),
            ("int", Ok(number)) => format!("int:${name} = {number}"),
            ("int", _) if is_empty => format!("int:${name} = 0"),
            ("Type" | "Attr", _) if is_empty => format!("Optional<{kind}>:${name}"),
            _ => return Err(format!("the default of its parameter `{name}` is C++")),
        };
        Ok(TermParameter { name: name.to_owned(), declaration, written: forms })
    }
}

fn base(term: Def) -> &'static str {
    if term.is("TypeDef") { "Type" } else { "Attr" }
}

fn term_element(element: &Element, parameters: &[TermParameter]) -> Result<String, String> {
    let said = |element: &Element, form: usize| match element {
        Element::Variable(name) => parameters.iter().find(|it| it.name == *name).map(|it| it.written[form].clone()),
        Element::Call(name, _) if name == "params" => {
            Some(parameters.iter().map(|it| it.written[form].clone()).collect::<Vec<_>>().join(" `,` "))
        }
        _ => None,
    };
    let translated = match element {
        Element::Call(name, arguments) if name == "qualified" => arguments.first().and_then(|inner| said(inner, 1)),
        Element::Call(name, arguments) if name == "struct" => {
            let entries: Result<Vec<String>, _> = arguments.iter().map(|it| term_element(it, parameters)).collect();
            Some(format!("struct({})", entries?.join(", ").replace(" `,` ", ", ")))
        }
        _ => said(element, 0),
    };
    translated.ok_or_else(|| format!("its format has {element}"))
}
