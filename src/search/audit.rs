//! `--verify-same`: checking that the claims of `same` are true.

use std::hash::BuildHasher;

use hashbrown::HashMap;
use indexmap::IndexSet;

use super::catalog::Entry;
use super::trees::{Progress, Sum, Tree, Trees};
use super::{Listing, Searcher};
use crate::diagnostic::{Diagnostic, Kind, Result, counted};
use crate::value::{Position, Shape, cut};

/// Dives from each position that is asked about, and the new positions that each may meet.
const DIVES: u64 = 24;
const POSITIONS_PER_DIVE: usize = 1500;
/// Past this many, each further position gets one dive.
const MANY_POSITIONS: usize = 400_000;
const STEPS_PER_SUM: u64 = 200_000;

/// Checks claims against the rules as written, on the positions that are small enough to search whole.
#[derive(Default)]
pub(crate) struct Audit {
    /// Each option is one tree, since sums are multiplied out. A position that leads to a cycle stays open for good.
    trees: Trees,
    /// How many positions have been searched.
    searched: usize,
    heights: Vec<usize>,
    sums: HashMap<(Tree, Tree), Tree>,
    pub checked: u64,
    /// The lowest and then shortest position with a false claim, and that claim.
    smallest: Option<((usize, usize), Position, Position)>,
    /// The positions whose claims are still to be checked, with their trees.
    unchecked: Vec<(Entry, Tree)>,
    /// How many more positions this dive may meet.
    room: usize,
    seed: u64,
}

impl Audit {
    pub fn visit(&mut self, searcher: &Searcher, root: &Position) -> Result<()> {
        searcher.interpreter.budget.check_stack()?;
        let root = &root.convention().0.with_few_copies()?;
        let parts = match root.shape() {
            Shape::Every(games) => return games.iter().try_for_each(|game| self.visit(searcher, game)),
            _ => root.parts(),
        };
        let program = searcher.interpreter.program;
        for part in parts.iter().filter(|part| part.atom().is_some_and(|atom| !program.game(atom.game.id).is_classic()))
        {
            for _ in 0..if self.searched < MANY_POSITIONS { DIVES } else { 1 } {
                self.room = POSITIONS_PER_DIVE;
                self.seed += 1;
                self.tree_of_position(searcher, part)?;
                self.room = POSITIONS_PER_DIVE;
                while !self.unchecked.is_empty() {
                    for (entry, tree) in std::mem::take(&mut self.unchecked) {
                        self.check(searcher, &self.trees.catalog.position(entry), tree)?;
                    }
                }
            }
        }
        match &self.smallest {
            Some((_, written, claimed)) => {
                Err(self.refutation(&Searcher { shortcuts: None, ..*searcher }, written, claimed)?)
            }
            None => Ok(()),
        }
    }

    fn tree_of_position(&mut self, searcher: &Searcher, position: &Position) -> Result<Option<Tree>> {
        let parts = position.parts().iter().map(|part| self.trees.catalog.enter(part, searcher.interpreter.budget));
        self.tree_of_sum(searcher, &parts.collect::<Result<Vec<Entry>>>()?)
    }

    /// `None` if it is too large for this dive, or leads to a cycle.
    fn tree_of_sum(&mut self, searcher: &Searcher, parts: &[Entry]) -> Result<Option<Tree>> {
        let mut total = self.intern(Vec::new());
        for part in parts {
            let Some(tree) = self.tree_of_part(searcher, *part)? else { return Ok(None) };
            let Some(sum) = searcher.interpreter.budget.within(STEPS_PER_SUM, || self.sum(searcher, total, tree))?
            else {
                return Ok(None);
            };
            total = sum;
        }
        Ok(Some(total))
    }

    fn tree_of_part(&mut self, searcher: &Searcher, part: Entry) -> Result<Option<Tree>> {
        match self.trees.progress(part) {
            Progress::Done(tree) => return Ok(Some(tree)),
            Progress::Unseen if self.room > 0 => self.room -= 1,
            Progress::Unseen | Progress::Open => return Ok(None),
        }
        self.trees.set_progress(part, Progress::Open);
        let outcome = self.search(searcher, part);
        match outcome {
            Ok(Some(tree)) => {
                self.trees.set_progress(part, Progress::Done(tree));
                self.unchecked.push((part, tree));
                self.searched += 1;
            }
            Ok(None) if self.room > 0 => self.searched += 1,
            _ => self.trees.set_progress(part, Progress::Unseen),
        }
        outcome
    }

    fn search(&mut self, searcher: &Searcher, part: Entry) -> Result<Option<Tree>> {
        let budget = searcher.interpreter.budget;
        budget.check_stack()?;
        let Some(mut moves) =
            budget.within(STEPS_PER_SUM, || self.trees.catalog.moves(searcher, part, Listing::Parts))?
        else {
            self.room = 0;
            return Ok(None);
        };
        // Each dive goes its own way, so that the small positions that it meets are others.
        let order = foldhash::quality::FixedState::with_seed(self.seed);
        moves.sort_by_cached_key(|parts| order.hash_one(parts));
        let options =
            moves.iter().map(|parts| self.tree_of_sum(searcher, parts)).collect::<Result<Vec<Option<Tree>>>>()?;
        Ok(options.into_iter().collect::<Option<Vec<Tree>>>().map(|options| self.intern(options)))
    }

    fn check(&mut self, searcher: &Searcher, position: &Position, tree: Tree) -> Result<()> {
        let Some(claimed) = position.atom().map_or(Ok(None), |atom| searcher.interpreter.claimed(atom))? else {
            return Ok(());
        };
        let Some(claimed_tree) = self.tree_of_position(searcher, &claimed)? else { return Ok(()) };
        self.checked += 1;
        let size = || (self.heights[tree as usize], position.to_string().len());
        if claimed_tree != tree && self.smallest.as_ref().is_none_or(|(smallest, ..)| size() < *smallest) {
            self.smallest = Some((size(), position.clone(), claimed));
        }
        Ok(())
    }

    fn intern(&mut self, options: Vec<Tree>) -> Tree {
        let height = options.iter().map(|next| self.heights[*next as usize] + 1).max().unwrap_or(0);
        let (tree, is_new) = self.trees.intern(options.into_iter().map(|next| Sum::from_slice(&[next])).collect());
        if is_new {
            self.heights.push(height);
        }
        tree
    }

    fn sum(&mut self, searcher: &Searcher, a: Tree, b: Tree) -> Result<Tree> {
        if self.trees.options(a).is_empty() {
            return Ok(b);
        }
        if let Some(known) = self.sums.get(&(a.min(b), a.max(b))) {
            return Ok(*known);
        }
        searcher.interpreter.budget.step()?;
        searcher.interpreter.budget.check_stack()?;
        let moving = |moved: Tree, other: Tree| self.trees.options(moved).iter().map(move |next| (next[0], other));
        let pairs: Vec<(Tree, Tree)> = moving(a, b).chain(moving(b, a)).collect();
        let options =
            pairs.into_iter().map(|(moved, other)| self.sum(searcher, moved, other)).collect::<Result<_>>()?;
        let tree = self.intern(options);
        self.sums.insert((a.min(b), a.max(b)), tree);
        Ok(tree)
    }

    fn refutation(&self, searcher: &Searcher, written: &Position, claimed: &Position) -> Result<Diagnostic> {
        let facts = |position: &Position| {
            let value = searcher.measure(crate::game::Measure::Value, position)?;
            let moves = searcher.successors(position)?.into_iter().collect::<IndexSet<Position>>().len();
            Ok(format!("{}, with value {value} and {}", cut(position, 400), counted(moves as u64, "move")))
        };
        let error = Diagnostic::new(Kind::Assertion, "this `same` is false")
            .note(format!("the smallest case found is {}", facts(written)?))
            .note(format!("which is claimed to be {}", facts(claimed)?))
            .help("the two must have the same game tree: each move of one must match a move of the other");
        Ok(match written.atom() {
            Some(atom) => error.at(searcher.interpreter.program.game(atom.game.id).claim_span()),
            None => error,
        })
    }
}
