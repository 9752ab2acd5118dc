//! An interner of game trees. Two positions have the same tree when their moves lead to the same set of sums of trees.

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::catalog::{Catalog, Entry};

/// A tree's options hold only earlier trees.
pub(crate) type Tree = u32;
/// Ascending.
pub(crate) type Sum = SmallVec<[Tree; 4]>;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Progress {
    #[default]
    Unseen,
    /// The position's tree is being found, so meeting the position again means a cycle.
    Open,
    Done(Tree),
}

#[derive(Default)]
pub(super) struct Trees {
    pub catalog: Catalog,
    /// By entry of the catalog.
    progress: Vec<Progress>,
    options: IndexSet<Box<[Sum]>, foldhash::fast::RandomState>,
}

impl Trees {
    pub fn len(&self) -> usize {
        self.options.len()
    }

    pub fn options(&self, tree: Tree) -> &[Sum] {
        &self.options[tree as usize]
    }

    /// The tree with these options, and whether it is new.
    pub fn intern(&mut self, mut options: Vec<Sum>) -> (Tree, bool) {
        options.sort_unstable();
        options.dedup();
        let (tree, is_new) = self.options.insert_full(options.into());
        (tree as Tree, is_new)
    }

    pub fn progress(&self, entry: Entry) -> Progress {
        self.progress.get(entry as usize).copied().unwrap_or_default()
    }

    pub fn set_progress(&mut self, entry: Entry, progress: Progress) {
        self.progress.resize(self.progress.len().max(entry as usize + 1), Progress::Unseen);
        self.progress[entry as usize] = progress;
    }
}
