//! The code that lets a search for the winner change the direction of its loops. `course` says when and why.

use super::{Lowered, Lowering, Typed, helper};
use crate::game::Measure;
use crate::jit::Instance;
use crate::jit::ir::{Label, Op, Test, Word};
use crate::jit::types::Term;

impl Lowering<'_> {
    /// Stops for a review of the direction, if one is due.
    pub(super) fn watch_course(&mut self, instance: &Instance) {
        let scanned = self.load_cell(&instance.course.scanned);
        if self.is_hopeful() {
            return self.guard(Test::Less, scanned, 0);
        }
        let due = self.code.cold_label();
        self.code.jump_if(Test::AtLeast, scanned, 0, due);
        self.aside(due, |this| {
            helper!(this, REVIEW_COURSE, Word::address(instance));
            this.retry();
        });
    }

    /// Goes on only if the move stays in the table and lowers the total of the key's words, none of them below 0.
    pub(super) fn require_descent(
        &mut self,
        from: &Instance,
        key: &[Word],
        position: &Typed,
        missing: Label,
    ) -> Lowered<()> {
        let rises = self.code.cold_label();
        let located = match &position.terms()[..] {
            [(term @ Term { many: false, .. }, arguments)] => {
                self.code.require(Test::NotEqual, position.words[0], 0, missing);
                self.locate(term, arguments, Measure::Wins, from.question.misere)?
            }
            _ => None,
        };
        match located.filter(|(target, _)| std::ptr::eq(&**target, from)) {
            Some((_, next)) => {
                next.words.iter().for_each(|word| self.code.require(Test::AtLeast, *word, 0, rises));
                let [before, after] = [key, &next.words].map(|words| {
                    words.iter().fold(Word::Constant(0), |total, word| self.code.exact(Op::Add, total, *word, rises))
                });
                self.code.require(Test::Less, after, before, rises);
            }
            None => self.code.jump(rises),
        }
        self.aside(rises, |this| match this.is_hopeful() {
            true => this.code.jump(this.function.fail),
            false => {
                helper!(this, FIX_COURSE, Word::address(from));
                this.retry();
            }
        });
        Ok(())
    }
}
