//! Lists the `.pdl` files, so that adding one takes no change to any Rust.

#[path = "src/walk.rs"]
mod walk;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_LIVE_RULES").is_some() {
        return Ok(());
    }
    let mut table = String::from("&[\n");
    for folder in walk::FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        for path in walk::rule_files(Path::new("."), folder)? {
            writeln!(table, r#"({path:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))),"#)?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), table + "]")?)
}
