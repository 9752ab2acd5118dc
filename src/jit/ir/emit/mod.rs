//! Builds one function of intermediate code, folding constants and dropping checks that the bounds settle.

mod facts;

use super::{Bounds, Callee, Function, Inst, Label, Op, Register, Test, Unary, Word};

#[derive(Default)]
pub(in crate::jit) struct Emitter {
    function: Function,
    /// A register that is set more than once has no bounds.
    bounds: Vec<Bounds>,
    /// Bounds that a passed test has narrowed, with what they were.
    narrowed: Vec<(Register, Bounds)>,
    /// Pairs of which the first is at most the second. They show that `n - k` is not negative when `k` counts up to `n`.
    ordered: Vec<(Word, Word)>,
    /// Numbers with their square roots.
    roots: Vec<(Word, Word)>,
    /// Exact products with their factors. A bound on a product is one on its factors too.
    products: Vec<(Word, [Word; 2])>,
    /// Quotients with their operands. Cranelift does not share a division, which could trap.
    quotients: Vec<(Word, [Word; 2])>,
    jumped_to: Vec<bool>,
    /// Whether no path reaches the next instruction.
    pub dead: bool,
    /// Whether each bound is also written into the code, to be tested as it runs.
    asserts_bounds: bool,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub(in crate::jit) struct Checkpoint {
    instructions: usize,
    narrowed: usize,
    ordered: usize,
    products: usize,
    quotients: usize,
    dead: bool,
}

impl Emitter {
    pub fn new(number: usize, asserts_bounds: bool) -> Self {
        Self { function: Function { number: number as u32, ..Function::default() }, asserts_bounds, ..Self::default() }
    }

    /// Says that the code has tables' layouts built in, and so must look at this flag after whatever may move one.
    pub fn depend_on(&mut self, stale_flag: i64) {
        self.function.stale_flag = Some(stale_flag);
    }

    pub fn has_layouts_built_in(&self) -> bool {
        self.function.stale_flag.is_some()
    }

    fn assert(&mut self, register: Register, bounds: Bounds) {
        if self.asserts_bounds && bounds != Bounds::ANY {
            self.push(Inst::Assert(register.into(), bounds));
        }
    }

    pub fn parameter(&mut self, bounds: Bounds) -> Word {
        debug_assert_eq!(self.function.parameters, self.bounds.len());
        self.function.parameters += 1;
        let register = self.fresh(bounds);
        self.assert(register, bounds);
        register.into()
    }

    pub fn finish(self) -> Function {
        Function { registers: self.bounds.len(), ..self.function }
    }

    pub fn size(&self) -> usize {
        self.function.body.len()
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            instructions: self.size(),
            narrowed: self.narrowed.len(),
            ordered: self.ordered.len(),
            products: self.products.len(),
            quotients: self.quotients.len(),
            dead: self.dead,
        }
    }

    /// Forgets what the tests since the checkpoint showed, as paths that skipped them are about to join.
    pub fn widen_to(&mut self, checkpoint: Checkpoint) {
        self.ordered.truncate(checkpoint.ordered);
        self.products.truncate(checkpoint.products);
        self.quotients.truncate(checkpoint.quotients);
        for (register, bounds) in self.narrowed.drain(checkpoint.narrowed..).rev() {
            self.bounds[register.index()] = bounds;
        }
    }

    pub fn undo_to(&mut self, checkpoint: Checkpoint) {
        self.widen_to(checkpoint);
        self.function.body.truncate(checkpoint.instructions);
        self.function.optional.retain(|(stretch, _)| stretch.end <= checkpoint.instructions);
        self.dead = checkpoint.dead;
    }

    /// Says that the code since the checkpoint, which has no label, is there only for the sake of this word.
    pub fn only_for(&mut self, since: Checkpoint, word: Word) {
        if let (Word::Register(register), false) = (word, self.dead) {
            self.function.optional.push((since.instructions..self.size(), register));
        }
    }

    fn push(&mut self, inst: Inst) {
        if !self.dead {
            self.function.body.push(inst);
        }
    }

    fn fresh(&mut self, bounds: Bounds) -> Register {
        self.bounds.push(bounds);
        Register { number: self.bounds.len() as u32 - 1, function: self.function.number }
    }

    fn define(&mut self, bounds: Bounds, inst: impl FnOnce(Register) -> Inst) -> Word {
        let register = self.fresh(bounds);
        self.push(inst(register));
        self.assert(register, bounds);
        if bounds.low == bounds.high { bounds.low.into() } else { register.into() }
    }

    pub fn bounds(&self, word: Word) -> Bounds {
        match word {
            Word::Constant(constant) => Bounds::new(constant, constant),
            Word::Register(register) => self.bounds[register.index()],
        }
    }

    /// A register that may be set again. Read it with `read`.
    pub fn variable(&mut self, initial: impl Into<Word>) -> Register {
        let register = self.fresh(Bounds::ANY);
        self.set(register, initial);
        register
    }

    pub fn set(&mut self, variable: Register, value: impl Into<Word>) {
        self.push(Inst::Copy(variable, value.into()));
    }

    /// A copy that later changes do not reach, with bounds that the caller vouches for.
    pub fn read(&mut self, word: impl Into<Word>, bounds: Bounds) -> Word {
        match word.into() {
            Word::Register(source) => self.define(bounds, |copy| Inst::Copy(copy, source.into())),
            constant => constant,
        }
    }

    pub fn current(&mut self, variable: Register) -> Word {
        self.read(variable, Bounds::ANY)
    }

    /// `variable op= operand`, wrapping.
    pub fn update(&mut self, variable: Register, op: Op, operand: impl Into<Word>) {
        self.push(Inst::Binary(variable, op, variable.into(), operand.into()));
    }

    pub fn op(&mut self, op: Op, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        let a = a.into();
        let b = b.into();
        match (op, a.constant(), b.constant()) {
            (Op::Add | Op::Subtract | Op::Or | Op::Xor | Op::ShiftLeft | Op::ShiftRight, _, Some(0))
            | (Op::Multiply | Op::Quotient | Op::NaturalQuotient, _, Some(1)) => return a,
            (Op::Add | Op::Or | Op::Xor, Some(0), _) | (Op::Multiply, Some(1), _) => return b,
            (Op::And, Some(a), Some(b)) => return (a & b).into(),
            (Op::Or, Some(a), Some(b)) => return (a | b).into(),
            (Op::Xor, Some(a), Some(b)) => return (a ^ b).into(),
            _ => {}
        }
        let left = self.bounds(a);
        let right = self.bounds(b);
        let Some(mut bounds) = Bounds::of(op, left, right) else {
            return self.define(Bounds::ANY, |result| Inst::Binary(result, op, a, b));
        };
        if op == Op::Subtract && bounds.high >= 0 && self.is_at_most(b, a, 4) {
            bounds.low = bounds.low.max(0);
        }
        // A narrower division is quicker, by a constant too.
        let narrow = op == Op::NaturalQuotient && left.within(0, u32::MAX.into()) && right.within(1, u32::MAX.into());
        let result =
            self.define(bounds, |result| Inst::Binary(result, if narrow { Op::NarrowQuotient } else { op }, a, b));
        match op {
            Op::Min => self.ordered.extend([(result, a), (result, b)]),
            Op::Subtract if right.low >= 0 => self.note_order(result, a),
            Op::NaturalQuotient | Op::ShiftRight if left.low >= 0 => self.note_order(result, a),
            Op::Multiply if a == b && left.low >= 0 => {
                let square_of = self.roots.iter().rev().find(|(_, root)| self.is_at_most(a, *root, 4)).copied();
                self.ordered.extend(square_of.map(|(number, _)| (result, number)));
            }
            _ => {}
        }
        result
    }

    /// An addition, subtraction or multiplication that goes to `overflow` rather than wrap.
    pub fn exact(&mut self, op: Op, a: Word, b: Word, overflow: Label) -> Word {
        if op != Op::Multiply {
            return self.checked(op, a, b, overflow);
        }
        let known =
            self.products.iter().rev().take(16).find(|(_, factors)| *factors == [a, b]).map(|(product, _)| *product);
        known.unwrap_or_else(|| {
            let product = self.checked(op, a, b, overflow);
            self.products.push((product, [a, b]));
            product
        })
    }

    fn checked(&mut self, op: Op, a: Word, b: Word, overflow: Label) -> Word {
        let left = self.bounds(a);
        let right = self.bounds(b);
        if Bounds::of(op, left, right).is_some() {
            return self.op(op, a, b);
        }
        let bounds = match op {
            Op::Add => Bounds::new(left.low.saturating_add(right.low), left.high.saturating_add(right.high)),
            Op::Subtract => Bounds::new(left.low.saturating_sub(right.high), left.high.saturating_sub(right.low)),
            _ if a == b || (left.low >= 0 && right.low >= 0) => Bounds::new(0, i64::MAX),
            _ => Bounds::ANY,
        };
        self.note_jump(overflow);
        self.define(bounds, |result| Inst::Checked(result, op, a, b, overflow))
    }

    pub fn unary(&mut self, op: Unary, operand: Word, bounds: Bounds) -> Word {
        self.define(bounds, |result| Inst::Unary(result, op, operand))
    }

    /// 1 or 0.
    pub fn compare(&mut self, test: Test, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        let a = a.into();
        let b = b.into();
        match self.decide(test, a, b) {
            Some(truth) => i64::from(truth).into(),
            None => self.define(Bounds::BOOLEAN, |result| Inst::Compare(result, test, a, b)),
        }
    }

    pub fn load(&mut self, bytes: usize, address: Word, offset: i32, bounds: Bounds) -> Word {
        self.define(bounds, |result| Inst::Load(result, bytes, address, offset))
    }

    pub fn load_flag(&mut self, address: Word) -> Word {
        self.define(Bounds::BOOLEAN, |result| Inst::LoadFlag(result, address))
    }

    pub fn store(&mut self, bytes: usize, address: Word, offset: i32, value: impl Into<Word>) {
        self.push(Inst::Store(bytes, address, offset, value.into()));
    }

    pub fn load_word(&mut self, address: Word, index: usize) -> Word {
        self.load(8, address, 8 * index as i32, Bounds::ANY)
    }

    pub fn store_words(&mut self, address: Word, words: &[Word]) {
        for (index, word) in words.iter().enumerate() {
            self.store(8, address, 8 * index as i32, *word);
        }
    }

    /// The address of so many bytes in the function's stack frame. There is one such block.
    pub fn frame(&mut self, bytes: u32) -> Word {
        self.function.frame_bytes = bytes;
        self.define(Bounds::ANY, Inst::FrameAddress)
    }

    pub fn stack_pointer(&mut self) -> Word {
        self.define(Bounds::ANY, Inst::StackPointer)
    }

    pub fn call(&mut self, callee: Callee, arguments: Vec<Word>) -> Word {
        self.define(Bounds::ANY, |result| Inst::Call(result, callee, arguments))
    }

    pub fn label(&mut self) -> Label {
        self.function.cold.push(false);
        self.jumped_to.push(false);
        Label(self.jumped_to.len() as u32 - 1)
    }

    pub fn cold_label(&mut self) -> Label {
        let label = self.label();
        self.function.cold[label.0 as usize] = true;
        label
    }

    pub fn place(&mut self, label: Label) {
        self.dead &= !self.jumped_to[label.0 as usize];
        self.push(Inst::Label(label));
    }

    /// A label here, to jump back to.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    fn note_jump(&mut self, label: Label) {
        self.jumped_to[label.0 as usize] |= !self.dead;
    }

    pub fn jump(&mut self, label: Label) {
        self.note_jump(label);
        self.push(Inst::Jump(label));
        self.dead = true;
    }

    pub fn finish_with(&mut self, result: impl Into<Word>) {
        self.push(Inst::Return(result.into()));
        self.dead = true;
    }

    /// Goes on only if the test holds, and remembers that it does.
    pub fn require(&mut self, test: Test, a: impl Into<Word>, b: impl Into<Word>, otherwise: Label) {
        let a = a.into();
        let b = b.into();
        match self.decide(test, a, b) {
            Some(true) => {}
            Some(false) => self.jump(otherwise),
            None => {
                self.note_jump(otherwise);
                self.push(Inst::JumpIf(test.negated(), a, b, otherwise));
                self.learn(test, a, b);
            }
        }
    }

    /// Jumps if the test holds. Nothing is learnt from it.
    pub fn jump_if(&mut self, test: Test, a: impl Into<Word>, b: impl Into<Word>, label: Label) {
        let before = self.checkpoint();
        self.require(test.negated(), a, b, label);
        self.widen_to(before);
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::bounds::tests::{bounded, edgy};
    use super::super::verify;
    use super::*;
    use crate::jit::backend::Backend;

    const TESTS: [Test; 8] = [
        Test::Equal,
        Test::NotEqual,
        Test::Less,
        Test::AtMost,
        Test::Greater,
        Test::AtLeast,
        Test::Below,
        Test::NotBelow,
    ];

    /// Random operations and passed tests on three inputs, with the inputs and the hash of all values that they give.
    fn random_function(seed: u64) -> (Function, Vec<i64>, i64) {
        let mut rng = Rng::with_seed(seed);
        let mut code = Emitter::new(0, true);
        let (address, fail) = (code.parameter(Bounds::ANY), code.cold_label());
        let (mut inputs, mut known) = (Vec::new(), Vec::new());
        for offset in [0, 8, 16] {
            let (bounds, value) = if rng.bool() { bounded(&mut rng) } else { (Bounds::new(0, 1000), rng.i64(0..30)) };
            inputs.push(value);
            known.push((code.load(8, address, offset, bounds), value));
        }
        known.extend([edgy(&mut rng), rng.i64(1..5)].map(|constant| (constant.into(), constant)));
        for _ in 0..16 {
            let [(a, x), (b, y)] = [0; 2].map(|_| known[rng.usize(..known.len())]);
            let op =
                rng.choice([Op::Add, Op::Subtract, Op::Multiply, Op::And, Op::Or, Op::Xor, Op::Min, Op::Max]).unwrap();
            let exact = match op {
                Op::Add => x.checked_add(y),
                Op::Subtract => x.checked_sub(y),
                Op::Multiply => x.checked_mul(y),
                _ => None,
            };
            let word = if exact.is_some() { code.exact(op, a, b, fail) } else { code.op(op, a, b) };
            known.push((word, op.apply(x, y)));
            let [(a, x), (b, y)] = [0; 2].map(|_| known[rng.usize(..known.len())]);
            let test = rng.choice(TESTS).unwrap();
            code.require(if test.holds(x, y) { test } else { test.negated() }, a, b, fail);
        }
        let (hash, mut expected) = (code.variable(0), 0i64);
        for (word, value) in known {
            code.update(hash, Op::Multiply, 31);
            code.update(hash, Op::Add, word);
            expected = expected.wrapping_mul(31).wrapping_add(value);
        }
        code.finish_with(hash);
        code.place(fail);
        code.finish_with(!expected);
        (code.finish(), inputs, expected)
    }

    /// The interpreter asserts each bound, so this also shows that what was learnt from each test is true.
    #[test]
    #[expect(unsafe_code)]
    fn both_backends_compute_what_was_emitted() {
        for (backend, count) in [(Backend::Interpreter, 20_000), (Backend::MachineCode, 200)] {
            for seed in 0..count {
                let (function, inputs, expected) = random_function(seed);
                let functions = vec![function];
                assert_eq!(verify(&functions, &[]), Ok(()), "seed {seed}");
                // SAFETY: the code reads its three inputs, and touches nothing else.
                assert_eq!(unsafe { backend.build(functions).unwrap().enter(&inputs) }, expected, "seed {seed}");
            }
        }
    }

    #[test]
    #[should_panic(expected = "7 breaks")]
    #[expect(unsafe_code)]
    fn a_false_bound_is_caught_as_the_code_runs() {
        let mut code = Emitter::new(0, true);
        let address = code.parameter(Bounds::ANY);
        let word = code.load(8, address, 0, Bounds::new(0, 5));
        code.finish_with(word);
        // SAFETY: the code reads its one input.
        unsafe { Backend::Interpreter.build(vec![code.finish()]).unwrap().enter(&[7]) };
    }
}
