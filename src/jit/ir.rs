//! The intermediate code: jumps and operations on 64-bit words, with no trace of the language left.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Register(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word {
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

/// These wrap. A shift counts modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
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

#[derive(Clone, Copy, Debug)]
pub(super) enum Unary {
    LeadingZeros,
    TrailingZeros,
    Ones,
    /// Of a number below 2^52, where a double's root is exact enough.
    SquareRoot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Test {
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
pub(super) enum Callee {
    /// A runtime function's address.
    Helper(usize),
    /// A function of the same unit.
    Own(usize),
    /// An address that is known only as the code runs.
    At(Word),
}

#[derive(Debug)]
pub(super) enum Inst {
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
}

/// Takes its first registers as parameters, and returns one word.
#[derive(Debug, Default)]
pub(super) struct Function {
    pub parameters: usize,
    pub registers: usize,
    /// For each label, whether the code there seldom runs.
    pub cold: Vec<bool>,
    pub frame_bytes: u32,
    pub body: Vec<Inst>,
}
