//! The header that is checked in is the one that the sources give.

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut text = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap().write(&mut text);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write("include/patternc.h", &text).unwrap();
    }
    assert!(std::fs::read("include/patternc.h").unwrap() == text, "run `UPDATE=1 cargo test -p patternc-c`");
}
