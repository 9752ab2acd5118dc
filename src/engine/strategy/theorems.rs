//! Finds the theorem that applies to a position. One that applies is always the quickest way.

use crate::engine::recognition::Need;
use std::rc::Rc;

use dashu_int::IBig;

use super::Method;
use crate::diagnostic::Result;
use crate::engine::Engine;
use crate::game::{Flow, Measure, MoveVisitor, Question};
use crate::theory::closed::{self, ClosedForm};
use crate::theory::misere::Planner;
use crate::theory::recognised::Recognised;
use crate::theory::{every, misere_nim};
use crate::value::{Atom, GameId, Position, Shape, Value};

const MISERE_NIM: &str = "theorem (misère Nim)";
const EVERY: &str = "theorem (Every-SG)";

impl Engine {
    fn closed_form(&self, game: GameId) -> Option<&'static dyn ClosedForm> {
        closed::of(self.program.game(game)).filter(|_| self.strategy.allows(Method::Theorem))
    }

    pub(super) fn has_closed_form(&self, game: GameId, measure: Measure) -> bool {
        self.closed_form(game).is_some_and(|form| form.gives(measure))
    }

    fn recognised_rule(&self, atom: &Atom) -> Option<Rc<Recognised>> {
        if !self.strategy.recognises() {
            return None;
        }
        let large = u64::from(self.strategy.thresholds.large_heap);
        let extent = |argument: &Value| match argument {
            Value::Int(number) => u64::try_from(*number).unwrap_or(0) + 1,
            Value::Big(_) => u64::MAX,
            _ => 1,
        };
        // A table has a cell for each choice of the arguments that vary.
        let is_large = atom.arguments.iter().any(|argument| extent(argument) > large)
            || (atom.arguments.len() > 1
                && self.fold_varying(atom, 1, |cells: u64, one| cells.saturating_mul(extent(one))) > large);
        self.rule_for(if is_large { Need::Answer } else { Need::Speed }, atom)
    }

    fn nim_heaps(&self, sum: &Position) -> Option<Vec<IBig>> {
        misere_nim::heaps(sum, &self.program).filter(|_| self.strategy.allows(Method::Theorem))
    }

    /// The answer, and the name of the method.
    pub(super) fn by_theorem(&self, measure: Measure, position: &Position) -> Result<Option<(IBig, &'static str)>> {
        Ok(match position.shape() {
            Shape::Atom(atom) => match self.closed_form(atom.game.id) {
                Some(form) => form.measure(measure, atom, &self.budget)?.map(|answer| (answer, form.method())),
                None => {
                    self.recognised_rule(atom).map_or(Ok(None), |rule| rule.measure(&self.searcher(), measure, atom))?
                }
            },
            Shape::Misere(sum) if matches!(measure, Measure::Value | Measure::Wins) => {
                let Some(heaps) = self.nim_heaps(&sum.with_few_copies()?) else {
                    return self.measure_misere(measure, &sum.written_out(&self.budget)?);
                };
                let value = misere_nim::value(&heaps);
                Some((if measure == Measure::Wins { value.min(IBig::ONE) } else { value }, MISERE_NIM))
            }
            Shape::Every(games) if self.strategy.allows(Method::Theorem) => {
                every::measure(&self.searcher(), measure, games)?.map(|answer| (answer, EVERY))
            }
            _ => None,
        })
    }

    pub(super) fn moves_by_theorem(
        &self,
        position: &Position,
        target: &IBig,
        visit: MoveVisitor,
    ) -> Result<Option<Flow>> {
        let (flow, method) = match position.shape() {
            Shape::Atom(atom) if let Some(form) = self.closed_form(atom.game.id) => {
                (form.moves_to(atom, target, &self.budget, visit)?, form.method())
            }
            Shape::Atom(atom) if let Some(rule) = self.recognised_rule(atom) => {
                return rule.moves_to(&self.searcher(), atom, target, visit);
            }
            Shape::Misere(sum) if self.nim_heaps(&sum.with_few_copies()?).is_some() => {
                (Some(misere_nim::moves_to(&sum.with_first_copies()?, target, visit)?), MISERE_NIM)
            }
            Shape::Misere(sum) => return self.misere().moves_to(&sum.written_out(&self.budget)?, target, visit),
            Shape::Every(games) if target.is_zero() && self.strategy.allows(Method::Theorem) => {
                (Some(every::winning_moves(&self.searcher(), games, visit)?), EVERY)
            }
            _ => return Ok(None),
        };
        Ok(flow.inspect(|_| self.statistics.used(position, method)))
    }

    /// Whether a theorem lists the position's moves to every value.
    pub(super) fn is_invertible(&self, position: &Position) -> bool {
        let has_values = |part: &Position| {
            part.atom().and_then(|atom| self.closed_form(atom.game.id)).is_some_and(|form| form.gives_values())
        };
        match position.convention() {
            (sum, true) => self.nim_heaps(sum).is_some(),
            (sum, false) => sum.parts().iter().all(has_values),
        }
    }

    /// Whether a theorem answers the question for every position with these fixed arguments.
    pub(super) fn always_has_theorem(&self, question: Question, fixed: &[Option<Value>]) -> bool {
        let is_about_values = matches!(question.measure, Measure::Value | Measure::Wins);
        match self.closed_form(question.game) {
            Some(form) if question.misere => form.is_nim() && is_about_values,
            Some(form) => form.gives(question.measure),
            None if !self.strategy.recognises() => false,
            None => self.recognised(Need::Speed, question.game, fixed).is_some_and(|rule| match question.misere {
                true => rule.can_split() && is_about_values,
                false => rule.always_answers(question.measure),
            }),
        }
    }
}
