//! The engine's natives, on words that are only partly known.

use super::machine::{Flow, Gathered, Interruption, Mode, SymbolicMachine};
use super::operations::{SOME_CONSTANT, SOME_FLOAT};
use super::symbols::Operation::{self, Call};
use super::symbols::{FALSE, Symbol, SymbolId, TRUE, UNSET};
use patternc_schema::diagnostic::{Code, counted};
use patternc_schema::natives::Native;
use patternc_schema::source::Span;
use patternc_schema::{Arity, OpDef, Traits, UNSET_INT};

/// A longer list or text is not worth following.
const MAX_LENGTH: usize = 4096;

/// The fewest bits that hold a number, with a sign or without.
pub fn bits_for(number: i64) -> i64 {
    (if number < 0 { 65 - number.leading_ones() } else { 64 - number.leading_zeros() }).max(1).into()
}

/// The width at which two different numbers are one constant, as -1 and 255 are in eight bits.
pub fn shared_width(a: i64, b: i64) -> Option<i64> {
    let width = i64::from(a.abs_diff(b).trailing_zeros());
    (a.abs_diff(b).is_power_of_two() && bits_for(a).max(bits_for(b)) <= width).then_some(width)
}

impl SymbolicMachine<'_> {
    pub fn native(&mut self, native: Native, arguments: &[SymbolId]) -> Flow {
        let [a, b, c] = [0, 1, 2].map(|i| arguments.get(i).copied().unwrap_or(FALSE));
        let symbols = &mut self.symbols;
        Ok(match native {
            Native::Not => symbols.not(a),
            Native::Stop => return Err(Interruption::Fail(b)),
            Native::Equal | Native::SameType | Native::SameId | Native::EqualLists => symbols.equal(a, b),
            Native::Less => symbols.apply(Call(Native::Less), &[a, b]),
            Native::Greater => symbols.apply(Call(Native::Less), &[b, a]),
            Native::IsOp => {
                let kind = symbols.apply(Operation::Kind, &[a]);
                symbols.equal(kind, b)
            }
            Native::IsKind
            | Native::Parameter
            | Native::ListSize
            | Native::TypeOf
            | Native::Pointee
            | Native::SoleDefiner
            | Native::DefiningOp
            | Native::Option
            | Native::Operand
            | Native::OperandGroup
            | Native::Result
            | Native::ResultGroup
            | Native::Attribute
            | Native::Attributes
            | Native::RegionAt
            | Native::RegionsFrom
            | Native::SuccessorAt
            | Native::SuccessorsFrom
            | Native::ShowInt
            | Native::ShowTerm
            | Native::ShowList => symbols.apply(Call(native), arguments),
            Native::WithItem => match (symbols.items(a), symbols.number(b)) {
                (Some(items), Some(index)) if index as usize >= items.len() => {
                    let message = format!("a list of {} has no item {index} to assign", items.len());
                    return Err(self.fault(Code::Position, None, message, "add to a list with `#`"));
                }
                (Some(items), Some(index)) => symbols.list(
                    (0..).zip(items.iter()).map(|(i, &item)| if i == index { c } else { item }).collect::<Vec<_>>(),
                ),
                _ => self.doubtful(),
            },
            Native::Freeze => a,
            Native::Term => match (symbols.number(a), symbols.items(b)) {
                // A dictionary is sorted when it is made, so its parameters are not the ones given.
                (Some(kind), _) if symbols.schema.terms[kind as usize].name == "builtin.dictionary" => {
                    symbols.apply(Operation::Dictionary, &[b])
                }
                (Some(kind), Some(parameters)) => symbols.add(Symbol::Term(kind as u32, parameters)),
                _ => self.doubtful(),
            },
            Native::Reinterpret if symbols.resolve(a) == FALSE => FALSE,
            Native::Reinterpret => symbols.add(Symbol::Pointing(symbols.bare(a), b)),
            Native::BeginGather => symbols.word(self.gathered.len() as i64),
            Native::Gather => {
                self.gathered.push(Gathered::Item(a));
                FALSE
            }
            Native::EndGather => self.end_gather(a),
            Native::Types => self.types(a),
            Native::Results => self.values(a, true),
            Native::Operands => self.values(a, false),
            Native::SoleResult => {
                let results = self.values(a, true);
                self.symbols.part(Call(Native::Item), results, 0)
            }
            Native::ExpectedType | Native::ExpectedTypes => {
                let results = self.values(self.root, true);
                let types = self.types(results);
                let types = self.map(types, Self::converted)?;
                if native == Native::ExpectedType { self.symbols.part(Call(Native::Item), types, 0) } else { types }
            }
            Native::ConvertType => self.converted(a)?,
            Native::ConvertValue if self.setting.pass.converter.is_none() => a,
            Native::ConvertValue => {
                let (ty, pointee) = (symbols.type_of(a), symbols.apply(Call(Native::Pointee), &[a]));
                let ty = self.converted(ty)?;
                let value = self.symbols.value_of_type(ty);
                self.symbols.add(Symbol::Pointing(value, pointee))
            }
            Native::IsConstant => self.is_constant(a, b)?,
            Native::ConstantNumber => self.constant_number(a)?,
            Native::Splat => self.splat(a, b)?,
            Native::Within | Native::Present => self.check_field(native, a, b, c)?,
            Native::ReplaceRoot => self.replace_root(a)?,
            Native::ReplaceRootBy => {
                let values = symbols.list([a]);
                self.replace_root(values)?
            }
            Native::Erase => self.erase(a)?,
            Native::IsFloatLiteral => self.is_float(a, b)?,
            Native::Implements => self.implements(a, b),
            Native::Keep | Native::MoveTo | Native::Before | Native::After if self.follows_keep => symbols.unknown(),
            Native::UseCount | Native::Users | Native::ReplaceUses => {
                self.has_counted_uses = true;
                self.doubtful()
            }
            Native::Add
            | Native::Subtract
            | Native::Multiply
            | Native::Divide
            | Native::Remainder
            | Native::ShiftLeft
            | Native::ShiftRight
            | Native::BitAnd
            | Native::BitOr
            | Native::BitXor
            | Native::Item
            | Native::Range
            | Native::ListSlice
            | Native::Zip
            | Native::JoinLists
            | Native::Position
            | Native::StringSize
            | Native::StringSlice
            | Native::Find
            | Native::Bytes
            | Native::ParseInt
            | Native::JoinStrings
            | Native::OpName
            | Native::HasTrait => self.compute(native, arguments)?,
            // These are not followed: each gives a word of which nothing is known.
            Native::FirstRepeat
            | Native::SplatValue
            | Native::Integers
            | Native::Elements
            | Native::DenseOfIntegers
            | Native::DenseOfElements
            | Native::Entry
            | Native::FloatArithmetic
            | Native::FloatNegation
            | Native::FloatRelation
            | Native::ConvertNumber
            | Native::SameBits
            | Native::RoundedOnce
            | Native::IsFloat
            | Native::Constant
            | Native::Evaluate
            | Native::CaseNumber
            | Native::CaseAttribute
            | Native::Regions
            | Native::Successors
            | Native::BlockOf
            | Native::Parent
            | Native::Previous
            | Native::Arguments
            | Native::Ops
            | Native::Terminator
            | Native::BranchesTo
            | Native::RegionOf
            | Native::Blocks
            | Native::EntryBlock
            | Native::Lookup
            | Native::Location
            | Native::EnclosingFunction
            | Native::EnclosingModule
            | Native::ModuleAttributes
            | Native::AliasText
            | Native::CanConvert
            | Native::MustConvert
            | Native::ConvertBlock
            | Native::FreshSymbol
            | Native::MoveTo
            | Native::Before
            | Native::After
            | Native::StartOf
            | Native::EndOf
            | Native::FunctionEntry
            | Native::ModuleTop
            | Native::ModuleStart
            | Native::ModuleEnd
            | Native::SplitBlock
            | Native::NewMap
            | Native::MapGet
            | Native::MapSet
            | Native::MapHas
            | Native::MapRemove
            | Native::MapSize
            | Native::MapKeys
            | Native::MapValues
            | Native::HasMethod
            | Native::CallMethod
            | Native::Print
            | Native::ShowOp
            | Native::ShowValue
            | Native::FailAt
            | Native::Next
            | Native::ValueBlock
            | Native::RegionOwner
            | Native::WalkOp
            | Native::WalkBlock
            | Native::WalkRegion
            | Native::Encloses
            | Native::IsBefore
            | Native::BlockDominates
            | Native::ImmediateDominator
            | Native::SuccessorOperands
            | Native::CanPassAlong
            | Native::NamedAttribute
            | Native::IsDeclared
            | Native::IsVolatile
            | Native::SymbolName
            | Native::SymbolReferences
            | Native::LookupIn
            | Native::SymbolUsers
            | Native::CloneOp
            | Native::CloneBlock
            | Native::CloneRegion
            | Native::MoveOp
            | Native::SetOperand
            | Native::AddArgument
            | Native::RemoveArguments
            | Native::PassAlong
            | Native::SetLocation
            | Native::CopyLocation
            | Native::AddCallSite
            | Native::Keep
            | Native::NewRegion
            | Native::AppendBlock
            | Native::InsertBlock
            | Native::InlineRegion
            | Native::InlineBlock
            | Native::BuildNamed
            | Native::OnBehalfOf
            | Native::Rebuild
            | Native::Replace => {
                let result = self.doubtful();
                self.follow_regions(native, a, result);
                result
            }
        })
    }

    /// The types of a list of values.
    pub fn types(&mut self, values: SymbolId) -> SymbolId {
        self.map(values, |machine, value| Ok(machine.symbols.type_of(value))).unwrap_or(FALSE)
    }

    /// All the results of an op, or all its operands.
    pub fn values(&mut self, op: SymbolId, are_results: bool) -> SymbolId {
        let symbols = &mut self.symbols;
        let [one, many, all] = if are_results {
            [Call(Native::Result), Call(Native::ResultGroup), Call(Native::Results)]
        } else {
            [Call(Native::Operand), Call(Native::OperandGroup), Call(Native::Operands)]
        };
        let known = symbols.def_of(op).and_then(|def| {
            let mut values = Vec::new();
            for (i, group) in if are_results { def.results } else { def.operands }.iter().enumerate() {
                let word = symbols.part(if group.arity == Arity::Variadic { many } else { one }, op, i);
                match group.arity {
                    Arity::One => values.push(word),
                    Arity::Optional if symbols.is_open(word) => return None,
                    Arity::Optional => values.extend(Some(word).filter(|&word| word != FALSE)),
                    Arity::Variadic => values.extend(symbols.items(word)?.iter()),
                }
            }
            Some(symbols.list(values))
        });
        known.unwrap_or_else(|| symbols.apply(all, &[op]))
    }

    /// What the pass's type rules make of a type.
    pub fn converted(&mut self, ty: SymbolId) -> Flow {
        let Some(first) = self.setting.pass.converter else { return Ok(ty) };
        let open = self.symbols.apply(Call(Native::ConvertType), &[ty]);
        if self.symbols.is_open(ty) || !self.symbols.is_open(open) {
            return Ok(open);
        }
        self.remembered(None, &[ty], |machine| machine.apply_type_rules(first, ty, open))
    }

    /// Gives `open` unless it is sure which rule applies.
    fn apply_type_rules(&mut self, first: u32, ty: SymbolId, open: SymbolId) -> Flow {
        let (mark, was_in_doubt, mut result) = (self.symbols.mark(), self.is_in_doubt, ty);
        for rule in self.symbols.schema.type_rules(first) {
            result = match self.in_mode(Mode::Merging, |machine| machine.call(rule.function, &[ty], Span::default())) {
                Ok(result) if self.symbols.resolve(result) == FALSE => continue,
                Ok(result) if !self.symbols.is_open(result) => result,
                Err(Interruption::Exhausted) => return Err(Interruption::Exhausted),
                _ => open,
            };
            break;
        }
        self.symbols.restore(mark, &[]);
        self.is_in_doubt = was_in_doubt;
        Ok(result)
    }

    /// Whether a value is this constant.
    pub fn is_constant(&mut self, value: SymbolId, wanted: SymbolId) -> Flow {
        let (number, ty) = (self.constant_number(value)?, self.symbols.type_of(value));
        if let (Some(found), Some(wanted)) = (self.symbols.number(number), self.symbols.number(wanted))
            && let Some(width) = shared_width(found, wanted).filter(|_| found != UNSET_INT)
        {
            let (width, actual) = (self.symbols.word(width), self.symbols.apply(Operation::Width, &[ty]));
            return Ok(self.symbols.equal(actual, width));
        }
        let is_equal = self.symbols.equal(number, wanted);
        if self.decide(is_equal)? == Some(false) {
            return Ok(FALSE);
        }
        let fits = self.fits(wanted, ty)?;
        Ok(self.symbols.and(is_equal, fits))
    }

    pub fn constant_number(&mut self, value: SymbolId) -> Flow {
        if let Some(number) = self.symbols.built_number(value) {
            return Ok(number);
        }
        let (value, op) = (self.symbols.bare(value), self.symbols.apply(Call(Native::SoleDefiner), &[value]));
        if self.symbols.def_of(op).is_some_and(|def| def.traits.has(Traits::CONSTANT)) {
            return Ok(self.doubtful());
        }
        let (kind, constant) = (self.symbols.apply(Operation::Kind, &[op]), self.symbols.word(SOME_CONSTANT));
        let is_constant = self.symbols.equal(kind, constant);
        self.decide(is_constant)?;
        let number = self.symbols.apply(Operation::Number, &[value]);
        Ok(self.symbols.apply(Operation::Choose, &[is_constant, number, UNSET]))
    }

    /// Whether a value is the float with these digits. Two that a narrow type rounds alike are taken to differ.
    fn is_float(&mut self, value: SymbolId, digits: SymbolId) -> Flow {
        let (value, op) = (self.symbols.bare(value), self.symbols.apply(Call(Native::SoleDefiner), &[value]));
        let Some(wanted) = self.float_of(digits) else { return Ok(self.doubtful()) };
        if self.symbols.def_of(op).is_some_and(|def| def.traits.has(Traits::CONSTANT)) {
            let attribute = self.symbols.part(Call(Native::Attribute), op, 0);
            let digits = self.symbols.part(Call(Native::Parameter), attribute, 0);
            let found = self.float_of(digits);
            return Ok(found.map(|found| self.symbols.equal(found, wanted)).unwrap_or_else(|| self.doubtful()));
        }
        let (kind, float) = (self.symbols.apply(Operation::Kind, &[op]), self.symbols.word(SOME_FLOAT));
        let (is_float, found) = (self.symbols.equal(kind, float), self.symbols.apply(Operation::Float, &[value]));
        let is_equal = self.symbols.equal(found, wanted);
        Ok(self.symbols.and(is_float, is_equal))
    }

    /// One word for all the spellings of a float.
    fn float_of(&mut self, digits: SymbolId) -> Option<SymbolId> {
        let Symbol::Text(text) = self.symbols.node(digits) else { return None };
        let number: f64 = std::str::from_utf8(text).ok()?.parse().ok()?;
        Some(self.symbols.add(Symbol::Text(format!("{number:?}").as_bytes().into())))
    }

    /// An op that has no implementation in sight may get one from another file of the run.
    fn implements(&mut self, op: SymbolId, interface: SymbolId) -> SymbolId {
        let Some(kind) = self.symbols.kind_of(op) else {
            return self.symbols.apply(Call(Native::Implements), &[op, interface]);
        };
        let (key, all) = (self.symbols.message(interface), self.symbols.schema.implementations);
        if all.iter().any(|given| given.op == kind && given.interface == key) { TRUE } else { self.doubtful() }
    }

    fn fits(&mut self, number: SymbolId, ty: SymbolId) -> Flow {
        let width = self.symbols.apply(Operation::Width, &[ty]);
        let Some(bits) = self.symbols.number(number).map(bits_for) else {
            let own = self.symbols.open(number, Operation::Number).map(|value| self.symbols.type_of(value[0]));
            let is_own = own == Some(self.symbols.resolve(ty));
            return Ok(if is_own { TRUE } else { self.symbols.apply(Operation::Fits, &[number, width]) });
        };
        if bits == 1 && self.symbols.is_open(width) {
            return Ok(TRUE);
        }
        let bits = self.symbols.word(bits);
        let is_narrow = self.symbols.apply(Call(Native::Less), &[width, bits]);
        let fits = self.symbols.not(is_narrow);
        // Some type is wide enough, so this is no guess.
        self.declaring(None, |machine| machine.decide(fits).map(drop))?;
        Ok(fits)
    }

    fn splat(&mut self, number: SymbolId, ty: SymbolId) -> Flow {
        let fits = self.fits(number, ty)?;
        if !self.can_hold(fits)? {
            let message = format!("{} is no constant of type `{}`", self.symbols.show(number), self.symbols.show(ty));
            return Err(self.fault(
                Code::TypeMismatch,
                None,
                message,
                "use a number that fits, or a wider integer type",
            ));
        }
        Ok(self.symbols.apply(Call(Native::Splat), &[number, ty]))
    }

    fn check_field(&mut self, native: Native, position: SymbolId, b: SymbolId, c: SymbolId) -> Flow {
        let message = match (native, self.symbols.number(position), self.symbols.number(b)) {
            (Native::Present, Some(UNSET_INT), _) => {
                format!("with these parameters, the layout has no field `{}`", self.symbols.message(b))
            }
            (Native::Within, Some(index), Some(count)) if !(0..count).contains(&index) => {
                let items = counted(count.max(0) as usize, "item");
                format!("`{}` has {items}, and none at {index}", self.symbols.message(c))
            }
            (_, Some(_), _) if native == Native::Present || !self.symbols.is_open(b) => return Ok(position),
            _ => return Ok((self.doubtful(), position).1),
        };
        Err(self.fault(Code::Position, None, message, "test for it first, or give the layout other parameters"))
    }

    fn erase(&mut self, op: SymbolId) -> Flow {
        let results = self.values(op, true);
        let has_results = self.symbols.items(results).is_none_or(|results| !results.is_empty());
        // Who uses an op that was found by going through a block cannot be told from here.
        let is_found = self.symbols.only_reads(op) || self.symbols.open(op, Call(Native::DefiningOp)).is_some();
        let is_matched = self.symbols.is_open(op) && is_found && !self.has_counted_uses;
        if let Some(OpDef { name, .. }) = self.symbols.def_of(op).filter(|_| has_results && is_matched) {
            let help = "`replace` its results, or require that their `use_count` allows it; a pure op goes by itself";
            self.fault(Code::ErasedUse, None, format!("this erases `{name}`, whose results may still be used"), help);
        }
        Ok(self.doubtful())
    }

    fn map(&mut self, list: SymbolId, each: impl Fn(&mut Self, SymbolId) -> Flow) -> Flow {
        if let Some(items) = self.symbols.items(list) {
            let items = items.iter().map(|&item| each(self, item)).collect::<Flow<Vec<_>>>()?;
            return Ok(self.symbols.list(items));
        }
        let source = self.symbols.open(list, Operation::Each).map_or(list, |each| each[0]);
        let cursor = self.symbols.apply(Operation::Cursor, &[source]);
        let item = self.symbols.apply(Call(Native::Item), &[list, cursor]);
        let made = each(self, item)?;
        Ok(self.symbols.apply(Operation::Each, &[source, made]))
    }

    fn end_gather(&mut self, mark: SymbolId) -> SymbolId {
        let mark = self.symbols.number(mark).unwrap_or(0) as usize;
        let parts = self.gathered.split_off(mark.min(self.gathered.len()));
        let item = |part: &Gathered| if let Gathered::Item(item) = part { Some(*item) } else { None };
        match (parts.iter().map(item).collect::<Option<Vec<SymbolId>>>(), &parts[..]) {
            (Some(items), _) => self.symbols.list(items),
            (_, &[Gathered::All(list)]) => list,
            _ => self.symbols.unknown(),
        }
    }

    /// Arithmetic, lists and strings: done if the arguments are known, and left open if not.
    fn compute(&mut self, native: Native, arguments: &[SymbolId]) -> Flow {
        let symbols = &mut self.symbols;
        let argument = |i: usize| arguments.get(i).copied().unwrap_or(FALSE);
        let [x, y, z] = [0, 1, 2].map(|i| symbols.number(argument(i)));
        let [first, second] = [0, 1].map(|i| symbols.items(argument(i)));
        let [text, other] =
            [0, 1].map(|i| if let Symbol::Text(text) = symbols.node(argument(i)) { Some(text.clone()) } else { None });
        let range =
            |size: usize| Some(y? as usize..z? as usize).filter(|range| range.start <= range.end && range.end <= size);
        let known = match native {
            Native::Item => {
                if first.zip(y).is_some_and(|(items, index)| index as usize >= items.len()) {
                    return Err(self.fail("a list has no such item"));
                }
                let is_sure = !symbols.is_open(argument(0)) && y.is_some();
                self.is_in_doubt |= !is_sure && !self.is_declaring;
                return Ok(symbols.apply(Call(native), arguments));
            }
            Native::Range => x
                .zip(y)
                .filter(|(from, to)| from.abs_diff(*to) <= MAX_LENGTH as u64)
                .map(|(from, to)| Symbol::List((from..to).map(|number| symbols.word(number)).collect())),
            Native::ListSlice => first.and_then(|items| Some(Symbol::List(items[range(items.len())?].into()))),
            Native::JoinLists => first
                .zip(second)
                .map(|(a, b)| [a, b].concat())
                .filter(|all| all.len() <= MAX_LENGTH)
                .map(|all| Symbol::List(all.into())),
            Native::Zip => first
                .zip(second)
                .map(|(a, b)| Symbol::List(a.iter().zip(&*b).map(|(&a, &b)| symbols.list([a, b])).collect())),
            Native::Position => first.and_then(|items| {
                let tests: Vec<SymbolId> = items.iter().map(|&item| symbols.equal(item, argument(1))).collect();
                match tests.iter().position(|&test| test != FALSE) {
                    Some(place) => (tests[place] == TRUE).then_some(Symbol::Word(place as i64)),
                    None => Some(Symbol::Word(UNSET_INT)),
                }
            }),
            Native::StringSize => text.map(|text| Symbol::Word(text.len() as i64)),
            Native::StringSlice => text.and_then(|text| Some(Symbol::Text(text[range(text.len())?].into()))),
            Native::JoinStrings => {
                match text.zip(other).map(|(a, b)| [a, b].concat()).filter(|all| all.len() <= MAX_LENGTH) {
                    Some(all) => Some(Symbol::Text(all.into())),
                    None => return Ok(symbols.apply(Call(native), arguments)),
                }
            }
            Native::Find => text.zip(other).map(|(text, part)| {
                let place = (0..=text.len()).find(|&place| text[place..].starts_with(&part));
                Symbol::Word(place.map_or(UNSET_INT, |place| place as i64))
            }),
            Native::Bytes => {
                text.map(|text| Symbol::List(text.iter().map(|&byte| symbols.word(byte.into())).collect()))
            }
            Native::ParseInt => {
                text.map(|text| Symbol::Word(String::from_utf8_lossy(&text).parse().unwrap_or(UNSET_INT)))
            }
            Native::OpName | Native::HasTrait => symbols.def_of(argument(0)).and_then(|def| {
                let Some(wanted) = other else {
                    return (native == Native::OpName).then(|| Symbol::Text(def.name.as_bytes().into()));
                };
                Some(Symbol::Word(def.traits.has(Traits::named(&wanted)?).into()))
            }),
            _ => match arithmetic(native) {
                Some(_) if x == Some(UNSET_INT) || y == Some(UNSET_INT) => Some(Symbol::Word(UNSET_INT)),
                Some(operation) => x.zip(y).and_then(|(x, y)| operation(x, y)).map(Symbol::Word),
                None => return Ok(self.doubtful()),
            },
        };
        Ok(match known {
            Some(node) => self.symbols.add(node),
            None => (self.doubtful(), self.symbols.apply(Call(native), arguments)).1,
        })
    }
}

fn arithmetic(native: Native) -> Option<fn(i64, i64) -> Option<i64>> {
    Some(match native {
        Native::Add => i64::checked_add,
        Native::Subtract => i64::checked_sub,
        Native::Multiply => i64::checked_mul,
        Native::Divide => i64::checked_div,
        Native::Remainder => i64::checked_rem,
        Native::ShiftLeft => |a, b| (0..64).contains(&b).then(|| a << b).filter(|shifted| shifted >> b == a),
        Native::ShiftRight => |a, b| (b >= 0).then(|| a >> b.min(63)),
        Native::BitAnd => |a, b| Some(a & b),
        Native::BitOr => |a, b| Some(a | b),
        Native::BitXor => |a, b| Some(a ^ b),
        _ => return None,
    })
}
