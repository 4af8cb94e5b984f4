//! Programs of stack slots, calls, loops and branches to any block, which `@main` sums up in one number.

use super::kernels::Random;

const FUNCTIONS: i64 = 5;
const BLOCKS: i64 = 9;
const SLOTS: i64 = 5;

pub fn generate(seed: u64) -> String {
    let mut random = Random(seed);
    let functions: String = (0..FUNCTIONS).map(|i| function(i, &mut random)).collect();
    functions
        + "func.func @main() -> i64 {
           %x = arith.constant 12345 : i64
           %r = call @f0(%x) : (i64) -> i64
           return %r : i64
           }\n"
}

/// A branch only goes back while `%fuel` lasts, and a call only to a later function.
fn function(index: i64, random: &mut Random) -> String {
    let visibility = random.pick(&["", "private", "private"]);
    let mut text = format!("func.func {visibility} @f{index}(%x: i64) -> i64 {{\n");
    text += "%zero = arith.constant 0 : i64\n%one = arith.constant 1 : i64\n%three = arith.constant 3 : i64\n";
    text += "%fuel = memref.alloca() : memref<i64>\nmemref.store %three, %fuel[] : memref<i64>\n";
    for slot in 0..SLOTS {
        text += &format!("%m{slot} = memref.alloca() : memref<i64>\nmemref.store %x, %m{slot}[] : memref<i64>\n");
    }
    let blocks = random.pick(&[0, BLOCKS, BLOCKS]);
    for block in 0..blocks {
        text += if block == 0 { "cf.br ^b0\n" } else { "" };
        let (other, next) = (random.between(0, blocks), random.between(block + 1, blocks.min(block + 2)));
        text += &format!("^b{block}:\n{}", update(index, block, random));
        text += &format!("%bit{block} = arith.trunci %new{block} : i64 to i1\n");
        text += &match other > block {
            true => format!("cf.cond_br %bit{block}, ^b{other}, ^b{next}\n"),
            false => format!(
                "%had{block} = memref.load %fuel[] : memref<i64>
                 %left{block} = arith.subi %had{block}, %one : i64
                 memref.store %left{block}, %fuel[] : memref<i64>
                 %more{block} = arith.cmpi sgt, %left{block}, %zero : i64
                 cf.cond_br %more{block}, ^b{other}, ^b{next}\n"
            ),
        };
    }
    let label = if blocks > 0 { format!("^b{blocks}:\n") } else { String::new() };
    format!("{text}{label}{}return %new{blocks} : i64\n}}\n", update(index, blocks, random))
}

/// Makes `%new` from two slots, and stores it in one.
fn update(function: i64, n: i64, random: &mut Random) -> String {
    let [a, b, to] = [(); 3].map(|()| random.between(0, SLOTS - 1));
    let (factor, callee) = (2 * random.between(1, 1000) + 1, random.between(function + 1, function + 3));
    let call = |argument: &str| match callee < FUNCTIONS {
        true => format!("func.call @f{callee}({argument}) : (i64) -> i64"),
        false => format!("arith.addi {argument}, %one : i64"),
    };
    let new = match random.between(0, 5) {
        0 => call(&format!("%sum{n}")),
        1 => format!(
            "scf.for %i = %one to %three step %one iter_args(%total = %sum{n}) -> i64 : i64 {{
               %same = arith.muli %a{n}, %k{n} : i64
               %mixed = arith.addi %total, %same : i64
               %next = {}
               scf.yield %next : i64
             }}",
            call("%mixed")
        ),
        _ => format!("arith.addi %sum{n}, %k{n} : i64"),
    };
    format!(
        "%a{n} = memref.load %m{a}[] : memref<i64>
         %b{n} = memref.load %m{b}[] : memref<i64>
         %k{n} = arith.constant {factor} : i64
         %product{n} = arith.muli %a{n}, %k{n} : i64
         %half{n} = arith.shrui %b{n}, %one : i64
         %sum{n} = arith.addi %product{n}, %half{n} : i64
         %new{n} = {new}
         memref.store %new{n}, %m{to}[] : memref<i64>\n"
    )
}
