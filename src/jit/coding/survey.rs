//! Watches the first keys of a table for what all of them have in common.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Coding, MOST_ITEMS, Order, Shape, WIDEST_SPAN, row_type};
use crate::jit::runtime::memory::Laid;
use crate::jit::types::Type;

/// After so many keys, only one in so many is read.
const ALL_READ: usize = 1024;
const SAMPLED: usize = 13;

pub(in crate::jit) struct Survey {
    pub keys: usize,
    /// The count of work at the first key.
    pub started: Option<u64>,
    /// For each argument. `None` for one that is a few words already.
    fields: Vec<Option<Field>>,
}

#[derive(Default)]
struct Field {
    shape: Option<Shape>,
    items: BTreeSet<i64>,
    has_risen: bool,
    has_fallen: bool,
}

impl Survey {
    /// `None` unless codes could make keys of these types bare.
    pub fn new(types: &[Type]) -> Option<Self> {
        let field = |ty: &Type| if ty.is_bare() { Some(None) } else { row_type(ty).map(|_| Some(Field::default())) };
        let fields: Vec<Option<Field>> = types.iter().map(field).collect::<Option<_>>()?;
        fields.iter().any(Option::is_some).then_some(Self { keys: 0, started: None, fields })
    }

    /// False once the keys are known to have no coding.
    pub fn note(&mut self, key: Laid) -> bool {
        self.keys += 1;
        if self.keys > ALL_READ && !self.keys.is_multiple_of(SAMPLED) {
            return true;
        }
        self.fields
            .iter_mut()
            .zip(key.fields())
            .all(|(field, value)| field.as_mut().is_none_or(|field| field.note(value)))
    }

    /// The same types, with codes for the sequences.
    pub fn coded(self, types: &[Type]) -> Option<Vec<Type>> {
        let coded = |(field, ty): (Option<Field>, &Type)| match field {
            Some(field) => field.coding(ty).map(|coding| Type::Coded(Rc::new(coding))),
            None => Some(ty.clone()),
        };
        self.fields.into_iter().zip(types).map(coded).collect()
    }
}

impl Field {
    fn note(&mut self, value: Laid) -> bool {
        let rows = (row_type(value.ty()) != Some(value.ty())).then(|| value.items().len());
        value.rows().all(|row| {
            let shape = Shape { rows, length: row.len() };
            if *self.shape.get_or_insert(shape) != shape || !(1..=MOST_ITEMS).contains(&shape.items()) {
                return false;
            }
            self.has_risen |= row.windows(2).any(|pair| pair[0] < pair[1]);
            self.has_fallen |= row.windows(2).any(|pair| pair[0] > pair[1]);
            self.items.extend(row);
            self.items.len() <= WIDEST_SPAN
        })
    }

    fn coding(self, ty: &Type) -> Option<Coding> {
        let shape = self.shape?;
        let least = *self.items.first()?;
        let most = *self.items.last()?;
        if least.unsigned_abs() >> 32 != 0 || most.abs_diff(least) >= WIDEST_SPAN as u64 {
            return None;
        }
        let numbers = Type::list(Type::Int);
        if *ty == numbers && self.has_risen != self.has_fallen {
            let order = if self.has_risen { Order::Rising } else { Order::Falling };
            let coding = Coding::by_rank(shape.length, order, least.min(0));
            return (most - coding.least < coding.span as i64).then_some(coding);
        }
        // A number between two others is likely to come too, but a letter is not.
        let alphabet =
            if row_type(ty) == Some(&numbers) { (least..=most).collect() } else { self.items.into_iter().collect() };
        Coding::by_digits(ty.clone(), shape, alphabet)
    }
}
