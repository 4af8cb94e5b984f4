//! Links the binary on Linux so that it starts sooner, which shows in the time of a small run.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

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
    // With its own copy of the unwinder, it loads one library fewer.
    let own_unwinder = "-Wl,--push-state,--whole-archive,-Bstatic,-lgcc_eh,--pop-state";
    // A run uses a tenth of the code. Left where it falls, that tenth is on half of the pages, and mapping those takes a
    // third of a small run. This script puts it together. A pattern in it that matches nothing does no harm.
    let order = folder.join("order.ld");
    // Cargo keeps a path in `OUT_DIR` right when the checkout is moved.
    fs::write(&order, include_str!("link/order.ld"))?;
    for argument in [own_unwinder, &format!("-T{}", order.display())] {
        if linker_takes(argument, &folder)? {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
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
