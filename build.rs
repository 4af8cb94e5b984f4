//! Links the binary on Linux so that it starts sooner, which shows in the time of a small run.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |key: &str, value: &str| env::var(key).is_ok_and(|found| found == value);
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        // At a fixed address, the 20,000 pointers in the compiled rules' tables need no relocating.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With its own copy of the unwinder, it loads one library fewer. Another linker than the system's may lack that.
        if env::var("HOST") == env::var("TARGET") && env::var_os("RUSTC_LINKER").is_none() {
            println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-Bstatic,-lgcc_eh,--pop-state");
        }
    }
}
