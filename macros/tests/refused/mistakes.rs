fn main() {
    patternc_macros::rules! {
        include "arith.pdl"
        def Unbound : Pat<(arith.andi $x, $x), $y>;
        def Misspelled : Pat<(arith.anndi $x, $x), $x>;
    };
}
