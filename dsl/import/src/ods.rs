//! The records that `llvm-tblgen --dump-json` prints. A field that is missing or unset reads as empty.

use serde_json::Value;

/// What is built from other records, such as a predicate, is not followed further than this.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy)]
pub struct Ods<'a>(pub &'a Value);

#[derive(Clone, Copy)]
pub struct Def<'a> {
    all: Ods<'a>,
    fields: &'a Value,
}

/// A value inside a record: a string, a number, a reference to a record, or a dag.
#[derive(Clone, Copy)]
pub struct Init<'a> {
    all: Ods<'a>,
    value: &'a Value,
}

impl<'a> Ods<'a> {
    pub fn def(self, name: &str) -> Option<Def<'a>> {
        self.0.get(name).filter(|fields| fields.is_object()).map(|fields| Def { all: self, fields })
    }

    /// In the order of their names.
    pub fn instances(self, class: &str) -> impl Iterator<Item = Def<'a>> {
        let mut names: Vec<&str> = items(&self.0["!instanceof"][class]).filter_map(Value::as_str).collect();
        names.sort_unstable();
        names.into_iter().filter_map(move |name| self.def(name))
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl<'a> Def<'a> {
    pub fn name(self) -> &'a str {
        self.text("!name")
    }

    pub fn is_anonymous(self) -> bool {
        self.fields["!anonymous"] == true
    }

    pub fn is(self, class: &str) -> bool {
        items(&self.fields["!superclasses"]).any(|name| name == class)
    }

    pub fn init(self, field: &str) -> Init<'a> {
        Init { all: self.all, value: &self.fields[field] }
    }

    pub fn text(self, field: &str) -> &'a str {
        self.init(field).text().unwrap_or_default().trim()
    }

    pub fn flag(self, field: &str) -> bool {
        self.init(field).number() == Some(1)
    }

    pub fn def(self, field: &str) -> Option<Self> {
        self.init(field).def()
    }

    pub fn list(self, field: &str) -> impl Iterator<Item = Init<'a>> + use<'a> {
        items(&self.fields[field]).map(move |value| Init { all: self.all, value })
    }

    pub fn defs(self, field: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.list(field).filter_map(Init::def)
    }

    /// The name of the dialect that an op, a type or an attribute is in.
    pub fn dialect(self) -> &'a str {
        self.def("opDialect").or(self.def("dialect")).map_or("", |dialect| dialect.text("name"))
    }

    /// That of an op, a type or an attribute, as in `acme.ring`.
    pub fn mlir_name(self) -> String {
        format!("{}.{}", self.dialect(), self.text(if self.is("Op") { "opName" } else { "mnemonic" }))
    }

    /// Whether it is written in a file of this name. Releases before 18 do not say.
    pub fn is_from(self, file: &str) -> bool {
        self.list("!locs").filter_map(Init::text).any(|place| place.rsplit_once(':').is_some_and(|it| it.0 == file))
    }
}

impl<'a> Init<'a> {
    pub fn text(self) -> Option<&'a str> {
        self.value.as_str()
    }

    pub fn number(self) -> Option<i64> {
        self.value.as_i64()
    }

    pub fn is_unset(self) -> bool {
        self.value.is_null()
    }

    pub fn def(self) -> Option<Def<'a>> {
        self.all.def(self.value["def"].as_str()?)
    }

    /// That of a dag.
    pub fn operator(self) -> Option<Def<'a>> {
        Self { value: &self.value["operator"], ..self }.def()
    }

    /// The `x` of `(operator:$x ...)`.
    pub fn binder(self) -> Option<&'a str> {
        self.value["name"].as_str()
    }

    /// Those of a dag, each with its `$name` if it has one.
    pub fn arguments(self) -> impl Iterator<Item = (Self, Option<&'a str>)> {
        items(&self.value["args"]).map(move |pair| (Self { value: &pair[0], ..self }, pair[1].as_str()))
    }
}

/// A C++ name without its namespaces.
pub fn unqualified(name: &str) -> &str {
    name.trim().rsplit("::").next().unwrap_or_default()
}

/// Whether a class, or the items of a list, are in MLIR's own namespace. A dialect may have one of the same name.
pub fn is_mlirs(class: &str) -> bool {
    class.rsplit_once("mlir::").is_some_and(|(_, name)| !name.contains("::"))
}

/// C++ without its spaces, outer parentheses and usual namespaces, so that its spellings can be compared.
pub fn normalized(code: &str) -> String {
    let mut code: String = code.split_whitespace().collect();
    for namespace in ["::mlir::", "mlir::", "::llvm::", "llvm::"] {
        code = code.replace(namespace, "");
    }
    while let Some(inner) = code.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|it| is_balanced(it))
    {
        code = inner.to_owned();
    }
    code
}

fn is_balanced(code: &str) -> bool {
    let step =
        |depth: usize, byte| if byte == b')' { depth.checked_sub(1) } else { Some(depth + usize::from(byte == b'(')) };
    code.bytes().try_fold(0, step) == Some(0)
}

/// The `T` and the rest of `cast<T>($_self)rest`, in its old spelling too. `function` may be `isa` instead.
pub fn applied<'c>(code: &'c str, function: &str) -> Option<(&'c str, &'c str)> {
    match code.strip_prefix("$_self.") {
        Some(method) => method.strip_prefix(function)?.strip_prefix('<')?.split_once(">()"),
        None => code.strip_prefix(function)?.strip_prefix('<')?.split_once(">($_self)"),
    }
}
