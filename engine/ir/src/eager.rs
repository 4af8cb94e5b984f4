//! Caches and cuts only begin in input that is far larger than a fuzzer's. So a fuzzer can make them begin at once.

#[cfg(fuzzing)]
pub static IS_ON: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);

/// How much there must be before such a shortcut is taken.
#[inline(always)]
pub fn threshold<T: From<u8>>(usual: T) -> T {
    #[cfg(fuzzing)]
    if IS_ON.load(std::sync::atomic::Ordering::Relaxed) {
        return T::from(1);
    }
    usual
}
