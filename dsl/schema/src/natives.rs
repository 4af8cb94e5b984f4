//! The table of natives: the operations that a typed program is made of.
//!
//! The engine has a function for each, by the name given here. The lints and the prover match on [`Native`]
//! exhaustively, so a new row does not compile until each of them says what it makes of it.

/// Calls a macro with every row: `Variant function(parameters) -> result: effect;`.
#[macro_export]
macro_rules! for_all_natives {
    ($then:ident) => {
        $then! {
            // Numbers and truth values.
            Add add(Int, Int) -> Int: None;
            Subtract subtract(Int, Int) -> Int: None;
            Multiply multiply(Int, Int) -> Int: None;
            Divide divide(Int, Int) -> Int: None;
            Remainder remainder(Int, Int) -> Int: None;
            ShiftLeft shift_left(Int, Int) -> Int: None;
            ShiftRight shift_right(Int, Int) -> Int: None;
            BitAnd bit_and(Int, Int) -> Int: None;
            BitOr bit_or(Int, Int) -> Int: None;
            BitXor bit_xor(Int, Int) -> Int: None;
            Not not(Bool) -> Bool: None;
            Equal equal(Any, Any) -> Bool: None;
            SameId same_id(Any, Any) -> Bool: Reads;
            Less less(Int, Int) -> Bool: None;
            Greater greater(Int, Int) -> Bool: None;
            Option option(Int) -> Any: Setting;
            Within within(Int, Int, String) -> Int: None;
            Present present(Int, String) -> Int: None;

            // Lists.
            ListSize list_size(List) -> Int: None;
            Item item(List, Int) -> Any: None;
            Range range(Int, Int) -> List: None;
            ListSlice list_slice(List, Int, Int) -> List: None;
            Zip zip(List, List) -> List: None;
            JoinLists join_lists(List, List) -> List: None;
            EqualLists equal_lists(Any, Any, Int, Int) -> Bool: None;
            Position position(List, Any, Int) -> Int: None;
            FirstRepeat first_repeat(List) -> Int: None;
            BeginGather begin_gather() -> Int: None;
            Gather gather(Any) -> Void: None;
            EndGather end_gather(Int) -> List: None;
            Freeze freeze(List) -> Any: None;
            WithItem with_item(List, Int, Any, Any) -> List: None;

            // Maps, which are changed in place.
            NewMap new_map() -> Any: Edits;
            MapGet map_get(Any, Any, Any) -> Any: Edits;
            MapSet map_set(Any, Any, Any) -> Void: Edits;
            MapHas map_has(Any, Any) -> Bool: Edits;
            MapRemove map_remove(Any, Any) -> Void: Edits;
            MapSize map_size(Any) -> Int: Edits;
            MapKeys map_keys(Any) -> List: Edits;
            MapValues map_values(Any) -> List: Edits;

            // Interfaces, each by its key and each method by its position.
            Implements implements(Op, String) -> Bool: Reads;
            HasMethod has_method(Op, String, Int) -> Bool: Reads;
            CallMethod call_method(Op, String, Int, List) -> Any: Edits;

            // Telling the user.
            Print print(String) -> Void: Edits;
            ShowOp show_op(Op) -> String: Reads;
            ShowValue show_value(Value) -> String: Reads;
            FailAt fail_at(Op, String) -> Void: Edits;
            OnBehalfOf on_behalf_of(Op) -> Void: Edits;
            Stop stop(String, String) -> Void: Setting;

            // Finding one's way in the IR.
            Next next(Op) -> Op: Reads;
            ValueBlock value_block(Value) -> Block: Reads;
            RegionOwner region_owner(Region) -> Op: Reads;
            WalkOp walk_op(Op) -> List: Reads;
            WalkBlock walk_block(Block) -> List: Reads;
            WalkRegion walk_region(Region) -> List: Reads;
            Encloses encloses(Region, Block) -> Bool: Reads;
            IsBefore is_before(Op, Op) -> Bool: Reads;
            BlockDominates block_dominates(Block, Block) -> Bool: Reads;
            ImmediateDominator immediate_dominator(Block) -> Block: Reads;
            SuccessorOperands successor_operands(Op) -> List: Reads;
            CanPassAlong can_pass_along(Op) -> Bool: Reads;
            NamedAttribute named_attribute(Op, String) -> Attr: Reads;
            IsDeclared is_declared(Op) -> Bool: Reads;
            IsVolatile is_volatile(Op) -> Bool: Reads;

            // Symbols.
            SymbolName symbol_name(Op) -> String: Reads;
            SymbolReferences symbol_references(Op) -> List: Reads;
            LookupIn lookup_in(Op, String) -> Op: Place;
            SymbolUsers symbol_users(Op) -> List: Place;

            // Copying, moving and changing in place.
            CloneOp clone_op(Op, Any) -> Op: Edits;
            CloneBlock clone_block(Block, Any) -> Block: Edits;
            CloneRegion clone_region(Region, Any) -> Region: Edits;
            MoveOp move_op(Op, Point) -> Void: Edits;
            ReplaceUses replace_uses(Value, Value) -> Void: Edits;
            SetOperand set_operand(Op, Int, Value) -> Void: Edits;
            AddArgument add_argument(Block, Type) -> Value: Edits;
            RemoveArguments remove_arguments(Block, List) -> Void: Edits;
            PassAlong pass_along(Op, List) -> Op: Edits;
            SetLocation set_location(Op, Attr) -> Void: Edits;
            CopyLocation copy_location(Value, Value) -> Void: Edits;
            AddCallSite add_call_site(Region, Op) -> Void: Edits;
            Keep keep() -> Void: Edits;

            // Strings.
            StringSize string_size(String) -> Int: None;
            StringSlice string_slice(String, Int, Int) -> String: None;
            Find find(String, String) -> Int: None;
            Bytes bytes(String) -> List: None;
            ParseInt parse_int(String) -> Int: None;
            JoinStrings join_strings(String, String) -> String: None;
            ShowInt show_int(Int) -> String: None;
            ShowTerm show_term(Any) -> String: None;
            ShowList show_list(List) -> String: None;

            // Types and attributes.
            Term term(Int, List) -> Any: None;
            IsKind is_kind(Any, Int) -> Bool: None;
            Parameter parameter(Any, Int) -> Any: None;
            SameType same_type(Type, Type) -> Bool: None;
            Splat splat(Int, Type) -> Attr: None;
            SplatValue splat_value(Attr) -> Attr: None;
            Integers integers(Attr) -> List: None;
            Elements elements(Attr) -> List: None;
            DenseOfIntegers dense_of_integers(List, Type) -> Attr: None;
            DenseOfElements dense_of_elements(List, Type) -> Attr: None;
            Entry entry(Attr, String) -> Attr: None;

            // Constants that are not integers.
            FloatArithmetic float_arithmetic(Value, String, Value) -> Attr: Reads;
            FloatNegation float_negation(Value) -> Attr: Reads;
            FloatRelation float_relation(Value, String, Value, Type) -> Attr: Reads;
            ConvertNumber convert_number(Value, Type, Bool) -> Attr: Reads;
            SameBits same_bits(Value, Type) -> Attr: Reads;
            RoundedOnce rounded_once(Attr) -> Attr: None;
            IsFloat is_float(Value, String) -> Bool: Reads;
            IsFloatLiteral is_float_literal(Value, String) -> Bool: Reads;

            // Reading the IR.
            TypeOf type_of(Value) -> Type: Own;
            Types types(List) -> List: Own;
            DefiningOp defining_op(Value) -> Op: Reads;
            SoleDefiner sole_definer(Value) -> Op: Reads;
            Constant constant(Value) -> Attr: Reads;
            ConstantNumber constant_number(Value) -> Int: Reads;
            IsConstant is_constant(Value, Int) -> Bool: Reads;
            Evaluate evaluate(Op) -> List: Reads;
            UseCount use_count(Value) -> Int: Reads;
            Users users(Value) -> List: Reads;
            Pointee pointee(Value) -> Type: Reads;
            Reinterpret reinterpret(Value, Type) -> Value: Reads;
            IsOp is_op(Op, Int) -> Bool: Reads;
            OpName op_name(Op) -> String: Reads;
            HasTrait has_trait(Op, String) -> Bool: Reads;
            CaseNumber case_number(Op, String) -> Int: Reads;
            CaseAttribute case_attribute(String, String, Int) -> Attr: Setting;
            Operands operands(Op) -> List: Own;
            Results results(Op) -> List: Own;
            Regions regions(Op) -> List: Reads;
            Successors successors(Op) -> List: Reads;
            Attributes attributes(Op) -> Attr: Reads;
            BlockOf block_of(Op) -> Block: Reads;
            Parent parent(Op) -> Op: Reads;
            Previous previous(Op) -> Op: Reads;
            Operand operand(Op, Int) -> Value: Own;
            OperandGroup operand_group(Op, Int) -> List: Own;
            Result result(Op, Int) -> Value: Own;
            ResultGroup result_group(Op, Int) -> List: Own;
            SoleResult sole_result(Op) -> Value: Own;
            Attribute attribute(Op, Int) -> Any: Own;
            RegionAt region_at(Op, Int) -> Region: Reads;
            RegionsFrom regions_from(Op, Int) -> List: Reads;
            SuccessorAt successor_at(Op, Int) -> Block: Reads;
            SuccessorsFrom successors_from(Op, Int) -> List: Reads;
            Arguments arguments(Block) -> List: Reads;
            Ops ops(Block) -> List: Reads;
            Terminator terminator(Block) -> Op: Reads;
            BranchesTo branches_to(Block) -> List: Reads;
            RegionOf region_of(Block) -> Region: Reads;
            Blocks blocks(Region) -> List: Reads;
            EntryBlock entry_block(Region) -> Block: Reads;
            Lookup lookup(String) -> Op: Place;
            Location location(Op) -> Attr: Reads;
            EnclosingFunction enclosing_function() -> Op: Place;
            EnclosingModule enclosing_module(Bool) -> Op: Place;

            // Converting and editing.
            AliasText alias_text(String) -> String: Setting;
            ModuleAttributes module_attributes(String) -> List: Setting;
            ConvertType convert_type(Type) -> Type: Setting;
            CanConvert can_convert(Type) -> Bool: Setting;
            ConvertValue convert_value(Value) -> Value: Edits;
            MustConvert must_convert() -> Void: Edits;
            ConvertBlock convert_block(Block) -> Block: Edits;
            ExpectedType expected_type() -> Type: Place;
            ExpectedTypes expected_types() -> List: Place;
            FreshSymbol fresh_symbol(String, String) -> String: Edits;
            MoveTo move_to(Point) -> Point: Edits;
            Before before(Op) -> Point: Reads;
            After after(Op) -> Point: Reads;
            StartOf start_of(Block) -> Point: Reads;
            EndOf end_of(Block) -> Point: Reads;
            FunctionEntry function_entry() -> Point: Place;
            ModuleTop module_top() -> Point: Place;
            ModuleStart module_start() -> Point: Place;
            ModuleEnd module_end() -> Point: Place;
            SplitBlock split_block(List) -> Block: Edits;
            NewRegion new_region() -> Region: Edits;
            AppendBlock append_block(Region, List) -> Block: Edits;
            InsertBlock insert_block(Block, List) -> Block: Edits;
            InlineRegion inline_region(Region, Block) -> Block: Edits;
            InlineBlock inline_block(Block, List) -> Void: Edits;
            BuildNamed build_named(String, List, Type, Attr) -> Op: Edits;
            Rebuild rebuild(Op, List, List) -> Op: Edits;
            Replace replace(Op, List) -> Void: Edits;
            Erase erase(Op) -> Void: Edits;
            ReplaceRoot replace_root(List) -> Void: Edits;
            ReplaceRootBy replace_root_by(Value) -> Void: Edits;
        }
    };
}

/// What a word holds. The prelude gives the finer types, such as those of a list's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Any,
    Void,
    Int,
    Bool,
    String,
    List,
    Type,
    Attr,
    Value,
    Op,
    Block,
    Region,
    Point,
}

/// How much a native depends on, or changes, besides its arguments. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    None,
    /// Reads an op's own types and declared attributes.
    Own,
    /// Reads the options or the type rules of the pass, the attributes of the module, or the registry.
    Setting,
    /// Reads IR that it finds from an argument.
    Reads,
    /// Reads IR that it finds from the place where the rule runs.
    Place,
    /// Changes the IR, or the state of the rewrite.
    Edits,
}

macro_rules! declare {
    ($($variant:ident $name:ident($($parameter:ident),*) -> $result:ident: $effect:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum Native {
            $($variant),*
        }

        impl Native {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name of the engine's function, by which the prelude declares it too.
            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }

            pub fn parameters(self) -> &'static [Kind] {
                const ALL: &[&[Kind]] = &[$(&[$(Kind::$parameter),*]),*];
                ALL[self as usize]
            }

            pub fn result(self) -> Kind {
                [$(Kind::$result),*][self as usize]
            }

            pub fn effect(self) -> Effect {
                [$(Effect::$effect),*][self as usize]
            }
        }
    };
}
for_all_natives!(declare);

impl Native {
    /// Whether a rule that has only such natives learns nothing of the IR but its op's kind, types and attributes, and changes
    /// nothing but that op. The few that see constants, symbols or the function tell the engine so themselves.
    pub fn is_local(self) -> bool {
        use Native::*;
        let of_own_op =
            [IsOp, OpName, HasTrait, CaseNumber, Attributes, NamedAttribute, IsDeclared, Regions, Successors];
        let of_pointers = [SameId, Pointee, Reinterpret];
        let calls = [Implements, HasMethod, CallMethod];
        let converts = [ConvertValue, MustConvert, ExpectedType, ExpectedTypes];
        let replaces = [BuildNamed, Rebuild, ReplaceRoot, ReplaceRootBy];
        let telling = [Constant, ConstantNumber, IsConstant, EnclosingFunction, Lookup];
        let adds_symbols = [ModuleTop, ModuleStart, ModuleEnd, MoveTo, NewRegion];
        let lists = [&of_own_op[..], &of_pointers, &calls, &converts, &replaces, &telling, &adds_symbols];
        self.effect() <= Effect::Setting || lists.iter().any(|list| list.contains(&self))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|native| native.name() == name)
    }
}
