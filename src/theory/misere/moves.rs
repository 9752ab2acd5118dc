//! The moves to a misère value, part by part, for a sum that is tame or that a quotient covers.

use dashu_int::IBig;
use hashbrown::HashSet;

use super::{Misere, QUOTIENT, TAME};
use crate::diagnostic::Result;
use crate::game::{Flow, GO_ON, Measure, Move, MoveVisitor, STOP};
use crate::search::misere::Nature;
use crate::value::Position;

impl Misere<'_> {
    /// `None` if the sum was searched, so that each move must be too.
    pub fn moves_to(&self, sum: &Position, target: &IBig, visit: MoveVisitor) -> Result<Option<Flow>> {
        match self.planner.measure_misere(if target.is_zero() { Measure::Wins } else { Measure::Value }, sum)? {
            Some((_, TAME)) => self.tame_moves(sum, target, visit).map(Some),
            Some((_, QUOTIENT)) => self.quotient_moves(sum, visit),
            _ => Ok(None),
        }
    }

    /// `list` visits the fitting moves of the part at an index.
    fn part_by_part(
        &self,
        sum: &Position,
        visit: MoveVisitor,
        list: impl Fn(usize, MoveVisitor) -> Result<Flow>,
    ) -> Result<Flow> {
        let mut seen = HashSet::new();
        for (index, _) in sum.parts().iter().enumerate().filter(|(_, part)| seen.insert(*part)) {
            self.budget().poll()?;
            if list(index, &mut |next: Move| visit(&|| Ok(sum.replacing(index, &next()?)?.misere())))?.is_break() {
                return STOP;
            }
        }
        GO_ON
    }

    fn tame_moves(&self, sum: &Position, target: &IBig, visit: MoveVisitor) -> Result<Flow> {
        let facts = |position: &Position| self.facts(&mut self.state.borrow_mut().forms, position);
        let all = sum.parts().iter().map(facts).collect::<Result<Vec<(IBig, Nature)>>>()?;
        let change = all.iter().fold(target.clone(), |total, (value, _)| total ^ value);
        let firm = all.iter().filter(|(_, nature)| *nature == Nature::Firm).count();
        self.part_by_part(sum, visit, |index, visit| {
            let part = &sum.parts()[index];
            let needed = &change ^ &all[index].0;
            let rest_is_fickle = firm == usize::from(all[index].1 == Nature::Firm);
            if self.is_subtraction(part) {
                return self.searcher.moves(
                    part,
                    Some(&(&needed ^ IBig::from(rest_is_fickle && needed <= IBig::ONE))),
                    visit,
                );
            }
            self.searcher.moves(part, None, &mut |next| {
                let (value, nature) = facts(&next()?)?;
                if value ^ IBig::from(rest_is_fickle && nature == Nature::Fickle) == needed {
                    visit(next)
                } else {
                    GO_ON
                }
            })
        })
    }

    fn quotient_moves(&self, sum: &Position, visit: MoveVisitor) -> Result<Option<Flow>> {
        // Whoever takes the moves may ask more, and so renumber the elements. This goes on with the quotient as it is.
        let periodic = self.state.borrow().quotients[&self.games(sum)].clone();
        let element = |position: &Position| periodic.element(self, &self.state.borrow().forms, position);
        let quotient = &periodic.quotient;
        let Some(elements) = sum.parts().iter().map(element).collect::<Result<Option<Vec<_>>>>()? else {
            return Ok(None);
        };
        let products = |elements: &mut dyn Iterator<Item = &_>| -> Vec<_> {
            [0].into_iter()
                .chain(elements.scan(0, |all, element| {
                    *all = quotient.times(*all, *element);
                    Some(*all)
                }))
                .collect()
        };
        let before = products(&mut elements.iter());
        let after = products(&mut elements.iter().rev());
        self.part_by_part(sum, visit, |index, visit| {
            let part = &sum.parts()[index];
            let rest = quotient.times(before[index], after[elements.len() - 1 - index]);
            let wins = |next: &Position| match element(next)? {
                Some(element) => Ok(quotient.is_lost(quotient.times(rest, element))),
                // The mex rule drops the larger Nim heaps from a form's options, so the quotient may lack one.
                None => Ok(self.searcher.measure(Measure::Wins, &sum.replacing(index, next)?.misere())?.is_zero()),
            };
            if let Some(((rule, _), atom)) = self.as_heap(part).zip(part.atom())
                && let Some(repeat) = periodic.repeat(&rule)
                && let Some(flow) = rule.repeating_moves(&self.searcher, atom, repeat, &wins, visit)?
            {
                return Ok(flow);
            }
            self.searcher.moves(part, None, &mut |next| if wins(&next()?)? { visit(next) } else { GO_ON })
        })
        .map(Some)
    }
}
