fn main() {
    patternc_macros::include_rules!("/no/such/rules.pdl");
    patternc_macros::rules! { include "arth.pdl" };
}
