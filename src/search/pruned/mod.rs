//! Search that does not visit everything (Lemoine and Viennot, "Nimbers are inevitable").
//!
//! A position beside a Nim heap of `v` is lost exactly when the position has the value `v`. One move to `v` refutes
//! that, so most moves need no look. A value is found by trying 0, 1, 2, … in turn. In a sum, all parts but the hardest
//! are valued, and the question passes to that one.
//!
//! The search goes on only while every listed move changes a position's size the same way, so it meets no cycle.
//! The positions that it leaves unvisited may have some, and nothing is assumed of them.

mod partner;

use std::cell::RefCell;
use std::ops::Range;

use super::{Listed, Listing, MoveSource, Part, Searcher};
use crate::diagnostic::Diagnostic;
use crate::game::Measure;
use crate::store::{Finding, Key, Knowledge, NOTED_VALUES, Transpositions};

pub(crate) use partner::{Exchange, Partnership};

/// Where visits take this many positions, their moves are ordered by a look at the moves after them.
const WORTH_A_LOOK: u64 = 1000;
const MOVES_PER_DOUBLING: f64 = 4.0;
/// Each lower value that is already ruled out makes a position as much easier as this many fewer moves.
const MOVES_PER_VALUE: f64 = 2.0;
const MOST_MOVES_TOLD: usize = 127;

/// Where visits take this many positions, a partner is told of them at once.
const WORTH_SHARING: u64 = 16;

/// The work of listing a move and looking it up.
const MOVE_WORK: u64 = 32;

pub(crate) enum Halt {
    Stop(Diagnostic),
    Unsuitable,
    /// The search keeps asking about the same positions, as it does where values are large. A full table may do better.
    Repetitive,
    /// The partner has answered the question at this place of `Search::pending`.
    Overtaken(usize),
}

impl From<Diagnostic> for Halt {
    fn from(stop: Diagnostic) -> Self {
        Halt::Stop(stop)
    }
}

type Searched<T> = Result<T, Halt>;

/// A move whose value is not known yet.
#[derive(Clone)]
struct Open {
    /// The move's parts, among the position's.
    parts: Range<usize>,
    /// What their values must come to.
    needed: u32,
    difficulty: f64,
}

/// One position's moves.
#[derive(Default)]
struct Options {
    listed: Box<Listed>,
    /// How many moves each part has, once that is asked.
    counts: Vec<Option<usize>>,
    open: Vec<Open>,
}

/// What the planner asks of one search.
pub(crate) struct Task<'a> {
    pub source: &'a dyn MoveSource,
    pub root: Part<'a>,
    /// `Value` or `Wins`.
    pub measure: Measure,
    /// Whether the search stops when it proves repetitive.
    pub may_yield: bool,
    /// The work that it does alone, before it calls `invite` for a partner.
    pub patience: u64,
    pub invite: &'a dyn Fn() -> Option<Partnership<'a>>,
}

pub(crate) struct Search<'a> {
    searcher: &'a Searcher<'a>,
    task: Task<'a>,
    known: &'a RefCell<Transpositions>,
    partner: Option<Partnership<'a>>,
    /// The count of work at which to ask for a partner, unless that has been done.
    alone_until: Option<u64>,
    /// The costly questions that are being worked on, the outermost first: whether this position lacks this value.
    pending: Vec<(Key, u32)>,
    spare: Vec<Options>,
    /// For listings that only count.
    nothing: Box<Listed>,
    /// By a position's number of moves: the positions that such visits have taken, and how many visits there were.
    costs: [(u64, u64); MOST_MOVES_TOLD + 1],
    /// The sign of what a move adds to the size; 0 until one is seen.
    direction: i64,
    positions: u64,
    /// The visits to positions that are new, and to those that have been asked about another value.
    visits: [u64; 2],
    /// Where positions split, pruning saves so much that it pays in spite of any revisits.
    has_split: bool,
}

impl<'a> Search<'a> {
    /// The answer, and whether a partner helped.
    pub fn run(searcher: &'a Searcher<'a>, task: Task<'a>) -> (Searched<u32>, bool) {
        let root = task.root;
        let measure = task.measure;
        let mut search = Search {
            searcher,
            alone_until: Some(searcher.interpreter.budget.work().saturating_add(task.patience)),
            task,
            known: &searcher.memo.transpositions,
            partner: None,
            pending: Vec::new(),
            spare: Vec::new(),
            nothing: Box::default(),
            costs: [(0, 0); MOST_MOVES_TOLD + 1],
            direction: 0,
            positions: 0,
            visits: [0; 2],
            has_split: false,
        };
        let answer = match measure {
            Measure::Wins => search.has_value(root, 0).map(|is_lost| u32::from(!is_lost)),
            _ => search.value(root),
        };
        (answer, search.partner.take().is_some_and(|partner| partner.has_helped))
    }

    /// Asks for a partner when it is time, reads its mail, and unwinds to the outermost question that this answers.
    fn keep_in_touch(&mut self) -> Searched<()> {
        let budget = self.searcher.interpreter.budget;
        if self.alone_until.take_if(|due| budget.work() >= *due).is_some() {
            self.partner = (self.task.invite)();
        }
        let Some(partner) = &mut self.partner else { return Ok(()) };
        if !partner.listen(self.known, budget)? {
            return Ok(());
        }
        let known = self.known.borrow();
        let is_answered = |(key, value): &(Key, u32)| known.get(key).settles(*value);
        self.pending.iter().position(is_answered).map_or(Ok(()), |place| Err(Halt::Overtaken(place)))
    }

    fn record(&mut self, part: Part, knowledge: Knowledge, work: u64, is_urgent: bool) -> Searched<()> {
        let finding = Finding::new(knowledge, work);
        if let Some(partner) = &mut self.partner {
            partner.tell(self.task.source, part.key, finding, is_urgent);
        }
        Ok(self.known.borrow_mut().add(part.key, finding, self.searcher.interpreter.budget)?)
    }

    /// Whether visits to positions with so many moves have taken at least so many positions each.
    fn takes(&self, count: usize, positions: u64) -> bool {
        let (total, visits) = self.costs[count.min(MOST_MOVES_TOLD)];
        total >= positions * visits
    }

    fn known(&self, part: Part) -> Knowledge {
        self.known.borrow().get(part.key)
    }

    fn value(&mut self, part: Part) -> Searched<u32> {
        match self.known(part) {
            Knowledge::Value(value) => Ok(value),
            Knowledge::RuledOut(ruled_out) => self.visit(part, ruled_out, None)?.ok_or(Halt::Unsuitable),
        }
    }

    fn has_value(&mut self, part: Part, wanted: u32) -> Searched<bool> {
        Ok(match self.known(part) {
            _ if wanted >= NOTED_VALUES => self.value(part)? == wanted,
            Knowledge::Value(value) => value == wanted,
            partial if partial.rules_out(wanted) => false,
            Knowledge::RuledOut(ruled_out) => self.visit(part, ruled_out, Some(wanted))? == Some(wanted),
        })
    }

    /// The position's value, or `None` if it has a move to the wanted one.
    fn visit(&mut self, part: Part, ruled_out: u32, wanted: Option<u32>) -> Searched<Option<u32>> {
        self.visits[usize::from(ruled_out != 0)] += 1;
        if self.visits[1] > self.visits[0] + self.searcher.thresholds.free_revisits
            && !self.has_split
            && self.task.may_yield
        {
            return Err(Halt::Repetitive);
        }
        let before = self.positions;
        let mut moves = self.spare.pop().unwrap_or_default();
        let count = self.list(part, wanted, &mut moves.listed)?;
        self.has_split |= moves.listed.part_count() > count;
        moves.counts.clear();
        moves.counts.resize(moves.listed.part_count(), None);
        let (value, knowledge) = match wanted {
            Some(wanted) if moves.listed.has_met_goal || self.lacks(part, &mut moves, wanted, count)? => {
                (None, Knowledge::RuledOut(ruled_out | 1 << wanted))
            }
            _ => {
                let value = self.least_missing(part, &mut moves, ruled_out, wanted.unwrap_or(u32::MAX), count)?;
                (Some(value), Knowledge::Value(value))
            }
        };
        if !moves.listed.has_met_goal {
            let (total, visits) = &mut self.costs[count.min(MOST_MOVES_TOLD)];
            *total += self.positions - before;
            *visits += 1;
        }
        self.spare.push(moves);
        let work = self.positions - before;
        self.record(part, knowledge, work, work >= WORTH_SHARING)?;
        Ok(value)
    }

    fn list(&mut self, part: Part, goal: Option<u32>, listed: &mut Box<Listed>) -> Searched<usize> {
        self.keep_in_touch()?;
        self.searcher.interpreter.budget.check_stack().map_err(|_| Halt::Unsuitable)?;
        self.positions += 1;
        listed.goal = goal;
        let count = self.task.source.list(part.key, Listing::Valued, listed)?.ok_or(Halt::Unsuitable)?;
        self.searcher.interpreter.budget.spend(MOVE_WORK * (4 + count as u64))?;
        let direction = match listed.sizes {
            None => return Ok(count),
            Some((_, most)) if most < part.size => -1,
            Some((least, _)) if least > part.size => 1,
            _ => return Err(Halt::Unsuitable),
        };
        if std::mem::replace(&mut self.direction, direction) == -direction { Err(Halt::Unsuitable) } else { Ok(count) }
    }

    /// The least value below `end` that no move has, or else `end`.
    fn least_missing(
        &mut self,
        part: Part,
        moves: &mut Options,
        ruled_out: u32,
        end: u32,
        count: usize,
    ) -> Searched<u32> {
        for value in (0..end).filter(|value| !Knowledge::RuledOut(ruled_out).rules_out(*value)) {
            // Past the values that can be noted, each costs a pass over the moves and rules nothing out.
            if value >= NOTED_VALUES && self.task.may_yield {
                return Err(Halt::Repetitive);
            }
            if !self.lacks(part, moves, value, count)? {
                return if value >> NOTED_VALUES == 0 { Ok(value) } else { Err(Halt::Unsuitable) };
            }
        }
        Ok(end)
    }

    /// If true, the position does not have the value. If false, it has no move to that value.
    fn lacks(&mut self, part: Part, moves: &mut Options, value: u32, count: usize) -> Searched<bool> {
        if value >= NOTED_VALUES || !self.takes(count, WORTH_SHARING) {
            return self.has_move_to(moves, value, count, false);
        }
        if self.known(part).settles(value) {
            return Ok(self.known(part).rules_out(value));
        }
        let place = self.pending.len();
        let is_marked = self.partner.as_ref().inspect(|partner| partner.take(part.key)).is_some();
        self.pending.push((Key::from_slice(part.key), value));
        let outcome = match self.has_move_to(moves, value, count, true) {
            Err(Halt::Overtaken(answered)) if answered == place => Ok(self.known(part).rules_out(value)),
            outcome => outcome,
        };
        self.pending.truncate(place);
        if matches!(outcome, Ok(true)) {
            self.record(part, Knowledge::RuledOut(1 << value), 1, true)?;
        }
        if is_marked && let Some(partner) = &self.partner {
            partner.leave(part.key);
        }
        outcome
    }

    fn has_move_to(&mut self, moves: &mut Options, wanted: u32, count: usize, is_costly: bool) -> Searched<bool> {
        let Options { listed, open, .. } = moves;
        open.clear();
        for (parts, folded) in listed.each() {
            let mut value = folded;
            let mut unknown = 0;
            let mut last = Knowledge::RuledOut(0);
            for part in parts.clone() {
                match self.known(listed.part(part)) {
                    Knowledge::Value(known) => value ^= known,
                    partial => {
                        unknown += 1;
                        last = partial;
                    }
                }
            }
            match unknown {
                0 if value == wanted => return Ok(true),
                0 => {}
                1 if last.rules_out(value ^ wanted) => {}
                _ => open.push(Open { parts, needed: folded ^ wanted, difficulty: 0.0 }),
            }
        }
        self.order(moves, count)?;
        let Options { listed, counts, open } = moves;
        let mut next = 0;
        let first_round = open.len();
        while let Some(Open { parts, mut needed, .. }) = open.get(next).cloned() {
            next += 1;
            // Two equal parts cancel only if play in them ends, and it is finding the value of one that shows that.
            let hardest = parts.clone().max_by_key(|index| counts[*index]);
            // The first move is the likeliest to settle it, so both threads work on that one.
            if let (Some(partner), Some(index)) = (&self.partner, hardest)
                && is_costly
                && (2..=first_round).contains(&next)
                && partner.is_taken(listed.part(index).key)
            {
                open.push(open[next - 1].clone());
                continue;
            }
            for index in parts.filter(|index| Some(*index) != hardest) {
                needed ^= self.value(listed.part(index))?;
            }
            if hardest.map_or(Ok(needed == 0), |index| self.has_value(listed.part(index), needed))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Puts the open moves that look easiest first.
    fn order(&mut self, Options { listed, counts, open }: &mut Options, count: usize) -> Searched<()> {
        let looks_ahead = self.takes(count, WORTH_A_LOOK);
        let has_choice = open.len() > 1 || open.iter().any(|open| open.parts.len() > 1);
        for open in open.iter_mut().filter(|_| has_choice) {
            for index in open.parts.clone() {
                counts[index] = Some(counts[index].map_or_else(|| self.count(listed.part(index)), Ok)?);
            }
            let hardest = open.parts.clone().max_by_key(|index| counts[*index]).unwrap_or(0);
            open.difficulty = match looks_ahead {
                true => self.look_ahead(listed.part(hardest), open.needed)?,
                false => {
                    let ruled_out = self.known(listed.part(hardest)).ruled_out_below(open.needed);
                    counts[hardest].unwrap_or(0) as f64 - MOVES_PER_VALUE * f64::from(ruled_out)
                }
            };
        }
        open.sort_by(|a, b| a.difficulty.total_cmp(&b.difficulty));
        Ok(())
    }

    fn count(&mut self, part: Part) -> Searched<usize> {
        self.task.source.list(part.key, Listing::Counted, &mut self.nothing)?.ok_or(Halt::Unsuitable)
    }

    /// A guess at the work of showing that the position has the value, from its distinct moves that still might.
    fn look_ahead(&mut self, part: Part, value: u32) -> Searched<f64> {
        let mut moves = self.spare.pop().unwrap_or_default();
        let mut distinct = hashbrown::HashSet::new();
        let mut work = 0.0;
        self.list(part, Some(value), &mut moves.listed)?;
        for (parts, folded) in moves.listed.each().filter(|_| !moves.listed.has_met_goal) {
            for part in parts.clone().map(|index| moves.listed.part(index)) {
                if !(parts.len() == 1 && self.known(part).rules_out(folded ^ value)) && distinct.insert(part.key) {
                    work += (self.count(part)? as f64 / MOVES_PER_DOUBLING).exp2();
                }
            }
        }
        drop(distinct);
        self.spare.push(moves);
        Ok(work)
    }
}
