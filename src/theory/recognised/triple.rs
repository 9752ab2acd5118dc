//! Recognises a family that splits a heap in three, in every way.

use crate::analysis::form::{Affine, Family, Guard};
use crate::kernels::splits::Triple;

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// The family has two counters.
pub(super) fn triple(family: &Family) -> Option<Triple> {
    let [a, b, c] = family.parts.iter().map(|part| part[0]).collect::<Vec<Affine>>()[..] else { return None };
    let total = a.plus(1, &b)?.plus(1, &c)?;
    let take = (total.slopes[..3] == [1, 0, 0]).then_some(-total.constant)?;
    let guards: Vec<Affine> = family.guards.iter().map(|guard| by_parts(guard, take, &a, &b)).collect::<Option<_>>()?;

    // What the guards demand of each part: by itself, or by not being less than another.
    let mut least = [i128::MIN; 3];
    for _ in 0..3 {
        for guard in &guards {
            let with = |slope: i128| (0..3).filter(move |part| guard.slopes[*part] == slope);
            match (with(1).collect::<Vec<usize>>().as_slice(), with(-1).next(), with(0).count()) {
                ([part], None, 2) => least[*part] = least[*part].max(-guard.constant),
                ([part], Some(other), 1) if guard.constant <= 0 => least[*part] = least[*part].max(least[other]),
                _ => {}
            }
        }
    }
    let least = least.into_iter().min().filter(|least| *least >= 0 && *least + take > 0)?;

    // The ascending triples are the least one, plus any number of (1, 1, 1), (0, 1, 1) and (0, 0, 1).
    let allows_all = |order: &[usize; 3], guard: &Affine| {
        let slope_from = |first: usize| order[first..].iter().map(|part| guard.slopes[*part]).sum::<i128>();
        (0..3).all(|first| slope_from(first) >= 0) && slope_from(0) * least + guard.constant >= 0
    };
    ORDERS.iter().find(|order| guards.iter().all(|guard| allows_all(order, guard)))?;
    Some(Triple { take: take.try_into().ok()?, least: least.try_into().ok()? })
}

/// The guard, with the three parts as its symbols in place of the heap and the counters.
fn by_parts(guard: &Guard, take: i128, a: &Affine, b: &Affine) -> Option<Affine> {
    let Guard::NotNegative(guard) = guard else { return None };
    let mixed = |terms: &[(i128, Affine)]| {
        terms.iter().try_fold(Affine::default(), |sum, (times, term)| sum.plus(*times, term))
    };
    let [x, y, z] = [0, 1, 2].map(Affine::symbol);
    let heap = mixed(&[(1, x), (1, y), (1, z), (take, Affine::number(1))])?;
    // What the counters add to a part. The two parts fix the counters if this matrix has an integer inverse.
    let added =
        |size: Affine, part: &Affine| mixed(&[(1, size), (-part.slopes[0], heap), (-part.constant, Affine::number(1))]);
    let to_a = added(x, a)?;
    let to_b = added(y, b)?;
    let sign = Some(a.slopes[1] * b.slopes[2] - a.slopes[2] * b.slopes[1]).filter(|sign| sign.abs() == 1)?;
    let first = mixed(&[(sign * b.slopes[2], to_a), (-sign * a.slopes[2], to_b)])?;
    let second = mixed(&[(sign * a.slopes[1], to_b), (-sign * b.slopes[1], to_a)])?;
    let [by_heap, by_first, by_second, _] = guard.slopes;
    mixed(&[(by_heap, heap), (by_first, first), (by_second, second), (guard.constant, Affine::number(1))])
}
