//! The built-in `.pdl` files, as the build has checked and encoded them.
//!
//! This crate has no stable interface: depend on `patternc` instead.

#[cfg(live_rules)]
#[path = "live.rs"]
mod parts;

#[cfg(not(live_rules))]
mod parts {
    pub fn image() -> &'static [u8] {
        include_bytes!(concat!(env!("OUT_DIR"), "/image"))
    }

    pub fn interface() -> &'static [u8] {
        include_bytes!(concat!(env!("OUT_DIR"), "/interface"))
    }

    pub fn texts() -> &'static [(&'static str, &'static str)] {
        include!(concat!(env!("OUT_DIR"), "/texts.rs"))
    }
}

use std::path::PathBuf;
use std::sync::LazyLock;

use patternc_check::Resolver;
use patternc_check::interface::Interface;
use patternc_schema::image::Image;

/// The built-in program.
pub fn image() -> &'static Image {
    static IMAGE: LazyLock<Image> = LazyLock::new(|| Image::decode(parts::image()));
    &IMAGE
}

/// What a user's files are checked against.
pub fn interface() -> &'static Interface {
    static INTERFACE: LazyLock<Interface> =
        LazyLock::new(|| Interface::new(parts::texts(), image(), parts::interface()));
    &INTERFACE
}

/// Finds included files in `folders`, and then among the built-in ones.
pub fn resolver(folders: &[PathBuf]) -> Resolver<'_> {
    Resolver::new(folders, parts::texts())
}
