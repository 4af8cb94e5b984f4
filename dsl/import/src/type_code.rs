//! The C++ expressions with which ODS usually makes one type from another, said as ours. Any other is not understood.

use crate::constraints::is_builtin_class;
use crate::draft::{Draft, LIBRARY};
use crate::ods::{MAX_DEPTH, normalized, unqualified};
use crate::text;

const CONTEXTS: [&str; 3] = ["$_ctxt", "$_self.getContext()", "$_builder.getContext()"];

/// The methods of `VectorType::Builder`, and our functions for them.
const VECTOR_BUILDER: [(&str, &str); 3] =
    [("setDim", "with_dimension"), ("dropDim", "without_dimension"), ("setElementType", "with_scalar")];

/// An expression, and the C++ class that it has last been cast to.
struct CastExpression<'c> {
    text: String,
    class: &'c str,
}

/// The places in `code` that are outside all its brackets. A bracket itself is outside.
fn outside(code: &str) -> impl Iterator<Item = (usize, u8)> {
    let depths = code.bytes().enumerate().scan(0, |depth, (at, byte)| {
        *depth -= i32::from(b")]}>".contains(&byte));
        let here = *depth;
        *depth += i32::from(b"([{<".contains(&byte));
        Some((at, byte, here))
    });
    depths.filter(|place| place.2 == 0).map(|(at, byte, _)| (at, byte))
}

fn vector(text: &str) -> CastExpression<'static> {
    CastExpression { text: text.to_owned(), class: "VectorType" }
}

fn arguments(list: &str) -> Vec<&str> {
    let commas = outside(list).filter(|place| place.1 == b',').map(|place| place.0);
    let ends: Vec<usize> = commas.chain([list.len()]).collect();
    let starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
    starts
        .zip(&ends)
        .map(|(start, &end)| &list[start..end])
        .filter(|it| !it.is_empty() && !CONTEXTS.contains(it))
        .collect()
}

impl Draft<'_> {
    /// `subject` is what `$_self` stands for.
    pub fn type_code(&mut self, code: &str, subject: &str) -> Option<String> {
        Some(self.said(&normalized(code), subject, MAX_DEPTH)?.text)
    }

    fn said<'c>(&mut self, code: &'c str, subject: &str, depth: usize) -> Option<CastExpression<'c>> {
        let depth = depth.checked_sub(1)?;
        let plain = |text: String| Some(CastExpression { text, class: "" });
        if code == "$_self" || code.parse::<u32>().is_ok() {
            return plain(if code == "$_self" { subject } else { code }.to_owned());
        }
        let last = |operators: &[u8]| outside(code).filter(|place| operators.contains(&place.1)).last();
        if let Some((at, operator)) = last(b"+-").or(last(b"*")) {
            let (a, b) = (self.said(&code[..at], subject, depth)?, self.said(&code[at + 1..], subject, depth)?);
            return plain(format!("({} {} {})", a.text, char::from(operator), b.text));
        }
        let (at, opener) = outside(code).filter(|place| b"([{".contains(&place.1)).last()?;
        let (head, inside) = (&code[..at], code[at + 1..].strip_suffix([')', ']', '}'])?);
        let method =
            outside(head).filter(|place| place.1 == b'.').last().map(|(dot, _)| (&head[..dot], &head[dot + 1..]));
        // A clone that is given no shape keeps its own.
        let listed = arguments(inside)
            .into_iter()
            .filter(|it| !head.ends_with("cloneWith") || !["{}", "std::nullopt"].contains(it));
        let given: Vec<CastExpression> = listed.map(|it| self.said(it, subject, depth)).collect::<Option<_>>()?;
        let texts: Vec<&str> = given.iter().map(|it| &*it.text).collect();
        let cast = |name: &'c str| name.strip_prefix("cast<")?.strip_suffix('>');
        match (opener, method, &texts[..]) {
            (b'{', None, _) if head.is_empty() => plain(format!("[{}]", texts.join(", "))),
            (b'[', _, [index]) => plain(format!("{}[{index}]", self.said(head, subject, depth)?.text)),
            (b'(', None, [inner]) if head.is_empty() || cast(head).is_some() => {
                Some(CastExpression { text: (*inner).to_owned(), class: cast(head).unwrap_or(given[0].class) })
            }
            (b'(', None, [inner]) if ["VectorType", "VectorType::Builder"].contains(&head) => Some(vector(inner)),
            (b'(', None, _) => plain(self.function(head.trim_start_matches(':'), &texts)?),
            (b'(', Some(("$_builder", name)), _) => plain(self.built(name, &texts)?),
            (b'(', Some((receiver, name)), _) => {
                let receiver = self.said(receiver, subject, depth)?;
                if let Some((_, function)) =
                    VECTOR_BUILDER.iter().find(|it| it.0 == name && receiver.class == "VectorType")
                {
                    self.includes.insert(LIBRARY.to_owned());
                    return Some(vector(&format!("{function}({}, {})", receiver.text, texts.join(", "))));
                }
                cast(name)
                    .map(|class| CastExpression { class, text: receiver.text.clone() })
                    .or_else(|| plain(self.method(&receiver, name, &texts)?))
            }
            _ => None,
        }
    }

    fn function(&mut self, name: &str, arguments: &[&str]) -> Option<String> {
        Some(match (name, arguments) {
            ("getI1SameShape", [ty]) => format!("with_scalar({ty}, i1)"),
            ("getElementTypeOrSelf", [ty]) => format!("scalar_of({ty})"),
            ("IntegerType::get", [width]) if width.parse::<u32>().is_ok() => format!("i{width}"),
            ("IntegerType::get", [width]) => format!("Integer<{width}>"),
            ("IndexType::get", []) => "index".to_owned(),
            ("BFloat16Type::get", []) => "bf16".to_owned(),
            ("Float16Type::get" | "Float32Type::get" | "Float64Type::get", []) => format!("f{}", &name[5..7]),
            ("VectorType::get", [shape, element]) => format!("Vector<{shape}, {element}>"),
            ("RankedTensorType::get", [shape, element]) => format!("Tensor<{shape}, {element}>"),
            _ => {
                let made = self.term_of_class("TypeDef", name.strip_suffix("::get")?)?;
                let made = self
                    .term(made)
                    .filter(|it| it.parameters.as_ref().is_some_and(|it| it.len() == arguments.len()))?;
                if arguments.is_empty() { made.name } else { format!("{}<{}>", made.name, arguments.join(", ")) }
            }
        })
    }

    /// A method of MLIR's `Builder`, such as `getI16Type`.
    fn built(&mut self, method: &str, arguments: &[&str]) -> Option<String> {
        if let Some(class) = method.strip_prefix("getType<").and_then(|rest| rest.strip_suffix('>')) {
            return self.function(&format!("{class}::get"), arguments);
        }
        let name = method.strip_prefix("get")?.strip_suffix("Type")?;
        match (name.trim_start_matches(['I', 'B', 'F']).parse::<u32>(), arguments) {
            (Ok(_), []) => Some(name.to_lowercase()),
            _ => self.function(&format!("{name}Type::get"), arguments),
        }
    }

    fn method(
        &mut self,
        CastExpression { text: ty, class }: &CastExpression,
        name: &str,
        arguments: &[&str],
    ) -> Option<String> {
        Some(match (name, arguments) {
            _ if !is_builtin_class(class) => {
                let parameters =
                    self.term_of_class("TypeDef", unqualified(class)).and_then(|it| self.term(it))?.parameters?;
                let getter = name.strip_prefix("get").filter(|_| arguments.is_empty())?;
                format!("{ty}.{}", parameters.iter().find(|parameter| text::capitalized(parameter) == getter)?)
            }
            ("getElementType", []) => format!("{ty}.element"),
            ("getRank", []) => format!("{ty}.rank"),
            ("getShape", []) => format!("{ty}.shape"),
            ("getDimSize", [position]) => format!("{ty}.shape[{position}]"),
            ("clone" | "cloneWith", [element]) if !element.starts_with('[') => format!("with_scalar({ty}, {element})"),
            _ => return None,
        })
    }
}
