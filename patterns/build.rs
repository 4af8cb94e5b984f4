//! Lists the `.pdl` files, so that adding one takes no change to any Rust.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut table = String::from("&[\n");
    for folder in ["library", "dialects", "lowerings", "migrations", "canonical"] {
        println!("cargo::rerun-if-changed={folder}");
        let mut names =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()?;
        names.sort();
        for name in names.iter().filter_map(|name| name.to_str()).filter(|name| is_rules(name)) {
            let path = format!("{folder}/{name}");
            writeln!(table, r#"({path:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))),"#)?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), table + "]")?)
}

/// Examples stay out of the binary.
fn is_rules(name: &str) -> bool {
    name.ends_with(".pdl") && !name.ends_with(".test.pdl")
}
