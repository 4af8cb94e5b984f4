//! Makes new memory cheap to get.

use std::mem::MaybeUninit;
use std::sync::Once;

/// With less input than this, the heap hardly grows.
pub const LARGE_INPUT: usize = 1 << 20;
/// With less than this, huge pages would waste too large a share of the memory.
const HUGE_INPUT: usize = 2_000_000;

/// glibc serves a block of up to 32 MB from the thread's heap, and keeps it there when it is freed.
const BLOCK: usize = 30 << 20;

/// What to run on each thread that works on so much input, before anything else.
pub fn preparation(input_bytes: usize) -> fn() {
    if input_bytes < HUGE_INPUT { || widen(|_| {}) } else { || widen(ask_for_huge_pages) }
}

/// glibc grows a thread's heap a page at a time, by a system call that holds up the other threads. One large block makes
/// it grow at once. No block is touched here, so none counts as used.
fn widen(prepare: fn(&mut [MaybeUninit<u8>])) {
    static RAISED: Once = Once::new();
    let allocate = |prepare: fn(&mut [MaybeUninit<u8>])| {
        let mut block = Vec::<u8>::new();
        _ = block.try_reserve_exact(BLOCK);
        prepare(std::hint::black_box(block.spare_capacity_mut()));
    };
    // The first is mapped apart, and only raises the limit for that.
    RAISED.call_once(|| allocate(|_| {}));
    allocate(prepare);
}

/// The advice outlasts the block. It saves up to a tenth of a large run, in page faults and in missed translations.
/// A virtual machine that hands idle huge pages back to its host gains less, and may lose.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages(block: &mut [MaybeUninit<u8>]) {
    const HUGE_PAGE: usize = 2 << 20;
    if let Some(pages) = block.get_mut(block.as_ptr().align_offset(HUGE_PAGE)..) {
        // SAFETY: the range lies in a block that is ours, and this advice changes nothing that a program can read.
        _ = unsafe { rustix::mm::madvise(pages.as_mut_ptr().cast(), pages.len(), rustix::mm::Advice::LinuxHugepage) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_: &mut [MaybeUninit<u8>]) {}
