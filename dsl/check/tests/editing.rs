//! What an editor needs: files that are not on the disk, and checks that leave no memory behind.
//!
//! This is a binary of its own because it counts every allocation of the process.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use patternc_check::{FileSystem, Resolver, compile};
use patternc_schema::source::SourceFile;

static IN_USE: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: each call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        IN_USE.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Buffers<'a>(&'a [(&'a str, &'a str)]);

impl FileSystem for Buffers<'_> {
    fn identity(&self, path: &Path) -> Option<PathBuf> {
        self.0.iter().any(|buffer| Path::new(buffer.0) == path).then(|| path.to_owned())
    }

    fn read(&self, path: &Path) -> Result<SourceFile, String> {
        let buffer = self.0.iter().find(|buffer| Path::new(buffer.0) == path).ok_or("no such buffer")?;
        SourceFile::decode(path, buffer.1.into())
    }
}

fn errors_in(rule: &str) -> usize {
    let (root, dialect) =
        (format!("include \"t.pdl\"\n{rule}"), "include \"arith.pdl\" def t : Dialect; def t.a : Op<[]>;");
    let files = Buffers(&[("unsaved/root.pdl", &root), ("unsaved/t.pdl", dialect)]);
    let resolver = Resolver { files: &files, folders: &[], builtin: patternc_patterns::files() };
    let compiled = compile(vec![resolver.open("unsaved/root.pdl".as_ref()).unwrap()], resolver);
    // SAFETY: nothing has looked at the program.
    unsafe { compiled.free() }.1.iter().filter(|fault| fault.is_error()).count()
}

#[test]
fn buffers_are_checked_and_the_program_is_freed() {
    let check = || assert_eq!(["def R : Rule<(t.a)> { }", "def R : Rule<(t.b)> { }"].map(errors_in), [0, 1]);
    check();
    let before = IN_USE.load(Relaxed);
    check();
    // A thread that has just ended may still hold a few bytes.
    let kept = IN_USE.load(Relaxed).saturating_sub(before);
    assert!(kept < 2000, "{kept} bytes were kept");
}
