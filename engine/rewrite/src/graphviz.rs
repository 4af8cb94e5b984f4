//! Text for Graphviz.

/// A string that shows as this text. Graphviz reads backslashes and HTML entities in a label.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '&' => "&amp;".to_owned(),
        _ if character.is_control() => format!("\\\\{:02X}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        assert_eq!(super::quoted("a\"]; b \\N &lt;\n"), r#""a\"]; b \\N &amp;lt;\\0A""#);
    }
}
