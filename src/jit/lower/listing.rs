//! A rule as code that lists its moves, for the searches that choose their own order.

use super::iterate::Order;
use super::{Lowered, Lowering, Stop, Typed, Unit, compile, helper};
use crate::game::Measure;
use crate::jit::Jit;
use crate::jit::bounds::Bounds;
use crate::jit::ir::{Label, Op, Register, Test, Word};
use crate::jit::listing::{self, Listing};
use crate::jit::table::Table;
use crate::jit::types::{Term, Type};

/// The entry takes a key, and returns the number of moves.
pub(in crate::jit) fn compile_listing(jit: &Jit, table: &Table, listing: Listing) -> Result<Unit, &'static str> {
    compile(jit, |this| {
        let address = this.code.parameter(Bounds::ANY);
        let key = this.load(&Type::Tuple(table.schema.types.clone().into()), address, Bounds::ANY);
        let (count, done) = (this.code.variable(0), this.code.label());
        this.each_move(table, &key.words, Order::ANY, &mut |this, position, written, skip| {
            let position =
                if listing == Listing::Simplified { this.simplified(position, written, skip)? } else { position };
            let position = this.as_position(position);
            if !matches!(position.ty, Type::Position(_)) {
                return Err(Stop::Unsupported("its moves are of several kinds"));
            }
            this.code.require(Test::NotEqual, position.words[0], 0, skip);
            this.code.update(count, Op::Add, 1);
            if listing == Listing::Counted { Ok(()) } else { this.list_move(&position, table, listing, done) }
        })?;
        this.code.place(done);
        this.code.finish_with(count);
        Ok(())
    })
}

impl Lowering<'_> {
    fn list_move(&mut self, position: &Typed, from: &Table, listing: Listing, done: Label) -> Lowered<()> {
        let value = self.code.variable(0);
        for (term, part) in position.terms() {
            let list = |this: &mut Self, arguments: Typed| this.list_part(&term, arguments, from, listing, value);
            match term.many {
                true => self.each_of(part, Order::ANY, &mut |this, arguments, _| list(this, arguments))?,
                false => list(self, part)?,
            }
        }
        let has_met_goal = helper!(self.checked, listing::end_move, value);
        self.code.jump_if(Test::NotEqual, has_met_goal, 0, done);
        Ok(())
    }

    /// Where parts may be valued, one of another game just adds to the move's value, unless it has a `same` too.
    fn list_part(
        &mut self,
        term: &Term,
        arguments: Typed,
        from: &Table,
        listing: Listing,
        value: Register,
    ) -> Lowered<()> {
        let is_listed = listing == Listing::AsWritten
            || term.game == from.question.game
            || self.jit.searcher.trusts_claim(term.game);
        match if is_listed { self.locate(term, &arguments, Measure::Value, false)? } else { None } {
            Some((table, key)) => {
                self.code.store_words(self.scratch(), &key.words);
                helper!(
                    self.checked,
                    listing::add_part,
                    Word::address(&*table),
                    i64::from(listing == Listing::Simplified)
                );
            }
            None if listing == Listing::AsWritten => {
                return Err(Stop::Unsupported("a move leads to a game with no table"));
            }
            None => {
                let own = self.answer_of_part(term, arguments, Measure::Value, false)?;
                self.code.update(value, Op::Xor, own);
            }
        }
        Ok(())
    }
}
