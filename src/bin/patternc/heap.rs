//! Makes new memory cheap to touch. On a large input, page faults would otherwise take a fifth of the time.

use std::mem::MaybeUninit;
use std::sync::Once;

/// Less input than this would not fill the pages.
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
        prefer_huge_pages(std::hint::black_box(block.spare_capacity_mut()));
    };
    // The first is mapped apart, and only raises the limit for that.
    RAISED.call_once(allocate);
    allocate();
}

/// Asks for pages of 2 MB, where the system has them. That takes a fifteenth off lowering 4 MB of input.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages(room: &mut [MaybeUninit<u8>]) {
    const HUGE_PAGE: usize = 2 << 20;
    let Some(aligned) = room.get_mut(room.as_ptr().align_offset(HUGE_PAGE)..) else { return };
    let length = aligned.len() / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the range lies within `room`, which is borrowed, and this advice changes no byte of it.
    _ = unsafe { rustix::mm::madvise(aligned.as_mut_ptr().cast(), length, rustix::mm::Advice::LinuxHugepage) };
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: &mut [MaybeUninit<u8>]) {}
