//! Constant grids and long constant lists, read from a copy with items as narrow as they allow and no header for a row.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Lesson, Lowered, Lowering, Stop, Typed};
use crate::budget::Budget;
use crate::check::tree::{Expr, ExprKind};
use crate::jit::ir::{Bounds, Op, Test, Word};
use crate::jit::types::Type;
use crate::value::Value;

/// Shared rows can make a grid far larger than the memory that it takes.
const MOST_IN_A_GRID: usize = 1 << 24;

/// The length along each axis.
type Shape = SmallVec<[usize; 3]>;

/// A constant, which this keeps at its address, and its copy if it can have one.
pub(super) struct Packing {
    _value: Value,
    packed: Option<Packed>,
}

struct Packed {
    bytes: Vec<u8>,
    width: usize,
    /// What is added to each stored number.
    bias: i64,
    ty: Type,
    bounds: Bounds,
}

/// Going by the first item at each level, with the type of the innermost.
fn shape_of(value: &Value) -> Option<(Shape, Type)> {
    let mut shape = Shape::new();
    let mut inner = value.clone();
    while shape.len() <= shape.inline_size() {
        inner = match &inner {
            Value::List(items) if !items.is_empty() => {
                shape.push(items.len());
                items.at(0)
            }
            Value::Text(text) => return Some((shape.into_iter().chain([text.len()]).collect(), Type::Char)),
            Value::Int(_) => return Some((shape, Type::Int)),
            Value::Bool(_) => return Some((shape, Type::Bool)),
            _ => return None,
        };
    }
    None
}

/// `None` unless the value has that shape and such items throughout.
fn each_number(value: &Value, shape: &[usize], ty: &Type, visit: &mut impl FnMut(i64)) -> Option<()> {
    match (value, shape, ty) {
        (Value::Int(number), [], Type::Int) => visit(*number),
        (Value::Bool(truth), [], Type::Bool) => visit(i64::from(*truth)),
        (Value::Text(text), [length], Type::Char) if text.len() == *length => {
            text.as_str().chars().for_each(|character| visit(character as i64))
        }
        (Value::List(items), [length, inner @ ..], _) if items.len() == *length => match items.values() {
            Some(values) => values.iter().try_for_each(|item| each_number(item, inner, ty, visit))?,
            None if inner.is_empty() && *ty == Type::Int => items.integers()?.iter().copied().for_each(visit),
            None => return None,
        },
        _ => return None,
    }
    Some(())
}

impl Packed {
    fn of(value: &Value, shape: &[usize], ty: Type, budget: &Budget) -> Option<Self> {
        let mut bounds = Bounds::new(i64::MAX, i64::MIN);
        each_number(value, shape, &ty, &mut |number| bounds = bounds.join(Bounds::new(number, number)))?;
        let width_of = |largest: u64| [1, 2, 4].into_iter().find(|width| largest >> (8 * width) == 0).unwrap_or(8);
        let width = width_of(bounds.high.abs_diff(bounds.low));
        let bias =
            if width == 8 || (bounds.low >= 0 && width_of(bounds.high as u64) == width) { 0 } else { bounds.low };
        let count: usize = shape.iter().product();
        if count == 0 || (width == 8 && shape.len() == 1) {
            return None;
        }

        budget.reserve(count, width).ok()?;
        let mut bytes = Vec::with_capacity(count * width);
        each_number(value, shape, &ty, &mut |number| match width {
            1 => bytes.push((number - bias) as u8),
            2 => bytes.extend(((number - bias) as u16).to_ne_bytes()),
            4 => bytes.extend(((number - bias) as u32).to_ne_bytes()),
            _ => bytes.extend(number.to_ne_bytes()),
        })?;
        Some(Self { bytes, width, bias, ty, bounds })
    }
}

impl Lowering<'_> {
    /// `container[index]`, if that is a number, a truth or a letter of such a constant.
    pub(super) fn packed_item(&mut self, mut container: &Expr, index: &Expr) -> Lowered<Option<Typed>> {
        let mut indices = vec![index];
        while let ExprKind::Index(outer, index) = &container.kind {
            indices.insert(0, index);
            container = outer;
        }
        let ExprKind::Variable(variable) = container.kind else { return Ok(None) };
        let Some(value) = self.known_value(variable) else { return Ok(None) };
        let is_worthwhile = |(shape, _): &(Shape, Type)| match shape[..] {
            _ if shape.len() != indices.len() => false,
            [length] => length >= self.jit.searcher.thresholds.packed_items,
            _ => shape.iter().fold(1, |count, length| length.saturating_mul(count)) <= MOST_IN_A_GRID,
        };
        let Some((shape, ty)) = shape_of(&value).filter(is_worthwhile) else { return Ok(None) };

        let pack = || Packing { packed: Packed::of(&value, &shape, ty, self.jit.budget()), _value: value.clone() };
        let packing = self.jit.state.constants.packing(&value, pack);
        self.assumptions.constants.push(packing.clone());
        self.kept.push(Rc::<Packing>::clone(&packing));
        let Some(packed) = &packing.packed else { return Ok(None) };
        self.attempt_once(Lesson::NotPacked, index, |this| this.read_packed(packed, &shape, &indices))
    }

    fn read_packed(&mut self, packed: &Packed, shape: &[usize], indices: &[&Expr]) -> Lowered<Typed> {
        let mut address = Word::address(packed.bytes.as_ptr());
        let mut step = packed.bytes.len();
        for (index, length) in indices.iter().zip(shape) {
            let index = self.transiently(|this| this.present_value(index))?;
            if index.ty != Type::Int {
                return Err(Stop::Unsupported("this may be a slice"));
            }
            self.guard(Test::Below, index.words[0], *length as i64);
            step /= length;
            let offset = self.code.op(Op::Multiply, index.words[0], step as i64);
            address = self.code.op(Op::Add, address, offset);
        }
        let Packed { bias, bounds, .. } = *packed;
        let stored = self.code.load(packed.width, address, 0, Bounds::new(bounds.low - bias, bounds.high - bias));
        Ok(Typed::new(packed.ty.clone(), [self.code.op(Op::Add, stored, bias)]))
    }
}
