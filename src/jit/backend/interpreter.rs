//! Interprets intermediate code, and tests its assertions.
#![expect(unsafe_code)]

use std::rc::Rc;
use std::sync::atomic::{AtomicU8, Ordering};

use smallvec::{SmallVec, smallvec};

use crate::budget::stack_pointer;
use crate::jit::ir::{Callee, Function, Inst, Op, Unary, Word};

/// A function with no more registers than this needs no allocation.
const REGISTERS_ON_THE_STACK: usize = 64;

/// An entry for each function. `Callee::At` takes the address of one.
pub(in crate::jit) struct Interpreted(Box<[Entry]>);

struct Entry {
    unit: Rc<[Prepared]>,
    function: usize,
}

struct Prepared {
    function: Function,
    /// Each label's instruction.
    places: Vec<usize>,
}

impl Interpreted {
    pub(super) fn new(functions: Vec<Function>) -> Self {
        let prepare = |function: Function| {
            let mut places = vec![0; function.cold.len()];
            for (at, inst) in function.body.iter().enumerate() {
                if let Inst::Label(label) = inst {
                    places[label.0 as usize] = at;
                }
            }
            Prepared { function, places }
        };
        let unit: Rc<[Prepared]> = functions.into_iter().map(prepare).collect();
        Self((0..unit.len()).map(|function| Entry { unit: Rc::clone(&unit), function }).collect())
    }

    pub(super) fn address(&self, function: usize) -> i64 {
        &raw const self.0[function] as i64
    }

    /// # Safety
    /// As for `Code::enter`.
    pub(super) unsafe fn enter(&self, arguments: &[i64]) -> i64 {
        // SAFETY: the caller's promise is passed on.
        unsafe { run(&self.0[0].unit, 0, &[arguments.as_ptr() as i64]) }
    }
}

/// # Safety
/// The function may load, store and call at any address that it computes, just as its machine code would.
unsafe fn run(unit: &[Prepared], function: usize, arguments: &[i64]) -> i64 {
    let Prepared { function, places } = &unit[function];
    let mut registers: SmallVec<[i64; REGISTERS_ON_THE_STACK]> = smallvec![0; function.registers];
    let registers = &mut registers[..];
    registers[..arguments.len()].copy_from_slice(arguments);
    let mut frame = vec![0i64; (function.frame_bytes as usize).div_ceil(8)];
    let frame = frame.as_mut_ptr();
    let mut at = 0;
    loop {
        let inst = &function.body[at];
        at += 1;
        let read = |word: Word| match word {
            Word::Constant(constant) => constant,
            Word::Register(register) => registers[register.index()],
        };
        let (result, value) = match *inst {
            Inst::Copy(result, word) => (result, read(word)),
            Inst::Binary(result, op, a, b) => (result, op.apply(read(a), read(b))),
            Inst::Checked(result, op, a, b, overflow) => match exactly(op, read(a), read(b)) {
                Some(value) => (result, value),
                None => {
                    at = places[overflow.0 as usize];
                    continue;
                }
            },
            Inst::Unary(result, op, operand) => (result, unary(op, read(operand))),
            Inst::Compare(result, test, a, b) => (result, test.holds(read(a), read(b)).into()),
            Inst::Load(result, bytes, address, offset) => {
                // SAFETY: the caller's promise.
                (result, unsafe { load(bytes, read(address).wrapping_add(offset.into())) })
            }
            Inst::LoadFlag(result, address) => {
                // SAFETY: the caller's promise. The flag is an atomic byte.
                let flag = unsafe { AtomicU8::from_ptr(read(address) as *mut u8) };
                (result, flag.load(Ordering::Relaxed).into())
            }
            Inst::FrameAddress(result) => (result, frame as i64),
            Inst::StackPointer(result) => (result, stack_pointer() as i64),
            Inst::Call(result, callee, ref arguments) => {
                let arguments: SmallVec<[i64; 8]> = arguments.iter().copied().map(read).collect();
                // SAFETY: the caller's promise. A computed address is that of an `Entry`, since all units have this backend.
                let value = unsafe {
                    match callee {
                        Callee::Helper(helper) => (helper.invoke)(&arguments),
                        Callee::Sibling(callee) => run(unit, callee, &arguments),
                        Callee::At(address) => {
                            let entry = &*(read(address) as *const Entry);
                            run(&entry.unit, entry.function, &arguments)
                        }
                    }
                };
                (result, value)
            }
            Inst::Store(bytes, address, offset, value) => {
                // SAFETY: the caller's promise.
                unsafe { store(bytes, read(address).wrapping_add(offset.into()), read(value)) };
                continue;
            }
            Inst::Assert(word, bounds) => {
                assert!(
                    (bounds.low..=bounds.high).contains(&read(word)),
                    "{} breaks {inst:?}, after {:?}",
                    read(word),
                    &function.body[at.saturating_sub(6)..at - 1]
                );
                continue;
            }
            Inst::Jump(label) => {
                at = places[label.0 as usize];
                continue;
            }
            Inst::JumpIf(test, a, b, label) if test.holds(read(a), read(b)) => {
                at = places[label.0 as usize];
                continue;
            }
            Inst::JumpIf(..) | Inst::Label(_) => continue,
            Inst::Return(word) => return read(word),
        };
        registers[result.index()] = value;
    }
}

fn exactly(op: Op, a: i64, b: i64) -> Option<i64> {
    match op {
        Op::Add => a.checked_add(b),
        Op::Subtract => a.checked_sub(b),
        _ => a.checked_mul(b),
    }
}

fn unary(op: Unary, operand: i64) -> i64 {
    match op {
        Unary::LeadingZeros => operand.leading_zeros().into(),
        Unary::TrailingZeros => operand.trailing_zeros().into(),
        Unary::Ones => operand.count_ones().into(),
        Unary::SquareRoot => (operand as f64).sqrt() as i64,
    }
}

/// # Safety
/// So many bytes can be read at the address.
unsafe fn load(bytes: usize, address: i64) -> i64 {
    // SAFETY: the caller's promise.
    unsafe {
        match bytes {
            1 => (address as *const u8).read().into(),
            2 => (address as *const u16).read_unaligned().into(),
            4 => (address as *const u32).read_unaligned().into(),
            _ => (address as *const i64).read_unaligned(),
        }
    }
}

/// # Safety
/// So many bytes can be written at the address.
unsafe fn store(bytes: usize, address: i64, value: i64) {
    // SAFETY: the caller's promise.
    unsafe {
        match bytes {
            1 => (address as *mut u8).write(value as u8),
            2 => (address as *mut u16).write_unaligned(value as u16),
            4 => (address as *mut u32).write_unaligned(value as u32),
            _ => (address as *mut i64).write_unaligned(value),
        }
    }
}
