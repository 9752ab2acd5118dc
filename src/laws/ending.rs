//! Proves that play ends, with measures that fall in lexicographic order (Alias, Darte, Feautrier and Gonnord).

use dashu_int::IBig;
use indexmap::IndexSet;

use super::proof::Relations;
use super::read::Rule;
use crate::automata::{Automaton, Compiler, Formula, Linear, Space, Var};
use crate::diagnostic::{Diagnostic, Result};

/// At each move, the first of these that changes for a part falls: its stage, the measures, and its rank.
pub(super) struct Ending {
    /// For each kind. Play never comes back to a stage that it has left.
    pub stages: Vec<usize>,
    pub measures: Vec<Gauge>,
    pub ranks: Vec<usize>,
}

/// A measure of a position's slots.
pub(super) enum Gauge {
    Weighed(Vec<i64>),
    /// The largest less the smallest.
    Spread,
}

impl Gauge {
    pub fn at(&self, point: &[u32]) -> i64 {
        match self {
            Gauge::Weighed(weights) => weights.iter().zip(point).map(|(weight, slot)| weight * i64::from(*slot)).sum(),
            Gauge::Spread => point.iter().max().zip(point.iter().min()).map_or(0, |(high, low)| (high - low).into()),
        }
    }

    /// From so many slots to these variables: that it does not rise, and that it then falls from above a floor.
    pub fn change(&self, slots: usize, part: &[Var]) -> (Formula, Formula) {
        let before: Vec<Linear> = (0..slots as Var).map(Linear::of).collect();
        let after: Vec<Linear> = part.iter().copied().map(Linear::of).collect();
        let Gauge::Weighed(weights) = self else {
            let bounded = |is_within: &dyn Fn(&Linear, &Linear) -> Formula| {
                Formula::all(after.iter().map(|new| Formula::any(before.iter().map(|old| is_within(new, old)))))
            };
            let stays = bounded(&Formula::at_most).and(&bounded(&|new, old| Formula::at_most(old, new)));
            let falls = bounded(&Formula::less).or(&bounded(&|new, old| Formula::less(old, new)));
            return (stays.and(&(!after.is_empty()).into()), falls);
        };
        let [before, after] = [before, after].map(|numbers| {
            let terms = numbers.iter().zip(weights).map(|(number, weight)| number.times(&(*weight).into()));
            terms.fold(Linear::default(), |sum, term| &sum + &term)
        });
        let floor = if weights.iter().all(|weight| *weight <= 0) { -(IBig::ONE << FLOOR_BITS) } else { IBig::ZERO };
        let falls = Formula::less(&after, &before).and(&Formula::at_most(&Linear::number(floor), &before));
        (Formula::at_most(&after, &before), falls)
    }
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
        let obstacle = Diagnostic::limit("no measure was found that falls at every move, so play is not shown to end")
            .at(circling.span);
        let mut tries =
            candidates(width).map(|gauge| Ok(left_by(space, rules, &edges, &gauge)?.map(|left| (gauge, left))));
        let (gauge, left) = tries.find_map(Result::transpose).transpose()?.ok_or(obstacle)?;
        measures.push(gauge);
        edges = left;
    }
    Ok(Ending { ranks: heights(&edges), stages, measures })
}

/// What is left of the edges once the measure is taken. `None` if it rises on one, or removes nothing.
fn left_by<'a>(space: Space, rules: &[Rule], edges: &[Edge<'a>], gauge: &Gauge) -> Result<Option<Vec<Edge<'a>>>> {
    let mut compiler = Compiler::new(space, &[]);
    let mut left = Vec::new();
    let mut has_fallen = false;
    for edge in edges {
        let (stays, falls) = gauge.change(rules[edge.from].slots, edge.variables);
        if !space.without(&edge.relation, &*compiler.compile(&stays)?)?.is_empty() {
            return Ok(None);
        }
        let falls = compiler.compile(&falls)?;
        has_fallen |= !space.and(&edge.relation, &falls)?.is_empty();
        let relation = space.without(&edge.relation, &falls)?;
        left.extend((!relation.is_empty()).then_some(Edge { relation, ..*edge }));
    }
    Ok(has_fallen.then_some(left))
}

/// The likeliest first.
fn candidates(width: usize) -> impl Iterator<Item = Gauge> {
    let of = move |weight: &dyn Fn(usize) -> i64| (0..width).map(weight).collect::<Vec<i64>>();
    let stairs = [of(&|_| 1), of(&|slot| slot as i64 + 1), of(&|slot| (width - slot) as i64)];
    let singles = (0..width).map(move |one| of(&|slot| i64::from(slot == one)));
    let pairs =
        (0..width).flat_map(move |low| (0..=width).filter(move |high| *high != low).map(move |high| (low, high)));
    let gaps = pairs.map(move |(low, high)| of(&|slot| i64::from(slot == high) - i64::from(slot == low)));
    let radix: i64 = [1, 1, 6, 4, 3, 2, 2][width];
    let small = (1..radix.pow(width as u32)).map(move |code| of(&|slot| code / radix.pow(slot as u32) % radix));
    stairs.into_iter().chain(singles).chain(small).chain(gaps).map(Gauge::Weighed).chain([Gauge::Spread])
}
