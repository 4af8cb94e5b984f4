//! The engine's natives, as far as integer rules use them. A rule that reaches any other is out of scope.

use super::Reason;
use super::explore::{Explored, Explorer, RunEnd, require, unsupported};
use super::formula::FormulaId;
use super::words::SketchWord;
use patternc_schema::meaning::Domain;
use patternc_schema::natives::Native;
use patternc_schema::{Binary, ParameterKind, Traits, UNSET_INT};

const UNSET: SketchWord = SketchWord::Int(UNSET_INT);

impl Explorer<'_> {
    pub fn native(&mut self, native: Native, arguments: &[SketchWord]) -> Explored {
        let binary = match native {
            Native::Add => Binary::Add,
            Native::Subtract => Binary::Subtract,
            Native::Multiply => Binary::Multiply,
            Native::Divide => Binary::DivideSigned,
            Native::Remainder => Binary::RemainderSigned,
            Native::ShiftLeft => Binary::ShiftLeft,
            Native::ShiftRight => Binary::ShiftRightSigned,
            Native::BitAnd => Binary::And,
            Native::BitOr => Binary::Or,
            Native::BitXor => Binary::Xor,
            Native::Not
            | Native::Equal
            | Native::SameId
            | Native::Less
            | Native::Greater
            | Native::Option
            | Native::ModuleAttributes
            | Native::ListSize
            | Native::Item
            | Native::Range
            | Native::ListSlice
            | Native::Zip
            | Native::JoinLists
            | Native::EqualLists
            | Native::Position
            | Native::BeginGather
            | Native::Gather
            | Native::EndGather
            | Native::StringSize
            | Native::StringSlice
            | Native::Find
            | Native::JoinStrings
            | Native::Term
            | Native::IsKind
            | Native::Parameter
            | Native::SameType
            | Native::Splat
            | Native::SplatValue
            | Native::ConvertType
            | Native::CanConvert
            | Native::MustConvert => return self.plain_native(native, arguments),
            Native::TypeOf
            | Native::Types
            | Native::DefiningOp
            | Native::SoleDefiner
            | Native::Constant
            | Native::ConstantNumber
            | Native::IsConstant
            | Native::UseCount
            | Native::IsOp
            | Native::OpName
            | Native::HasTrait
            | Native::Operands
            | Native::Results
            | Native::Attributes
            | Native::Operand
            | Native::Result
            | Native::SoleResult
            | Native::Attribute
            | Native::ConvertValue
            | Native::ExpectedType
            | Native::ExpectedTypes
            | Native::ReplaceRoot
            | Native::ReplaceRootBy => return self.ir_native(native, arguments),
            Native::Within
            | Native::Present
            | Native::FirstRepeat
            | Native::Freeze
            | Native::Bytes
            | Native::ParseInt
            | Native::ShowInt
            | Native::ShowTerm
            | Native::ShowList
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
            | Native::IsFloatLiteral
            | Native::Evaluate
            | Native::Users
            | Native::Pointee
            | Native::Reinterpret
            | Native::CaseNumber
            | Native::CaseAttribute
            | Native::Regions
            | Native::Successors
            | Native::BlockOf
            | Native::Parent
            | Native::Previous
            | Native::OperandGroup
            | Native::ResultGroup
            | Native::RegionAt
            | Native::RegionsFrom
            | Native::SuccessorAt
            | Native::SuccessorsFrom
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
            | Native::AliasText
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
            | Native::WithItem
            | Native::NewMap
            | Native::MapGet
            | Native::MapSet
            | Native::MapHas
            | Native::MapRemove
            | Native::MapSize
            | Native::MapKeys
            | Native::MapValues
            | Native::Implements
            | Native::HasMethod
            | Native::CallMethod
            | Native::Print
            | Native::ShowOp
            | Native::ShowValue
            | Native::FailAt
            | Native::Stop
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
            | Native::ReplaceUses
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
            | Native::Replace
            | Native::Erase => return not_followed(native, arguments.first().copied()),
        };
        self.arithmetic(binary, arguments[0], arguments[1])
    }

    fn plain_native(&mut self, native: Native, arguments: &[SketchWord]) -> Explored {
        Ok(match (native, arguments) {
            (Native::Not, &[truth]) => (truth == SketchWord::NOTHING).into(),
            (Native::Equal | Native::SameId | Native::SameType | Native::EqualLists, &[a, b, ..]) => {
                self.are_equal(a, b)?.into()
            }
            (Native::Less, &[a, b]) | (Native::Greater, &[b, a]) => {
                let (a, b) = (self.known_int(a)?, self.known_int(b)?);
                let is_less = self.formulas.binary(Binary::LessSigned, &a, &b);
                self.decide(is_less)?.into()
            }
            (Native::Option, &[SketchWord::Int(index)]) => self.option(index as usize)?,
            (Native::ModuleAttributes, &[name]) => self.module_attributes(name)?,

            (Native::ListSize, &[list]) => SketchWord::Int(self.heap.items(list).len() as i64),
            (Native::Item | Native::Parameter, &[list, index]) => {
                let index = self.number(index)?;
                *self.heap.items(list).get(index as usize).ok_or(RunEnd::Declined)?
            }
            (Native::Range, &[from, to]) => {
                let (from, to) = (self.number(from)?, self.number(to)?);
                require(from != UNSET_INT && to != UNSET_INT)?;
                self.list((from..to).map(SketchWord::Int))?
            }
            (Native::ListSlice, &[list, from, to]) => {
                let range = self.number(from)? as usize..self.number(to)? as usize;
                self.list(self.heap.items(list).get(range).ok_or(RunEnd::Declined)?.iter().copied())?
            }
            (Native::Zip, &[a, b]) => {
                let (a, b) = (self.heap.items(a), self.heap.items(b));
                let pairs: Vec<SketchWord> = a.iter().zip(b.iter()).map(|(&a, &b)| self.heap.list(&[a, b])).collect();
                self.list(pairs.into_iter())?
            }
            (Native::JoinLists, &[a, b]) => self.list([self.heap.items(a), self.heap.items(b)].concat().into_iter())?,
            (Native::Position, &[list, wanted, _]) => {
                for (position, &item) in (0..).zip(self.heap.items(list).iter()) {
                    if self.are_equal(item, wanted)? {
                        return Ok(SketchWord::Int(position));
                    }
                }
                UNSET
            }
            (Native::BeginGather, []) => SketchWord::Int(self.run.gathered.len() as i64),
            (Native::Gather, &[item]) => {
                self.run.gathered.push(item);
                SketchWord::NOTHING
            }
            (Native::EndGather, &[SketchWord::Int(mark)]) => {
                let items = self.run.gathered.split_off(mark as usize);
                self.list(items.into_iter())?
            }

            (Native::JoinStrings, &[a, b]) => {
                let text = [a, b].map(|part| self.heap.text(part).unwrap_or_default()).concat();
                self.spend(text.len())?;
                self.heap.string(text)
            }
            (Native::StringSize, &[text]) => {
                SketchWord::Int(self.heap.text(text).ok_or(RunEnd::Declined)?.len() as i64)
            }
            (Native::StringSlice, &[text, from, to]) => {
                let range = self.number(from)? as usize..self.number(to)? as usize;
                let text = self.heap.text(text).ok_or(RunEnd::Declined)?;
                self.heap.string(text.get(range).ok_or(RunEnd::Declined)?)
            }
            (Native::Find, &[text, part]) => {
                let (text, part) = self.heap.text(text).zip(self.heap.text(part)).ok_or(RunEnd::Declined)?;
                (0..=text.len())
                    .find(|&at| text[at..].starts_with(&part))
                    .map_or(UNSET, |at| SketchWord::Int(at as i64))
            }

            (Native::Term, &[SketchWord::Int(kind), parameters]) => {
                self.term(kind as u32, &self.heap.items(parameters))?
            }
            (Native::IsKind, &[term, SketchWord::Int(wanted)]) => {
                matches!(term, SketchWord::Term(kind, _) if kind == wanted as u32).into()
            }
            (Native::Splat, &[number, ty]) => {
                let (number, width) = (self.known_int(number)?, self.stored_width(ty)?);
                let fits = self.fits(number, width);
                self.assume(fits)?;
                self.integer_attribute(number, ty)?
            }
            // Only scalars are explored.
            (Native::SplatValue, _) => SketchWord::NOTHING,
            (Native::MustConvert, []) => SketchWord::NOTHING,
            (Native::ConvertType, &[ty]) => self.convert(ty)?,
            (Native::CanConvert, &[ty]) => Self::attempt(self.convert(ty))?.is_some().into(),
            _ => return not_followed(native, arguments.first().copied()),
        })
    }

    /// Whether the number fits the width, with a sign or without.
    pub fn fits(&mut self, number: FormulaId, width: u32) -> FormulaId {
        let formulas = &mut self.formulas;
        if width >= 64 || formulas.significant(number) <= width {
            return formulas.literal(1, 1);
        }
        let low = formulas.resize(&number, width, false);
        let [signed, unsigned] = [true, false].map(|is_signed| {
            let extended = formulas.resize(&low, 64, is_signed);
            formulas.equal(extended, number)
        });
        formulas.or(signed, unsigned)
    }

    /// The attribute with the low bits of the number, in the engine's canonical form.
    pub fn integer_attribute(&mut self, number: FormulaId, ty: SketchWord) -> Explored {
        let width = self.stored_width(ty)?;
        let low = self.formulas.resize(&number, width.min(64), true);
        let value = self.formulas.resize(&low, 64, width > 1);
        let is_too_low = self.formulas.with(Binary::Equal, value, UNSET_INT);
        let parameters = match self.decide(is_too_low)? {
            true => [UNSET, ty, self.heap.string(UNSET_INT.to_string())],
            false => [self.word(value), ty, SketchWord::NOTHING],
        };
        self.builtin("builtin.integer_attr", &parameters)
    }

    pub fn are_equal(&mut self, a: SketchWord, b: SketchWord) -> Explored<bool> {
        match (a, b) {
            _ if a == b => Ok(true),
            (SketchWord::Unknown(_), _) | (_, SketchWord::Unknown(_)) => {
                let (a, b) = (self.formula(a)?, self.formula(b)?);
                let are_equal = self.formulas.equal(a, b);
                self.decide(are_equal)
            }
            (SketchWord::Value(a), SketchWord::Value(b)) => self.are_same_value(a, b),
            (SketchWord::Op(_) | SketchWord::Definer(_), _) | (_, SketchWord::Op(_) | SketchWord::Definer(_)) => {
                self.are_same_op(a, b)
            }
            (SketchWord::Term(first, _), SketchWord::Term(second, _)) if first != second => Ok(false),
            (SketchWord::Term(..), SketchWord::Term(..)) | (SketchWord::List(_), SketchWord::List(_)) => {
                let (a, b) = (self.heap.items(a), self.heap.items(b));
                a.iter()
                    .zip(b.iter())
                    .try_fold(a.len() == b.len(), |so_far, (&a, &b)| Ok(so_far && self.are_equal(a, b)?))
            }
            _ => Ok(false),
        }
    }

    fn list(&mut self, items: impl Iterator<Item = SketchWord>) -> Explored {
        self.spend(items.size_hint().0)?;
        Ok(self.heap.list(&items.collect::<Vec<_>>()))
    }

    /// Goes on only where the number is not `?`.
    fn known_int(&mut self, word: SketchWord) -> Explored<FormulaId> {
        let number = self.formula(word)?;
        let is_unset = self.formulas.with(Binary::Equal, number, UNSET_INT);
        let is_known = self.formulas.not(is_unset);
        self.assume(is_known).map(|()| number)
    }

    /// `?` in gives `?` out, and a result that is no `int` fails.
    fn arithmetic(&mut self, binary: Binary, a: SketchWord, b: SketchWord) -> Explored {
        if self.are_equal(a, UNSET)? || self.are_equal(b, UNSET)? {
            return Ok(UNSET);
        }
        let (a, b) = (self.formula(a)?, self.formula(b)?);
        let formulas = &mut self.formulas;
        let result = formulas.binary(binary, &a, &b);
        let is_valid = match binary {
            Binary::Add | Binary::Subtract | Binary::Multiply => {
                let [a, b] =
                    [a, b].map(|side| formulas.resize(&side, if binary == Binary::Multiply { 128 } else { 65 }, true));
                let exact = formulas.binary(binary, &a, &b);
                let wrapped = formulas.resize(&result, formulas.width(&exact), true);
                if formulas.significant(exact) <= 64 { formulas.literal(1, 1) } else { formulas.equal(exact, wrapped) }
            }
            Binary::DivideSigned | Binary::RemainderSigned => {
                let is_zero = formulas.with(Binary::Equal, b, 0);
                formulas.not(is_zero)
            }
            Binary::ShiftLeft => {
                let back = formulas.binary(Binary::ShiftRightSigned, &result, &b);
                let (is_within, is_kept) = (formulas.with(Binary::LessUnsigned, b, 64), formulas.equal(back, a));
                formulas.and(is_within, is_kept)
            }
            Binary::ShiftRightSigned => {
                let is_negative = formulas.with(Binary::LessSigned, b, 0);
                formulas.not(is_negative)
            }
            _ => formulas.literal(1, 1),
        };
        self.assume(is_valid)?;
        self.known_int(self.word(result)).map(|result| self.word(result))
    }

    fn option(&mut self, index: usize) -> Explored {
        self.run.effects += 1;
        if let Some(known) = self.run.options.iter().find(|option| option.0 == index) {
            return Ok(known.1);
        }
        let def = self.program.schema.options[index];
        let default = def.default.parse().unwrap_or(UNSET_INT);
        let value = match def.kind {
            ParameterKind::Bool => self.either()?.into(),
            ParameterKind::Int if self.index_options.contains(&index) => {
                let values: &[i64] = if default == 32 { &[32, 64] } else { &[default, 32] };
                SketchWord::Int(values[self.choose(values.len())?])
            }
            kind => {
                self.run.gaps.push(Reason::DefaultOption(def.flag));
                if kind == ParameterKind::Int { SketchWord::Int(default) } else { self.heap.string(def.default) }
            }
        };
        self.run.options.push((index, value));
        Ok(value)
    }

    /// One that sets the width of `index` is taken to be absent, since the options already make that each width.
    fn module_attributes(&mut self, name: SketchWord) -> Explored {
        if self.index_attributes.as_ref().is_some_and(|names| !names.contains(&name)) {
            return not_followed(Native::ModuleAttributes, None);
        }
        self.run.effects += 1;
        self.run.module_attributes.push(name);
        Ok(self.heap.list(&[]))
    }

    fn term(&mut self, kind: u32, parameters: &[SketchWord]) -> Explored {
        let def = self.program.schema.terms[kind as usize];
        match parameters {
            &[number, ty, digits] if def.name == "builtin.integer_attr" => {
                let number = if digits == SketchWord::NOTHING {
                    self.known_int(number)?
                } else {
                    return unsupported("it makes an integer attribute from its digits");
                };
                self.integer_attribute(number, ty)
            }
            _ if !def.is_type => unsupported(format!("it makes a `{}` attribute", def.name)),
            _ => {
                let mut words = Vec::new();
                for (&word, parameter) in parameters.iter().zip(def.parameters) {
                    let word = if parameter.list && word == SketchWord::NOTHING {
                        self.heap.list(&[])
                    } else {
                        self.settled(word)?
                    };
                    let unset = if matches!(parameter.kind, ParameterKind::Int | ParameterKind::Bool) {
                        UNSET
                    } else {
                        SketchWord::NOTHING
                    };
                    require(parameter.default.is_some() || word != unset)?;
                    words.push(word);
                }
                Ok(self.heap.term(kind, &words))
            }
        }
    }

    fn ir_native(&mut self, native: Native, arguments: &[SketchWord]) -> Explored {
        self.run.effects += 1;
        let subject = match arguments.first() {
            Some(&SketchWord::Value(value)) => SketchWord::Value(self.run.sketch.actual(value)),
            Some(&SketchWord::Definer(value)) => self.run.sketch.definer(value),
            other => other.copied().unwrap_or(SketchWord::NOTHING),
        };
        let sketch = &self.run.sketch;
        let values = |all: &[usize]| all.iter().map(|&value| SketchWord::Value(value)).collect::<Vec<_>>().into_iter();
        let value =
            |all: &[usize], i: i64| all.get(i as usize).map(|&value| SketchWord::Value(value)).ok_or(RunEnd::Declined);
        Ok(match (native, subject, arguments.get(1..).unwrap_or_default()) {
            (Native::TypeOf, SketchWord::Value(value), _) => sketch.values[value].ty,
            (Native::Types, list, _) => {
                let types = self
                    .heap
                    .items(list)
                    .iter()
                    .map(|&value| self.ir_native(Native::TypeOf, &[value]))
                    .collect::<Explored<Vec<_>>>()?;
                self.list(types.into_iter())?
            }
            (Native::DefiningOp, SketchWord::Value(value), _) => sketch.definer(value),
            (Native::SoleDefiner, SketchWord::Value(value), _) => match sketch.definer(value) {
                SketchWord::Op(op) if sketch.ops[op].results.len() > 1 => SketchWord::NOTHING,
                // The checker lets only an op with one result be asked for.
                definer => definer,
            },
            (Native::IsOp, op, &[SketchWord::Int(kind)]) => self.is_op(op, kind as u32)?.into(),
            (Native::Constant, SketchWord::Value(value), _) => match self.constant_of(value)? {
                Some(bits) => {
                    let number = self.formulas.resize(&bits, 64, true);
                    self.integer_attribute(number, self.run.sketch.values[value].ty)?
                }
                None => SketchWord::NOTHING,
            },
            (Native::ConstantNumber, SketchWord::Value(value), _) => self.constant_of(value)?.map_or(UNSET, |bits| {
                let number = self.formulas.resize(&bits, 64, true);
                self.word(number)
            }),
            (Native::IsConstant, SketchWord::Value(value), &[number]) => {
                let Some(bits) = self.constant_of(value)? else { return Ok(false.into()) };
                let number = self.formula(number)?;
                let is_same = self.is_number(bits, number);
                self.decide(is_same)?.into()
            }
            (Native::UseCount, SketchWord::Value(value), _) if self.pass.converter.is_none() => {
                self.use_count(value)?
            }
            (Native::ConvertValue, SketchWord::Value(value), _) => SketchWord::Value(self.converted(value)?),
            (Native::Operand, SketchWord::Op(op), &[SketchWord::Int(i)]) => value(&sketch.ops[op].operands, i)?,
            (Native::Result, SketchWord::Op(op), &[SketchWord::Int(i)]) => value(&sketch.ops[op].results, i)?,
            (Native::SoleResult, SketchWord::Op(op), _) => {
                require(sketch.ops[op].results.len() == 1)?;
                value(&sketch.ops[op].results, 0)?
            }
            (Native::Operands, SketchWord::Op(op), _) => self.list(values(&sketch.ops[op].operands))?,
            (Native::Results, SketchWord::Op(op), _) => self.list(values(&sketch.ops[op].results))?,
            (Native::Attribute, SketchWord::Op(op), &[SketchWord::Int(slot)]) => self.attribute(op, slot as usize)?,
            (Native::Attributes, SketchWord::Op(_), _) => self.no_attributes()?,
            (Native::OpName, SketchWord::Op(op), _) => self.heap.string(sketch.ops[op].def.name),
            (Native::HasTrait, SketchWord::Op(op), &[name]) => {
                let name = self.heap.text(name).unwrap_or_default();
                sketch.ops[op].def.traits.has(Traits::named(&name).ok_or(RunEnd::Declined)?).into()
            }
            (Native::ExpectedType, ..) => self.expected_types()?.first().copied().ok_or(RunEnd::Declined)?,
            (Native::ExpectedTypes, ..) => {
                let types = self.expected_types()?;
                self.list(types.into_iter())?
            }
            (Native::ReplaceRoot, list, _) => self.replace_root(&self.heap.items(list))?,
            (Native::ReplaceRootBy, value, _) => self.replace_root(&[value])?,
            _ => return not_followed(native, Some(subject)),
        })
    }

    /// Whether a constant with these bits is the number, with a sign or without.
    pub fn is_number(&mut self, bits: FormulaId, number: FormulaId) -> FormulaId {
        let width = self.formulas.width(&bits);
        let (fits, low) = (self.fits(number, width), self.formulas.resize(&number, width, true));
        let (is_same, is_unset) =
            (self.formulas.equal(bits, low), self.formulas.with(Binary::Equal, number, UNSET_INT));
        let is_known = self.formulas.not(is_unset);
        let is_possible = self.formulas.and(fits, is_known);
        self.formulas.and(is_possible, is_same)
    }
}

fn not_followed(native: Native, subject: Option<SketchWord>) -> Explored {
    match subject {
        Some(SketchWord::Definer(_)) => unsupported("it looks into an op without saying which op it is"),
        _ => unsupported(format!("it uses `{}`, which the prover does not follow", native.name())),
    }
}
