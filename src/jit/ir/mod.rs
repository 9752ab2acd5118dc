//! The intermediate code: jumps and operations on 64-bit words, with no trace of the language left.

mod bounds;
mod dead_code;
mod emit;
mod helper;
mod verify;

use smallvec::{SmallVec, smallvec};
use std::ops::Range;

pub(super) use bounds::Bounds;
pub(super) use emit::Emitter;
pub(super) use helper::{Effects, Helper, Parameter};
pub(super) use verify::verify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::jit) struct Register {
    pub number: u32,
    /// The function that it belongs to, so that the verifier can tell one that has strayed into another.
    pub function: u32,
}

impl Register {
    pub fn index(self) -> usize {
        self.number as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::jit) struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::jit) enum Word {
    Constant(i64),
    Register(Register),
}

impl Word {
    pub fn constant(self) -> Option<i64> {
        match self {
            Word::Constant(constant) => Some(constant),
            Word::Register(_) => None,
        }
    }

    pub fn address<T>(of: *const T) -> Word {
        Word::Constant(of as i64)
    }
}

impl From<i64> for Word {
    fn from(constant: i64) -> Self {
        Word::Constant(constant)
    }
}

impl From<Register> for Word {
    fn from(register: Register) -> Self {
        Word::Register(register)
    }
}

/// What a helper or a function returns when the code must give up.
pub(in crate::jit) const FAILED: i64 = -1;

/// All these operations wrap. A shift counts modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::jit) enum Op {
    Add,
    Subtract,
    Multiply,
    /// Rounds toward zero. The divisor is not 0, and the quotient fits.
    Quotient,
    /// The same, of operands that are not negative.
    NaturalQuotient,
    /// The same, of operands that fit 32 bits.
    NarrowQuotient,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
}

impl Op {
    /// Panics where the operation's condition does not hold.
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Op::Add => a.wrapping_add(b),
            Op::Subtract => a.wrapping_sub(b),
            Op::Multiply => a.wrapping_mul(b),
            Op::Quotient => a / b,
            Op::NaturalQuotient => (a as u64 / b as u64) as i64,
            Op::NarrowQuotient => (a as u32 / b as u32).into(),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::ShiftLeft => a.wrapping_shl(b as u32),
            Op::ShiftRight => a.wrapping_shr(b as u32),
            Op::Min => a.min(b),
            Op::Max => a.max(b),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::jit) enum Unary {
    LeadingZeros,
    TrailingZeros,
    Ones,
    /// Of a number below 2^52, where a double's root is exact enough.
    SquareRoot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::jit) enum Test {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// Unsigned, so that one test covers both ends of an index.
    Below,
    NotBelow,
}

impl Test {
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Test::Equal => a == b,
            Test::NotEqual => a != b,
            Test::Less => a < b,
            Test::AtMost => a <= b,
            Test::Greater => a > b,
            Test::AtLeast => a >= b,
            Test::Below => (a as u64) < b as u64,
            Test::NotBelow => a as u64 >= b as u64,
        }
    }

    pub fn negated(self) -> Test {
        match self {
            Test::Equal => Test::NotEqual,
            Test::NotEqual => Test::Equal,
            Test::Less => Test::AtLeast,
            Test::AtLeast => Test::Less,
            Test::AtMost => Test::Greater,
            Test::Greater => Test::AtMost,
            Test::Below => Test::NotBelow,
            Test::NotBelow => Test::Below,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::jit) enum Callee {
    Helper(&'static Helper),
    /// A function of the same unit.
    Sibling(usize),
    /// An address that is known only as the code runs.
    At(Word),
}

#[derive(Debug)]
pub(in crate::jit) enum Inst {
    Copy(Register, Word),
    Binary(Register, Op, Word, Word),
    /// An addition, subtraction or multiplication that jumps on overflow.
    Checked(Register, Op, Word, Word, Label),
    Unary(Register, Unary, Word),
    Compare(Register, Test, Word, Word),
    /// Of so many bytes, unsigned, at an address plus an offset.
    Load(Register, usize, Word, i32),
    /// Of a byte that another thread sets, so that it is read afresh each time.
    LoadFlag(Register, Word),
    Store(usize, Word, i32, Word),
    /// The address of the function's own bytes on the stack.
    FrameAddress(Register),
    StackPointer(Register),
    Call(Register, Callee, Vec<Word>),
    Label(Label),
    Jump(Label),
    JumpIf(Test, Word, Word, Label),
    Return(Word),
    /// What the compiler takes for granted of a word. Only the interpreter of this code tests it.
    Assert(Word, Bounds),
}

impl Inst {
    /// The register that it sets.
    pub fn result(&self) -> Option<Register> {
        match *self {
            Inst::Copy(result, _)
            | Inst::Binary(result, ..)
            | Inst::Checked(result, ..)
            | Inst::Unary(result, ..)
            | Inst::Compare(result, ..)
            | Inst::Load(result, ..)
            | Inst::LoadFlag(result, _)
            | Inst::FrameAddress(result)
            | Inst::StackPointer(result)
            | Inst::Call(result, ..) => Some(result),
            Inst::Store(..)
            | Inst::Label(_)
            | Inst::Jump(_)
            | Inst::JumpIf(..)
            | Inst::Return(_)
            | Inst::Assert(..) => None,
        }
    }

    /// The words that it reads.
    pub fn operands(&self) -> SmallVec<[Word; 4]> {
        match *self {
            Inst::Copy(_, a)
            | Inst::Unary(_, _, a)
            | Inst::Load(_, _, a, _)
            | Inst::LoadFlag(_, a)
            | Inst::Return(a)
            | Inst::Assert(a, _) => smallvec![a],
            Inst::Binary(_, _, a, b)
            | Inst::Checked(_, _, a, b, _)
            | Inst::Compare(_, _, a, b)
            | Inst::Store(_, a, _, b)
            | Inst::JumpIf(_, a, b, _) => smallvec![a, b],
            Inst::Call(_, Callee::At(address), ref arguments) => arguments.iter().copied().chain([address]).collect(),
            Inst::Call(_, _, ref arguments) => SmallVec::from_slice(arguments),
            Inst::FrameAddress(_) | Inst::StackPointer(_) | Inst::Label(_) | Inst::Jump(_) => SmallVec::new(),
        }
    }

    /// The label that it may jump to.
    pub fn target(&self) -> Option<Label> {
        match *self {
            Inst::Checked(.., label) | Inst::Jump(label) | Inst::JumpIf(.., label) => Some(label),
            _ => None,
        }
    }
}

/// Takes its first registers as parameters, and returns one word.
#[derive(Debug, Default)]
pub(in crate::jit) struct Function {
    /// The function's place in the unit.
    pub number: u32,
    /// The address of the flag that is raised when a table moves, if the code has tables' layouts built in.
    pub stale_flag: Option<i64>,
    /// Whether the function promises to solve no position and to call no other function of the unit.
    pub is_leaf: bool,
    pub parameters: usize,
    pub registers: usize,
    /// For each label, whether the code there seldom runs.
    pub cold: Vec<bool>,
    pub frame_bytes: u32,
    pub body: Vec<Inst>,
    /// Stretches of the body that only set up a register, and can go if nothing else reads it.
    pub optional: Vec<(Range<usize>, Register)>,
}

impl Function {
    /// The stretch from each label that is jumped back to, as far as that jump.
    pub fn loops(&self) -> Vec<Range<usize>> {
        let mut places = vec![None; self.cold.len()];
        let mut loops = Vec::new();
        for (at, inst) in self.body.iter().enumerate() {
            if let Inst::Label(label) = inst {
                places[label.0 as usize] = Some(at);
            }
            loops.extend(inst.target().and_then(|label| places[label.0 as usize]).map(|top| top..at));
        }
        loops
    }
}
