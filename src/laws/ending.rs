//! Proves that play ends, with linear measures that fall in lexicographic order (Alias, Darte, Feautrier and Gonnord).

use dashu_int::IBig;
use indexmap::IndexSet;

use super::proof::Relations;
use super::read::Rule;
use crate::automata::{Automaton, Linear, Space, Var};
use crate::diagnostic::{Diagnostic, Result};

/// At each move, the first of these that changes for a part falls: its stage, the measures, and its rank.
pub(super) struct Ending {
    /// For each kind. Play never comes back to a stage that it has left.
    pub stages: Vec<usize>,
    /// The weights of the slots. Where a measure is the one that falls, it has a floor.
    pub measures: Vec<Vec<i64>>,
    pub ranks: Vec<usize>,
}

/// The moves from one kind to one part of a move, for which nothing has been shown to fall yet.
struct Edge<'a> {
    from: usize,
    to: usize,
    variables: &'a [Var],
    relation: Automaton,
    span: crate::diagnostic::Span,
}

/// A measure that climbs counts only below this, which lets play climb to a constant.
const FLOOR_BITS: usize = 70;

/// The kinds that the edges lead to from this one, itself first.
pub(super) fn reach(from: usize, edges: &[(usize, usize)]) -> IndexSet<usize> {
    let mut reached = IndexSet::from([from]);
    let mut done = 0;
    while let Some(kind) = reached.get_index(done).copied() {
        reached.extend(edges.iter().filter(|(from, _)| *from == kind).map(|(_, to)| *to));
        done += 1;
    }
    reached
}

pub(super) fn ending(space: Space, rules: &[Rule], relations: &Relations) -> Result<Ending> {
    let mut edges = Vec::new();
    for (from, (rule, relations)) in rules.iter().zip(&relations.moves).enumerate() {
        for (one, relation) in rule.moves.iter().zip(relations).filter(|(_, relation)| !relation.is_empty()) {
            let parts = one.parts.iter();
            edges.extend(parts.map(|(to, variables)| Edge {
                from,
                to: *to,
                variables,
                relation: relation.clone(),
                span: one.span,
            }));
        }
    }
    let pairs = |edges: &[Edge]| edges.iter().map(|edge| (edge.from, edge.to)).collect::<Vec<(usize, usize)>>();
    let heights =
        |edges: &[Edge]| (0..rules.len()).map(|kind| reach(kind, &pairs(edges)).len()).collect::<Vec<usize>>();
    let stages = heights(&edges);
    edges.retain(|edge| stages[edge.from] == stages[edge.to]);
    let width = edges.iter().map(|edge| rules[edge.from].slots).max().unwrap_or(0);
    let mut measures = Vec::new();
    while let Some(circling) = edges.iter().find(|edge| reach(edge.to, &pairs(&edges)).contains(&edge.from)) {
        let obstacle =
            Diagnostic::limit("no linear measure falls at every move, so play is not shown to end").at(circling.span);
        let mut tries =
            candidates(width).map(|weights| Ok(left_by(space, rules, &edges, &weights)?.map(|left| (weights, left))));
        let (weights, left) = tries.find_map(Result::transpose).transpose()?.ok_or(obstacle)?;
        measures.push(weights);
        edges = left;
    }
    Ok(Ending { ranks: heights(&edges), stages, measures })
}

/// What is left of the edges once the measure is taken. `None` if it rises on one, or removes nothing.
fn left_by<'a>(space: Space, rules: &[Rule], edges: &[Edge<'a>], weights: &[i64]) -> Result<Option<Vec<Edge<'a>>>> {
    let measure = |variables: &mut dyn Iterator<Item = Var>| {
        variables
            .zip(weights)
            .fold(Linear::default(), |sum, (variable, weight)| &sum + &Linear::of(variable).times(&(*weight).into()))
    };
    let mut left = Vec::new();
    let mut has_fallen = false;
    for edge in edges {
        let before = measure(&mut (0..rules[edge.from].slots as Var));
        let rise = &measure(&mut edge.variables.iter().copied()) - &before;
        if !space.without(&edge.relation, &space.linear(&rise, false)?)?.is_empty() {
            return Ok(None);
        }
        let floor = if weights.iter().all(|weight| *weight <= 0) { -(IBig::ONE << FLOOR_BITS) } else { IBig::ZERO };
        let is_above_floor = space.linear(&(&Linear::number(floor) - &before), false)?;
        let falls = space.and(&space.linear(&(&rise + &Linear::number(1)), false)?, &is_above_floor)?;
        has_fallen |= !space.and(&edge.relation, &falls)?.is_empty();
        let relation = space.without(&edge.relation, &falls)?;
        left.extend((!relation.is_empty()).then_some(Edge { relation, ..*edge }));
    }
    Ok(has_fallen.then_some(left))
}

/// The likeliest first.
fn candidates(width: usize) -> impl Iterator<Item = Vec<i64>> {
    let of = move |weight: &dyn Fn(usize) -> i64| (0..width).map(weight).collect::<Vec<i64>>();
    let stairs = [of(&|_| 1), of(&|slot| slot as i64 + 1), of(&|slot| (width - slot) as i64)];
    let singles = (0..width).map(move |one| of(&|slot| i64::from(slot == one)));
    let pairs =
        (0..width).flat_map(move |low| (0..=width).filter(move |high| *high != low).map(move |high| (low, high)));
    let gaps = pairs.map(move |(low, high)| of(&|slot| i64::from(slot == high) - i64::from(slot == low)));
    let radix: i64 = [1, 1, 6, 4, 3, 2, 2][width];
    let small = (1..radix.pow(width as u32)).map(move |code| of(&|slot| code / radix.pow(slot as u32) % radix));
    stairs.into_iter().chain(singles).chain(small).chain(gaps)
}
