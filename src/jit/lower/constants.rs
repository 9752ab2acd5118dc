//! Values that are known while compiling: laid out once, and computed ahead by the interpreter where that is cheap.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use hashbrown::HashMap;

use super::{Lowering, Typed};
use crate::analysis::constants::{self, NotConstant};
use crate::check::tree::Expr;
use crate::jit::bounds::Bounds;
use crate::jit::ir::Word;
use crate::jit::runtime::convert::{Words, flatten};
use crate::jit::runtime::memory::Heap;
use crate::jit::types::Type;
use crate::value::Value;

/// Steps that the interpreter may spend on one constant, which the code may never reach.
const FOLDING_ALLOWANCE: u64 = 100_000;

/// The layouts of constant lists, by address. A table that grows is compiled again, and its graph need not be copied again.
#[derive(Default)]
pub(in crate::jit) struct Constants(RefCell<HashMap<usize, Weak<Laid>>>);

/// A value with its words.
struct Laid {
    value: Value,
    ty: Type,
    words: Words,
    items: Bounds,
    _storage: Storage,
}

#[derive(Default)]
struct Storage(RefCell<Vec<Vec<i64>>>, RefCell<Vec<Rc<Value>>>);

impl Heap for Storage {
    fn allocate(&self, words: usize) -> Option<i64> {
        let mut blocks = self.0.borrow_mut();
        if blocks.last().is_none_or(|block| block.capacity() - block.len() < words) {
            let usual = 8 << blocks.len().min(16);
            blocks.push(Vec::with_capacity(words.max(usual)));
        }
        let block = blocks.last_mut()?;
        block.resize(block.len() + words, 0);
        Some(block.as_mut_ptr() as i64 + 8 * (block.len() - words) as i64)
    }

    fn keep(&self, value: Value) -> Option<i64> {
        self.1.borrow_mut().push(Rc::new(value));
        self.1.borrow().last().map(|kept| Rc::as_ptr(kept) as i64)
    }
}

impl Constants {
    fn lay_out(&self, value: Value) -> Rc<Laid> {
        let address = match &value {
            Value::List(items) => Some(Rc::as_ptr(items) as usize),
            _ => None,
        };
        if let Some(known) = address.and_then(|address| self.0.borrow().get(&address)?.upgrade()) {
            return known;
        }
        let (ty, storage, mut words) = (Type::of(&value), Storage::default(), Words::new());
        flatten(&value, &ty, &storage, &mut words).expect("a value has its own type, and this heap has no end");
        let items = integers_in(&value, &ty).unwrap_or(Bounds::ANY);
        let laid = Rc::new(Laid { value, ty, words, items, _storage: storage });
        self.0.borrow_mut().extend(address.map(|address| (address, Rc::downgrade(&laid))));
        laid
    }
}

fn integers_in(value: &Value, ty: &Type) -> Option<Bounds> {
    match (value, ty) {
        (Value::Int(number), _) => Some(Bounds::new(*number, *number)),
        (Value::List(items) | Value::Set(items), Type::Sequence(_, item)) => match items.values() {
            Some(values) => values.iter().filter_map(|own| integers_in(own, item)).reduce(Bounds::join),
            None => items.integers()?.iter().map(|number| Bounds::new(*number, *number)).reduce(Bounds::join),
        },
        (Value::Tuple(items), Type::Tuple(fields)) => {
            items.iter().zip(fields.iter()).filter_map(|(own, field)| integers_in(&own, field)).reduce(Bounds::join)
        }
        (Value::Text(_) | Value::Range(_), _) => Some(Bounds::ANY),
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn constant(&mut self, value: Value) -> Typed {
        let value = match value {
            Value::Int(number) => return Typed::int(number),
            Value::Lazy(ref lazy) if let Some(items) = lazy.items.get() => Value::List(Rc::clone(items)),
            other => other,
        };
        let laid = self.jit.state.constants.lay_out(value);
        self.kept.push(laid.clone());
        let constant = Some(laid.value.clone()).filter(|value| !matches!(value, Value::Lazy(_)));
        Typed {
            constant,
            items: laid.items,
            ..Typed::new(laid.ty.clone(), laid.words.iter().copied().map(Word::Constant))
        }
    }

    /// The expression's value, if it depends on constants alone and the interpreter finds it quickly.
    pub(super) fn fold(&mut self, expr: &Expr) -> Option<Typed> {
        let address = std::ptr::from_ref(expr) as usize;
        if self.assumptions.unfoldable.contains(&address) {
            return None;
        }
        let budget = self.jit.budget();
        let evaluate =
            || Ok(constants::evaluate(self.jit.searcher.interpreter, expr, |variable| self.known_value(variable)));
        match budget.unpaused(|| budget.within(FOLDING_ALLOWANCE, evaluate)) {
            Ok(Some(Ok(value))) => Some(self.constant(value)),
            Ok(Some(Err(NotConstant::Varies))) => None,
            _ => {
                self.assumptions.unfoldable.insert(address);
                None
            }
        }
    }
}
