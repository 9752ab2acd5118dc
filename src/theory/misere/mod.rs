//! Misère sums: by tameness, by a quotient or by search. The planner lets them take turns.

mod moves;
mod periodic;
mod quotient;
mod results;

use std::cell::RefCell;
use std::rc::Rc;

use dashu_int::IBig;
use hashbrown::HashMap;

use super::closed;
use super::recognised::Recognised;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::game::Measure;
use crate::search::Searcher;
use crate::search::misere::{Forms, Nature, Searched};
use crate::value::{Atom, GameId, Position, Value};
use periodic::PeriodicQuotient;
use quotient::Element;
pub(crate) use results::Grounds;

pub(crate) const TAME: &str = "theorem (tame sums)";
pub(crate) const QUOTIENT: &str = "theorem (misère quotient)";
const SEARCH: &str = "search on misère forms";

/// A sum of more games than this gets no quotient.
const MOST_GAMES: usize = 8;

pub(crate) trait Rules {
    fn rule_of(&self, atom: &Atom) -> Option<Rc<Recognised>>;
    /// The arguments that no move changes.
    fn parameters_of(&self, atom: &Atom) -> Vec<Value>;
}

/// A misère `Value` or `Wins`, and the name of the method.
pub(crate) type Answer = (IBig, &'static str);

pub(crate) trait Planner: Rules {
    /// By whichever of these methods is done first. `None` leaves it to the search over positions.
    fn measure_misere(&self, measure: Measure, sum: &Position) -> Result<Option<Answer>>;
}

/// A view of the engine's parts, like `Searcher`.
pub(crate) struct Misere<'e> {
    pub searcher: Searcher<'e>,
    pub planner: &'e dyn Planner,
    pub state: &'e RefCell<State>,
}

#[derive(Default)]
pub(crate) struct State {
    forms: Forms,
    searched: Searched,
    /// By the games of the sums that they serve.
    quotients: HashMap<Games, Rc<PeriodicQuotient>>,
    /// The games that have a cycle, a fault, or too large a quotient.
    without_quotient: hashbrown::HashSet<Games>,
    without_forms: hashbrown::HashSet<Games>,
}

type Games = Vec<(GameId, Vec<Value>)>;

impl Misere<'_> {
    fn budget(&self) -> &Budget {
        self.searcher.interpreter.budget
    }

    /// The rule and the size, if the part is a heap whose elements a theorem can show to repeat.
    fn as_heap(&self, part: &Position) -> Option<(Rc<Recognised>, IBig)> {
        let rule = self.planner.rule_of(part.atom()?).filter(|rule| rule.can_repeat())?;
        let size = rule.size(part.atom()?)?;
        Some((rule, size))
    }

    /// Every subtraction game is tame, and fickle exactly where its value is 0 or 1 (Ferguson).
    fn is_subtraction(&self, part: &Position) -> bool {
        part.atom().is_some_and(|atom| match closed::of(self.searcher.interpreter.program.game(atom.game.id)) {
            Some(form) => form.is_subtraction(),
            None => self.planner.rule_of(atom).is_some_and(|rule| rule.is_subtraction() && rule.size(atom).is_some()),
        })
    }

    /// The normal value and the nature of any position. The first wild part settles it, and then the value is of no use.
    fn facts(&self, forms: &mut Forms, position: &Position) -> Result<(IBig, Nature)> {
        let mut total = (IBig::ZERO, Nature::Fickle);
        for part in position.parts() {
            self.budget().step()?;
            let (value, nature) = if self.is_subtraction(part) {
                let value = self.searcher.measure(Measure::Value, part)?;
                (value.clone(), if value <= IBig::ONE { Nature::Fickle } else { Nature::Firm })
            } else {
                let sum = forms.sum(&self.searcher, part)?;
                (forms.facts(&sum).0.into(), forms.facts(&sum).1)
            };
            total = (total.0 ^ value, total.1.plus(nature));
            if let Nature::Wild(_) = nature {
                break;
            }
        }
        Ok(total)
    }

    /// Sorted, and cut off after one too many.
    #[expect(clippy::mutable_key_type, reason = "a value's caches play no part in its order")]
    fn games(&self, sum: &Position) -> Games {
        let mut games = std::collections::BTreeSet::new();
        for atom in sum.parts().iter().filter_map(Position::atom) {
            if games.len() <= MOST_GAMES {
                games.insert((atom.game.id, self.planner.parameters_of(atom)));
            }
        }
        games.into_iter().collect()
    }

    /// Whether these methods are for the position: any sum, or a heap that splits or is huge.
    pub fn suits(&self, sum: &Position) -> bool {
        let Some(atom) = sum.atom() else { return sum.parts().len() > 1 };
        let is_hard = |rule: Rc<Recognised>| {
            rule.can_split() || rule.size(atom).is_some_and(|size| size >= self.searcher.thresholds.large_heap.into())
        };
        self.planner.rule_of(atom).is_some_and(is_hard)
    }

    /// The winner, if a quotient that is already known covers the sum.
    pub fn by_known_quotient(&self, sum: &Position) -> Result<Option<Answer>> {
        // A query inside a rule that is being explored finds the state busy, here and in the next two.
        let Ok(state) = self.state.try_borrow_mut() else { return Ok(None) };
        let Some(periodic) = state.quotients.get(&self.games(sum)) else { return Ok(None) };
        Ok(periodic.element(self, &state.forms, sum)?.map(|element| verdict(periodic, element)))
    }

    /// The winner, by growing the games' quotient until it covers the sum. `None` if they have none.
    pub fn by_quotient(&self, sum: &Position) -> Result<Option<Answer>> {
        let Ok(mut state) = self.state.try_borrow_mut() else { return Ok(None) };
        let State { forms, quotients, without_quotient, .. } = &mut *state;
        let games = self.games(sum);
        if games.len() > MOST_GAMES || without_quotient.contains(&games) {
            return Ok(None);
        }
        let periodic = Rc::make_mut(quotients.entry(games.clone()).or_default());
        match periodic.cover(self, forms, sum) {
            Ok(element) => Ok(Some(verdict(periodic, element))),
            Err(error) if is_fault(&error) || error.kind == Kind::Limit => {
                // A limit that is the whole run's says nothing of the games.
                self.budget().poll()?;
                without_quotient.insert(games);
                if error.kind == Kind::Limit { Err(error) } else { Ok(None) }
            }
            Err(stop) => Err(stop),
        }
    }

    /// By tameness, or else by the search on forms. `None` if the games have a cycle or a fault.
    pub fn by_forms(&self, measure: Measure, sum: &Position) -> Result<Option<Answer>> {
        let Ok(mut state) = self.state.try_borrow_mut() else { return Ok(None) };
        let State { forms, searched, without_quotient, without_forms, .. } = &mut *state;
        let games = self.games(sum);
        if without_forms.contains(&games) {
            return Ok(None);
        }
        match self.search_forms(measure, sum, forms, searched) {
            Err(error) if is_fault(&error) => {
                without_forms.insert(games.clone());
                without_quotient.insert(games);
                Ok(None)
            }
            Err(error) if error.kind == Kind::Limit => {
                *searched = Searched::default();
                Err(error)
            }
            outcome => outcome.map(Some),
        }
    }

    fn search_forms(
        &self,
        measure: Measure,
        sum: &Position,
        forms: &mut Forms,
        searched: &mut Searched,
    ) -> Result<Answer> {
        let (value, method) = match self.facts(forms, sum)? {
            (_, Nature::Wild(_)) => {
                let parts = forms.sum(&self.searcher, sum)?;
                let before = searched.len();
                let value = match measure {
                    Measure::Wins => searched.wins(forms, &parts, self.budget()).map(u32::from),
                    _ => searched.exponents(forms, &parts, self.budget()).map(|exponents| exponents[0]),
                };
                let record =
                    crate::search::Record { positions: (searched.len() - before) as u64, ..Default::default() };
                self.searcher.statistics.add(sum, record);
                (value?.into(), SEARCH)
            }
            (value, nature) => (value ^ IBig::from(nature == Nature::Fickle), TAME),
        };
        Ok((if measure == Measure::Wins { value.min(IBig::ONE) } else { value }, method))
    }
}

fn verdict(periodic: &PeriodicQuotient, element: Element) -> Answer {
    (IBig::from(!periodic.quotient.is_lost(element)), QUOTIENT)
}

/// Whether the error is the rule's own, which the search over positions will meet again if it matters.
fn is_fault(error: &Diagnostic) -> bool {
    matches!(error.kind, Kind::Error | Kind::Cycle | Kind::Assertion)
}
