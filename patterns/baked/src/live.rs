//! For work on patternc itself. With `--cfg live_rules` the files are baked when the program starts, so an edit to one
//! needs no build. The result is kept beside the program until either changes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, process};

use patternc_check::{Baked, bake};
pub use patternc_patterns::files as texts;

pub fn image() -> &'static [u8] {
    part("image", |baked| &baked.image)
}

pub fn interface() -> &'static [u8] {
    part("interface", |baked| &baked.interface)
}

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| env::current_exe().expect("the program has a path"));

/// Changes with the program and with any rule file.
static STAMP: LazyLock<[u8; 8]> = LazyLock::new(|| {
    let (folder, mut hasher) = (patternc_patterns::folder(), DefaultHasher::new());
    for path in patternc_patterns::paths().iter().map(|path| folder.join(path)).chain([PROGRAM.clone()]) {
        (path.metadata().and_then(|data| data.modified()).ok(), path).hash(&mut hasher);
    }
    hasher.finish().to_le_bytes()
});

static BAKED: LazyLock<Baked> = LazyLock::new(|| {
    let baked = bake(texts(), patternc_patterns::ROOT).unwrap_or_else(|errors| {
        eprintln!("{errors}");
        process::exit(1)
    });
    for (name, bytes) in [("image", &baked.image), ("interface", &baked.interface)] {
        // If it cannot be kept, the next run only takes longer.
        let scratch = PROGRAM.with_extension(process::id().to_string());
        _ = fs::write(&scratch, [&STAMP[..], bytes].concat())
            .and_then(|()| fs::rename(scratch, PROGRAM.with_extension(name)));
    }
    baked
});

fn part(name: &str, pick: fn(&Baked) -> &[u8]) -> &'static [u8] {
    let kept = fs::read(PROGRAM.with_extension(name)).unwrap_or_default().leak();
    kept.strip_prefix(&*STAMP).unwrap_or_else(|| pick(&BAKED))
}
