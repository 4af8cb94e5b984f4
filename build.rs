//! Links the binary on Linux so that it starts sooner, which shows in the time of a small run.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The functions that usual jobs run, a group for each job. `link/record-order` writes it.
const ORDER: &str = include_str!("link/order.txt");

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |key: &str, value: &str| env::var(key).is_ok_and(|found| found == value);
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("CARGO_CFG_TARGET_ENV", "gnu") || is_static {
        return Ok(());
    }
    // At a fixed address, the 20,000 pointers in the compiled rules' tables need no relocating.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    if !is("PROFILE", "release") {
        return Ok(());
    }

    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let script = folder.join("order.ld");
    fs::write(&script, linker_script())?;
    // With its own copy of the unwinder, it loads one library fewer.
    let own_unwinder = "-Wl,--push-state,--whole-archive,-Bstatic,-lgcc_eh,--pop-state";
    for argument in [own_unwinder, &format!("-T{}", script.display())] {
        if linker_takes(argument, &folder)? {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}

/// A run uses a tenth of the code. Left where it falls, that tenth is on half of the pages, and mapping those takes a
/// third of a small run. A pattern that no longer matches anything does no harm.
fn linker_script() -> String {
    let mut script = String::from("SECTIONS { .text.usual : {\n");
    for group in ORDER.split('#').skip(1) {
        let sections: String = group.lines().skip(1).map(|name| format!(" .text.{name}*")).collect();
        script += &format!("*({sections} )\n");
    }
    script + "*(.text.unlikely.*)\n} } INSERT BEFORE .text;\n"
}

/// Not every linker reads scripts, and not every toolchain has the unwinder as an archive.
fn linker_takes(argument: &str, folder: &Path) -> Result<bool> {
    let source = folder.join("probe.rs");
    fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(source).arg("--out-dir").arg(folder).args(["--target", &env::var("TARGET")?]);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Ok(rustc.arg(format!("-Clink-arg={argument}")).output()?.status.success())
}
