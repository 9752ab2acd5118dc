//! Equality, order and hashing.
//!
//! `Ord` is total, for tables and sorting. The user's comparisons go through `compare`, which refuses mixed kinds.

use std::cell::Cell;
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use foldhash::quality::FixedState;

use super::{Atom, List, Position, Shape, Value, descend};
use crate::diagnostic::{Diagnostic, Result};

/// The first two values of different kinds that a comparison met.
struct Mismatch(Value, Value);

impl Value {
    /// The order of two values of one kind. `none` compares with anything, and comes first.
    #[inline]
    pub fn compare(&self, other: &Value) -> Result<Ordering> {
        order(self, other).map_err(|Mismatch(left, right)| {
            let error = Diagnostic::error(format!("cannot compare {} with {}", left.described(), right.described()));
            error.help(match (&left, &right) {
                (Value::Bool(_), _) | (_, Value::Bool(_)) => "`int(b)` turns a boolean into 0 or 1",
                (Value::Position(_), _) | (_, Value::Position(_)) => "`sg(p)` gives a position's value",
                (Value::Text(_), _) | (_, Value::Text(_)) => "`str(x)` and `int(s)` convert between the two",
                _ => "only values of one kind compare; `list(xs)` turns a range, a set or a tuple into a list",
            })
        })
    }

    fn rank(&self) -> u8 {
        match self {
            Value::None => 0,
            Value::Bool(_) => 1,
            Value::Int(_) | Value::Big(_) => 2,
            Value::Position(_) => 3,
            Value::Text(_) => 4,
            Value::List(_) => 5,
            Value::Tuple(_) => 6,
            Value::Set(_) => 7,
            Value::Range(_) => 8,
            Value::Record(_) => 9,
            Value::View(_) => 10,
            Value::Lazy(_) => 11,
        }
    }
}

fn order(left: &Value, right: &Value) -> Result<Ordering, Mismatch> {
    use Value::*;
    Ok(match (left, right) {
        (Int(a), Int(b)) => a.cmp(b),
        (Big(a), Big(b)) => a.cmp(b),
        (Big(a), Int(b)) => a.as_ref().cmp(&(*b).into()),
        (Int(_), Big(_)) => order(right, left)?.reverse(),
        (Bool(a), Bool(b)) => a.cmp(b),
        (Text(a), Text(b)) => a.as_str().cmp(b.as_str()),
        (List(a), List(b)) | (Tuple(a), Tuple(b)) | (Set(a), Set(b)) => match (a.integers(), b.integers()) {
            _ if Rc::ptr_eq(a, b) => Ordering::Equal,
            (Some(a), Some(b)) => a.cmp(b),
            _ => lexicographic(a.iter(), b.iter())?,
        },
        (View(a), View(b)) => a.to_string().cmp(&b.to_string()),
        (Range(a), Range(b)) => a.key().cmp(&b.key()),
        (Record(a), Record(b)) => lexicographic(entries(a), entries(b))?,
        (Position(a), Position(b)) => a.cmp(b),
        (None, _) | (_, None) | (Int(0), Position(_)) | (Position(_), Int(0)) => left.rank().cmp(&right.rank()),
        _ => return Err(Mismatch(left.clone(), right.clone())),
    })
}

/// Names and values in turn, by name.
fn entries(record: &super::Record) -> impl ExactSizeIterator<Item = Value> {
    let mut fields: Vec<(&Rc<str>, &Value)> = record.iter().collect();
    fields.sort_by_key(|(name, _)| *name);
    fields
        .into_iter()
        .flat_map(|(name, value)| [Value::from(&**name), value.clone()])
        .collect::<Vec<Value>>()
        .into_iter()
}

fn lexicographic(
    left: impl ExactSizeIterator<Item = Value>,
    right: impl ExactSizeIterator<Item = Value>,
) -> Result<Ordering, Mismatch> {
    let by_length = left.len().cmp(&right.len());
    descend(|| {
        let mut orders = left.zip(right).map(|(a, b)| order(&a, &b));
        orders.find(|order| !matches!(order, Ok(Ordering::Equal))).unwrap_or(Ok(by_length))
    })
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        order(self, other).unwrap_or_else(|Mismatch(left, right)| left.rank().cmp(&right.rank()))
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a == b,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::None | Value::Lazy(_) | Value::View(_) => state.write_u8(0),
            Value::Bool(truth) => truth.hash(state),
            Value::Int(small) => small.hash(state),
            Value::Big(big) => big.hash(state),
            Value::Text(text) => text.as_str().hash(state),
            Value::List(list) | Value::Tuple(list) | Value::Set(list) => state.write_u64(list.digest()),
            Value::Range(range) => range.key().hash(state),
            Value::Record(record) => descend(|| entries(record).for_each(|entry| entry.hash(state))),
            Value::Position(position) => position.hash(state),
        }
    }
}

/// A hash that is computed once.
fn cached(cache: &Cell<u64>, feed: impl FnOnce(&mut foldhash::quality::FoldHasher)) -> u64 {
    if cache.get() == 0 {
        let mut hasher = FixedState::default().build_hasher();
        descend(|| feed(&mut hasher));
        cache.set(hasher.finish().max(1));
    }
    cache.get()
}

impl List {
    fn digest(&self) -> u64 {
        cached(&self.hash, |hasher| self.iter().for_each(|item| item.hash(hasher)))
    }
}

impl Position {
    fn digest(&self) -> u64 {
        cached(&self.0.hash, |hasher| match self.shape() {
            Shape::Atom(atom) | Shape::Missing(atom) => {
                atom.game.id.hash(hasher);
                atom.arguments.iter().for_each(|argument| argument.hash(hasher));
            }
            Shape::Sum(_) => {
                hasher.write_u64(self.parts().iter().fold(0, |total, part| part.digest().wrapping_add(total)))
            }
            Shape::Misere(inner) => (true, inner).hash(hasher),
            Shape::Every(games) => games.hash(hasher),
        })
    }

    fn rank(&self) -> u8 {
        match self.shape() {
            Shape::Sum(_) if self.is_zero() => 0,
            Shape::Atom(_) => 1,
            Shape::Sum(_) => 2,
            Shape::Every(_) => 3,
            Shape::Misere(_) => 4,
            Shape::Missing(_) => 5,
        }
    }
}

fn order_atoms(a: &Atom, b: &Atom) -> Ordering {
    if a.game.id == b.game.id {
        a.arguments.cmp(&b.arguments)
    } else {
        (&a.game.name, a.game.id).cmp(&(&b.game.name, b.game.id))
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        descend(|| match (self.shape(), other.shape()) {
            (Shape::Atom(a), Shape::Atom(b)) | (Shape::Missing(a), Shape::Missing(b)) => order_atoms(a, b),
            (Shape::Sum(a), Shape::Sum(b)) => a.ascending().cmp(b.ascending()),
            (Shape::Misere(a), Shape::Misere(b)) => a.cmp(b),
            (Shape::Every(a), Shape::Every(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        })
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest());
    }
}
