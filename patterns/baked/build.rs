//! Checks the built-in files, and writes their image, their interface and a table of their texts.

#[cfg(not(live_rules))]
fn main() -> std::io::Result<()> {
    use std::fs;

    for folder in patternc_patterns::FOLDERS {
        println!("cargo::rerun-if-changed={}", patternc_patterns::folder().join(folder).display());
    }
    let files = patternc_patterns::files();
    let baked = patternc_check::bake(files, patternc_patterns::ROOT).unwrap_or_else(|errors| {
        eprintln!("{errors}");
        std::process::exit(1)
    });
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo runs this"));
    fs::write(out.join("image"), baked.image)?;
    fs::write(out.join("interface"), baked.interface)?;
    fs::write(out.join("texts.rs"), format!("&{files:?}"))
}

#[cfg(live_rules)]
fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
