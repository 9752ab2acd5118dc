//! Intermediate code to machine code, through Cranelift. No other folder knows that crate.

use super::trampolines;
use std::sync::LazyLock;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, Signature, StackSlot, StackSlotData, StackSlotKind, Type, Value, types,
};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

use crate::jit::ir::{Callee, Function, Inst, Op, Register, Test, Unary, Word};

pub(super) const WORD: Type = types::I64;

/// `None` on a processor that Cranelift does not serve, or where memory may not be made executable.
static TARGET: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    // Cranelift panics at a refusal, so it is asked for here first.
    memmap2::MmapMut::map_anon(1).and_then(memmap2::MmapMut::make_exec).ok()?;
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("unwind_info", "false"),
        ("enable_probestack", if cfg!(windows) { "true" } else { "false" }),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).ok()?;
    }
    let target = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (target.pointer_type() == WORD).then_some(target)
});

pub(crate) fn has_machine_code() -> bool {
    TARGET.is_some()
}

/// Executable functions. The first is the entry, and takes the address of its arguments.
pub(in crate::jit) struct MachineCode {
    module: Option<JITModule>,
    addresses: Vec<*const u8>,
}

#[expect(unsafe_code)]
impl MachineCode {
    pub fn address(&self, function: usize) -> i64 {
        self.addresses[function] as i64
    }

    /// # Safety
    /// As for `Code::enter`.
    #[inline]
    pub unsafe fn enter(&self, arguments: &[i64]) -> i64 {
        // SAFETY: `compile` gave the entry this signature, and `self` keeps it mapped. The rest is the caller's promise.
        unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(*const i64) -> i64>(self.addresses[0])(arguments.as_ptr())
        }
    }
}

#[expect(unsafe_code)]
impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the code runs only inside `enter`, which borrows `self`.
            unsafe { module.free_memory() }
        }
    }
}

/// `None` if this machine cannot run generated code.
pub(super) fn compile(functions: &[Function]) -> Option<MachineCode> {
    let room = functions.iter().map(|function| (1 << 16) + 512 * function.body.len()).sum();
    let mut code = MachineCode { module: Some(new_module(room)?), addresses: Vec::new() };
    let module = code.module.as_mut()?;
    let signatures: Vec<Signature> = functions.iter().map(|function| signature(module, function.parameters)).collect();
    let ids = signatures.iter().map(|signature| module.declare_anonymous_function(signature).ok());
    let ids: Vec<FuncId> = ids.collect::<Option<_>>()?;
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    for ((function, signature), id) in functions.iter().zip(signatures).zip(&ids) {
        context.func.signature = signature;
        Translator::run(function, FunctionBuilder::new(&mut context.func, &mut scratch), module, &ids);
        let defined = module.define_function(*id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.clear_context(&mut context);
    }
    module.finalize_definitions().ok()?;
    code.addresses = ids.iter().map(|id| module.get_finalized_function(*id)).collect();
    Some(code)
}

/// One reservation holds all its functions, since a call reaches only 2 GiB and separate ones may lie further apart.
pub(super) fn new_module(room: usize) -> Option<JITModule> {
    let mut builder = JITBuilder::with_isa(TARGET.clone()?, default_libcall_names());
    builder.memory_provider(Box::new(ArenaMemoryProvider::new_with_size(room).ok()?));
    Some(JITModule::new(builder))
}

pub(super) fn signature(module: &JITModule, parameters: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(WORD); parameters];
    signature.returns.push(AbiParam::new(WORD));
    signature
}

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    module: &'a mut JITModule,
    ids: &'a [FuncId],
    function: &'a Function,
    variables: Vec<Variable>,
    blocks: Vec<Block>,
    /// Whether the current block still lacks its last instruction.
    open: bool,
    cold: bool,
    is_in_loop: bool,
    /// Where a trampoline finds its callee and arguments.
    call_slot: Option<StackSlot>,
}

impl<'a> Translator<'a> {
    fn run(function: &'a Function, mut builder: FunctionBuilder<'a>, module: &'a mut JITModule, ids: &'a [FuncId]) {
        let variables: Vec<Variable> = (0..function.registers).map(|_| builder.declare_var(WORD)).collect();
        let start = builder.create_block();
        builder.append_block_params_for_function_params(start);
        builder.switch_to_block(start);
        for (variable, value) in variables.iter().zip(builder.block_params(start).to_vec()) {
            builder.def_var(*variable, value);
        }
        let blocks = function.cold.iter().map(|_| builder.create_block()).collect();
        let mut translator = Translator {
            builder,
            module,
            ids,
            function,
            variables,
            blocks,
            open: true,
            cold: false,
            is_in_loop: false,
            call_slot: None,
        };
        let loops = function.loops();
        for (at, inst) in function.body.iter().enumerate() {
            translator.is_in_loop = loops.iter().any(|body| body.contains(&at));
            translator.translate(inst);
        }
        translator.builder.seal_all_blocks();
        translator.builder.finalize(translator.module.target_config());
    }

    fn value(&mut self, word: Word) -> Value {
        match word {
            Word::Constant(constant) => self.builder.ins().iconst(WORD, constant),
            Word::Register(register) => self.builder.use_var(self.variables[register.index()]),
        }
    }

    fn define(&mut self, register: Register, value: Value) {
        self.builder.def_var(self.variables[register.index()], value);
    }

    fn branch(&mut self, condition: Value, taken: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, taken, &[], next, &[]);
        self.builder.seal_block(next);
        self.switch_to(next);
    }

    fn switch_to(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        if self.cold {
            self.builder.set_cold_block(block);
        }
    }

    fn translate(&mut self, inst: &Inst) {
        let flags = MemFlagsData::new().with_notrap();
        let (register, value) = match *inst {
            Inst::Copy(result, word) => (result, self.value(word)),
            Inst::Binary(result, op, a, b) => (result, self.binary(op, a, b)),
            Inst::Checked(result, op, a, b, overflow) => {
                let a = self.value(a);
                let b = self.value(b);
                let (value, overflowed) = match op {
                    Op::Add => self.builder.ins().sadd_overflow(a, b),
                    Op::Subtract => self.builder.ins().ssub_overflow(a, b),
                    _ => self.builder.ins().smul_overflow(a, b),
                };
                self.branch(overflowed, self.blocks[overflow.0 as usize]);
                (result, value)
            }
            Inst::Unary(result, op, operand) => (result, self.unary(op, operand)),
            Inst::Compare(result, test, a, b) => {
                let truth = self.test(test, a, b);
                (result, self.builder.ins().uextend(WORD, truth))
            }
            Inst::Load(result, bytes, address, offset) => {
                let address = self.value(address);
                let ins = self.builder.ins();
                let value = match bytes {
                    1 => ins.uload8(WORD, flags, address, offset),
                    2 => ins.uload16(WORD, flags, address, offset),
                    4 => ins.uload32(flags, address, offset),
                    _ => ins.load(WORD, flags, address, offset),
                };
                (result, value)
            }
            Inst::LoadFlag(result, address) => {
                let address = self.value(address);
                let flag = self.builder.ins().atomic_load(types::I8, flags, address);
                (result, self.builder.ins().uextend(WORD, flag))
            }
            Inst::FrameAddress(result) => {
                let data = StackSlotData::new(StackSlotKind::ExplicitSlot, self.function.frame_bytes, 4);
                let slot = self.builder.create_sized_stack_slot(data);
                (result, self.builder.ins().stack_addr(WORD, slot, 0))
            }
            Inst::StackPointer(result) => (result, self.builder.ins().get_stack_pointer(WORD)),
            Inst::Call(result, callee, ref arguments) => (result, self.call(callee, arguments)),
            Inst::Store(bytes, address, offset, value) => {
                let address = self.value(address);
                let value = self.value(value);
                let value = if bytes == 8 { value } else { self.builder.ins().ireduce(integer_type(bytes), value) };
                self.builder.ins().store(flags, value, address, offset);
                return;
            }
            Inst::Assert(..) => return,
            Inst::Label(_) | Inst::Jump(_) | Inst::JumpIf(..) | Inst::Return(_) => return self.control(inst),
        };
        self.define(register, value);
    }

    fn control(&mut self, inst: &Inst) {
        match *inst {
            Inst::Label(label) | Inst::Jump(label) => {
                let block = self.blocks[label.0 as usize];
                if self.open {
                    self.builder.ins().jump(block, &[]);
                }
                self.open = matches!(inst, Inst::Label(_));
                if self.open {
                    self.cold = self.function.cold[label.0 as usize];
                    self.switch_to(block);
                }
            }
            Inst::JumpIf(test, a, b, label) => {
                let truth = self.test(test, a, b);
                self.branch(truth, self.blocks[label.0 as usize]);
            }
            Inst::Return(result) => {
                let result = self.value(result);
                self.builder.ins().return_(&[result]);
                self.open = false;
            }
            _ => unreachable!("`translate` handles the rest"),
        }
    }

    fn binary(&mut self, op: Op, a: Word, b: Word) -> Value {
        let a = self.value(a);
        let b = self.value(b);
        if op == Op::NarrowQuotient {
            let a = self.builder.ins().ireduce(types::I32, a);
            let b = self.builder.ins().ireduce(types::I32, b);
            let quotient = self.builder.ins().udiv(a, b);
            return self.builder.ins().uextend(WORD, quotient);
        }
        let ins = self.builder.ins();
        match op {
            Op::Add => ins.iadd(a, b),
            Op::Subtract => ins.isub(a, b),
            Op::Multiply => ins.imul(a, b),
            Op::Quotient => ins.sdiv(a, b),
            Op::NaturalQuotient | Op::NarrowQuotient => ins.udiv(a, b),
            Op::And => ins.band(a, b),
            Op::Or => ins.bor(a, b),
            Op::Xor => ins.bxor(a, b),
            Op::ShiftLeft => ins.ishl(a, b),
            Op::ShiftRight => ins.sshr(a, b),
            Op::Min => ins.smin(a, b),
            Op::Max => ins.smax(a, b),
        }
    }

    fn unary(&mut self, op: Unary, operand: Word) -> Value {
        let operand = self.value(operand);
        match op {
            Unary::LeadingZeros => self.builder.ins().clz(operand),
            Unary::TrailingZeros => self.builder.ins().ctz(operand),
            Unary::Ones => self.builder.ins().popcnt(operand),
            Unary::SquareRoot => {
                let real = self.builder.ins().fcvt_from_sint(types::F64, operand);
                let root = self.builder.ins().sqrt(real);
                self.builder.ins().fcvt_to_sint_sat(WORD, root)
            }
        }
    }

    fn test(&mut self, test: Test, a: Word, b: Word) -> Value {
        let condition = match test {
            Test::Equal => IntCC::Equal,
            Test::NotEqual => IntCC::NotEqual,
            Test::Less => IntCC::SignedLessThan,
            Test::AtMost => IntCC::SignedLessThanOrEqual,
            Test::Greater => IntCC::SignedGreaterThan,
            Test::AtLeast => IntCC::SignedGreaterThanOrEqual,
            Test::Below => IntCC::UnsignedLessThan,
            Test::NotBelow => IntCC::UnsignedGreaterThanOrEqual,
        };
        let a = self.value(a);
        let b = self.value(b);
        self.builder.ins().icmp(condition, a, b)
    }

    fn call(&mut self, callee: Callee, arguments: &[Word]) -> Value {
        let arguments: Vec<Value> = arguments.iter().map(|argument| self.value(*argument)).collect();
        // A loop outside rules often misses at every query, so there a call to a rule is not rare.
        let is_query = matches!(callee, Callee::At(_)) && self.function.stale_flag.is_none();
        let trampoline =
            if self.cold && self.is_in_loop && !is_query { trampolines::of(arguments.len()) } else { None };
        let address = match callee {
            Callee::Sibling(index) => {
                let callee = self.module.declare_func_in_func(self.ids[index], self.builder.func);
                if trampoline.is_none() {
                    let call = self.builder.ins().call(callee, &arguments);
                    return self.builder.inst_results(call)[0];
                }
                self.builder.ins().func_addr(WORD, callee)
            }
            Callee::Helper(helper) => self.value(Word::Constant((helper.address)() as i64)),
            Callee::At(address) => self.value(address),
        };
        if let Some(trampoline) = trampoline {
            return self.call_through(trampoline, address, &arguments);
        }
        let signature = self.builder.import_signature(signature(self.module, arguments.len()));
        let call = self.builder.ins().call_indirect(signature, address, &arguments);
        self.builder.inst_results(call)[0]
    }

    fn call_through(&mut self, trampoline: i64, callee: Value, arguments: &[Value]) -> Value {
        let data = StackSlotData::new(StackSlotKind::ExplicitSlot, trampolines::BLOCK_BYTES, 3);
        let slot = *self.call_slot.get_or_insert_with(|| self.builder.create_sized_stack_slot(data));
        let block = self.builder.ins().stack_addr(WORD, slot, 0);
        for (value, index) in [callee].iter().chain(arguments).zip(0..) {
            self.builder.ins().store(MemFlagsData::trusted(), *value, block, 8 * index);
        }
        let signature = self.builder.import_signature(trampolines::signature());
        let trampoline = self.value(trampoline.into());
        self.builder.ins().call_indirect(signature, trampoline, &[block]);
        self.builder.ins().load(WORD, MemFlagsData::trusted(), block, 0)
    }
}

fn integer_type(bytes: usize) -> Type {
    Type::int_with_byte_size(bytes as u16).unwrap_or(WORD)
}
