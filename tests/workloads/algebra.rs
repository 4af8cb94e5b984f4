//! Integer expressions that are padded with identities, for the passes that simplify.

use super::{Function, Random};

/// Builds a graph of some fifty ops over `seed`, and returns its last value.
pub fn expression(f: &mut Function, random: &mut Random, seed: &str) -> String {
    let mut pool = vec![seed.to_owned()];
    for shift in [7, 19] {
        pool.push(term(f, &format!("addi shrui x {shift} {}", random.between(1, 99)), [seed; 3]));
    }
    for _ in 0..12 {
        let [a, b] = [(); 2].map(|()| random.between(1, 9));
        let padding = match random.between(0, 11) {
            0 => "addi x 0",
            1 => "muli 1 x",
            2 => "subi addi x y y",
            3 => "xori xori y x y",
            4 => &format!("addi addi x {a} {b}"),
            5 => "addi muli x y muli z x",
            6 => "ori andi x y andi x z",
            7 => "addi andi x y ori x y",
            8 => "subi addi addi y x z y",
            9 => "subi muli x 7 muli x 3",
            10 => &format!("divui x {}", random.pick(&[1, 4, 16])),
            _ => &format!("divsi x {}", random.pick(&[2, 3, 8])),
        };
        let older = pool.len() as i64 - 1;
        let [y, step, other] =
            [(0, older - 1), (1, older - 1), (0, older - 1)].map(|(low, high)| random.between(low, high));
        let [x, y, z, other] = [older, y, (y + step) % older, other].map(|i| pool[i as usize].as_str());
        let padded = term(f, padding, [x, y, z]);
        let next = term(f, random.pick(&["addi x y", "xori x y", "subi x y"]), [&padded, other, other]);
        pool.push(next);
    }
    pool.pop().unwrap_or_default()
}

/// Builds a term that is written with each op before its operands.
fn term(f: &mut Function, text: &str, [x, y, z]: [&str; 3]) -> String {
    let mut stack = Vec::new();
    for word in text.rsplit(' ') {
        let value = match (word, word.parse()) {
            ("x", _) => x.to_owned(),
            ("y", _) => y.to_owned(),
            ("z", _) => z.to_owned(),
            (_, Ok(number)) => f.constant(number, "i64"),
            (op, _) => {
                let operands = stack.split_off(stack.len() - 2);
                f.op(&format!("arith.{op} {}, {} : i64", operands[1], operands[0]))
            }
        };
        stack.push(value);
    }
    stack.remove(0)
}
