//! Small pieces of a rule file's text.

/// Lists are broken before they pass this, which leaves room for their indentation.
const WIDTH: usize = 92;
const COMMENT_WIDTH: usize = 117;

/// Whatever it holds stays text.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        _ if character.is_ascii_control() => format!("\\{:02X}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

pub fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Runs of items that each fit a line.
fn lines<'a>(items: impl IntoIterator<Item = &'a str>, separator: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + separator.len() + item.len() <= width) {
            Some(line) => *line += &format!("{separator}{item}"),
            None => lines.push(item.to_owned()),
        }
    }
    lines
}

pub fn list(items: &[String]) -> String {
    lines(items.iter().map(String::as_str), ", ", WIDTH).join(",\n")
}

/// Lists joined by `#`. Neighbours that are written out become one.
pub fn concatenated(lists: &[String]) -> String {
    lists.join(" # ").replace("] # [", ", ")
}

pub fn alternatives(items: &[String]) -> String {
    lines(items.iter().map(String::as_str), " | ", WIDTH * 2 / 3).join("\n| ")
}

/// A format's elements, as one string or as several that are joined.
pub fn format(elements: &[String]) -> String {
    let lines = lines(elements.iter().map(String::as_str), " ", WIDTH);
    let last = lines.len().saturating_sub(1);
    let lines = lines.iter().enumerate().map(|(i, line)| if i < last { format!("{line} ") } else { line.clone() });
    let strings: Vec<String> = lines.map(|line| quoted(&line.replace("( ", "(").replace(" )", ")"))).collect();
    if strings.is_empty() { quoted("") } else { strings.join("\n") }
}

pub fn comment(text: &str) -> String {
    lines(one_line(text).split(' '), " ", COMMENT_WIDTH).iter().map(|line| format!("// {line}\n")).collect()
}

/// The body of a definition, with its fields aligned.
pub fn body(fields: &[(&str, String)]) -> String {
    body_with(fields, None)
}

pub fn body_with(fields: &[(&str, String)], statement: Option<&str>) -> String {
    let width = fields.iter().map(|field| field.0.len()).max().unwrap_or(0);
    match (fields, statement) {
        ([], None) => ";\n".to_owned(),
        ([(name, value)], None) if value.len() < 40 && !value.contains('\n') => {
            format!(" {{ let {name} = {value}; }}\n")
        }
        _ => {
            let lines: String = fields.iter().map(|(name, value)| format!("let {name:width$} = {value};\n")).collect();
            format!(" {{\n{lines}{}}}\n", statement.map_or(String::new(), |statement| format!("\n{statement}\n")))
        }
    }
}

/// `arm_sve.mask` gives `ArmSveMask`.
pub fn capitalized(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
}
