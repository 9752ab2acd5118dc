//! Misère sums: by tameness, by a quotient or by search, whichever answers first.

mod atlas;
mod family;
mod moves;
mod quotient;
mod results;
mod search;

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
use crate::value::{Atom, GameId, Position, Value};
use atlas::{Atlas, Nature};
use family::Family;
pub(crate) use results::Grounds;
use search::Searched;

pub(crate) const TAME: &str = "theorem (tame sums)";
pub(crate) const QUOTIENT: &str = "theorem (misère quotient)";
const SEARCH: &str = "search on misère forms";

/// A sum of more games than this gets no quotient.
const MOST_GAMES: usize = 8;
/// Below this, one heap that never splits is quickest in its own compiled table.
const SMALL_HEAP: u32 = 1 << 22;

pub(crate) trait Rules {
    fn rule_of(&self, atom: &Atom) -> Option<Rc<Recognised>>;
    /// The arguments that no move changes.
    fn parameters_of(&self, atom: &Atom) -> Vec<Value>;
}

/// A view of the engine's parts, like `Searcher`.
pub(crate) struct Misere<'e> {
    pub searcher: Searcher<'e>,
    pub rules: &'e dyn Rules,
    pub state: &'e RefCell<State>,
}

#[derive(Default)]
pub(crate) struct State {
    atlas: Atlas,
    searched: Searched,
    /// By the games of the sums that they serve.
    families: HashMap<Games, Rc<Family>>,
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
        let rule = self.rules.rule_of(part.atom()?).filter(|rule| rule.can_repeat())?;
        let size = rule.size(part.atom()?)?;
        Some((rule, size))
    }

    /// Every subtraction game is tame, and fickle exactly where its value is 0 or 1 (Ferguson).
    fn is_subtraction(&self, part: &Position) -> bool {
        part.atom().is_some_and(|atom| match closed::of(self.searcher.interpreter.program.game(atom.game.id)) {
            Some(form) => form.is_subtraction(),
            None => self.rules.rule_of(atom).is_some_and(|rule| rule.is_subtraction() && rule.size(atom).is_some()),
        })
    }

    /// The normal value and the nature of any position. The first wild part settles it, and then the value is of no use.
    fn facts(&self, atlas: &mut Atlas, position: &Position) -> Result<(IBig, Nature)> {
        let mut total = (IBig::ZERO, Nature::Fickle);
        for part in position.parts() {
            self.budget().step()?;
            let (value, nature) = if self.is_subtraction(part) {
                let value = self.searcher.measure(Measure::Value, part)?;
                (value.clone(), if value <= IBig::ONE { Nature::Fickle } else { Nature::Firm })
            } else {
                let sum = atlas.sum(&self.searcher, part)?;
                (atlas.facts(&sum).0.into(), atlas.facts(&sum).1)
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
                games.insert((atom.game.id, self.rules.parameters_of(atom)));
            }
        }
        games.into_iter().collect()
    }

    /// Whether these methods are for the position: any sum, or a heap that splits or is huge.
    fn suits(&self, sum: &Position) -> bool {
        let Some(atom) = sum.atom() else { return sum.parts().len() > 1 };
        let is_hard =
            |rule: Rc<Recognised>| rule.can_split() || rule.size(atom).is_some_and(|size| size >= SMALL_HEAP.into());
        self.rules.rule_of(atom).is_some_and(is_hard)
    }

    /// The misère `Value` or `Wins` of the sum, and the method. `None` leaves it to the search over positions.
    pub fn measure(&self, measure: Measure, sum: &Position) -> Result<Option<(IBig, &'static str)>> {
        // A query inside a rule that is being explored finds the state busy.
        let Some(mut state) = self.suits(sum).then(|| self.state.try_borrow_mut().ok()).flatten() else {
            return Ok(None);
        };
        let State { atlas, searched, families, without_quotient, without_forms } = &mut *state;
        let (games, mut stop) = (self.games(sum), None);
        let verdict = |family: &Family, element| (IBig::from(!family.quotient.is_lost(element)), QUOTIENT);
        if let Some(family) = families.get(&games).filter(|_| measure == Measure::Wins)
            && let Some(element) = family.element(self, atlas, sum)?
        {
            return Ok(Some(verdict(family, element)));
        }
        let mut by_forms = !without_forms.contains(&games);
        let mut by_quotient =
            measure == Measure::Wins && games.len() <= MOST_GAMES && !without_quotient.contains(&games);
        for turn in (0..63).map(|doublings| 1u64 << doublings) {
            if by_forms {
                let ticks = if by_quotient { turn } else { u64::MAX };
                match self.budget().within_ticks(ticks, || self.by_forms(measure, sum, atlas, searched)) {
                    Ok(None) => {}
                    Ok(answer) => return Ok(answer),
                    Err(error) if error.kind == Kind::Limit => {
                        *searched = Searched::default();
                        (by_forms, stop) = (false, Some(error));
                    }
                    Err(error) => {
                        (by_forms, by_quotient, _) = (false, false, self.put_aside(error)?);
                        without_forms.insert(games.clone());
                        without_quotient.insert(games.clone());
                    }
                }
            }
            if by_quotient {
                let family = Rc::make_mut(families.entry(games.clone()).or_default());
                match self.budget().within_ticks(turn, || family.cover(self, atlas, sum)) {
                    Ok(None) => {}
                    Ok(Some(element)) => return Ok(Some(verdict(family, element))),
                    Err(error) => {
                        let error = self.put_aside(error)?;
                        (by_quotient, stop) = (false, Some(error).filter(|error| error.kind == Kind::Limit).or(stop));
                        without_quotient.insert(games.clone());
                    }
                }
            }
        }
        stop.map_or(Ok(None), Err)
    }

    /// Gives back an error that ends just one method. Any other ends the query.
    fn put_aside(&self, error: Diagnostic) -> Result<Diagnostic> {
        match error.kind {
            Kind::Error | Kind::Cycle | Kind::Assertion | Kind::Limit => self.budget().poll().map(|()| error),
            _ => Err(error),
        }
    }

    fn by_forms(
        &self,
        measure: Measure,
        sum: &Position,
        atlas: &mut Atlas,
        searched: &mut Searched,
    ) -> Result<(IBig, &'static str)> {
        let (value, method) = match self.facts(atlas, sum)? {
            (_, Nature::Wild(_)) => {
                let (forms, before) = (atlas.sum(&self.searcher, sum)?, searched.len());
                let value = match measure {
                    Measure::Wins => searched.wins(atlas, &forms, self.budget()).map(u32::from),
                    _ => searched.exponents(atlas, &forms, self.budget()).map(|exponents| exponents[0]),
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
