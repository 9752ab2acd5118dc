//! Combinations, subsets and partitions, each made on demand.

use super::{Builtin, Gives, Host, Id, Producer};
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, STOP};
use crate::value::{List, Value};

pub(super) const ALL: &[Builtin] = &[
    Builtin::new(
        (Id::Combinations, "combinations"),
        Gives::Any,
        &["[xs]", "k"],
        "Every way to choose `k` of the items, each a list in the items' order.",
        ("combinations(1..3, 2)", "[[1, 2], [1, 3], [2, 3]]"),
        |host, args| Ok(choices(host.items(&args[0])?, args[1].count()?..=args[1].count()?)),
    ),
    Builtin::new(
        (Id::Subsets, "subsets"),
        Gives::Any,
        &["[xs]"],
        "Every way to choose some of the items, each a list, the shorter first.",
        ("subsets([1, 2])", "[[], [1], [2], [1, 2]]"),
        |host, args| host.items(&args[0]).map(|items| choices(items.clone(), 0..=items.len())),
    ),
    Builtin::new(
        (Id::Partitions, "partitions"),
        Gives::Any,
        &["n"],
        "Every way to write `n` as a sum of positive parts, each a descending list.",
        ("partitions(3)", "[[3], [2, 1], [1, 1, 1]]"),
        |_, args| {
            let total = i64::try_from(args[0].count()?).map_err(|_| args[0].is_not("an integer below 2 ** 63"))?;
            Ok(Value::lazy(Producer(Box::new(move |host, visit| partitions(host, total, visit)))))
        },
    ),
];

fn choices(items: std::rc::Rc<List>, sizes: std::ops::RangeInclusive<usize>) -> Value {
    Value::lazy(Producer(Box::new(move |host, visit| {
        for size in sizes.clone().filter(|size| *size <= items.len()) {
            let mut chosen: Vec<i64> = (0..size as i64).collect();
            loop {
                host.budget().step()?;
                if visit(Value::list(chosen.iter().map(|index| items.at(*index as usize))))?.is_break() {
                    return STOP;
                }
                if !next_combination(&mut chosen, items.len()) {
                    break;
                }
            }
        }
        GO_ON
    })))
}

/// Steps ascending indices below `limit` on to the next combination. False after the last.
#[inline]
pub(crate) fn next_combination(chosen: &mut [i64], limit: usize) -> bool {
    let size = chosen.len();
    let Some(place) = (0..size).rfind(|place| (chosen[*place] as usize) < limit - size + place) else { return false };
    let first = chosen[place] + 1;
    chosen[place..].iter_mut().zip(first..).for_each(|(slot, index)| *slot = index);
    true
}

fn partitions(host: &dyn Host, total: i64, visit: &mut dyn FnMut(Value) -> Result<Flow>) -> Result<Flow> {
    let mut parts = Vec::new();
    let mut left = total;
    let mut largest = total;
    loop {
        while left > 0 {
            parts.push(left.min(largest));
            left -= left.min(largest);
        }
        host.budget().step()?;
        if visit(List::from(parts.clone()).into())?.is_break() {
            return STOP;
        }
        let Some(place) = parts.iter().rposition(|part| *part > 1) else { return GO_ON };
        largest = parts[place] - 1;
        left = parts.drain(place..).sum();
    }
}
