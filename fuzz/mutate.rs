//! Changes whole lines and words. Changes of bytes nearly always end at the parser.

use std::ops::Range;

/// For `fuzz_mutator!`. One time in four it is libFuzzer's own.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut state = u64::from(seed);
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let (text, choice) = (&data[..size], below(8));
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%^@$!#._".contains(byte);
    let pieces = match choice {
        0..3 => ranges(text.split_inclusive(|&byte| byte == b'\n')),
        _ => ranges(text.chunk_by(|a, b| is_in_word(a) && is_in_word(b))),
    };
    let pieces: Vec<_> = pieces.into_iter().filter(|piece| choice < 3 || is_in_word(&text[piece.start])).collect();
    if choice >= 6 || pieces.is_empty() {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let old = pieces[below(pieces.len())].clone();
    let sort = |piece: &Range<usize>| if text[piece.start].is_ascii_digit() { b'0' } else { text[piece.start] };
    let alike: Vec<_> = pieces.iter().filter(|other| sort(other) == sort(&old)).collect();
    let other = &text[alike[below(alike.len())].clone()];
    let new = match choice {
        0 => Vec::new(),
        // A line that comes again, with a new name for its result.
        1 | 2 => match other.iter().position(|byte| !byte.is_ascii_whitespace()).filter(|&at| other[at] == b'%') {
            Some(at) => [format!("%n{}", below(100)).as_bytes(), &other[at + 1..], &text[old.clone()]].concat(),
            None => [other, &text[old.clone()]].concat(),
        },
        _ if sort(&old) == b'0' && choice == 3 => NUMBERS[below(NUMBERS.len())].into(),
        _ => other.to_vec(),
    };
    let changed = [&text[..old.start], &new, &text[old.end..]].concat();
    let size = changed.len().min(max_size);
    data[..size].copy_from_slice(&changed[..size]);
    size
}

const NUMBERS: [&str; 9] =
    ["0", "1", "2", "-1", "64", "2147483648", "4294967296", "9223372036854775807", "-9223372036854775808"];

fn ranges<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Vec<Range<usize>> {
    pieces.scan(0, |end, piece| Some(std::mem::replace(end, *end + piece.len())..*end)).collect()
}
