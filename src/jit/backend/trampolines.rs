//! Calls that leave every register as it was.
//!
//! The register allocator does not weigh how seldom a block runs. One ordinary call on a rare path would have a whole
//! loop keep its values on the stack.

use std::sync::LazyLock;

use cranelift_codegen::ir::{AbiParam, InstBuilder, MemFlagsData, Signature, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::Module;

use super::machine_code::{self, WORD};

const MOST_ARGUMENTS: usize = 6;
/// A trampoline takes the address of a block with the callee and its arguments, and leaves the result in the first word.
pub(super) const BLOCK_BYTES: u32 = 8 * (1 + MOST_ARGUMENTS as u32);

static ADDRESSES: [LazyLock<Option<i64>>; MOST_ARGUMENTS] = [
    LazyLock::new(|| build(1)),
    LazyLock::new(|| build(2)),
    LazyLock::new(|| build(3)),
    LazyLock::new(|| build(4)),
    LazyLock::new(|| build(5)),
    LazyLock::new(|| build(6)),
];

/// The trampoline for a callee with so many arguments, if there is one.
pub(super) fn of(arguments: usize) -> Option<i64> {
    **ADDRESSES.get(arguments.checked_sub(1)?)?
}

pub(super) fn signature() -> Signature {
    Signature { params: vec![AbiParam::new(WORD)], ..Signature::new(CallConv::PreserveAll) }
}

fn build(arguments: usize) -> Option<i64> {
    let mut module = machine_code::new_module(1 << 16)?;
    let id = module.declare_anonymous_function(&signature()).ok()?;
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    context.func.signature = signature();
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let start = builder.create_block();
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    let block = builder.block_params(start)[0];
    let flags = MemFlagsData::trusted();
    let words: Vec<Value> =
        (0..=arguments as i32).map(|index| builder.ins().load(WORD, flags, block, 8 * index)).collect();
    let callee = builder.import_signature(machine_code::signature(&module, arguments));
    let call = builder.ins().call_indirect(callee, words[0], &words[1..]);
    let result = builder.inst_results(call)[0];
    builder.ins().store(flags, result, block, 0);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(module.target_config());
    module.define_function(id, &mut context).ok()?;
    module.finalize_definitions().ok()?;
    let address = module.get_finalized_function(id) as i64;
    // The code serves every unit of every thread until the process ends.
    std::mem::forget(module);
    Some(address)
}
