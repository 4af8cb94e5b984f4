//! The memory behind a checked program's schema.
//!
//! A schema holds `&'static` slices, so that compiled rules can be constants and the engine needs no lifetime for them.
//! Rules that run keep theirs until the process ends. A language server checks at every keystroke, so the checker notes
//! what it allocates, and [`crate::Compiled::free`] gives it back.

use std::any::Any;
use std::cell::RefCell;
use std::mem::ManuallyDrop;

type Allocation = Box<dyn Any + Send + Sync>;

thread_local! {
    /// `Some` during [`Storage::collect`].
    static COLLECTED: RefCell<Option<Storage>> = const { RefCell::new(None) };
}

/// Dropping it frees nothing, for a copy of the schema may still be in use.
#[derive(Default)]
pub struct Storage(ManuallyDrop<Vec<Allocation>>);

impl Storage {
    /// Runs `work`, and gathers what it passes to [`keep`] on this thread.
    pub(crate) fn collect<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let outer = COLLECTED.replace(Some(Self::default()));
        (work(), COLLECTED.replace(outer).unwrap_or_default())
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.0.extend(ManuallyDrop::into_inner(other.0));
    }

    /// # Safety
    ///
    /// No slice that [`keep`] gave for this storage is used again.
    #[allow(unsafe_code)]
    pub(crate) unsafe fn free(self) {
        drop(ManuallyDrop::into_inner(self.0));
    }
}

/// The items, for as long as the storage that is being collected is not freed.
#[allow(unsafe_code)]
pub(crate) fn keep<T: Send + Sync>(items: Vec<T>) -> &'static [T] {
    COLLECTED.with_borrow_mut(|storage| {
        let Some(storage) = storage.as_mut().filter(|_| items.capacity() > 0) else { return &*items.leak() };
        let (start, length) = (items.as_ptr(), items.len());
        storage.0.push(Box::new(items));
        // SAFETY: moving a vector leaves its items in place. Nothing touches it again but `Storage::free`, whose caller
        // promises that the slice is out of use.
        unsafe { std::slice::from_raw_parts(start, length) }
    })
}

pub(crate) fn keep_str(text: &str) -> &'static str {
    str::from_utf8(keep(text.as_bytes().to_vec())).expect("these are the bytes of a string")
}
