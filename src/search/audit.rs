//! `--verify-same`: checking that the claims of `same` are true.

use hashbrown::HashMap;
use indexmap::IndexSet;

use super::Searcher;
use crate::diagnostic::{Diagnostic, Kind, Result, counted};
use crate::value::{Position, Shape, cut};

/// Dives from each position that is asked about, and the new positions that each may meet.
const DIVES: u64 = 24;
const POSITIONS_PER_DIVE: usize = 1500;
/// Past this many, each further position gets one dive.
const MANY_POSITIONS: usize = 400_000;
const STEPS_PER_SUM: u64 = 200_000;

/// A game tree, by number. Two positions have the same tree when their moves have the same set of trees.
type Tree = usize;

/// Checks claims against the rules as written, on the positions that are small enough to search whole.
#[derive(Default)]
pub(crate) struct Audit {
    /// `None` while it is being searched, and for good if it leads to a cycle.
    known: HashMap<Position, Option<Tree>>,
    trees: IndexSet<Vec<Tree>>,
    heights: Vec<usize>,
    sums: HashMap<(Tree, Tree), Tree>,
    pub checked: u64,
    /// The lowest and then shortest position with a false claim, and that claim.
    smallest: Option<((usize, usize), Position, Position)>,
    /// The positions whose claims are still to be checked, with their trees.
    unchecked: Vec<(Position, Tree)>,
    /// How many more positions this dive may meet.
    room: usize,
    seed: u64,
}

impl Audit {
    pub fn visit(&mut self, searcher: &Searcher, root: &Position) -> Result<()> {
        searcher.interpreter.budget.check_stack()?;
        let plain = Searcher { shortcuts: None, ..*searcher };
        let parts = match root.convention().0.shape() {
            Shape::Every(games) => return games.iter().try_for_each(|game| self.visit(searcher, game)),
            _ => root.convention().0.parts(),
        };
        let is_own = |part: &&Position| {
            part.atom().is_some_and(|atom| !plain.interpreter.program.game(atom.game.id).is_classic())
        };
        for part in parts.iter().filter(is_own) {
            for _ in 0..if self.known.len() < MANY_POSITIONS { DIVES } else { 1 } {
                (self.room, self.seed) = (POSITIONS_PER_DIVE, self.seed + 1);
                self.tree(&plain, part)?;
                self.room = POSITIONS_PER_DIVE;
                while !self.unchecked.is_empty() {
                    for (position, tree) in std::mem::take(&mut self.unchecked) {
                        self.check(&plain, &position, tree)?;
                    }
                }
            }
        }
        self.smallest.as_ref().map_or(Ok(()), |(_, own, claimed)| Err(self.refutation(&plain, own, claimed)?))
    }

    fn tree(&mut self, searcher: &Searcher, position: &Position) -> Result<Option<Tree>> {
        if let Shape::Sum(_) = position.shape() {
            let mut total = Some(self.number(Vec::new()));
            for part in position.parts() {
                let Some((total_so_far, own)) = total.zip(self.tree(searcher, part)?) else { return Ok(None) };
                total = searcher.interpreter.budget.within(STEPS_PER_SUM, || self.sum(searcher, total_so_far, own))?;
            }
            return Ok(total);
        }
        if let Some(known) = self.known.get(position).copied().or((self.room == 0).then_some(None)) {
            return Ok(known);
        }
        self.room -= 1;
        self.known.insert(position.clone(), None);
        let tree = self.search(searcher, position);
        match &tree {
            Ok(tree) if tree.is_some() || self.room > 0 => self.known.insert(position.clone(), *tree),
            _ => self.known.remove(position),
        };
        if let Ok(Some(tree)) = tree {
            self.unchecked.push((position.clone(), tree));
        }
        tree
    }

    fn search(&mut self, searcher: &Searcher, position: &Position) -> Result<Option<Tree>> {
        searcher.interpreter.budget.check_stack()?;
        let Some(mut successors) =
            searcher.interpreter.budget.within(STEPS_PER_SUM, || searcher.successors(position))?
        else {
            self.room = 0;
            return Ok(None);
        };
        // Each dive goes its own way, so that the small positions that it meets are others.
        let order = foldhash::quality::FixedState::with_seed(self.seed);
        successors.sort_by_cached_key(|next| std::hash::BuildHasher::hash_one(&order, next));
        let moves = successors.iter().map(|next| self.tree(searcher, next)).collect::<Result<Vec<Option<Tree>>>>()?;
        Ok(moves.into_iter().collect::<Option<Vec<Tree>>>().map(|moves| self.number(moves)))
    }

    fn check(&mut self, searcher: &Searcher, position: &Position, tree: Tree) -> Result<()> {
        let Some(claimed) = position.atom().map_or(Ok(None), |atom| searcher.interpreter.claimed(atom))? else {
            return Ok(());
        };
        let Some(theirs) = self.tree(searcher, &claimed)? else { return Ok(()) };
        self.checked += 1;
        let size = || (self.heights[tree], position.to_string().len());
        if theirs != tree && self.smallest.as_ref().is_none_or(|(smallest, ..)| size() < *smallest) {
            self.smallest = Some((size(), position.clone(), claimed));
        }
        Ok(())
    }

    fn number(&mut self, mut moves: Vec<Tree>) -> Tree {
        moves.sort_unstable();
        moves.dedup();
        let height = moves.iter().map(|next| self.heights[*next] + 1).max().unwrap_or(0);
        let (tree, is_new) = self.trees.insert_full(moves);
        self.heights.extend(is_new.then_some(height));
        tree
    }

    fn sum(&mut self, searcher: &Searcher, a: Tree, b: Tree) -> Result<Tree> {
        if let Some(known) = self.sums.get(&(a.min(b), a.max(b))).copied().or(self.trees[a].is_empty().then_some(b)) {
            return Ok(known);
        }
        searcher.interpreter.budget.step().and_then(|()| searcher.interpreter.budget.check_stack())?;
        let pairs: Vec<(Tree, Tree)> =
            self.trees[a].iter().map(|next| (*next, b)).chain(self.trees[b].iter().map(|next| (*next, a))).collect();
        let moves = pairs.into_iter().map(|(moved, other)| self.sum(searcher, moved, other)).collect::<Result<_>>()?;
        let tree = self.number(moves);
        self.sums.insert((a.min(b), a.max(b)), tree);
        Ok(tree)
    }

    fn refutation(&self, searcher: &Searcher, own: &Position, claimed: &Position) -> Result<Diagnostic> {
        let facts = |position: &Position| {
            let value = searcher.measure(crate::game::Measure::Value, position)?;
            let moves = searcher.successors(position)?.into_iter().collect::<IndexSet<Position>>().len();
            Ok(format!("{}, with value {value} and {}", cut(position, 400), counted(moves as u64, "move")))
        };
        let error = Diagnostic::new(Kind::Assertion, "this `same` is false")
            .note(format!("the smallest case found is {}", facts(own)?))
            .note(format!("which is claimed to be {}", facts(claimed)?))
            .help("the two must have the same game tree: each move of one must match a move of the other");
        Ok(own
            .atom()
            .into_iter()
            .fold(error, |error, atom| error.at(searcher.interpreter.program.game(atom.game.id).claim_span())))
    }
}
