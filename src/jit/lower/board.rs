//! Sets of small cells as bitboards. Any operation that is not here sees the set written out.

use super::iterate::{Consumer, Order};
use super::loops::Round;
use super::{Key, Lesson, Lowered, Lowering, Stop, Typed, helper};
use crate::builtins::{Builtin, Id};
use crate::check::tree::{BinaryOp, Expr, ExprKind};
use crate::diagnostic::Span;
use crate::jit::ir::{Bounds, Label, Op, Register, Test, Unary, Word};
use crate::jit::runtime::board::{COLUMNS, Neighbours, ROWS};
use crate::jit::types::{Sequence, Type};
use crate::value::Value;

impl Typed {
    /// The two words, of a bitboard or of a set that is known to be empty.
    pub(super) fn bits(&self) -> Option<[Word; 2]> {
        match &self.ty {
            Type::Board => Some([self.words[0], self.words[1]]),
            Type::Sequence(Sequence::Set, item) if **item == Type::Never => Some([0.into(); 2]),
            _ => None,
        }
    }
}

/// What becomes of a cell that has no bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Strays {
    Dropped,
    /// The bounds must show that there is none.
    Impossible,
}

impl<'a> Lowering<'a> {
    pub(super) fn each_cell(&mut self, board: &Typed, consume: Consumer<'_, 'a>) -> Lowered<()> {
        let [left, later, offset] = [board.words[0], board.words[1], 0.into()].map(|word| self.code.variable(word));
        let start = self.code.label();
        let done = self.code.label();
        let next_word = |this: &mut Self, top: Label| {
            this.code.jump_if(Test::NotEqual, left, 0, top);
            this.code.set(left, later);
            this.code.set(later, 0);
            this.code.set(offset, 64);
            this.code.jump_if(Test::NotEqual, left, 0, top);
        };
        next_word(self, start);
        self.code.jump(done);
        self.code.place(start);
        let round = |this: &mut Self, next: Label| {
            let bits = this.code.current(left);
            let offset = this.code.read(offset, Bounds::new(0, 64));
            let bit = this.code.unary(Unary::TrailingZeros, bits, Bounds::new(0, 63));
            let below = this.code.op(Op::Subtract, bits, 1);
            this.code.update(left, Op::And, below);
            let bit = this.code.op(Op::Add, bit, offset);
            let (row, column) = this.divide(bit, COLUMNS.into());
            consume(this, Typed::tuple(vec![Typed::int(row), Typed::int(column)]), Round { next, done, rest: None })
        };
        self.looping((ROWS * COLUMNS) as u64, round, next_word)?;
        self.code.place(done);
        Ok(())
    }

    /// A bitboard or a mask as an ordinary set; anything else as it is.
    pub(super) fn written_out(&mut self, value: Typed) -> Lowered<Typed> {
        let Some(item) = value.ty.bit_item() else { return Ok(value) };
        let set = Type::set(item);
        if let Some(known) = value.value().and_then(|known| self.constant_as(known, &set)) {
            return Ok(known);
        }
        let key = if value.ty == Type::Mask { Key::Integers } else { Key::Cells };
        let items =
            self.collect(key, |this, push| this.each_of(value, Order::KEPT, &mut |this, item, _| push(this, item)))?;
        Ok(items.retyped(set))
    }

    pub(super) fn cell_count(&mut self, board: &Typed) -> Word {
        let [low, high] = [0, 1].map(|half| self.code.unary(Unary::Ones, board.words[half], Bounds::new(0, 64)));
        self.code.op(Op::Add, low, high)
    }

    /// The cell's place in its word, and all ones if that is the second.
    fn place_of(&mut self, cell: &Typed, outside: Label) -> (Word, Word) {
        self.code.require(Test::Below, cell.words[0], ROWS, outside);
        self.code.require(Test::Below, cell.words[1], COLUMNS, outside);
        let start = self.code.op(Op::Multiply, cell.words[0], COLUMNS);
        let bit = self.code.op(Op::Add, start, cell.words[1]);
        let half = self.code.op(Op::ShiftRight, bit, 6);
        (self.code.op(Op::And, bit, 63), self.code.op(Op::Subtract, 0, half))
    }

    pub(super) fn require_cell(&mut self, cell: &Typed, board: &Typed, otherwise: Label) {
        let (place, is_second) = self.place_of(cell, otherwise);
        let differing = self.code.op(Op::Xor, board.words[0], board.words[1]);
        let change = self.code.op(Op::And, differing, is_second);
        let word = self.code.op(Op::Xor, board.words[0], change);
        let shifted = self.code.op(Op::ShiftRight, word, place);
        let bit = self.code.op(Op::And, shifted, 1);
        self.code.require(Test::NotEqual, bit, 0, otherwise);
    }

    fn add_cell(&mut self, cell: &Typed, bits: [Register; 2], strays: Strays) -> Lowered<()> {
        let fits = |axis: usize, end: i64| self.code.bounds(cell.words[axis]).within(0, end - 1);
        if cell.ty != Type::cell() || (strays == Strays::Impossible && !(fits(0, ROWS) && fits(1, COLUMNS))) {
            return Err(Stop::Unsupported("these are not small cells"));
        }
        let outside = self.code.label();
        self.path(|this| {
            let (place, is_second) = this.place_of(cell, outside);
            let bit = this.code.op(Op::ShiftLeft, 1, place);
            let second = this.code.op(Op::And, bit, is_second);
            let first = this.code.op(Op::Xor, bit, second);
            this.code.update(bits[0], Op::Or, first);
            this.code.update(bits[1], Op::Or, second);
            Ok(())
        })?;
        self.code.place(outside);
        Ok(())
    }

    /// The bitboard of whatever `fill` gives its consumer, which must be cells.
    fn gathered(
        &mut self,
        strays: Strays,
        fill: impl FnOnce(&mut Self, Consumer<'_, 'a>) -> Lowered<()>,
    ) -> Lowered<Typed> {
        let bits = [0; 2].map(|none| self.code.variable(none));
        let mut is_empty = true;
        fill(self, &mut |this, cell, _| {
            is_empty = false;
            this.add_cell(&cell, bits, strays)
        })?;
        if is_empty {
            return Err(Stop::Unsupported("nothing shows that this is a board"));
        }
        Ok(Typed::new(Type::Board, bits.map(|half| self.code.current(half))))
    }

    fn board_of_items(&mut self, items: &Expr, strays: Strays) -> Lowered<Option<Typed>> {
        let order = Order { unrolls: matches!(items.kind, ExprKind::List(_)), ..Order::KEPT };
        self.attempt_once(Lesson::NotBoard(strays), items, |this| {
            this.gathered(strays, |this, consume| this.each(items, order, consume))
        })
    }

    /// `set(items)`, if its items are sure to be small cells.
    pub(super) fn board_from(&mut self, items: &Expr) -> Lowered<Option<Typed>> {
        self.board_of_items(items, Strays::Impossible)
    }

    /// The right side of `-` or `&` on a bitboard or a mask, where only the items that have bits matter.
    pub(super) fn filter_from(&mut self, op: BinaryOp, left: &Typed, right: &Expr) -> Lowered<Option<Typed>> {
        let (ExprKind::Builtin(builtin, arguments), BinaryOp::Subtract | BinaryOp::BitAnd) = (&right.bare().kind, op)
        else {
            return Ok(None);
        };
        match (builtin.id, &arguments[..], &left.ty) {
            (Id::Set, [items], Type::Board) => self.board_of_items(items, Strays::Dropped),
            (Id::Set, [items], Type::Mask) => self.mask_of_items(items, true),
            _ => Ok(None),
        }
    }

    /// The cells that are on the board, or else those that are not.
    fn sifted(&mut self, cells: Typed, board: &Typed, keeps_members: bool) -> Lowered<Typed> {
        let kept = self.collect(Key::Cells, |this, push| {
            this.each_of(cells, Order::KEPT, &mut |this, cell, round| {
                if keeps_members {
                    this.require_cell(&cell, board, round.next);
                } else {
                    this.unless(round.next, |this, absent| {
                        this.require_cell(&cell, board, absent);
                        Ok(())
                    })?;
                }
                push(this, cell)
            })
        })?;
        Ok(Typed { ty: Type::cells(), ..kept })
    }

    /// One side is a bitboard.
    pub(super) fn combine_boards(&mut self, op: BinaryOp, left: Typed, mut right: Typed, span: Span) -> Lowered<Typed> {
        if left.ty == Type::cells() && matches!(op, BinaryOp::Subtract | BinaryOp::BitAnd) {
            return self.sifted(left, &right, op == BinaryOp::BitAnd);
        }
        if left.ty == Type::Board && right.ty == Type::cells() && matches!(op, BinaryOp::Subtract | BinaryOp::BitAnd) {
            let each = |this: &mut Self, consume: Consumer<'_, 'a>| this.each_of(right.clone(), Order::ANY, consume);
            right = self.attempt(|this| this.gathered(Strays::Dropped, each))?.unwrap_or(right);
        }
        let on_words = match op {
            BinaryOp::BitOr => Some(Op::Or),
            BinaryOp::BitXor => Some(Op::Xor),
            BinaryOp::BitAnd | BinaryOp::Subtract => Some(Op::And),
            _ => None,
        };
        let (Some(on_words), Some(ours), Some(theirs)) = (on_words, left.bits(), right.bits()) else {
            let left = self.written_out(left)?;
            let right = self.written_out(right)?;
            return self.binary(op, left, right, span);
        };
        let half = |half: usize| {
            let theirs = self.code.op(Op::Xor, theirs[half], -i64::from(op == BinaryOp::Subtract));
            self.code.op(on_words, ours[half], theirs)
        };
        Ok(Typed::new(Type::Board, [0, 1].map(half)))
    }

    pub(super) fn cells(&mut self, rows: &Expr, columns: &Expr) -> Lowered<Typed> {
        let [rows, columns] = [self.integer(rows)?, self.integer(columns)?];
        self.guard(Test::AtLeast, rows, 0);
        self.guard(Test::AtLeast, columns, 0);
        let cells = self.collect(Key::Cells, |this, push| {
            this.count(0.into(), rows, |this, row, _| {
                this.count(0.into(), columns, |this, column, _| {
                    push(this, Typed::tuple(vec![Typed::int(row), Typed::int(column)]))
                })
            })
        })?;
        Ok(cells.retyped(Type::cells()))
    }
    /// `regions`, `canonical` or `components`.
    pub(super) fn board_function(
        &mut self,
        span: Span,
        builtin: &'static Builtin,
        arguments: &[Expr],
    ) -> Lowered<Typed> {
        let operands = self.expressions(arguments)?;
        let ty = operands[0].ty.clone();
        let is_list = builtin.id != Id::Canonical;
        let result = |part: Type| if is_list { Type::list(part) } else { part };
        match (builtin.id, operands[0].bits(), operands.get(1).and_then(|edges| self.neighbours(builtin, edges))) {
            (Id::Regions, Some([low, high]), _) => drop(helper!(self, REGIONS, low, high)),
            (Id::Canonical, Some([low, high]), _) => drop(helper!(self, CANONICAL, low, high)),
            (Id::Regions | Id::Canonical, ..) if ty == Type::cells() => {
                helper!(self, OF_CELLS, operands[0].words[0], self.word_count(&operands[0]), i64::from(is_list));
                return Ok(self.result(&result(ty)));
            }
            (_, _, Some(graph)) if ty == Type::Mask => {
                helper!(self, MASK_COMPONENTS, self.keep(graph), operands[0].words[0]);
                return Ok(self.result(&result(ty)));
            }
            (_, _, Some(graph)) if ty == Type::Sequence(Sequence::Set, Type::Int.into()) => {
                let set = &operands[0].words;
                let items = operands[0].items;
                helper!(self, COMPONENTS, self.keep(graph), set[0], set[1]);
                return Ok(Typed { items, ..self.result(&result(ty)) });
            }
            _ => {
                let part = if matches!(ty, Type::Sequence(Sequence::Set, _) | Type::Board | Type::Mask) {
                    ty
                } else {
                    Type::Boxed
                };
                let result = if part == Type::Boxed { part } else { result(part) };
                return self.operate(span, operands, &result, |operands| ExprKind::Builtin(builtin, operands));
            }
        }
        Ok(self.result(&result(Type::Board)))
    }

    /// The graph, if it is a small constant. The interpreter's own `components` says which vertices are joined.
    fn neighbours(&self, components: &Builtin, edges: &Typed) -> Option<Neighbours> {
        let edges @ (Value::List(items) | Value::Set(items)) = edges.constant.as_ref()? else { return None };
        let largest = match items.iter().next()? {
            Value::Tuple(_) => items.iter().try_fold(0, |most, edge| {
                let (a, b) = crate::builtins::boards::cell_of(&edge).filter(|(a, b)| *a >= 0 && *b >= 0)?;
                Some(most.max(a).max(b))
            })?,
            _ => items.len() as i64 - 1,
        };
        if largest >= 128 || items.len() > 1024 {
            return None;
        }
        let count = if matches!(items.at(0), Value::Tuple(_)) { 128 } else { largest as usize + 1 };
        let mut graph = vec![0; count];
        let host = &self.jit.searcher.interpreter;
        for (a, b) in (0..=largest).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let ends = Value::list([a, b].map(Value::Int));
            let Value::List(sets) = host.budget.unpaused(|| (components.body)(host, &[ends, edges.clone()])).ok()?
            else {
                return None;
            };
            graph[a as usize] |= u128::from(sets.len() == 1) << b;
            graph[b as usize] |= u128::from(sets.len() == 1) << a;
        }
        Some(Neighbours(graph))
    }
}
