//! A rule as code that examines a position of a game with cycles, against the outcomes that are known so far.

use crate::jit::ir::Register;
use crate::search::NO_PARTS;
use std::rc::Rc;

use super::collect::BUFFER_SLACK_WORDS;
use super::iterate::Order;
use super::loops::POSITION_WORK;
use super::{Lowered, Lowering, Stop, Typed, compile, helper};
use crate::game::{Measure, Outcome, Question};
use crate::jit::examining::{Numbering, WON};
use crate::jit::ir::{Bounds, Label, Op, Test, Word};
use crate::jit::tiers::Tier;
use crate::jit::types::Type;
use crate::jit::unit::Unit;
use crate::jit::{Instance, Jit};
use crate::search::Frontier;
use crate::store::MAX_ANSWER;

/// The entry takes a key. It returns `WON`, or else how many numbers of open positions it has left above the buffer.
pub(in crate::jit) fn compile_examination(
    jit: &Jit,
    instance: &Instance,
    frontier: &Rc<Frontier>,
    tier: Tier,
) -> Result<Unit, &'static str> {
    compile(jit, |this| {
        let address = this.code.parameter(Bounds::ANY);
        let key = this.load(&instance.schema.ty, address, Bounds::ANY);
        this.tier = tier;
        // The code relies on the tables of numbers.
        this.code.depend_on(this.stale.as_ptr() as i64);
        let stale = this.is_stale();
        this.guard(Test::Equal, stale, 0);
        let buffer = &jit.context.buffer;
        let start = this.load_cell(&buffer.top);
        let cursor = this.code.variable(start);
        let moves = this.code.variable(0);
        let won = this.code.label();
        this.each_move(instance, &key.words, Order::KEPT, &mut |this, written, skip| {
            let position = this.expression_or(written, Some(skip))?;
            let position = this.as_position(position);
            if !matches!(position.ty, Type::Position(_)) {
                return Err(Stop::Unsupported("its moves are of several kinds"));
            }
            this.code.require(Test::NotEqual, position.words[0], 0, skip);
            this.code.update(moves, Op::Add, 1);
            if frontier.keeps_all {
                let no_parts = this.code.label();
                let number = this.code.variable(i64::from(NO_PARTS));
                if let Some(found) = this.path(|this| this.number_of(&position, frontier, no_parts))? {
                    this.code.set(number, found);
                }
                this.code.place(no_parts);
                this.append_number(cursor, number.into(), 1.into());
                return Ok(());
            }
            let number = this.number_of(&position, frontier, if frontier.is_misere { skip } else { won })?;
            let outcomes = this.load_cell(&frontier.answers.address);
            let examined = this.load_cell(&frontier.answers.examined);
            let index = this.code.op(Op::Min, number, examined);
            let place = this.code.op(Op::Add, outcomes, index);
            let outcome = this.code.load(1, place, 0, Bounds::new(0, 2));
            this.code.jump_if(Test::Equal, outcome, Outcome::Lost as i64, won);
            let is_open = this.code.compare(Test::Equal, outcome, Outcome::Drawn as i64);
            this.append_number(cursor, number, is_open);
            Ok(())
        })?;
        if frontier.is_misere && !frontier.keeps_all {
            this.code.jump_if(Test::Equal, moves, 0, won);
        }
        let bytes = this.code.op(Op::Subtract, cursor, start);
        let count = this.code.op(Op::ShiftRight, bytes, 3);
        this.count_examined(instance, moves.into());
        this.code.finish_with(count);
        this.code.place(won);
        this.count_examined(instance, moves.into());
        this.code.finish_with(WON);
        Ok(())
    })
}

impl Lowering<'_> {
    fn count_examined(&mut self, instance: &Instance, moves: Word) {
        self.increase(&instance.counts.moves, moves);
        let work = self.code.op(Op::Add, moves, POSITION_WORK);
        self.spend_patience(work);
    }

    /// The number is always written, and kept only if `is_kept` is 1. A branch on that is hard to foresee.
    fn append_number(&mut self, cursor: Register, number: Word, is_kept: Word) {
        let buffer = &self.jit.context.buffer;
        let top = self.code.current(cursor);
        self.guard(Test::Less, top, buffer.end - 16 * BUFFER_SLACK_WORDS as i64);
        self.code.store(8, top, 0, number);
        let step = self.code.op(Op::Multiply, is_kept, 8);
        self.code.update(cursor, Op::Add, step);
        self.store_cell(&buffer.top, cursor.into());
    }

    /// The number of a position of one part. With no part, the code goes to `over`.
    fn number_of(&mut self, position: &Typed, frontier: &Rc<Frontier>, over: Label) -> Lowered<Word> {
        let (term, arguments) = match &position.terms()[..] {
            [] => {
                self.code.jump(over);
                return Err(Stop::Dead);
            }
            [(term, list)] if term.many => {
                self.code.require(Test::NotEqual, list.words[1], 0, over);
                self.guard(Test::Equal, list.words[1], 1);
                (term.clone(), self.item(list, 0.into())?)
            }
            [only] => only.clone(),
            // A sum has no key.
            _ => return self.give_up(),
        };
        let question = Question { game: term.game, measure: Measure::Value, misere: false };
        let located = self.locate_unless(question, &arguments, |_| false)?;
        let (instance, key) = located.ok_or(Stop::Unsupported("a move leads to a game with no table"))?;
        let table = frontier.numbers(instance.space(), || instance.schema.integers());
        instance.askers.add(&self.stale);
        let bounds = Bounds::new(0, MAX_ANSWER);
        let numbering = self.keep(Numbering { instance, frontier: Rc::clone(frontier), table: Rc::clone(&table) });
        let by_helper = |this: &mut Self| {
            this.fill_scratch(&key.words);
            helper!(this, NUMBER, numbering)
        };
        if table.dense.dimensions == 0 {
            let number = by_helper(self);
            return Ok(self.code.read(number, bounds));
        }
        self.rely_on(&table);
        let unknown = self.code.cold_label();
        let checkpoint = self.code.checkpoint();
        let cell = self.cell(&table, &key.words, unknown);
        self.code.require(Test::NotEqual, cell, 0, unknown);
        let number = self.answer_in(&table, cell, bounds);
        let number = self.code.variable(number);
        self.code.widen_to(checkpoint);
        let cost = self.function.cost;
        self.aside(unknown, |this| {
            let new = by_helper(this);
            this.code.set(number, new);
        });
        self.function.cost = cost;
        Ok(self.code.read(number, bounds))
    }
}
