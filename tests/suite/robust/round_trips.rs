//! Printing and then reading gives the same IR, for seeded random modules. The generic form shows all that the IR
//! holds, so two modules are the same if it is.

use patternc::Pipeline;

use super::{each, passes, rewrite};
use crate::support::{LOWER, files, read};
use crate::workloads::kernels;

fn generic(text: &str) -> Result<String, patternc::Error> {
    rewrite(Pipeline::new().print_generic(true), text)
}

fn assert_round_trips(text: &str) -> String {
    let explain = |error| panic!("{error}\nfrom\n{text}");
    let expected = generic(text).unwrap_or_else(explain);
    for (is_generic, has_locations) in [(true, false), (false, false), (false, true)] {
        let printed = rewrite(Pipeline::new().print_generic(is_generic).print_debug_info(has_locations), text).unwrap();
        assert_eq!(generic(&printed).unwrap_or_else(explain), expected, "from\n{text}\nby way of\n{printed}");
    }
    expected
}

#[test]
fn random_programs_before_and_after_lowering() {
    for seed in 0..10 {
        let program = kernels::generate(kernels::Shape::Kernels, 4, seed);
        assert_round_trips(&program);
        assert_round_trips(&rewrite(&passes(&LOWER), &program).unwrap());
    }
}

/// The generator writes each type and attribute as it should be printed, so nothing can be lost unseen.
#[test]
fn random_types_and_attributes() {
    for seed in 0..40 {
        let mut random = Random(seed);
        let ops: Vec<String> = (0..10)
            .map(|_| format!("\"test.op\"() {{a = [{}]}} : () -> tuple<{}>", random.attribute(3), random.ty(4)))
            .collect();
        let printed = assert_round_trips(&each(ops.len(), |i| format!("%v{i} = {}\n", ops[i])));
        ops.iter().for_each(|op| assert!(printed.contains(op), "{op}\nis not in\n{printed}"));
    }
}

/// Words of the sample of every dialect's syntax are dropped or swapped. Some of the results are still valid.
#[test]
fn random_changes_to_every_dialects_syntax() {
    let (mut random, mut valid) = (Random(1), 0);
    for path in files("tests/syntax").iter().filter(|path| !path.starts_with("tests/syntax/invalid")) {
        let text = read(path);
        let parts: Vec<&str> = text.split("// -----").collect();
        for _ in 0..12 {
            let part = random.pick(&parts);
            let mut words: Vec<&str> = part.split_inclusive([' ', '\n', '<', '>', '(', ')', ',']).collect();
            let (place, other) = (random.below(words.len()), random.pick(&words));
            words[place] = random.pick(&["", other]);
            if words.concat() != part && generic(&words.concat()).is_ok() {
                assert_round_trips(&words.concat());
                valid += 1;
            }
        }
    }
    assert!(valid > 20, "{valid}");
}

struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn several(&mut self, mut item: impl FnMut(&mut Self, usize) -> String) -> String {
        (0..self.below(4)).map(|i| item(self, i)).collect::<Vec<_>>().join(", ")
    }

    fn string(&mut self) -> String {
        let pieces = ["a", " ", "\\22", "\\\\", "\\0A", "\\00", "\\FF", "//", "{", "}", ">", "#-}", "%0", "!a"];
        format!("\"-{}\"", (0..self.below(5)).map(|_| self.pick(&pieces)).collect::<String>())
    }

    fn ty(&mut self, depth: usize) -> String {
        let scalar = self.pick(&["i1", "i8", "si16", "ui64", "i129", "index", "f16", "bf16", "f32", "f80", "f8E5M2"]);
        let shape: String = (0..self.below(4)).map(|_| self.pick(&["0x", "1x", "?x", "4096x"])).collect();
        match if depth == 0 { 0 } else { self.below(9) } {
            0 => scalar.to_owned(),
            1 => format!("vector<{}{scalar}>", self.pick(&["", "4x", "2x[8]x"])),
            2 => format!("tensor<{shape}{scalar}, {}>", self.string()),
            3 => format!("memref<{shape}{scalar}{}>", self.pick(&["", ", 3", ", #test.space<\"a>\">"])),
            4 => format!("{}<*x{scalar}>", self.pick(&["tensor", "memref"])),
            5 => format!("tuple<{}>", self.several(|random, _| random.ty(depth - 1))),
            6 => format!("({}) -> ({scalar}, {})", self.several(|random, _| random.ty(depth - 1)), self.ty(depth - 1)),
            7 => format!("!llvm.struct<{}, (array<{} x i8>, ptr<1>)>", self.string(), self.below(9)),
            _ => format!("!test.any<{}, {}>", self.string(), self.ty(depth - 1)),
        }
    }

    fn attribute(&mut self, depth: usize) -> String {
        let number = self.below(255) as i64 - 127;
        match self.below(if depth == 0 { 8 } else { 10 }) {
            0 => format!("{number} : {}", self.pick(&["i8", "si32", "index", "i200"])),
            1 => format!("{} : i128", i128::from(number) << 100),
            2 => format!("{} : f32", self.pick(&["1.500000e+00", "-0.000000e+00", "0x7FC00001", "0xFF800000"])),
            3 => self.string(),
            4 => format!("@a::@{}", self.string()),
            5 => format!("dense<[{number}, {}]> : tensor<2xi32>", number + 1),
            6 => format!("array<i16: {number}, 0>"),
            7 => self.ty(depth),
            8 => format!("[{}]", self.several(|random, _| random.attribute(depth - 1))),
            _ => format!("{{{}}}", self.several(|random, i| format!("k{i} = {}", random.attribute(depth - 1)))),
        }
    }
}
