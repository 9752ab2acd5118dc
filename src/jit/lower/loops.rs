//! The frame of every loop: freeing what a round allocated, and polling the budget often enough.

use std::rc::Rc;

use super::variables::Mutable;
use super::{Lowered, Lowering, Typed, helper};
use crate::jit::ir::{Bounds, Label, Op, Register, Test, Word};
use crate::jit::types::Type;

/// Costs are in rough instructions. About this many may run between two polls.
const UNPOLLED_COST: u64 = 1 << 26;
const STRETCH: i64 = 1 << 12;
const ROUND_COST: u64 = 8;
pub(super) const HELPER_COST: u64 = 1024;
/// In the budget's units, apart from the rounds of its long loops, which count 1 each.
pub(super) const POSITION_WORK: i64 = 16;
/// The rounds of a loop that cannot have more than this are not counted.
const FEW_ROUNDS: u64 = 64;

#[derive(Clone)]
pub(super) struct Round {
    pub next: Label,
    pub done: Label,
    /// A sequence and an index into it, from which the interpreter could take the loop over at this round.
    pub rest: Option<(Typed, Word)>,
}

/// What keeps a loop's allocations past their round.
#[derive(Default)]
pub(super) struct Escapes {
    pub variables: Vec<Rc<Mutable>>,
    /// Whether a list that is being built does too.
    pub is_pinned: bool,
    /// How many places that allocate come before the loop.
    pub allocations_before: usize,
    /// The most rounds that it can have.
    pub rounds: u64,
}

/// A loop whose variables keep lists is compacted when it has allocated this many bytes, and so many for each word that
/// they reached the last time. The first edit of a moved list takes up to three times its size.
const FREE_GARBAGE: i64 = 1 << 20;
const GARBAGE_PER_WORD: i64 = 6 * 8;
impl Lowering<'_> {
    /// Runs `body`, which is given the label of its end, for as long as `advance` jumps back to the label that it is
    /// given. That is at most `rounds` times.
    pub(super) fn looping(
        &mut self,
        rounds: u64,
        body: impl FnOnce(&mut Self, Label) -> Lowered<()>,
        advance: impl FnOnce(&mut Self, Label),
    ) -> Lowered<()> {
        let mark = self.load_cell(&self.jit.context.arena.top);
        let allocations = self.allocations;
        let outer_cost = self.function.cost;
        let due = self.code.op(Op::Add, mark, FREE_GARBAGE);
        let due = self.code.variable(due);
        let top = self.code.here();
        let next = self.code.label();
        self.function.cost = ROUND_COST;
        self.function.escapes.push(Escapes { allocations_before: allocations, rounds, ..Escapes::default() });
        self.path(|this| body(this, next))?;
        self.code.place(next);
        match self.function.escapes.pop().filter(|escapes| !escapes.is_pinned && self.allocations > allocations) {
            Some(Escapes { variables, .. }) if variables.is_empty() => self.release(mark),
            Some(Escapes { variables, .. }) if variables.iter().all(|mutable| mutable.ty.is_movable()) => {
                self.compact(mark, due, &variables)
            }
            _ => {}
        }
        let mut cost = self.function.cost.saturating_mul(self.function.most_rounds.take().unwrap_or(rounds));
        if cost > UNPOLLED_COST {
            cost = self.function.cost;
            self.charge((cost.min(HELPER_COST) as i64 / 8).into());
            self.poll();
        }
        self.function.cost = outer_cost.saturating_add(cost);
        advance(self, top);
        Ok(())
    }

    /// Counts up from `first` to just below `stop`.
    pub(super) fn count(
        &mut self,
        first: Word,
        stop: Word,
        body: impl FnOnce(&mut Self, Word, Round) -> Lowered<()>,
    ) -> Lowered<()> {
        self.count_while(first, Test::Less, stop, body)
    }

    /// Counts up from `first` while the count is `Less` than `stop`, or `AtMost` a `stop` that is not the largest word.
    pub(super) fn count_while(
        &mut self,
        first: Word,
        test: Test,
        stop: Word,
        body: impl FnOnce(&mut Self, Word, Round) -> Lowered<()>,
    ) -> Lowered<()> {
        let done = self.code.label();
        let skip = self.code.label();
        let mut counted = None;
        let outermost = self.jit.state.settings.reports_progress
            && self.rule.is_none()
            && self.function.escapes.is_empty()
            && self.compiled.is_empty();
        self.path(|this| {
            this.code.require(test, first, stop, skip);
            let low = this.code.bounds(first).low;
            let bounds =
                Bounds::new(low, this.code.bounds(stop).high.saturating_sub(i64::from(test == Test::Less)).max(low));
            let counter = this.code.variable(first);
            let rounds = bounds.high.abs_diff(bounds.low).saturating_add(1);
            let round = |this: &mut Self, next: Label| {
                // The frame knows only of one stretch.
                this.function.escapes.last_mut().expect("this is inside the loop").rounds = rounds;
                let index = this.code.read(counter, bounds);
                this.code.note_order(index, stop);
                if outermost {
                    let share = &this.jit.budget().share;
                    let done = this.code.op(Op::Subtract, index, first);
                    let total = this.code.op(Op::Subtract, stop, first);
                    this.store_cell(&share[0], done);
                    this.store_cell(&share[1], total);
                }
                body(this, index, Round { next, done, rest: None })
            };

            // A loop that may be very long goes in stretches, and polls between them and not in each round.
            let stretch_end = |this: &mut Self| {
                let end = this.code.op(Op::Add, counter, STRETCH);
                this.code.op(Op::Min, end, stop)
            };
            let limit = (rounds > UNPOLLED_COST / (4 * ROUND_COST))
                .then(|| stretch_end(this))
                .map(|end| this.code.variable(end));
            if rounds > FEW_ROUNDS {
                counted = Some((counter, limit.is_some()));
            }
            this.looping(if limit.is_some() { STRETCH as u64 + 1 } else { rounds }, round, |this, top| {
                this.code.update(counter, Op::Add, 1);
                this.code.jump_if(test, counter, limit.map_or(stop, Word::from), top);
                if let Some(limit) = limit {
                    this.code.jump_if(test.negated(), counter, stop, done);
                    this.charge(STRETCH.into());
                    this.poll();
                    let end = stretch_end(this);
                    this.code.set(limit, end);
                    this.code.jump(top);
                }
            })
        })?;
        self.code.place(done);
        if let Some((counter, has_stretches)) = counted {
            let rounds = self.code.op(Op::Subtract, counter, first);
            let unpaid = if has_stretches { self.code.op(Op::And, rounds, STRETCH - 1) } else { rounds };
            self.charge(unpaid);
        }
        self.code.place(skip);
        Ok(())
    }

    /// Frees all above the mark that the variables do not reach, if the arena has grown to where that is due.
    fn compact(&mut self, mark: Word, due: Register, variables: &[Rc<Mutable>]) {
        let registers: Vec<Register> = variables.iter().flat_map(|mutable| mutable.registers.clone()).collect();
        if registers.len() > super::collect::BUFFER_SLACK_WORDS {
            return;
        }
        let top = self.load_cell(&self.jit.context.arena.top);
        let full = self.code.cold_label();
        self.code.jump_if(Test::Greater, top, due, full);
        self.aside(full, |this| {
            let address = this.load_cell(&this.jit.context.buffer.top);
            this.code.store_words(address, &registers.iter().copied().map(Word::from).collect::<Vec<Word>>());
            let types = this.keep(Type::Tuple(variables.iter().map(|mutable| mutable.ty.clone()).collect()));
            let reached = helper!(this, COMPACT, types, address, mark);
            for (index, register) in registers.iter().enumerate() {
                let word = this.code.load_word(address, index);
                this.code.set(*register, word);
            }
            variables.iter().for_each(|mutable| this.code.set(mutable.room, 0));
            let allowed = this.code.op(Op::Multiply, reached, GARBAGE_PER_WORD);
            let allowed = this.code.op(Op::Add, allowed, FREE_GARBAGE);
            let next = this.code.op(Op::Add, mark, allowed);
            this.code.set(due, next);
        });
    }
    pub(super) fn release(&mut self, mark: Word) {
        let arena = &self.jit.context.arena;
        let last_kept = self.load_cell(&arena.last_kept);
        let drops = self.code.cold_label();
        self.code.jump_if(Test::AtLeast, last_kept, mark, drops);
        self.aside(drops, |this| {
            helper!(this, RELEASE, mark);
        });
        self.store_cell(&arena.top, mark);
    }

    /// Counts work. It is `poll` that notices the end of a turn.
    pub(super) fn charge(&mut self, work: Word) {
        if let Some(unpaid) = self.function.unpaid {
            return self.code.update(unpaid, Op::Add, work);
        }
        let fuel = self.jit.budget().fuel();
        let before = self.load_cell(fuel);
        let after = self.code.op(Op::Subtract, before, work);
        self.store_cell(fuel, after);
        self.spend_patience(work);
    }

    pub(super) fn poll(&mut self) {
        let budget = self.jit.budget();
        let attention = self.code.load_flag(Word::Constant(budget.attention_address() as i64));
        let fuel = self.load_cell(budget.fuel());
        let is_spent = self.code.op(Op::ShiftRight, fuel, 63);
        let flag = self.code.op(Op::Or, attention, is_spent);
        if self.is_hopeful() {
            return self.guard(Test::Equal, flag, 0);
        }
        let raised = self.code.cold_label();
        let cost = self.function.cost;
        self.code.jump_if(Test::NotEqual, flag, 0, raised);
        self.aside(raised, |this| {
            helper!(this, POLL);
        });
        self.function.cost = cost;
    }
}
