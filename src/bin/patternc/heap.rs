//! Makes new memory cheap to get.
//!
//! It does not ask for huge pages. They save a tenth of a large run that follows another, but cost a third after a pause,
//! in a virtual machine that hands idle ones back to its host.

use std::sync::Once;

/// With less input than this, the heap hardly grows.
pub const LARGE_INPUT: usize = 1 << 20;

/// glibc serves a block of up to 32 MB from the thread's heap, and keeps it there when it is freed.
const BLOCK: usize = 30 << 20;

/// glibc grows a thread's heap a page at a time, by a system call that holds up the other threads. One large block makes
/// it grow at once. No block is touched here, so none counts as used.
pub fn widen_for_this_thread() {
    static RAISED: Once = Once::new();
    let allocate = || {
        let mut block = Vec::<u8>::new();
        _ = block.try_reserve_exact(BLOCK);
        std::hint::black_box(block.spare_capacity_mut());
    };
    // The first is mapped apart, and only raises the limit for that.
    RAISED.call_once(allocate);
    allocate();
}
