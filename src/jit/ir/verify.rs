//! Checks a unit's intermediate code before it runs. Code that fails here is never run.

use std::any::{Any, TypeId};
use std::rc::Rc;

use hashbrown::HashMap;

use super::{Callee, FAILED, Function, Helper, Inst, Op, Parameter, Register, Test, Word};

/// `kept` is all that the unit keeps alive. The error says what is wrong, and where.
pub(in crate::jit) fn verify(functions: &[Function], kept: &[Rc<dyn Any>]) -> Result<(), String> {
    let kept = kept.iter().map(|data| (Rc::as_ptr(data).cast::<()>() as i64, (**data).type_id())).collect();
    for (number, function) in functions.iter().enumerate() {
        let verifier = Verifier { functions, function, kept: &kept };
        let outcome =
            if function.number as usize == number { verifier.run() } else { Err((0, "the function is out of place")) };
        outcome.map_err(|(at, problem)| {
            format!("function {number}, instruction {at}, {:?}: {problem}", function.body.get(at))
        })?;
    }
    Ok(())
}

/// An instruction's index, and what is wrong with it.
type Fault = (usize, &'static str);

fn require(holds: bool, problem: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(problem) }
}

struct Verifier<'a> {
    functions: &'a [Function],
    function: &'a Function,
    kept: &'a HashMap<i64, TypeId>,
}

impl Verifier<'_> {
    fn run(&self) -> Result<(), Fault> {
        let body = &self.function.body;
        let mut places = vec![None; self.function.cold.len()];
        for (at, inst) in body.iter().enumerate() {
            if let Inst::Label(label) = inst {
                let place = places.get_mut(label.0 as usize).ok_or((at, "the label is another function's"))?;
                require(place.replace(at).is_none(), "the label is placed twice").map_err(|problem| (at, problem))?;
            }
        }
        (0..body.len()).try_for_each(|at| self.instruction(at, &places).map_err(|problem| (at, problem)))?;
        if !matches!(body.last(), Some(Inst::Return(_) | Inst::Jump(_))) {
            return Err((body.len(), "control runs off the end"));
        }
        self.registers_are_set()
    }

    fn instruction(&self, at: usize, places: &[Option<usize>]) -> Result<(), &'static str> {
        let function = self.function;
        let inst = &function.body[at];
        for register in registers(inst).chain(inst.result()) {
            let is_own = register.function == function.number && register.index() < function.registers;
            require(is_own, "the register is another function's")?;
        }
        if let Some(label) = inst.target() {
            require(places.get(label.0 as usize).is_some_and(Option::is_some), "the label is not placed")?;
        }
        match *inst {
            Inst::Checked(_, op, ..) => {
                require(matches!(op, Op::Add | Op::Subtract | Op::Multiply), "this cannot overflow")
            }
            Inst::Load(_, bytes, ..) | Inst::Store(bytes, ..) => {
                require(matches!(bytes, 1 | 2 | 4 | 8), "no integer has this size")
            }
            Inst::FrameAddress(_) => require(function.frame_bytes > 0, "the function has no frame"),
            Inst::Call(result, Callee::Helper(helper), ref arguments) => {
                self.helper_call(at, result, helper, arguments)
            }
            Inst::Call(..) if function.is_leaf => Err("a leaf calls a function"),
            Inst::Call(_, Callee::Sibling(callee), ref arguments) => require(
                self.functions.get(callee).is_some_and(|callee| callee.parameters == arguments.len()),
                "the arguments do not fit",
            ),
            _ => Ok(()),
        }
    }

    fn helper_call(
        &self,
        at: usize,
        result: Register,
        helper: &Helper,
        arguments: &[Word],
    ) -> Result<(), &'static str> {
        let parameters = (helper.parameters)();
        require(arguments.len() == 1 + parameters.len(), "the arguments do not fit")?;
        for (argument, parameter) in arguments[1..].iter().zip(parameters) {
            let kept = argument.constant().and_then(|address| self.kept.get(&address));
            if let Parameter::Kept(wanted) = parameter {
                require(kept == Some(&wanted), "the unit keeps nothing of that type there")?;
            }
        }
        let mut next = self.function.body[at + 1..].iter().filter(|inst| !matches!(inst, Inst::Assert(..)));
        if helper.effects.can_fail {
            let is_tested = matches!(next.next(), Some(&Inst::JumpIf(Test::Equal, word, Word::Constant(FAILED), _)) if word == result.into());
            require(is_tested, "a failure goes unnoticed")?;
        }
        require(!(helper.effects.reenters && self.function.is_leaf), "a leaf may solve a position")?;
        if let Some(flag) = self.function.stale_flag.filter(|_| helper.effects.reenters) {
            let looks = match (next.next(), next.next()) {
                (
                    Some(&Inst::Load(stale, 1, address, 0)),
                    Some(&Inst::JumpIf(Test::NotEqual, word, Word::Constant(0), _)),
                ) => address == flag.into() && word == stale.into(),
                _ => false,
            };
            require(looks, "a table may have moved unnoticed")?;
        }
        Ok(())
    }

    /// Whether every path sets each register before it reads it.
    fn registers_are_set(&self) -> Result<(), Fault> {
        let function = self.function;
        // For each label, the registers that all paths so far to it have set. They only shrink.
        let mut at_labels: Vec<Option<Set>> = vec![None; function.cold.len()];
        loop {
            let mut parameters = Set(vec![0; function.registers.div_ceil(64)]);
            (0..function.parameters).for_each(|index| parameters.insert(index));
            let mut here = Some(parameters);
            let mut is_passed = vec![false; at_labels.len()];
            let mut is_settled = true;
            for (at, inst) in function.body.iter().enumerate() {
                if let Inst::Label(label) = inst {
                    let label = label.0 as usize;
                    if let Some(set) = &here {
                        set.meet_into(&mut at_labels[label]);
                    }
                    here.clone_from(&at_labels[label]);
                    is_passed[label] = true;
                }
                let Some(set) = &mut here else { continue };
                if !registers(inst).all(|register| set.contains(register.index())) {
                    return Err((at, "a register may be read before it is set"));
                }
                if let Some(label) = inst.target().map(|label| label.0 as usize) {
                    is_settled &= !(set.meet_into(&mut at_labels[label]) && is_passed[label]);
                }
                if let Some(result) = inst.result() {
                    set.insert(result.index());
                }
                if matches!(inst, Inst::Jump(_) | Inst::Return(_)) {
                    here = None;
                }
            }
            if is_settled {
                return Ok(());
            }
        }
    }
}

/// Those that the instruction reads.
fn registers(inst: &Inst) -> impl Iterator<Item = Register> {
    inst.operands()
        .into_iter()
        .filter_map(|word| if let Word::Register(register) = word { Some(register) } else { None })
}

#[derive(Clone)]
struct Set(Vec<u64>);

impl Set {
    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// Cuts the other set down to this one, and says whether that changed it.
    fn meet_into(&self, other: &mut Option<Set>) -> bool {
        let Some(Set(words)) = other else { return other.replace(self.clone()).is_none() };
        let mut lost = 0;
        for (word, kept) in words.iter_mut().zip(&self.0) {
            lost |= *word & !kept;
            *word &= kept;
        }
        lost != 0
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Bounds, Emitter, Label};
    use super::*;
    use crate::jit::runtime::helpers::{BOXED_ITEMS, GCD, READ};

    /// The verdict on a function whose body `emit` makes from its parameter and the label where it fails.
    fn verdict(kept: &[Rc<dyn Any>], emit: impl FnOnce(&mut Emitter, Word, Label)) -> String {
        verify(&[function(emit)], kept).err().unwrap_or_default()
    }

    fn function(emit: impl FnOnce(&mut Emitter, Word, Label)) -> Function {
        let mut code = Emitter::new(0, false);
        let (parameter, fail) = (code.parameter(Bounds::ANY), code.cold_label());
        emit(&mut code, parameter, fail);
        code.finish_with(0);
        code.place(fail);
        code.finish_with(FAILED);
        code.finish()
    }

    fn checked_call(code: &mut Emitter, helper: &'static Helper, arguments: Vec<Word>, fail: Label) {
        let result = code.call(Callee::Helper(helper), arguments);
        code.require(Test::NotEqual, result, FAILED, fail);
    }

    #[test]
    fn a_register_of_another_function_is_refused() {
        let stray = Emitter::new(1, false).parameter(Bounds::ANY);
        assert!(verdict(&[], |code, address, _| code.store(8, address, 0, stray)).contains("another function's"));
    }

    #[test]
    fn a_register_that_one_path_leaves_unset_is_refused() {
        let emit = |code: &mut Emitter, address: Word, _| {
            let join = code.label();
            code.jump_if(Test::Equal, address, 0, join);
            let word = code.load_word(address, 0);
            code.place(join);
            code.store(8, address, 0, word);
        };
        assert!(verdict(&[], emit).contains("before it is set"));
    }

    #[test]
    fn a_jump_to_nowhere_is_refused() {
        let emit = |code: &mut Emitter, word: Word, _| {
            let nowhere = code.label();
            code.jump_if(Test::Equal, word, 0, nowhere);
        };
        assert!(verdict(&[], emit).contains("not placed"));
    }

    #[test]
    fn a_call_must_fit_its_helper() {
        assert_eq!(verdict(&[], |code, word, fail| checked_call(code, &GCD, vec![word; 3], fail)), "");
        assert!(verdict(&[], |code, word, fail| checked_call(code, &GCD, vec![word; 2], fail)).contains("do not fit"));
        assert!(verdict(&[], |code, word, _| _ = code.call(Callee::Helper(&GCD), vec![word; 3])).contains("unnoticed"));
        for (kept, fits) in [(Rc::new(crate::jit::types::Type::Int) as Rc<dyn Any>, true), (Rc::new(0i64), false)] {
            let address = Word::address(Rc::as_ptr(&kept).cast::<()>());
            let found =
                verdict(&[kept], |code, word, fail| checked_call(code, &READ, vec![word, word, word, address], fail));
            assert_eq!(found.is_empty(), fits, "{found}");
        }
    }

    #[test]
    fn a_helper_that_may_move_a_table_needs_a_look_at_the_flag() {
        let after = |promise: fn(&mut Emitter)| {
            verdict(&[], |code, word, fail| {
                promise(code);
                checked_call(code, &BOXED_ITEMS, vec![word; 2], fail);
            })
        };
        assert_eq!(after(|_| ()), "");
        assert!(after(|code| code.depend_on(64)).contains("may have moved"));
        let calling = function(|code, word, fail| checked_call(code, &BOXED_ITEMS, vec![word; 2], fail));
        assert!(verify(&[Function { is_leaf: true, ..calling }], &[]).is_err_and(|fault| fault.contains("leaf")));
    }
}
