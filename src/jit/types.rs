//! The kinds of value that compiled code is specialised on, and how each lies in words.

use std::rc::Rc;

use crate::value::{GameId, Value};

/// A wider or deeper value stays boxed.
const MAX_WIDTH: usize = 24;
const MAX_DEPTH: usize = 5;
const MAX_REPEATED: usize = 1 << 23;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    /// What an empty list holds. No words.
    Never,
    /// No words.
    None,
    Int,
    Bool,
    /// The address of the items, laid end to end, and their number.
    Sequence(Sequence, Rc<Type>),
    /// The fields' words, end to end.
    Tuple(Rc<[Type]>),
    /// A set of cells with small coordinates, as two words of bits.
    Board,
    /// The start, the end and the step.
    Range(End),
    /// 1 if it exists, and then each term's words.
    Position(Rc<[Term]>),
    /// The address of a `Value`. Whatever fits no other type travels so, and the interpreter operates on it.
    Boxed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sequence {
    List,
    Set,
    /// The items of a text are code points.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum End {
    Included,
    Excluded,
    Open,
}

/// Parts of a sum that belong to one game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Term {
    pub game: GameId,
    /// A tuple.
    pub arguments: Type,
    /// Whether the words are a list of argument tuples, and not just one.
    pub many: bool,
}

impl Term {
    pub fn layout(&self) -> Type {
        if self.many { Type::list(self.arguments.clone()) } else { self.arguments.clone() }
    }
}

impl Type {
    pub fn list(item: Type) -> Type {
        Type::Sequence(Sequence::List, Rc::new(item))
    }

    pub fn text() -> Type {
        Type::Sequence(Sequence::Text, Rc::new(Type::Int))
    }

    pub fn cell() -> Type {
        Type::Tuple([Type::Int, Type::Int].into())
    }

    /// A board that is written out.
    pub fn cells() -> Type {
        Type::Sequence(Sequence::Set, Rc::new(Type::cell()))
    }

    pub fn of(value: &Value) -> Type {
        Self::at_depth(value, 0, false, &mut 0)
    }

    /// `repeated` counts the items inside shared parts, which would be copied once for each place where they come.
    fn at_depth(value: &Value, depth: usize, is_in_shared: bool, repeated: &mut usize) -> Type {
        let (owners, copied) = match value {
            Value::Text(text) => (Rc::strong_count(text), text.len()),
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
                (Rc::strong_count(items), items.values().map_or(0, <[Value]>::len))
            }
            _ => (1, 0),
        };
        let is_shared = is_in_shared || (depth > 0 && owners > 1);
        if is_shared && copied > 0 {
            *repeated += copied;
            if *repeated > MAX_REPEATED {
                return Type::Boxed;
            }
        }
        let mut type_of = |item: &Value| Self::at_depth(item, depth + 1, is_shared, repeated);
        match value {
            Value::None => Type::None,
            Value::Bool(_) => Type::Bool,
            Value::Int(_) => Type::Int,
            Value::Text(_) => Type::text(),
            _ if depth == MAX_DEPTH => Type::Boxed,
            Value::Set(cells) if !cells.is_empty() && super::runtime::board::pack(cells).is_some() => Type::Board,
            Value::List(items) | Value::Set(items) => {
                let kind = if matches!(value, Value::Set(_)) { Sequence::Set } else { Sequence::List };
                let item = match items.values() {
                    None if !items.is_empty() => Type::Int,
                    values => values.into_iter().flatten().fold(Type::Never, |ty, item| match (&ty, item) {
                        // A graph may have a million of these.
                        (Type::Sequence(Sequence::List, inner), Value::List(items))
                            if matches!(**inner, Type::Int) && items.integers().is_some() =>
                        {
                            ty
                        }
                        _ => ty.join(&type_of(item)),
                    }),
                };
                Type::Sequence(kind, Rc::new(item))
            }
            Value::Tuple(items) if items.len() <= MAX_WIDTH => {
                let fields = match items.values() {
                    Some(values) => values.iter().map(type_of).collect(),
                    None => items.iter().map(|_| Type::Int).collect(),
                };
                Type::Tuple(fields).bounded()
            }
            Value::Range(range)
                if [&range.start, &range.step].into_iter().chain(&range.end).all(|n| i64::try_from(n).is_ok()) =>
            {
                Type::Range(End::of(range.end.is_some(), range.inclusive))
            }
            _ => Type::Boxed,
        }
    }

    /// A tuple's fields; nothing for any other type.
    pub fn fields(&self) -> &[Type] {
        match self {
            Type::Tuple(fields) => fields,
            _ => &[],
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Type::Never | Type::None => 0,
            Type::Int | Type::Bool | Type::Boxed => 1,
            Type::Sequence(..) | Type::Board => 2,
            Type::Range(_) => 3,
            Type::Tuple(fields) => fields.iter().map(Type::width).sum(),
            Type::Position(terms) => 1 + terms.iter().map(|term| term.layout().width()).sum::<usize>(),
        }
    }

    fn depth(&self) -> usize {
        match self {
            Type::Sequence(_, item) => 1 + item.depth(),
            Type::Tuple(fields) => 1 + fields.iter().map(Type::depth).max().unwrap_or(0),
            Type::Position(terms) => terms.iter().map(|term| term.arguments.depth()).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// The type, or `Boxed` if it is past the limits that make widening end.
    pub fn bounded(self) -> Type {
        if self.width() > MAX_WIDTH || self.depth() > MAX_DEPTH + 1 { Type::Boxed } else { self }
    }

    /// Whether the words alone, compared in order, decide equality and order.
    pub fn is_flat(&self) -> bool {
        match self {
            Type::Int | Type::Bool | Type::Never => true,
            Type::Tuple(fields) => fields.iter().all(Type::is_flat),
            _ => false,
        }
    }

    pub fn holds_addresses(&self) -> bool {
        match self {
            Type::Sequence(..) | Type::Boxed => true,
            Type::Tuple(fields) => fields.iter().any(Type::holds_addresses),
            Type::Position(terms) => terms.iter().any(|term| term.layout().holds_addresses()),
            _ => false,
        }
    }

    pub fn has_boxes(&self) -> bool {
        match self {
            Type::Boxed => true,
            Type::Sequence(_, item) => item.has_boxes(),
            _ => self.fields().iter().any(Type::has_boxes),
        }
    }

    /// Whether some part is known only to be empty.
    pub fn is_vague(&self) -> bool {
        match self {
            Type::Never => true,
            Type::Sequence(_, item) => item.is_vague(),
            _ => self.fields().iter().any(Type::is_vague),
        }
    }

    /// The type for this one in a table's key, where equal values must have equal words.
    pub fn as_key(&self) -> Type {
        match self {
            Type::Position(_) | Type::Range(_) => Type::Boxed,
            Type::Sequence(kind, item) => Type::Sequence(*kind, Rc::new(item.as_key())),
            Type::Tuple(fields) => Type::Tuple(fields.iter().map(Type::as_key).collect()),
            other => other.clone(),
        }
    }

    /// A type that holds the values of both. An integer beside a position is taken to be `0`.
    pub fn join(&self, other: &Type) -> Type {
        match (self, other) {
            _ if self == other => self.clone(),
            (Type::Never, known) | (known, Type::Never) => known.clone(),
            (Type::Sequence(kind, a), Type::Sequence(same, b)) if kind == same => {
                Type::Sequence(*kind, Rc::new(a.join(b)))
            }
            (Type::Board, set @ Type::Sequence(Sequence::Set, item))
            | (set @ Type::Sequence(Sequence::Set, item), Type::Board) => {
                if **item == Type::Never {
                    Type::Board
                } else {
                    Type::cells().join(set)
                }
            }
            (Type::Tuple(a), Type::Tuple(b)) if a.len() == b.len() => {
                Type::Tuple(a.iter().zip(b.iter()).map(|(a, b)| a.join(b)).collect())
            }
            (Type::Position(terms), Type::Int) | (Type::Int, Type::Position(terms)) => Type::sum_of(terms.iter()),
            (Type::Position(a), Type::Position(b)) => Type::sum_of(a.iter().chain(b.iter())),
            _ => Type::Boxed,
        }
        .bounded()
    }

    /// The type of any sum of such terms: a list, if they are of one game.
    pub fn sum_of<'a>(mut terms: impl Iterator<Item = &'a Term>) -> Type {
        let Some(first) = terms.next() else { return Type::Position([].into()) };
        let joined = terms.try_fold(first.arguments.clone(), |all, term| {
            (term.game == first.game).then(|| all.join(&term.arguments))
        });
        match joined {
            Some(arguments @ Type::Tuple(_)) => {
                Type::Position([Term { game: first.game, arguments, many: true }].into())
            }
            _ => Type::Boxed,
        }
    }
}

impl End {
    pub fn of(closed: bool, inclusive: bool) -> End {
        match (closed, inclusive) {
            (false, _) => End::Open,
            (true, true) => End::Included,
            (true, false) => End::Excluded,
        }
    }
}

/// Each type with its own stretch of the words.
pub(super) fn split<'a, W>(types: &'a [Type], mut words: &'a [W]) -> impl Iterator<Item = (&'a Type, &'a [W])> {
    types.iter().map(move |ty| {
        let (inner, rest) = words.split_at(ty.width());
        words = rest;
        (ty, inner)
    })
}
