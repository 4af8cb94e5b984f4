//! Errors, laid out so that C can read them.

use std::ffi::{CString, c_char};

use patternc::{Diagnostic, Severity};

/// Why a call failed.
pub struct PatterncError {
    message: CString,
    diagnostics: Vec<PatterncDiagnostic>,
    /// What the diagnostics point into.
    strings: Vec<CString>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatterncSeverity {
    Error,
    Warning,
    /// More about the error or warning before it.
    Note,
    /// What to do about the error or warning before it.
    Help,
}

/// Its strings live as long as its error.
#[repr(C)]
pub struct PatterncDiagnostic {
    pub severity: PatterncSeverity,
    /// The kind of fault, such as `syntax`, `rewrite` or `unknown-name`. It is stable where the message is not.
    pub code: *const c_char,
    pub message: *const c_char,
    /// The name of the input, or the path of a rule file. NULL if it is about no one place.
    pub file: *const c_char,
    /// Counts from 1, and is 0 if there is no file.
    pub line: usize,
    /// Counts characters from 1, and is 0 if there is no file.
    pub column: usize,
}

/// A message may quote a zero byte from the input.
fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\\00")).unwrap_or_default()
}

impl PatterncError {
    fn new(message: &str) -> Self {
        Self { message: terminated(message), diagnostics: Vec::new(), strings: Vec::new() }
    }

    pub(crate) fn plain(code: &str, message: &str) -> Self {
        let mut error = Self::new(&format!("error: {message}"));
        let (code, message, file) = (error.keep(code), error.keep(message), std::ptr::null());
        error.diagnostics.push(PatterncDiagnostic {
            severity: PatterncSeverity::Error,
            code,
            message,
            file,
            line: 0,
            column: 0,
        });
        error
    }

    fn keep(&mut self, text: &str) -> *const c_char {
        self.strings.push(terminated(text));
        self.strings[self.strings.len() - 1].as_ptr()
    }

    fn add(&mut self, diagnostic: &Diagnostic) {
        let flat = PatterncDiagnostic {
            severity: match diagnostic.severity {
                Severity::Error => PatterncSeverity::Error,
                Severity::Warning => PatterncSeverity::Warning,
                Severity::Help => PatterncSeverity::Help,
                _ => PatterncSeverity::Note,
            },
            code: self.keep(diagnostic.code),
            message: self.keep(&diagnostic.message),
            file: diagnostic.file.as_deref().map_or(std::ptr::null(), |file| self.keep(file)),
            line: diagnostic.line.unwrap_or(0),
            column: diagnostic.column.unwrap_or(0),
        };
        self.diagnostics.push(flat);
        diagnostic.notes.iter().for_each(|note| self.add(note));
    }
}

impl From<patternc::Error> for PatterncError {
    fn from(cause: patternc::Error) -> Self {
        let mut error = Self::new(&cause.to_string());
        cause.diagnostics().iter().for_each(|diagnostic| error.add(diagnostic));
        error
    }
}

/// The whole error as the command line would show it. It lives as long as the error. NULL for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_error_message(error: *const PatterncError) -> *const c_char {
    // SAFETY: here and below, the caller passes null or a live error.
    unsafe { error.as_ref() }.map_or(std::ptr::null(), |error| error.message.as_ptr())
}

/// The diagnostic at this position, or NULL after the last. There is at least one, and notes follow what they explain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_error_diagnostic(
    error: *const PatterncError,
    position: usize,
) -> *const PatterncDiagnostic {
    // SAFETY: as above.
    unsafe { error.as_ref() }.and_then(|error| error.diagnostics.get(position)).map_or(std::ptr::null(), |found| found)
}

/// NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patternc_error_free(error: *mut PatterncError) {
    // SAFETY: as above.
    unsafe { crate::foreign::free(error) }
}
