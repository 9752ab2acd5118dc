//! The loop of a sweep, which solves the unknown positions among an odometer's cells.

use std::mem::offset_of;

use super::{Lowered, Lowering};
use crate::jit::Instance;
use crate::jit::ir::{Bounds, FAILED, Label, Op, Test, Word};
use crate::search::deep::Odometer;

/// After so many cells the code returns 0, so that progress can be shown.
const STRETCH: i64 = 1 << 16;

impl Lowering<'_> {
    /// `bounds` are those of a key in the region.
    pub(super) fn sweep(
        &mut self,
        instance: &Instance,
        odometer: Word,
        bounds: &[Bounds],
        hopeful: Option<usize>,
    ) -> Lowered<()> {
        let over = self.code.label();
        let point = self.code.op(Op::Add, odometer, offset_of!(Odometer, point) as i64);
        self.count(0.into(), STRETCH.into(), |this, _, round| {
            let done = this.code.label();
            this.path(|this| this.solve_cell(instance, point, bounds, hopeful, done))?;
            this.code.place(done);
            (0..bounds.len()).for_each(|wheel| this.turn_wheel(odometer, point, wheel, round.next));
            this.code.jump(over);
            Ok(())
        })?;
        self.code.finish_with(0);
        self.code.place(over);
        self.code.finish_with(1);
        Ok(())
    }

    fn solve_cell(
        &mut self,
        instance: &Instance,
        point: Word,
        bounds: &[Bounds],
        hopeful: Option<usize>,
        done: Label,
    ) -> Lowered<()> {
        let key: Vec<Word> = (0..bounds.len()).map(|axis| self.code.load_word(point, axis)).collect();
        let cell = self.cell(&instance.table, &key, done);
        self.code.require(Test::Equal, cell, 0, done);
        let key: Vec<Word> = key.iter().zip(bounds).map(|(word, bounds)| self.code.read(*word, *bounds)).collect();
        let game = self.jit.program().game(instance.question.game);
        if game.condition.is_some() {
            let arguments = self.arguments(instance, &key)?;
            self.require_existence(game, arguments, done)?;
        }
        let answer = self.call_solver(key, hopeful);
        self.guard(Test::NotEqual, answer, FAILED);
        Ok(())
    }

    /// As in `Odometer::advance`. The code goes on only if the wheel has come round.
    fn turn_wheel(&mut self, odometer: Word, point: Word, wheel: usize, turned: Label) {
        let wheels = self.code.op(Op::Add, odometer, offset_of!(Odometer, wheels) as i64);
        let [axis, first, last] = [0, 1, 2].map(|field| self.code.load_word(wheels, 3 * wheel + field));
        let step = self.code.load(8, odometer, offset_of!(Odometer, step) as i32, Bounds::ANY);
        let offset = self.code.op(Op::Multiply, axis, 8);
        let address = self.code.op(Op::Add, point, offset);
        let coordinate = self.code.load_word(address, 0);
        let next = self.code.op(Op::Add, coordinate, step);
        self.code.store_words(address, &[next]);
        self.code.jump_if(Test::NotEqual, coordinate, last, turned);
        self.code.store_words(address, &[first]);
    }
}
