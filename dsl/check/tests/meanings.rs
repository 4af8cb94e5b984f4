//! The built-in meanings against Rust's own arithmetic, and the faults in a meaning that the checker reports.

use std::sync::OnceLock;

use num_bigint::BigInt;

use patternc_check::{Compiled, Resolver};
use patternc_schema::meaning::{Application, Exact, Integer, Lane, evaluate};
use patternc_schema::source::SourceFile;
use patternc_schema::{AttributeKind, OpDef};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Gives {
    Bits(i8),
    Poison,
    Undefined,
}
use Gives::{Bits, Poison, Undefined};

const VALUES: [i8; 19] = [-128, -127, -100, -65, -64, -8, -7, -2, -1, 0, 1, 2, 3, 7, 8, 12, 63, 64, 127];

/// The built-in ops that have a meaning.
fn built_in_ops() -> &'static [OpDef] {
    static OPS: OnceLock<Vec<OpDef>> = OnceLock::new();
    OPS.get_or_init(|| {
        let compiled = compile(r#"include "math.pdl" include "index.pdl" include "llvm.pdl" include "ub.pdl""#);
        compiled.program.unwrap().schema.ops.iter().filter(|op| op.meaning.is_some()).copied().collect()
    })
}

#[test]
fn binary_ops_agree_with_rust() {
    fn signed(number: Option<i8>, otherwise: Gives) -> Gives {
        number.map_or(otherwise, Bits)
    }
    fn unsigned(number: Option<u8>, otherwise: Gives) -> Gives {
        number.map_or(otherwise, |number| Bits(number as i8))
    }
    fn amount(b: i8) -> u32 {
        (b as u8).into()
    }
    fn rounded(a: i8, b: i8, round: fn(f64) -> f64) -> Gives {
        signed(a.checked_div(b).map(|_| round(f64::from(a) / f64::from(b)) as i8), Undefined)
    }
    type Row = (&'static str, &'static str, fn(i8, i8) -> Gives);
    let rows: &[Row] = &[
        ("arith.addi llvm.add index.add", "", |a, b| Bits(a.wrapping_add(b))),
        ("arith.addi llvm.add", "nsw", |a, b| signed(a.checked_add(b), Poison)),
        ("arith.addi llvm.add", "nuw", |a, b| unsigned((a as u8).checked_add(b as u8), Poison)),
        ("arith.subi llvm.sub index.sub", "", |a, b| Bits(a.wrapping_sub(b))),
        ("arith.subi llvm.sub", "nsw", |a, b| signed(a.checked_sub(b), Poison)),
        ("arith.subi llvm.sub", "nuw", |a, b| unsigned((a as u8).checked_sub(b as u8), Poison)),
        ("arith.muli llvm.mul index.mul", "", |a, b| Bits(a.wrapping_mul(b))),
        ("arith.muli llvm.mul", "nsw", |a, b| signed(a.checked_mul(b), Poison)),
        ("arith.muli llvm.mul", "nuw", |a, b| unsigned((a as u8).checked_mul(b as u8), Poison)),
        ("arith.shli llvm.shl index.shl", "", |a, b| signed(a.checked_shl(amount(b)), Poison)),
        ("arith.shli llvm.shl", "nsw", |a, b| {
            signed((amount(b) < 8).then(|| (i32::from(a) << b).try_into().ok()).flatten(), Poison)
        }),
        ("arith.shli llvm.shl", "nuw", |a, b| {
            unsigned((amount(b) < 8).then(|| (amount(a) << b).try_into().ok()).flatten(), Poison)
        }),
        ("arith.shrsi llvm.ashr index.shrs", "", |a, b| signed(a.checked_shr(amount(b)), Poison)),
        ("arith.shrui llvm.lshr index.shru", "", |a, b| unsigned((a as u8).checked_shr(amount(b)), Poison)),
        ("arith.shrsi llvm.ashr", "isExact", |a, b| {
            signed(a.checked_shr(amount(b)).filter(|_| a.trailing_zeros() >= amount(b)), Poison)
        }),
        ("arith.divsi llvm.sdiv index.divs", "", |a, b| signed(a.checked_div(b), Undefined)),
        ("arith.divsi llvm.sdiv", "isExact", |a, b| {
            a.checked_rem(b).map_or(Undefined, |rest| if rest == 0 { Bits(a / b) } else { Poison })
        }),
        ("arith.divui llvm.udiv index.divu", "", |a, b| unsigned((a as u8).checked_div(b as u8), Undefined)),
        ("arith.remsi llvm.srem index.rems", "", |a, b| signed(a.checked_rem(b), Undefined)),
        ("arith.remui llvm.urem index.remu", "", |a, b| unsigned((a as u8).checked_rem(b as u8), Undefined)),
        ("arith.ceildivsi index.ceildivs", "", |a, b| rounded(a, b, f64::ceil)),
        ("arith.floordivsi index.floordivs", "", |a, b| rounded(a, b, f64::floor)),
        ("arith.ceildivui index.ceildivu", "", |a, b| {
            unsigned((b != 0).then(|| (a as u8).div_ceil(b as u8)), Undefined)
        }),
        ("arith.andi llvm.and index.and", "", |a, b| Bits(a & b)),
        ("arith.ori llvm.or index.or", "", |a, b| Bits(a | b)),
        ("arith.xori llvm.xor index.xor", "", |a, b| Bits(a ^ b)),
        ("llvm.or", "isDisjoint", |a, b| signed((a & b == 0).then_some(a | b), Poison)),
        ("arith.minsi llvm.intr.smin index.mins", "", |a, b| Bits(a.min(b))),
        ("arith.maxsi llvm.intr.smax index.maxs", "", |a, b| Bits(a.max(b))),
        ("arith.minui llvm.intr.umin index.minu", "", |a, b| Bits((a as u8).min(b as u8) as i8)),
        ("arith.maxui llvm.intr.umax index.maxu", "", |a, b| Bits((a as u8).max(b as u8) as i8)),
        ("llvm.intr.sadd.sat", "", |a, b| Bits(a.saturating_add(b))),
        ("llvm.intr.ssub.sat", "", |a, b| Bits(a.saturating_sub(b))),
        ("llvm.intr.uadd.sat", "", |a, b| Bits((a as u8).saturating_add(b as u8) as i8)),
        ("llvm.intr.usub.sat", "", |a, b| Bits((a as u8).saturating_sub(b as u8) as i8)),
        ("llvm.intr.sshl.sat", "", |a, b| {
            signed((amount(b) < 8).then(|| (i32::from(a) << b).clamp(-128, 127) as i8), Poison)
        }),
        ("llvm.intr.ushl.sat", "", |a, b| unsigned((amount(b) < 8).then(|| (amount(a) << b).min(255) as u8), Poison)),
        ("llvm.intr.scmp", "", |a, b| Bits(a.cmp(&b) as i8)),
        ("llvm.intr.ucmp", "", |a, b| Bits((a as u8).cmp(&(b as u8)) as i8)),
        ("math.ipowi", "", |a, b| match (a, b) {
            (_, 0..) | (1 | -1, _) => Bits(a.wrapping_pow(b.unsigned_abs().into())),
            (0, _) => Poison,
            _ => Bits(0),
        }),
        ("math.absi llvm.intr.abs", "", |a, _| Bits(a.wrapping_abs())),
        ("llvm.intr.abs", "is_int_min_poison", |a, _| signed(a.checked_abs(), Poison)),
        ("math.ctlz llvm.intr.ctlz", "", |a, _| Bits(a.leading_zeros() as i8)),
        ("math.cttz llvm.intr.cttz", "", |a, _| Bits(a.trailing_zeros() as i8)),
        ("math.ctpop llvm.intr.ctpop", "", |a, _| Bits(a.count_ones() as i8)),
        ("llvm.intr.bitreverse", "", |a, _| Bits(a.reverse_bits())),
    ];
    for (names, flag, rust) in rows {
        for (name, (a, b)) in names.split(' ').flat_map(|name| pairs().map(move |pair| (name, pair))) {
            assert_eq!(run(name, flag, &[a, b], &[8]), [rust(a, b)], "{name} {flag} {a}, {b}");
        }
    }
}

#[test]
fn comparisons_funnels_and_several_results_agree_with_rust() {
    let truth = |truth: bool| Bits(-i8::from(truth));
    for (a, b) in pairs() {
        let (x, y) = (a as u8, b as u8);
        let facts = [a == b, a != b, a < b, a <= b, a > b, a >= b, x < y, x <= y, x > y, x >= y];
        for (predicate, fact) in "eq ne slt sle sgt sge ult ule ugt uge".split(' ').zip(facts) {
            for name in ["arith.cmpi", "llvm.icmp", "index.cmp"] {
                assert_eq!(run(name, predicate, &[a, b], &[1]), [truth(fact)]);
            }
        }
        let unsigned = |(bits, wraps): (u8, bool)| (bits as i8, wraps);
        for (name, (bits, wraps)) in [
            ("arith.addui_extended", unsigned(x.overflowing_add(y))),
            ("llvm.intr.uadd.with.overflow", unsigned(x.overflowing_add(y))),
            ("llvm.intr.usub.with.overflow", unsigned(x.overflowing_sub(y))),
            ("llvm.intr.umul.with.overflow", unsigned(x.overflowing_mul(y))),
            ("llvm.intr.sadd.with.overflow", a.overflowing_add(b)),
            ("llvm.intr.ssub.with.overflow", a.overflowing_sub(b)),
            ("llvm.intr.smul.with.overflow", a.overflowing_mul(b)),
        ] {
            assert_eq!(run(name, "", &[a, b], &[8, 1]), [Bits(bits), truth(wraps)], "{name} {a}, {b}");
        }
        let halves = |product: i32| [Bits(product as i8), Bits((product >> 8) as i8)];
        assert_eq!(run("arith.mulsi_extended", "", &[a, b], &[8, 8]), halves(i32::from(a) * i32::from(b)));
        assert_eq!(run("arith.mului_extended", "", &[a, b], &[8, 8]), halves(i32::from(x) * i32::from(y)));
        for amount in [0, 3, 8, 13] {
            let both = u16::from_be_bytes([x, y]);
            assert_eq!(run("llvm.intr.fshl", "", &[a, b, amount], &[8]), [Bits((both << (amount % 8) >> 8) as i8)]);
            assert_eq!(run("llvm.intr.fshr", "", &[a, b, amount], &[8]), [Bits((both >> (amount % 8)) as i8)]);
        }
        for (flag, fits) in [("nsw", (-8..8).contains(&a)), ("nuw", x < 16), ("", true)] {
            assert_eq!(run("arith.trunci", flag, &[a], &[4]), [if fits { Bits(a << 4 >> 4) } else { Poison }]);
        }
    }
}

#[test]
fn every_integer_op_of_arith_and_index_has_a_meaning() {
    let all = compile(r#"include "arith.pdl" include "index.pdl""#).program.unwrap().schema.ops;
    let without = all.iter().filter(|op| op.meaning.is_none() && op.dialect() != "builtin").map(|op| op.name);
    let is_float = |name: &str| name.ends_with('f') || name.contains("fp");
    assert_eq!(Vec::from_iter(without.filter(|name| !is_float(name) && !name.ends_with("constant"))), [""; 0]);
}

#[test]
fn poison_in_gives_poison_out() {
    let lenient =
        ["arith.select", "llvm.select", "llvm.freeze", "llvm.intr.expect", "llvm.intr.expect.with.probability"];
    for op in built_in_ops().iter().filter(|op| !lenient.contains(&op.name)) {
        let meaning = op.meaning.unwrap();
        for (poisoned, number) in (0..op.operands.len()).flat_map(|i| [-1, 0, 1].map(|number| (i, number))) {
            let operand = |i| Lane { bits: Integer::new(number, 16), poison: Integer::new(i == poisoned, 1) };
            let operands = &Vec::from_iter((0..op.operands.len()).map(operand));
            let attributes = &vec![Integer::new(0, 64); op.attributes.len()];
            let mut outcomes = [[16, 16], [16, 1], [1, 1]].into_iter().filter_map(|widths| {
                let application = Application { operands, attributes, result_widths: &widths[..meaning.results.len()] };
                evaluate(&mut Exact::default(), &meaning, &application).ok()
            });
            let outcome = outcomes.next().expect(op.name);
            let is_poison = outcome.results.iter().all(|result| !result.poison.is_zero());
            assert!(is_poison || !outcome.undefined.is_zero(), "{}", op.name);
        }
    }
}

#[test]
fn meanings_are_exact_at_any_width() {
    let wide = |number: BigInt| Lane { bits: Integer::new(number, 304), poison: Integer::new(0, 1) };
    let power = |exponent: u32| BigInt::from(1) << exponent;
    for (name, operands, results) in [
        ("arith.mului_extended", vec![power(300), power(10) + 1], vec![power(300), power(6)]),
        ("arith.floordivsi", vec![-power(250) - 1, power(50)], vec![-power(200) - 1]),
        ("llvm.intr.bswap", vec![power(1)], vec![power(297)]),
    ] {
        let (meaning, operands) = (op(name).meaning.unwrap(), &Vec::from_iter(operands.into_iter().map(wide)));
        let application = Application { operands, attributes: &[], result_widths: &vec![304; results.len()] };
        let found = evaluate(&mut Exact::default(), &meaning, &application).unwrap().results;
        assert_eq!(found, Vec::from_iter(results.into_iter().map(wide)), "{name}");
    }
}

#[test]
fn faults_in_a_meaning_are_explained() {
    for (meaning, message) in [
        ("$a + $c", "`$c` is not defined"),
        ("smim($a, $b)", "there is no `Meaning` `smim`"),
        ("smin($a)", "`smin` takes 2 arguments"),
        ("$a / $b", "bits have no sign"),
        ("[$a, $b]", "`t.op` has 1 result, but this gives 2 values"),
        ("$result", "reads only the `width`"),
        ("zext($a, $b)", "a number that depends on widths alone"),
        ("add($a, $b, $mode)", "expected an attribute that holds flags"),
        (r#"match $mode { "up" => $a }"#, "must cover every case"),
        (r#"if $mode == "left" then $a else $b"#, "\"left\" is not one case of `Mode`"),
        ("endless($a)", "calls itself"),
        ("open($a)", "every block ends in `return`"),
    ] {
        let compiled = compile(&format!(
            r#"include "meanings.pdl" def t : Dialect; def Mode : Enum<["up", "down"]> {{ let storage = i32; }}
            def endless<$x> : Meaning<endless($x) + endless($x)>;
            def open<$x> : Meaning {{ if $x == 0 {{ return $x; }} }}
            def t.op : Op<[Pure]> {{
              let operands = (ins i8:$a, i8:$b); let results = (outs i8:$result); let attributes = (ins Mode:$mode);
              let meaning = {meaning};
            }}"#
        ));
        let found = Vec::from_iter(compiled.diagnostics.iter().map(|diagnostic| &diagnostic.message));
        assert!(matches!(found[..], [only] if only.contains(message)), "{meaning}: {found:?}");
    }
}

fn compile(text: &str) -> Compiled {
    let file = SourceFile { name: "test.pdl".to_owned(), path: None, text: text.to_owned().into(), is_builtin: false };
    patternc_check::compile(vec![file], Resolver::new(&[], patternc_patterns::files()))
}

fn pairs() -> impl Iterator<Item = (i8, i8)> {
    VALUES.into_iter().flat_map(|a| VALUES.map(|b| (a, b)))
}

fn op(name: &str) -> &'static OpDef {
    built_in_ops().iter().find(|op| op.name == name).expect(name)
}

/// The op on `i8` operands, with one flag, case or unit attribute set.
fn run(name: &str, flag: &str, operands: &[i8], result_widths: &[u32]) -> Vec<Gives> {
    let attributes = op(name).attributes.iter().map(|attribute| match attribute.kind {
        AttributeKind::Enum(def) => Integer::new(def.value_of(flag.as_bytes()).unwrap_or(0), 64),
        _ => Integer::new(attribute.name == flag, 64),
    });
    let operands = operands.iter().map(|&bits| Lane { bits: Integer::new(bits, 8), poison: Integer::new(0, 1) });
    let application =
        Application { operands: &Vec::from_iter(operands), attributes: &Vec::from_iter(attributes), result_widths };
    let outcome = evaluate(&mut Exact::default(), &op(name).meaning.unwrap(), &application).unwrap();
    let gives = |result: &Lane<Integer>| match result.poison.is_zero() {
        _ if !outcome.undefined.is_zero() => Undefined,
        true => Bits(result.bits.signed().try_into().unwrap()),
        false => Poison,
    };
    outcome.results.iter().map(gives).collect()
}

mod behaviour {
    use patternc_schema::meaning::{Behaviour, Integer, KnownOp};

    use super::op;

    fn behaviour(name: &str, operands: &[(u32, Option<i64>)], attributes: &[u64]) -> Behaviour {
        let operands: Vec<_> = operands.iter().map(|&(width, n)| (width, n.map(|n| Integer::new(n, width)))).collect();
        KnownOp { meaning: &op(name).meaning.unwrap(), operands: &operands, result_width: 8 }.behaviour(attributes)
    }

    #[test]
    fn a_partial_op_is_total_for_some_constants() {
        let is_total = |name, right| behaviour(name, &[(8, None), (8, right)], &[0]).is_total;
        assert!(is_total("arith.addi", None) && is_total("arith.shli", Some(7)) && is_total("arith.divsi", Some(3)));
        assert!(!is_total("arith.shli", None) && !is_total("arith.shli", Some(8)));
        assert!(
            !is_total("arith.divsi", None) && !is_total("arith.divsi", Some(0)) && !is_total("arith.divsi", Some(-1))
        );
    }

    #[test]
    fn a_select_is_strict_in_its_condition_alone() {
        let select = behaviour("arith.select", &[(1, None), (8, None), (8, None)], &[]);
        assert_eq!(select, Behaviour { is_total: true, strict: 1, is_jointly_strict: true });
        assert_eq!(behaviour("arith.muli", &[(8, None), (8, Some(0))], &[0]).strict, 3);
    }

    #[test]
    fn a_flag_adds_poison_and_a_predicate_changes_the_value() {
        let operands = &[(8, None), (8, None)];
        assert!(!behaviour("arith.addi", &[(8, None), (8, None)], &[1]).is_total);
        assert!(
            KnownOp { meaning: &op("arith.addi").meaning.unwrap(), operands, result_width: 8 }
                .has_same_value(&[1], &[0])
        );
        assert!(
            !KnownOp { meaning: &op("arith.cmpi").meaning.unwrap(), operands, result_width: 1 }
                .has_same_value(&[1], &[0])
        );
    }
}
