//! Queries from outside rules about games with cycles. An answer that is there already is read in line.

use std::rc::Rc;

use super::{Lowered, Lowering, Stop, Typed, helper};
use crate::game::{Measure, Outcome, Question};
use crate::jit::Instance;
use crate::jit::ir::{Bounds, Label, Op, Test, Word};
use crate::jit::types::Term;
use crate::search::DRAWN;
use crate::store::MAX_ANSWER;

impl Lowering<'_> {
    /// For the winner, the answer is the number of the outcome.
    pub(super) fn answer_with_cycles(&mut self, position: &Typed, measure: Measure, misere: bool) -> Lowered<Word> {
        self.guard(Test::NotEqual, position.words[0], 0);
        if let [(term @ Term { many: false, .. }, arguments)] = &position.terms()[..]
            && measure != Measure::Steps
            && let Some((instance, key)) = self.locate(term, arguments, Measure::Value, false)?
            && !self.jit.searcher.defies_compiled_graph(term.game, instance.space())
            && self.is_script
        {
            let question = Question { game: term.game, measure, misere };
            let answer = self.code.variable(0);
            let unknown = self.code.label();
            let done = self.code.label();
            self.path(|this| {
                let settled = this.settled_answer(&instance, &key.words, question, unknown)?;
                this.code.set(answer, settled);
                this.code.jump(done);
                Ok(())
            })?;

            self.code.place(unknown);
            self.path(|this| {
                // The instance may have a successor by now.
                let stale = this.is_stale();
                this.guard(Test::Equal, stale, 0);
                this.fill_scratch(&key.words);
                let asked = helper!(this, ASK_WITH_CYCLES, Word::address(&*instance), this.keep(question));
                this.code.set(answer, asked);
                Ok(())
            })?;
            self.code.place(done);
            return Ok(self.code.read(answer, Bounds::new(0, i64::MAX)));
        }
        Err(Stop::Unsupported("the game has cycles"))
    }

    fn settled_answer(
        &mut self,
        instance: &Instance,
        key: &[Word],
        question: Question,
        unknown: Label,
    ) -> Lowered<Word> {
        let frontier = Rc::clone(self.jit.searcher.frontier_for(question.measure, question.misere));
        let table = frontier.numbers(instance.space(), || instance.schema.integers());
        if table.dense.dimensions == 0 || question.measure == Measure::Value {
            self.code.jump(unknown);
            return Err(Stop::Dead);
        }
        self.kept.push(frontier.clone());

        let cell = self.cell(&table, key, unknown);
        self.code.require(Test::NotEqual, cell, 0, unknown);
        let number = self.answer_in(&table, cell, Bounds::new(0, MAX_ANSWER));
        let settled = self.load_cell(&frontier.answers.settled);
        self.code.require(Test::Less, number, settled, unknown);
        let answers = self.load_cell(&frontier.answers.address);
        let offset = self.code.op(Op::Multiply, number, if frontier.keeps_all { 4 } else { 1 });
        let address = self.code.op(Op::Add, answers, offset);
        if !frontier.keeps_all {
            return Ok(self.code.load(1, address, 0, Bounds::new(0, Outcome::Drawn as i64)));
        }

        // `search::cycles::retrograde` says what a length holds.
        let length = self.code.load(4, address, 0, Bounds::new(0, DRAWN.into()));
        if question.measure == Measure::Remoteness {
            self.code.require(Test::NotEqual, length, i64::from(DRAWN), unknown);
            return Ok(self.code.op(Op::Subtract, length, 2));
        }
        let is_odd = self.code.op(Op::And, length, 1);
        let is_drawn = self.code.compare(Test::Equal, length, i64::from(DRAWN));
        Ok(self.code.op(Op::Add, is_odd, is_drawn))
    }
}
