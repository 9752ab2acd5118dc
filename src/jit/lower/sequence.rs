//! Lists, sets and strings in the arena.

use std::rc::Rc;

use super::iterate::Order;
use super::{Key, Lowered, Lowering, Stop, Typed, helper};
use crate::check::Node;
use crate::check::tree::{BinaryOp, Expr, ExprKind};
use crate::diagnostic::Span;
use crate::jit::ir::{Bounds, Op, Test, Word};
use crate::jit::types::{End, Sequence, Type};
use crate::value::operators::set_operator_keeps;

/// Kept free above the buffer, for the words that the code hands to a helper.
pub(super) const BUFFER_SLACK_WORDS: usize = 1024;

pub(super) type Push<'p, 'a> = &'p mut dyn FnMut(&mut Lowering<'a>, Typed) -> Lowered<()>;

impl Typed {
    /// The type of a sequence's items, as they are stored.
    pub(super) fn stored(&self) -> &Type {
        match &self.ty {
            Type::Sequence(_, item) => item,
            _ => &Type::Never,
        }
    }

    /// Another sequence of the same type, whose items are among this one's.
    pub(super) fn like(&self, address: Word, length: Word) -> Typed {
        Typed { items: self.items, ..Typed::new(self.ty.clone(), [address, length]) }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn item_address(&mut self, sequence: &Typed, index: Word) -> Word {
        let offset = self.code.op(Op::Multiply, index, 8 * sequence.stored().width() as i64);
        self.code.op(Op::Add, sequence.words[0], offset)
    }

    /// The index must be in range.
    pub(super) fn item(&mut self, sequence: &Typed, index: Word) -> Lowered<Typed> {
        let address = self.item_address(sequence, index);
        match &sequence.ty {
            Type::Sequence(Sequence::Text, _) => Ok(Typed::new(Type::text(), [address, 1.into()])),
            _ if *sequence.stored() == Type::Never => self.give_up(),
            _ => Ok(self.load(sequence.stored(), address, sequence.items)),
        }
    }

    pub(super) fn word_count(&mut self, sequence: &Typed) -> Word {
        self.code.op(Op::Multiply, sequence.words[1], sequence.stored().width() as i64)
    }

    fn allocate(&mut self, words: Word) -> Word {
        let arena = &self.jit.context.arena;
        let address = self.load_cell(&arena.top);
        let bytes = self.code.op(Op::Multiply, words, 8);
        let top = self.code.op(Op::Add, address, bytes);
        self.guard(Test::AtMost, top, arena.end);
        self.store_cell(&arena.top, top);
        self.allocations += 1;
        address
    }

    /// Covers the integers in the value, whether in its words or behind them.
    fn integers_of(&self, value: &Typed) -> Bounds {
        match &value.ty {
            Type::Int => self.code.bounds(value.words[0]),
            Type::Tuple(_) => {
                value.fields().iter().map(|field| self.integers_of(field)).reduce(Bounds::join).unwrap_or(Bounds::ANY)
            }
            Type::Sequence(..) => value.items,
            _ => Bounds::ANY,
        }
    }

    pub(super) fn list_of(&mut self, items: Vec<Typed>) -> Lowered<Typed> {
        let ty = Type::list(items.iter().fold(Type::Never, |ty, item| ty.join(&item.ty))).bounded();
        let Type::Sequence(_, stored) = &ty else { return Err(Stop::Unsupported("lists are nested too deeply")) };
        let items = items.into_iter().map(|item| self.coerce(item, stored)).collect::<Lowered<Vec<Typed>>>()?;
        let words: Vec<Word> = items.iter().flat_map(|item| item.words.clone()).collect();
        let address = self.allocate((words.len() as i64).into());
        self.code.store_words(address, &words);
        let bounds = items.iter().map(|item| self.integers_of(item)).reduce(Bounds::join).unwrap_or(Bounds::ANY);
        Ok(Typed { items: bounds, ..Typed::new(ty, [address, (items.len() as i64).into()]) })
    }

    /// The list of whatever `fill` pushes. Nothing else refers to its items.
    pub(super) fn collect(
        &mut self,
        key: Key,
        fill: impl FnOnce(&mut Self, Push<'_, 'a>) -> Lowered<()>,
    ) -> Lowered<Typed> {
        let buffer = &self.jit.context.buffer;
        let depth = self.function.escapes.len();
        let start = self.load_cell(&buffer.top);
        let cursor = self.code.variable(start);
        let length = self.code.variable(0);
        let mut stored = None;
        let mut bounds = None;
        fill(self, &mut |this, item| {
            let ty = stored.get_or_insert_with(|| this.assume(key, &item.ty)).clone();
            let item = this.fit(key, &ty, item)?;
            bounds = [this.integers_of(&item)].into_iter().chain(bounds).reduce(Bounds::join);
            this.outlive(&ty, depth);
            let address = this.code.current(cursor);
            this.guard(Test::Less, address, buffer.end - 16 * BUFFER_SLACK_WORDS as i64);
            this.code.store_words(address, &item.words);
            this.code.update(cursor, Op::Add, 8 * ty.width() as i64);
            this.code.update(length, Op::Add, 1);
            this.store_cell(&buffer.top, cursor.into());
            Ok(())
        })?;
        let ty = Type::list(stored.unwrap_or(Type::Never)).bounded();
        if ty == Type::Boxed {
            return Err(Stop::Unsupported("lists are nested too deeply"));
        }
        self.store_cell(&buffer.top, start);
        let buffered = Typed::new(ty, [start, self.code.read(length, Bounds::LENGTH)]);
        Ok(self.copy(&Typed { items: bounds.unwrap_or(Bounds::ANY), ..buffered }))
    }

    pub(super) fn copy(&mut self, sequence: &Typed) -> Typed {
        let address = helper!(self, COPY, sequence.words[0], self.word_count(sequence));
        sequence.like(address, sequence.words[1])
    }

    pub(super) fn collect_each(&mut self, source: &Expr, order: Order) -> Lowered<Typed> {
        self.collect(self.items_key(source), |this, push| {
            this.each(source, order, &mut |this, item, _| push(this, item))
        })
    }

    /// The items of any sequence as a list, which may share them.
    pub(super) fn list_from(&mut self, source: &Expr) -> Lowered<Typed> {
        if let ExprKind::Generator(_) = source.kind {
            return self.collect_each(source, Order::KEPT);
        }
        match self.expression(source)? {
            listed @ Typed { ty: Type::Sequence(Sequence::List | Sequence::Set, _), .. } => {
                Ok(Typed { ty: Type::list(listed.stored().clone()), constant: None, ..listed })
            }
            other => self.collect(self.items_key(source), |this, push| {
                this.each_of(other, Order::KEPT, &mut |this, item, _| push(this, item))
            }),
        }
    }

    /// Writes out a list that the interpreter would make on demand, where doing more than it does can do no harm.
    pub(super) fn write_out_early(&mut self, lazy: &Expr) -> Lowered<Typed> {
        if self.jit.program().effects(Node::Expr(lazy)).query {
            return Err(Stop::Unsupported("a generator that asks queries is kept for later"));
        }
        self.collect_each(lazy, Order { speculative: true, ..Order::KEPT })
    }

    /// The items at these indices, which must be in range.
    pub(super) fn gather(&mut self, items: &Typed, indices: &Typed) -> Lowered<Typed> {
        let words = self.code.op(Op::Multiply, indices.words[1], items.stored().width() as i64);
        let gathered = items.like(self.allocate(words), indices.words[1]);
        self.count(0.into(), indices.words[1], |this, place, _| {
            let index = this.item(indices, place)?.words[0];
            let item = this.item(items, index)?;
            let address = this.item_address(&gathered, place);
            this.code.store_words(address, &item.words);
            Ok(())
        })?;
        Ok(gathered)
    }

    fn alike(&mut self, left: Typed, right: Typed) -> Lowered<(Typed, Typed)> {
        let ty @ Type::Sequence(..) = left.ty.join(&right.ty) else {
            return Err(Stop::Unsupported("lists are nested too deeply"));
        };
        let left = self.coerce(left, &ty)?;
        let right = self.coerce(right, &ty)?;
        Ok((Typed { items: left.items.join(right.items), ..left }, right))
    }

    pub(super) fn concatenate(&mut self, left: Typed, right: Typed) -> Lowered<Typed> {
        let (left, right) = self.alike(left, right)?;
        let ours = self.word_count(&left);
        let theirs = self.word_count(&right);
        let address = helper!(self, CONCATENATE, left.words[0], ours, right.words[0], theirs);
        let length = self.code.op(Op::Add, left.words[1], right.words[1]);
        self.guard(Test::AtMost, length, Bounds::LENGTH.high);
        Ok(left.like(address, length))
    }

    pub(super) fn repeat(&mut self, sequence: Typed, times: Word) -> Typed {
        self.guard(Test::AtLeast, times, 0);
        let length = self.code.exact(Op::Multiply, sequence.words[1], times, self.function.fail);
        self.guard(Test::AtMost, length, Bounds::LENGTH.high);
        let address = helper!(self, REPEAT, sequence.words[0], self.word_count(&sequence), times);
        sequence.like(address, length)
    }

    pub(super) fn combine_sets(&mut self, op: BinaryOp, left: Typed, right: Typed) -> Lowered<Typed> {
        let (left, right) = self.alike(left, right)?;
        let keeps = set_operator_keeps(op).iter().rev().fold(0, |bits, kept| 2 * bits + i64::from(*kept));
        let ours = self.word_count(&left);
        let theirs = self.word_count(&right);
        helper!(self, MERGE, left.words[0], ours, right.words[0], theirs, left.stored().width() as i64, keeps);
        Ok(Typed { items: left.items, ..self.result(&left.ty) })
    }

    /// `sorted`, or `set` if the result is to be one.
    pub(super) fn sort(&mut self, list: Typed, kind: Sequence) -> Lowered<Typed> {
        let ty = Type::Sequence(kind, Rc::new(list.stored().clone()));
        let width = list.stored().width() as i64;
        if list.words[1].constant().is_some_and(|length| length <= 1) || *list.stored() == Type::Never {
            return Ok(Typed { ty, constant: None, ..list });
        }
        if !list.stored().is_flat() || width == 0 {
            return Err(Stop::Unsupported("these items are not sorted as words"));
        }
        let sorted = self.copy(&list);
        let length =
            helper!(self, SORT, sorted.words[0], self.word_count(&sorted), width, i64::from(kind == Sequence::Set));
        Ok(Typed { ty, ..sorted.like(sorted.words[0], self.code.read(length, Bounds::LENGTH)) })
    }

    /// The items from `start`, which is at least 0, to just below `stop`, cut off at the end.
    pub(super) fn stretch(&mut self, sequence: &Typed, start: Word, stop: Word) -> Typed {
        let start = self.code.op(Op::Min, start, sequence.words[1]);
        let stop = self.code.op(Op::Min, stop, sequence.words[1]);
        let stop = self.code.op(Op::Max, stop, start);
        let length = self.code.op(Op::Subtract, stop, start);
        sequence.like(self.item_address(sequence, start), self.code.read(length, Bounds::LENGTH))
    }

    pub(super) fn index(&mut self, container: &Expr, index: &Expr, span: Span) -> Lowered<Typed> {
        if let Some(item) = self.referenced_item(container, index)? {
            return Ok(item);
        }
        let (owner, index) = match container.kind {
            ExprKind::Variable(variable) => match self.expression(index)? {
                index
                    if index.ty == Type::Int
                        && matches!(self.borrow(variable)?.ty, Type::Sequence(Sequence::List, _)) =>
                {
                    (self.borrow(variable)?, index)
                }
                index => (self.variable(variable)?, index),
            },
            _ => (self.expression(container)?, self.expression(index)?),
        };
        self.index_into(owner, index, span)
    }

    pub(super) fn index_into(&mut self, owner: Typed, index: Typed, span: Span) -> Lowered<Typed> {
        match (&owner.ty, &index.ty) {
            (Type::Sequence(Sequence::List | Sequence::Text, _), Type::Int | Type::Boxed) => {
                let index = self.coerce(index, &Type::Int)?.words[0];
                self.guard(Test::Below, index, owner.words[1]);
                self.item(&owner, index)
            }
            (Type::Sequence(Sequence::List | Sequence::Text, _), Type::Range(end))
                if index.words[2] == Word::Constant(1) =>
            {
                self.guard(Test::AtLeast, index.words[0], 0);
                let stop = match end {
                    End::Open => owner.words[1],
                    End::Excluded => index.words[1],
                    End::Included => self.code.exact(Op::Add, index.words[1], 1.into(), self.function.fail),
                };
                Ok(self.stretch(&owner, index.words[0], stop))
            }
            (Type::Tuple(fields), Type::Int)
                if let Some(at) = index.words[0].constant().filter(|at| (*at as usize) < fields.len()) =>
            {
                Ok(owner.fields().swap_remove(at as usize))
            }
            _ => {
                let result = match (&owner.ty, &index.ty) {
                    (Type::Sequence(..), Type::Range(_)) => owner.ty.clone(),
                    (Type::Tuple(fields), Type::Int) => {
                        fields.iter().fold(Type::Never, |ty, field| ty.join(field)).as_key()
                    }
                    (Type::Range(_), Type::Int) => Type::Int,
                    _ => Type::Boxed,
                };
                self.operate(span, vec![owner, index], &result, |mut operands| {
                    ExprKind::Index(Box::new(operands.remove(0)), Box::new(operands.remove(0)))
                })
            }
        }
    }

    /// Puts the item into a list or a string that nothing else refers to. The index must be in range.
    pub(super) fn put(&mut self, sequence: &Typed, index: Word, item: Typed) -> Lowered<()> {
        let words = match sequence.ty {
            Type::Sequence(Sequence::Text, _) => {
                let item = self.coerce(item, &Type::text())?;
                self.guard(Test::Equal, item.words[1], 1);
                vec![self.code.load_word(item.words[0], 0)]
            }
            _ => self.coerce(item, sequence.stored())?.words.to_vec(),
        };
        let address = self.item_address(sequence, index);
        self.code.store_words(address, &words);
        Ok(())
    }

    /// The type of the list or string once it holds this item too.
    pub(super) fn holding(sequence: &Typed, item: &Typed) -> Lowered<Type> {
        match (&sequence.ty, sequence.ty.join(&Type::list(item.ty.clone()))) {
            (Type::Sequence(Sequence::Text, _), _) => Ok(Type::text()),
            (_, joined @ Type::Sequence(..)) => Ok(joined),
            _ => Err(Stop::Unsupported("an item of this kind of value is assigned")),
        }
    }

    /// A copy with one item replaced.
    pub(super) fn replaced(&mut self, sequence: Typed, index: Word, item: Typed) -> Lowered<Typed> {
        let sequence = self.coerce(sequence.clone(), &Self::holding(&sequence, &item)?)?;
        self.guard(Test::Below, index, sequence.words[1]);
        let edited = Typed { items: sequence.items.join(self.integers_of(&item)), ..self.copy(&sequence) };
        self.put(&edited, index, item)?;
        Ok(edited)
    }
}
