//! Takes arguments from C, and keeps a panic from getting there.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::PatterncError;

type Checked<T> = Result<T, PatterncError>;

/// The error of `work` for C to free, or null. The objects are safe after a panic, as each call changes one field.
pub fn guarded(work: impl FnOnce() -> Checked<()>) -> *mut PatterncError {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(PatterncError::plain("internal", &format!("a fault in patternc itself: {}", cause.unwrap_or("a panic"))))
    });
    outcome.err().map_or(std::ptr::null_mut(), |error| Box::into_raw(Box::new(error)))
}

fn null() -> PatterncError {
    PatterncError::plain("usage", "an argument is NULL")
}

/// `pointer` is null or leads to a live object.
pub unsafe fn borrowed<'a, T>(pointer: *const T) -> Checked<&'a T> {
    // SAFETY: the caller's.
    unsafe { pointer.as_ref() }.ok_or_else(null)
}

/// `pointer` is null or leads to `count` items.
pub unsafe fn items<'a, T>(pointer: *const T, count: usize) -> Checked<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null()),
        // SAFETY: the caller's.
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

/// `pointer` is null or leads to bytes that end in a zero.
pub unsafe fn string<'a>(pointer: *const c_char) -> Checked<&'a str> {
    // SAFETY: the caller's.
    let bytes = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }).ok_or_else(null)?;
    bytes.to_str().map_err(|_| PatterncError::plain("usage", &format!("{bytes:?} is not UTF-8")))
}

/// Stores a new object in `place`, which is null or can be written. After a failure, null is there.
pub unsafe fn give<T>(place: *mut *mut T, make: impl FnOnce() -> Checked<T>) -> Checked<()> {
    if place.is_null() {
        return Err(null());
    }
    // SAFETY: the caller's.
    unsafe {
        place.write(std::ptr::null_mut());
        place.write(Box::into_raw(Box::new(make()?)));
    }
    Ok(())
}

/// `pointer` is null, or came from a box and is not used again.
pub unsafe fn free<T: ?Sized>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: the caller's.
        drop(unsafe { Box::from_raw(pointer) });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::guarded(|| panic!("{} and 2", 1));
        // SAFETY: the error is live until it is freed.
        unsafe {
            assert_eq!(
                super::string(crate::patternc_error_message(error)).ok(),
                Some("error: a fault in patternc itself: 1 and 2")
            );
            crate::patternc_error_free(error);
        }
    }
}
