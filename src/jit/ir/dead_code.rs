//! Drops instructions whose results nothing needs. Cranelift keeps a counter that only feeds itself round a loop, and
//! cannot know that a list which is never read need not be written.

use super::{Function, Inst, Register, Word};

impl Function {
    pub fn drop_dead_code(&mut self) {
        // For each instruction, the register that it is there for. The others are needed whatever is read.
        let mut purposes: Vec<Option<Register>> = self.body.iter().map(purpose).collect();
        for (stretch, register) in std::mem::take(&mut self.optional) {
            purposes[stretch].iter_mut().for_each(|purpose| *purpose = purpose.or(Some(register)));
        }
        let mut serving = vec![Vec::new(); self.registers];
        let mut unread = Vec::new();
        for (at, purpose) in purposes.iter().enumerate() {
            purpose.map_or(&mut unread, |register| &mut serving[register.index()]).push(at);
        }
        let mut is_needed = vec![false; self.body.len()];
        while let Some(at) = unread.pop() {
            is_needed[at] = true;
            for operand in self.body[at].operands() {
                if let Word::Register(register) = operand {
                    unread.append(&mut serving[register.index()]);
                }
            }
        }
        let mut is_needed = is_needed.into_iter();
        self.body.retain(|_| is_needed.next() == Some(true));
    }
}

fn purpose(inst: &Inst) -> Option<Register> {
    if matches!(inst, Inst::Checked(..) | Inst::Call(..)) { None } else { inst.result() }
}
