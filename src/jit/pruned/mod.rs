//! Chooses between the full table and the pruned search, and runs that search.

mod known;
mod partner;
mod search;

use std::time::Duration;

use super::Jit;
use super::listing::Listed;
use super::table::Table;
use crate::diagnostic::{Kind, Result};
use crate::search::Record;
pub(super) use known::{Knowledge, Known};
use partner::Partnership;
pub(crate) use partner::{Crew, Invitation};
use search::{Halt, Search};

/// A shorter search is not worth a thread.
pub(super) const LEAST_PATIENCE: Duration = Duration::from_millis(10);

/// Ticks that the full table has to itself. Then the two take turns, each twice as long as the last.
const HEAD_START: u64 = 300;
/// The pruned search seldom wins then, so its turns are shorter: without a `same`, and with one that prunes poorly.
const HANDICAP: [u64; 2] = [16, 4];

impl Jit<'_> {
    /// Whether this search goes first: for a board or a list with a `same`, where a full table is hopeless soonest.
    pub(super) fn prefers_pruning(&self, table: &Table) -> bool {
        self.searcher.trusts_claim(table.question.game)
            && !table.schema.is_flat()
            && table.may_be_pruned()
            && !table.prunes_poorly.get()
    }

    /// Answers by the full table or by this search, whichever is done first. The caller is hosting.
    #[inline]
    pub(super) fn solve_somehow(&self, table: &Table, words: &[i64]) -> Result<Option<i64>> {
        if self.prefers_pruning(table)
            && let Some(answer) = self.prune(table, words)?
        {
            return Ok(Some(answer));
        }
        let (budget, mut turn) = (self.budget(), HEAD_START);
        while self.state.nesting.get() == 0 && table.may_be_pruned() && (turn == HEAD_START || table.is_mostly_hashed())
        {
            match budget.within_ticks(turn, || self.solve(table, words)) {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => {}
                Err(stop)
                    if stop.kind == Kind::Limit
                        && table.is_mostly_hashed()
                        && 8 * table.bytes() as u64 > budget.usable_memory() =>
                {
                    table.drop_hashed();
                    return self.prune(table, words)?.map(Some).ok_or(stop);
                }
                Err(stop) => return Err(stop),
            }
            if table.is_mostly_hashed()
                && let Some(Some(answer)) = budget
                    .within_ticks(turn / HANDICAP[usize::from(table.prunes_poorly.get())], || {
                        self.prune(table, words)
                    })?
            {
                return Ok(Some(answer));
            }
            turn *= 2;
        }
        self.solve(table, words)
    }

    /// `None` if the game does not suit this search.
    fn prune(&self, table: &Table, words: &[i64]) -> Result<Option<i64>> {
        self.prune_with(table, words, None)
    }

    fn prune_with<'a>(
        &'a self,
        table: &'a Table,
        words: &[i64],
        partner: Option<Partnership<'a>>,
    ) -> Result<Option<i64>> {
        let mut listed = Listed::default();
        let Some(root) = listed.push(self, table, words) else { return Ok(None) };
        let (statistics, bytes) = (self.searcher.statistics, || self.state.pruned.borrow().bytes());
        let (before, _timer) = (bytes(), statistics.time_game(table.question.game));
        let (answer, had_help) = Search::run(self, table, root, partner);
        let mut record =
            Record { bytes: bytes().saturating_sub(before) as u64, ..Record::by("native code, pruned search") };
        record.methods.extend(had_help.then_some("on two threads"));
        if !matches!(answer, Err(Halt::Unsuitable)) {
            statistics.absorb([(table.question.game, record)].into());
        }
        match answer {
            Ok(answer) => Ok(Some(answer.into())),
            Err(Halt::Stop(stop)) => Err(stop),
            Err(Halt::Repetitive) => {
                table.prunes_poorly.set(true);
                Ok(None)
            }
            Err(Halt::Unsuitable | Halt::Overtaken(_)) => {
                table.defies_pruning.set(true);
                Ok(None)
            }
        }
    }
}
