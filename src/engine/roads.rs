//! Takes each query down the first road that provably applies: a theorem, native code, or search.

use std::rc::Rc;

use dashu_int::IBig;

use super::Engine;
use crate::builtins::Oracle;
use crate::check::tree::{Loop, Site};
use crate::diagnostic::Result;
use crate::game::{Flow, Measure, MoveVisitor, Outcome, Question};
use crate::interpret::{Accelerator, Exit, Frame, no_sink};
use crate::jit::{Formula, Kernel, Theorems};
use crate::search::{GraphReader, Searcher, Shortcuts};
use crate::theory::closed::{self, ClosedForm};
use crate::theory::misere::Rules;
use crate::value::{Atom, GameId, Position, Shape, Value};
use crate::theory::{every, misere_nim};

impl Oracle for Engine {
    fn measure(&self, measure: Measure, position: &Position) -> Result<IBig> {
        self.audited(position)?.query(measure, position)
    }

    fn outcome(&self, position: &Position) -> Result<Outcome> {
        self.audited(position)?.outcome(position)
    }

    fn best_move(&self, position: &Position) -> Result<Option<Position>> {
        self.audited(position)?.best_move(position)
    }

    fn moves(&self, position: &Position, target: Option<&IBig>, visit: MoveVisitor) -> Result<Flow> {
        self.audited(position)?.moves(position, target, visit)
    }

    fn period(&self, items: &Value) -> Result<Value> {
        self.period_of(items)
    }

    fn genus(&self, position: &Position) -> Result<Value> {
        self.audited(position).and_then(|_| self.misere().genus(position))
    }

    fn quotient(&self, items: &Value) -> Result<Value> {
        self.quotient_of(items)
    }

    fn guess(&self, items: &Value) -> Result<Value> {
        crate::guess::guess(&self.searcher(), items)
    }

    fn is_move(&self, from: &Position, to: &Position) -> Result<bool> {
        self.searcher().is_move(from, to)
    }
}

impl Engine {
    /// The solver, once the claims below the position have been checked, if that was asked for.
    fn audited(&self, position: &Position) -> Result<Searcher<'_>> {
        // A query inside a rule finds the audit busy.
        if let Some(mut audit) = self.audit.as_ref().and_then(|audit| audit.try_borrow_mut().ok())
            && self.program.games.iter().any(|game| game.claim.is_some())
        {
            audit.visit(&self.searcher(), position)?;
        }
        Ok(self.searcher())
    }

    /// How many claims have been checked.
    pub fn claims_checked(&self) -> Option<u64> {
        self.audit.as_ref().map(|audit| audit.borrow().checked)
    }

    fn classic(&self, atom: &Atom) -> Option<&'static dyn ClosedForm> {
        closed::of(self.program.game(atom.game.id))
    }

    fn by_theorem(&self, measure: Measure, position: &Position) -> Result<Option<(IBig, &'static str)>> {
        Ok(match position.shape() {
            Shape::Atom(atom) => match self.classic(atom) {
                Some(classic) => classic.measure(measure, atom, &self.budget)?.map(|answer| (answer, classic.method())),
                None => self.rule_of(atom).map_or(Ok(None), |rule| rule.measure(&self.searcher(), measure, atom))?,
            },
            Shape::Misere(sum) if matches!(measure, Measure::Value | Measure::Wins) => {
                let Some(heaps) = misere_nim::heaps(sum, &self.program) else {
                    return self.misere().measure(measure, sum);
                };
                let value = misere_nim::value(&heaps);
                Some((if measure == Measure::Wins { IBig::from(!value.is_zero()) } else { value }, MISERE_NIM))
            }
            Shape::Every(games) => every::measure(&self.searcher(), measure, games)?.map(|answer| (answer, EVERY)),
            _ => None,
        })
    }
}

const MISERE_NIM: &str = "theorem (misère Nim)";
const EVERY: &str = "theorem (Every-SG)";

impl Shortcuts for Engine {
    fn must_wait(&self, position: &Position) -> bool {
        self.pending_lets().holds_up(&self.globals, position)
    }

    fn measure(&self, measure: Measure, position: &Position) -> Result<Option<IBig>> {
        if let Some((answer, method)) = self.by_theorem(measure, position)? {
            self.statistics.used(position, method);
            return Ok(Some(answer));
        }
        self.jit().map_or(Ok(None), |jit| jit.measure(measure, position))
    }

    fn moves_to(&self, position: &Position, target: &IBig, visit: MoveVisitor) -> Result<Option<Flow>> {
        let (flow, method) = match position.shape() {
            Shape::Atom(atom) if let Some(classic) = self.classic(atom) => {
                (classic.moves_to(atom, target, &self.budget, visit)?, classic.method())
            }
            Shape::Atom(atom) if let Some(rule) = self.rule_of(atom) => {
                return rule.moves_to(&self.searcher(), atom, target, visit);
            }
            Shape::Misere(sum) if let Some(heaps) = misere_nim::heaps(sum, &self.program) => {
                (Some(misere_nim::moves_to(sum, &heaps, target, visit)?), MISERE_NIM)
            }
            Shape::Misere(sum) => return self.misere().moves_to(sum, target, visit),
            Shape::Every(games) if target.is_zero() => {
                (Some(every::winning_moves(&self.searcher(), games, visit)?), EVERY)
            }
            _ => return Ok(None),
        };
        Ok(flow.inspect(|_| self.statistics.used(position, method)))
    }

    fn read_graph(&self, position: &Position, read: GraphReader) -> Result<bool> {
        self.jit().map_or(Ok(false), |jit| jit.read_graph(position, read))
    }

    fn invertible_value(&self, position: &Position) -> Result<Option<IBig>> {
        let closed =
            |part: &Position| part.atom().and_then(|atom| self.classic(atom)).is_some_and(|form| form.gives_values());
        let invertible = match position.convention() {
            (sum, true) => misere_nim::heaps(sum, &self.program).is_some(),
            (sum, false) => sum.parts().iter().all(closed),
        };
        invertible.then(|| self.searcher().measure(Measure::Value, position)).transpose()
    }
}

impl Theorems for Engine {
    fn must_wait(&self, game: GameId, has_boxed_arguments: bool) -> bool {
        let mut pending = self.pending_lets();
        if has_boxed_arguments { pending.any(&self.globals) } else { pending.holds_up_game(&self.globals, game) }
    }

    fn kernel(&self, question: Question, fixed: &[Option<Value>]) -> Option<Rc<dyn Kernel>> {
        crate::kernels::kernel(self.interpreter(), question, fixed)
    }

    fn formula(&self, question: Question, fixed: &[Option<Value>]) -> Option<Rc<dyn Formula>> {
        (!question.misere && self.answer(question, fixed)).then_some(())?;
        Some(self.recognised(question.game, fixed)?)
    }

    fn answer(&self, question: Question, fixed: &[Option<Value>]) -> bool {
        match closed::of(self.program.game(question.game)) {
            Some(classic) if question.misere => {
                classic.is_nim() && matches!(question.measure, Measure::Value | Measure::Wins)
            }
            Some(classic) => classic.gives(question.measure),
            None => self.recognised(question.game, fixed).is_some_and(|rule| match question.misere {
                true => rule.can_split() && matches!(question.measure, Measure::Value | Measure::Wins),
                false => rule.always_answers(question.measure),
            }),
        }
    }
}

impl Accelerator for Engine {
    fn evaluate(&self, site: &Site, frame: &mut Frame) -> Result<Option<Value>> {
        if let Some(value) = self.run_rounds(&site.spot, None, frame)? {
            return Ok(Some(value));
        }
        self.jit().map_or(Ok(None), |jit| jit.evaluate(site, frame))
    }

    fn run_loop(&self, looped: &Rc<Loop>, source: Option<Value>, frame: &mut Frame) -> Result<Exit> {
        if looped.catches_break && self.run_rounds(&looped.spot, source.as_ref(), frame)?.is_some() {
            return Ok(Exit::Next);
        }
        match self.jit() {
            Some(jit) => jit.run_loop(looped, source, frame),
            None => self.interpreter().run_loop(looped, source, frame, &mut no_sink),
        }
    }
}
