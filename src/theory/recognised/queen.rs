//! Recognises Wythoff's moves: any distance along a row, a column or the diagonal, as far as 0.

use crate::analysis::form::{Affine, Family, Form, Guard};

const DIRECTIONS: [[i128; 2]; 3] = [[1, 0], [0, 1], [1, 1]];
const COUNTER: usize = 2;

/// Every family's moves are among Wythoff's, and for each direction some family has them all.
pub(super) fn is_wythoff(form: &Form) -> bool {
    if form.arguments != 2 {
        return false;
    }
    let lines: Option<Vec<([i128; 2], bool)>> = form.families.iter().map(line).collect();
    lines.is_some_and(|lines| DIRECTIONS.iter().all(|direction| lines.contains(&(*direction, true))))
}

/// The family's direction, and whether it has every move in that direction.
fn line(family: &Family) -> Option<([i128; 2], bool)> {
    let [arguments] = &family.parts[..] else { return None };
    let taken = [0, 1].map(|axis| Affine::symbol(axis).plus(-1, arguments.get(axis)?));
    let distance = taken
        .into_iter()
        .flatten()
        .find(|taken| *taken != Affine::default())
        .filter(|taken| taken.slopes[COUNTER].abs() == 1)?;
    let times = |step: i128| Affine::default().plus(step, &distance);
    let direction = DIRECTIONS.into_iter().find(|direction| direction.map(times) == taken)?;
    // Write each guard by what is left of each heap, and by the distance less 1. Wythoff's moves are exactly the ways
    // to make those three at least 0.
    let sign = distance.slopes[COUNTER];
    let counter = Affine::default()
        .plus(sign, &Affine::symbol(COUNTER).plus(-1, &distance.substituting(COUNTER, &Affine::default())?)?)?;
    let rewritten = |affine: &Affine| {
        let mut affine = affine.substituting(COUNTER, &counter)?;
        for (axis, step) in direction.into_iter().enumerate() {
            affine = affine.substituting(axis, &Affine::symbol(axis).plus(step, &Affine::symbol(COUNTER))?)?;
        }
        affine.substituting(COUNTER, &Affine::symbol(COUNTER).plus(1, &Affine::number(1))?)
    };
    let guards: Vec<Guard> = family.guards.iter().map(|guard| guard.map(rewritten)).collect::<Option<_>>()?;
    let demands = |symbol: usize| guards.contains(&Guard::NotNegative(Affine::symbol(symbol)));
    let always_holds = |guard: &Guard| matches!(guard, Guard::NotNegative(affine) if affine.constant >= 0 && affine.slopes.iter().all(|slope| *slope >= 0));
    (demands(COUNTER) && (0..2).all(|axis| direction[axis] == 0 || demands(axis)))
        .then(|| (direction, guards.iter().all(always_holds)))
}
