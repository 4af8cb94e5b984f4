//! Declarations as plain data: what the reader, printer, verifier and drivers know about dialects and passes.
//!
//! Everything is `'static`, so that compiled rules hold it as constants and start-up does no work. Rules that are
//! loaded at run time keep theirs until the process ends.

use serde::{Deserialize, Serialize};

use crate::packed::{Bytes, Table, Text, leaked};

/// The index of a function in the same library.
pub type FunctionId = u32;

/// How `?` is stored in an `int`. Every other type stores it as zero.
pub const UNSET_INT: i64 = i64::MIN;

/// How a rule holds the least integer, whose own bits are taken for `?`. A word has no value to spare, so the number that
/// has these bits cannot be an `int`. It is one that nobody writes.
pub const LEAST_INT: i64 = -0x6c65_6173_745f_696e;

/// An op's attributes are flagged in one word.
pub const MAX_ATTRIBUTES: usize = 64;

/// The flag of the pass that holds the rules of `patternc migrate`.
pub const MIGRATION: &str = "migrate";

/// In these, write a string as [`Text`], and mark a slice `#[serde(with = "leaked")]`.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(bound(deserialize = "'de: 'static"))]
        #[cfg_attr(feature = "bake", derive(databake::Bake), databake(path = patternc_schema))]
        $item
    )*};
}

/// All that one set of rule files declares.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
#[cfg_attr(feature = "bake", derive(databake::Bake), databake(path = patternc_schema))]
pub struct Schema {
    pub ops: Table<OpDef>,
    #[serde(with = "leaked")]
    pub terms: &'static [TermDef],
    #[serde(with = "leaked")]
    pub passes: &'static [PassDef],
    #[serde(with = "leaked")]
    pub options: &'static [OptionDef],
    #[serde(with = "leaked")]
    pub converters: &'static [ConverterDef],
    pub candidates: Table<CandidateDef>,
    pub strings: Table<Bytes>,
    /// Of two for one op, the later counts.
    #[serde(with = "leaked")]
    pub costs: &'static [CostDef],
    /// Sorted by interface, and then by op. Of two for one op, the later counts.
    pub implementations: Table<ImplementationDef>,
}

data! {
    pub struct OpDef {
        pub name: Text,
        pub traits: Traits,
        #[serde(with = "leaked")]
        pub operands: &'static [ValueDef],
        /// Several variadic result groups share the results equally.
        #[serde(with = "leaked")]
        pub results: &'static [ValueDef],
        #[serde(with = "leaked")]
        pub attributes: &'static [AttributeDef],
        #[serde(with = "leaked")]
        pub regions: &'static [RegionDef],
        #[serde(with = "leaked")]
        pub successors: &'static [SuccessorDef],
        /// The custom syntax, for [`crate::format`]. An op without one has only the generic form.
        pub format: Option<Text>,
        /// The dialect whose prefix may be left out directly inside this op's regions.
        pub default_dialect: Option<Text>,
        /// The ops that may hold this one. Empty means any.
        #[serde(with = "leaked")]
        pub parents: &'static [Text],
        #[serde(with = "leaked")]
        pub derivations: &'static [Derivation],
        /// What an attribute or a region is when a text or a rule leaves it out.
        #[serde(with = "leaked")]
        pub defaults: &'static [Derivation],
        /// What the named formats in its format have added. Variables take the slots after those of the attributes.
        #[serde(with = "leaked")]
        pub variables: &'static [VariableDef],
        #[serde(with = "leaked")]
        pub equations: &'static [Equation],
        /// Takes the op, and fails with what is wrong.
        pub verify: Option<FunctionId>,
        /// Takes an op that only reads, and tells whether this read must stay as it is.
        pub volatile: Option<FunctionId>,
        /// The verifier reads nothing but the op's own types and declared attributes, so its verdict can be reused.
        pub has_local_verifier: bool,
        /// Likewise for its formulas and tests.
        pub has_local_formulas: bool,
        /// What it computes on integers, for [`crate::meaning`].
        pub meaning: Option<Meaning>,
        /// A hash of the declaration's text: two libraries may declare an op only if they agree on it.
        pub fingerprint: u64,
    }

    pub struct Traits(pub u32);

    /// An op's results as formulas over bit vectors, at any width. Formulas are named by their positions in `steps`.
    pub struct Meaning {
        #[serde(with = "leaked")]
        pub steps: &'static [MeaningStep],
        /// One for each result, or for each field if the only result is a struct.
        #[serde(with = "leaked")]
        pub results: &'static [u16],
    }

    /// Gives bits, or a plain number such as a width. A number takes the width of the bits that it meets.
    pub enum MeaningStep {
        Number(i32),
        /// A truth value is one bit.
        Truth(bool),
        Operand(u8),
        /// Whether this attribute, a unit, a `bool` or flags, has the bit at this position.
        Flag(u8, u8),
        /// Whether this attribute, an enum, is the case with this number.
        Case(u8, i32),
        Width(u16),
        ResultWidth(u8),
        Count(BitCount, u16),
        Binary(Binary, u16, u16),
        /// To the width that the second gives: cut, or extended with the sign if the third is set, and else with zeros.
        Resize(u16, u16, bool),
        /// Only the chosen side counts.
        If(u16, u16, u16),
        IsPoison(u16),
        Poison,
        Undefined,
        /// Some value, as wide as that one, that is not poison.
        Any(u16),
    }

    pub enum BitCount {
        Ones,
        LeadingZeros,
        TrailingZeros,
    }

    /// These wrap, and are total as in SMT-LIB: a shift too far loses every bit, an unsigned division by zero gives all
    /// ones, and its remainder is the dividend.
    pub enum Binary {
        Add,
        Subtract,
        Multiply,
        Power,
        DivideUnsigned,
        DivideSigned,
        RemainderUnsigned,
        RemainderSigned,
        And,
        Or,
        Xor,
        ShiftLeft,
        ShiftRightUnsigned,
        ShiftRightSigned,
        /// Reverses the order of the groups of so many bits. The second is a number that divides the width.
        Reverse,
        Equal,
        LessUnsigned,
        LessSigned,
    }

    pub enum Arity {
        One,
        Optional,
        Variadic,
    }

    /// A group of operands or results.
    pub struct ValueDef {
        pub name: Text,
        pub arity: Arity,
        pub ty: TypeSpec,
    }

    pub enum TypeSpec {
        Any,
        /// `test` takes a type and returns a `bool`.
        Satisfies { test: FunctionId, description: Text },
        /// Every value of the group has the type of that single operand or result.
        SameAs(Part),
        /// Every value of the group has the type that the formula gives.
        Computed(Formula),
        /// The formula lists a type for each value of the group.
        Listed(Formula),
    }

    /// A function of some parts of an op.
    pub struct Formula {
        pub function: FunctionId,
        #[serde(with = "leaked")]
        pub inputs: &'static [Part],
    }

    pub enum Part {
        /// The type of an operand group: a list if it is variadic, and `?` if it is optional and absent.
        OperandType(u8),
        /// The type of a result group, likewise.
        ResultType(u8),
        /// An attribute, as a rule sees it.
        Attribute(u8),
        /// What a single operand is known to point to. Derivations alone use it.
        OperandPointee(u8),
        /// What a single result points to. Derivations alone use it.
        ResultPointee(u8),
        /// A single region. Defaults and formats alone use it.
        Region(u8),
    }

    /// Like an attribute, but it exists only in an op's custom syntax.
    pub struct VariableDef {
        /// The name has a `#` and a number after it, since a format may be used twice in one op.
        pub attribute: AttributeDef,
        /// What is printed.
        pub value: Formula,
    }

    /// A `derive` or a `require` of a named format. The reader gives the target this value, and the printer checks that
    /// it has it.
    pub struct Equation {
        /// Without one, the formula must only not fail.
        pub target: Option<Part>,
        pub formula: Formula,
    }

    /// Fills in a part that a rule leaves out when it builds the op, or checks the part if the rule states it.
    pub struct Derivation {
        pub target: Part,
        pub formula: Formula,
    }

    pub struct AttributeDef {
        pub name: Text,
        pub kind: AttributeKind,
        pub optional: bool,
    }

    /// How a declared attribute is written in the generic form, and the one word that an op stores for it.
    pub enum AttributeKind {
        /// Any attribute that passes the test; stored as itself.
        Attr { test: Option<FunctionId>, description: Text },
        /// `unit`; stored as 1.
        Unit,
        /// `true` or `false`; stored as 1 or 0.
        Bool,
        /// `7 : i32`; stored as the number.
        Int(Scalar),
        /// `array<i32: 1, 2>`; stored as a list of numbers.
        Ints(Scalar),
        /// `"text"`; stored as a string.
        String,
        /// `"name"`, and `@name` in a custom form; stored as a string.
        SymbolName,
        /// `@name`; stored as a string.
        SymbolRef,
        /// A type attribute whose type passes the test; stored as the type.
        Type { test: Option<FunctionId>, description: Text },
        /// Stored as the case's number, or for flags as their bits.
        Enum(EnumDef),
    }

    pub enum Scalar {
        Integer(u32),
        Index,
    }

    pub struct EnumDef {
        pub name: Text,
        #[serde(with = "leaked")]
        pub cases: &'static [(Text, i64)],
        /// Cases are bits that combine. A case may name several bits, or none.
        pub flags: bool,
        pub storage: EnumStorage,
    }

    pub enum EnumStorage {
        /// `2 : i64`.
        Integer(Scalar),
        /// The cases' names between two texts, as in `#llvm.linkage<` and `>`.
        Text { before: Text, after: Text },
    }

    pub struct RegionDef {
        pub name: Text,
        /// An optional region is there but may have no block. Only the last region can be variadic.
        pub arity: Arity,
        /// Lists the types of the entry block's arguments.
        pub arguments: Option<Formula>,
        /// The region is one block that ends in this op. A custom form may leave it out when it is bare.
        pub terminator: Option<Text>,
    }

    pub struct SuccessorDef {
        pub name: Text,
        /// Only the last successor can be variadic.
        pub arity: Arity,
        /// The operand group that is passed to the block.
        pub operands: Option<u8>,
        /// For a variadic successor, the attribute that says how many of those operands go to each block.
        pub sizes: Option<u8>,
    }

    /// A type or an attribute.
    pub struct TermDef {
        pub name: Text,
        pub is_type: bool,
        #[serde(with = "leaked")]
        pub parameters: &'static [ParameterDef],
        /// What follows the name. The builtin dialect's terms have none: the reader knows them.
        pub format: Text,
        pub fingerprint: u64,
    }

    pub struct ParameterDef {
        pub name: Text,
        pub kind: ParameterKind,
        /// A list is never `?`: it is empty when left out.
        pub list: bool,
        /// The word that it holds when left out, if it may be. A list always may.
        pub default: Option<i64>,
    }

    pub enum ParameterKind {
        Int,
        Bool,
        String,
        Type,
        Attr,
    }

    pub struct PassDef {
        /// The flag, without dashes. The pass that gathers unlisted rules has an empty one.
        pub flag: Text,
        pub summary: Text,
        pub kind: PassKind,
        /// Indices into [`Schema::options`].
        #[serde(with = "leaked")]
        pub options: &'static [u32],
        /// An index into [`Schema::converters`].
        pub converter: Option<u32>,
        /// Names of ops and of dialects.
        #[serde(with = "leaked")]
        pub illegal: &'static [Text],
        /// Names of ops. If there are any, the pass converts only what is inside one of them.
        #[serde(with = "leaked")]
        pub within: &'static [Text],
        /// The ops that its rules start from, as indices into [`Schema::ops`].
        #[serde(with = "leaked")]
        pub roots: &'static [u32],
        #[serde(with = "leaked")]
        pub open_rules: &'static [OpenRule],
        /// Its rules see into every function, so it runs on one thread.
        pub whole_module: bool,
        /// Declared in a file that was named, not in one that it includes from the built-in ones.
        pub own: bool,
        /// The pass of the built-in library that runs in its place, because nothing was added to it.
        pub builtin: Option<u32>,
    }

    pub enum PassKind {
        Greedy,
        Conversion,
        /// Tries its rules once on each op of the input, inner ops first.
        Walk,
        /// Runs these passes, given as indices into [`Schema::passes`].
        Pipeline(#[serde(with = "leaked")] &'static [u32]),
        /// A greedy pass that also tidies the IR. It may have a candidate to try first on ops that can be evaluated.
        Canonicalization(Option<u32>),
        Deduplication,
        Saturation(SaturationDef),
    }

    pub struct SaturationDef {
        /// The passes that run first, and whose rules it has too.
        #[serde(with = "leaked")]
        pub passes: &'static [u32],
        /// The options that hold its limits.
        pub nodes: u32,
        pub iterations: u32,
        /// All its candidates with their tests, encoded. Its own candidates are `first_own` and later.
        pub tests: Bytes,
        pub first_own: u32,
    }

    /// An op has an interface. The op, the interface and this may each come from another library.
    pub struct ImplementationDef {
        /// An index into [`Schema::ops`].
        pub op: u32,
        /// The interface's name and a hash of its methods' types, so that only those who agree on them meet.
        pub interface: Text,
        /// In the interface's order, with `None` where its default holds. Each takes the op first.
        #[serde(with = "leaked")]
        pub methods: &'static [Option<FunctionId>],
        /// Written in the named files: it takes the place of a built-in one.
        pub own: bool,
    }

    /// A rule that starts from no one op, and so is in no decision tree.
    pub struct OpenRule {
        /// As in [`ImplementationDef`]. Without one, the rule is tried on every op.
        pub interface: Option<Text>,
        /// An index into [`Schema::candidates`].
        pub candidate: u32,
    }

    pub struct CostDef {
        /// An index into [`Schema::ops`].
        pub op: u32,
        pub cost: u32,
    }

    pub struct OptionDef {
        pub flag: Text,
        pub summary: Text,
        /// `Int`, `Bool` or `String`.
        pub kind: ParameterKind,
        /// As it would be written on the command line.
        pub default: Text,
        /// What a string may be, beside its default. Empty if it may be anything.
        #[serde(with = "leaked")]
        pub values: &'static [Text],
        /// The bounds of a number, which it may reach.
        pub least: i64,
        pub most: i64,
    }

    pub struct ConverterDef {
        pub name: Text,
        /// The converter to ask when no rule of this one applies.
        pub base: Option<Text>,
        /// In the order to try them.
        #[serde(with = "leaked")]
        pub rules: &'static [TypeRuleDef],
    }

    pub struct TypeRuleDef {
        /// Takes a type and returns its replacement, or `?` if the rule does not match.
        pub function: FunctionId,
        /// The entry of [`Schema::terms`] that a type must be to match, if the pattern names one.
        pub term: Option<u32>,
        /// The entry of [`Schema::strings`] that its first parameter must then be, if the pattern has one there.
        pub first: Option<u32>,
        /// Written in the named files: such a rule also extends other libraries' converters of the same name.
        pub own: bool,
    }

    /// One operand order of one rule. Within a pass, a candidate is tried before those with a higher index.
    pub struct CandidateDef {
        pub rule: Text,
        /// `file:line:column`.
        pub location: Text,
        /// Takes the root op, and rewrites it or fails with a reason.
        pub function: FunctionId,
    }
}

impl Schema {
    /// The rules of a converter and then of its bases, in the order to try them.
    pub fn type_rules(&self, converter: u32) -> impl Iterator<Item = &'static TypeRuleDef> + use<> {
        let all = self.converters;
        let base = move |last: &&ConverterDef| all.iter().find(|base| Some(base.name) == last.base);
        // The bases may form a cycle.
        std::iter::successors(all.get(converter as usize), base).take(all.len()).flat_map(|converter| converter.rules)
    }
}

impl AttributeKind {
    /// Whether an op stores it as the id of a type or an attribute.
    pub fn holds_term(&self) -> bool {
        matches!(self, Self::Attr { .. } | Self::Type { .. })
    }
}

impl Traits {
    pub const NONE: Self = Self(0);
    pub const PURE: Self = Self(1);
    pub const READS: Self = Self(1 << 1);
    pub const WRITES: Self = Self(1 << 2);
    pub const ALLOCATES: Self = Self(1 << 3);
    pub const MAY_TRAP: Self = Self(1 << 4);
    pub const COMMUTATIVE: Self = Self(1 << 5);
    pub const TERMINATOR: Self = Self(1 << 6);
    pub const CONSTANT: Self = Self(1 << 7);
    pub const SYMBOL: Self = Self(1 << 8);
    pub const SYMBOL_TABLE: Self = Self(1 << 9);
    pub const ISOLATED: Self = Self(1 << 10);
    pub const NO_TERMINATOR: Self = Self(1 << 11);
    pub const GRAPH: Self = Self(1 << 12);
    pub const NO_PROPERTIES: Self = Self(1 << 13);
    pub const TRANSPARENT: Self = Self(1 << 14);
    pub const STRUCTURED: Self = Self(1 << 15);
    pub const ON_BUFFERS: Self = Self(1 << 16);
    pub const SAME_SIZES: Self = Self(1 << 17);
    pub const PREDICATED: Self = Self(1 << 18);
    pub const LABEL: Self = Self(1 << 19);
    pub const SEGMENT_SIZES: Self = Self(1 << 20);

    pub const NAMES: [(&'static str, Self); 21] = [
        ("Pure", Self::PURE),
        ("Reads", Self::READS),
        ("Writes", Self::WRITES),
        ("Allocates", Self::ALLOCATES),
        ("MayTrap", Self::MAY_TRAP),
        ("Commutative", Self::COMMUTATIVE),
        ("Terminator", Self::TERMINATOR),
        ("Constant", Self::CONSTANT),
        ("Symbol", Self::SYMBOL),
        ("SymbolTable", Self::SYMBOL_TABLE),
        ("Isolated", Self::ISOLATED),
        ("NoTerminator", Self::NO_TERMINATOR),
        ("Graph", Self::GRAPH),
        ("NoProperties", Self::NO_PROPERTIES),
        ("Transparent", Self::TRANSPARENT),
        ("Structured", Self::STRUCTURED),
        ("Label", Self::LABEL),
        ("OnBuffers", Self::ON_BUFFERS),
        ("SameSizes", Self::SAME_SIZES),
        ("Predicated", Self::PREDICATED),
        ("SegmentSizes", Self::SEGMENT_SIZES),
    ];

    pub fn named(name: &[u8]) -> Option<Self> {
        Self::NAMES.iter().find(|entry| entry.0.as_bytes() == name).map(|entry| entry.1)
    }

    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl PassDef {
    /// Whether its flag runs it on a module. A migration works on text.
    pub fn has_flag(&self) -> bool {
        !self.flag.is_empty() && self.flag != MIGRATION
    }

    /// Whether `illegal` names the op or its dialect.
    pub fn lists_as_illegal(&self, op: &OpDef) -> bool {
        self.illegal.iter().any(|&name| name == op.name || name == op.dialect())
    }
}

impl OpDef {
    /// An op with no parts, traits or syntax.
    pub const fn blank(name: &'static str) -> Self {
        Self {
            name,
            traits: Traits::NONE,
            operands: &[],
            results: &[],
            attributes: &[],
            regions: &[],
            successors: &[],
            format: None,
            default_dialect: None,
            parents: &[],
            derivations: &[],
            defaults: &[],
            variables: &[],
            equations: &[],
            verify: None,
            volatile: None,
            has_local_verifier: false,
            has_local_formulas: false,
            meaning: None,
            fingerprint: 0,
        }
    }
    /// Whether the op needs `operandSegmentSizes` to tell its operand groups apart.
    #[inline]
    pub fn has_segments(&self) -> bool {
        self.operands.iter().filter(|group| group.arity != Arity::One).count() > 1
            || self.traits.has(Traits::SEGMENT_SIZES)
    }

    /// Every function that the declaration refers to, other than the verifier.
    pub fn formulas_and_tests(&self) -> impl Iterator<Item = FunctionId> + use<> {
        let types = self.operands.iter().chain(self.results).filter_map(|group| match group.ty {
            TypeSpec::Satisfies { test, .. } => Some(test),
            TypeSpec::Computed(formula) | TypeSpec::Listed(formula) => Some(formula.function),
            TypeSpec::Any | TypeSpec::SameAs(_) => None,
        });
        let attributes = self.slots().filter_map(|attribute| match attribute.kind {
            AttributeKind::Attr { test, .. } | AttributeKind::Type { test, .. } => test,
            _ => None,
        });
        let formulas = self
            .regions
            .iter()
            .filter_map(|region| region.arguments)
            .chain(self.derivations.iter().chain(self.defaults).map(|derivation| derivation.formula))
            .chain(self.variables.iter().map(|variable| variable.value))
            .chain(self.equations.iter().map(|equation| equation.formula));
        types.chain(attributes).chain(formulas.map(|formula| formula.function))
    }

    /// The attributes, and then the variables of the format.
    pub fn slots(&self) -> impl Iterator<Item = &'static AttributeDef> + use<> {
        self.attributes.iter().chain(self.variables.iter().map(|variable| &variable.attribute))
    }

    #[inline]
    pub fn slot(&self, slot: u8) -> &'static AttributeDef {
        let slot = usize::from(slot);
        self.attributes.get(slot).unwrap_or_else(|| &self.variables[slot - self.attributes.len()].attribute)
    }

    /// The operands or results whose type a part is.
    #[inline]
    pub fn group(&self, part: Part) -> Option<&'static ValueDef> {
        match part {
            Part::OperandType(group) => self.operands.get(usize::from(group)),
            Part::ResultType(group) => self.results.get(usize::from(group)),
            _ => None,
        }
    }

    pub fn variable(&self, slot: u8) -> Option<&'static VariableDef> {
        self.variables.get(usize::from(slot).checked_sub(self.attributes.len())?)
    }

    pub fn default_of(&self, part: Part) -> Option<&'static Formula> {
        self.defaults.iter().find(|default| default.target == part).map(|default| &default.formula)
    }

    pub fn attribute(&self, name: &[u8]) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute.name.as_bytes() == name)
    }

    pub fn dialect(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(dialect, _)| dialect)
    }
}

impl AttributeDef {
    /// Without the number that a format's variable has.
    pub fn written_name(&self) -> &'static str {
        self.name.split_once('#').map_or(self.name, |(name, _)| name)
    }
}

impl PassKind {
    /// Whether its rules run from a worklist until none applies.
    pub fn is_greedy(self) -> bool {
        matches!(self, Self::Greedy | Self::Canonicalization(_))
    }

    /// The other passes that it runs.
    pub fn members(self) -> &'static [u32] {
        match self {
            Self::Pipeline(passes) | Self::Saturation(SaturationDef { passes, .. }) => passes,
            _ => &[],
        }
    }
}

impl EnumDef {
    pub fn value_of(&self, name: &[u8]) -> Option<i64> {
        self.cases.iter().find(|case| case.0.as_bytes() == name).map(|case| case.1)
    }

    pub fn name_of(&self, value: i64) -> Option<&'static str> {
        self.cases.iter().find(|case| case.1 == value).map(|case| case.0)
    }

    /// The flags that are set in `bits`, leaving out the cases that name several.
    pub fn flags_in(&self, bits: i64) -> impl Iterator<Item = &'static str> + use<> {
        self.cases.iter().filter(move |case| case.1.count_ones() == 1 && bits & case.1 != 0).map(|case| case.0)
    }
}
