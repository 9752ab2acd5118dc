//! Statements. Control is a formula, the path, which says where it has come to a point.

use super::{Binding, Rank, Reader, Term, Yielded, refuse};
use crate::automata::{Formula, Linear};
use crate::check::tree::{BinaryOp, Expr, Pattern, Stmt, Variable};
use crate::diagnostic::{Result, Span};

const MOST_YIELDED: usize = 400;

pub(super) const RETURN: usize = 0;
pub(super) const BREAK: usize = 1;
pub(super) const CONTINUE: usize = 2;

impl Reader<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Result<()> {
        block.iter().try_for_each(|statement| match self.scope.path.as_truth() {
            Some(false) => Ok(()),
            _ => self.run(statement),
        })
    }

    fn run(&mut self, statement: &Stmt) -> Result<()> {
        match statement {
            Stmt::Let { pattern, value, .. } => {
                let term = self.term(value)?;
                self.bind(pattern, term).map_err(|obstacle| obstacle.at(value.span))?;
            }
            Stmt::Assign { variable, path, op, value, span } => {
                self.assign(*variable, path, *op, value, *span).map_err(|obstacle| obstacle.at(*span))?
            }
            Stmt::If(condition, then, otherwise) => {
                let condition = self.condition(condition)?;
                let outer = self.scope.path.clone();
                let mut ends = Vec::new();
                let mut has_left = false;
                for (condition, block) in [(condition.clone(), then), (condition.not(), otherwise)] {
                    let start = outer.and(&condition);
                    self.scope.path = start.clone();
                    self.block(block)?;
                    has_left |= !self.scope.path.is(&start);
                    ends.push(self.scope.path.clone());
                }
                self.scope.path = if has_left { Formula::any(ends) } else { outer };
            }
            Stmt::Loop(looped) => self.repeat(looped).map_err(|obstacle| obstacle.at(looped.head.expr().span))?,
            Stmt::Break => self.leave(BREAK),
            Stmt::Continue => self.leave(CONTINUE),
            Stmt::Return(None) => self.leave(RETURN),
            Stmt::Return(Some(value)) if !self.scope.order.is_empty() => {
                return refuse::<()>("a value is returned from inside a long loop")
                    .map_err(|obstacle| obstacle.at(value.span));
            }
            Stmt::Return(Some(value)) => {
                let result = self.term(value)?;
                self.scope.results.push((self.scope.path.clone(), result));
                self.scope.path = false.into();
            }
            Stmt::Moving(block) => {
                self.scope.is_moving = true;
                self.block(block)?;
                self.scope.is_moving = false;
            }
            Stmt::Move { target: item, .. } | Stmt::Yield(item) => self.give(item)?,
            Stmt::Assert(assertion) if self.axes.is_some() && self.depth == 1 => self.give(&assertion.condition)?,
            Stmt::Assert(assertion) => {
                let holds = self.condition(&assertion.condition)?;
                self.forbid(&holds.not(), "this assertion can fail", assertion.condition.span);
            }
            Stmt::Discard(value) | Stmt::Show(value) => drop(self.term(value)?),
        }
        Ok(())
    }

    fn leave(&mut self, way: usize) {
        let path = std::mem::replace(&mut self.scope.path, false.into());
        self.scope.exits[way] = self.scope.exits[way].or(&path);
    }

    pub(super) fn step(&mut self) -> Rank {
        self.steps += 1;
        Rank::Step(self.steps)
    }

    fn give(&mut self, item: &Expr) -> Result<()> {
        if self.scope.yielded.len() == MOST_YIELDED {
            return refuse("there are too many cases to write out");
        }
        let term = self.term(item)?;
        let step = self.step();
        let axis = |slot: &usize| self.scope.bindings.get(&Variable::Local(*slot)).map(|binding| binding.term.clone());
        let axes = self.axes.iter().flatten().filter_map(axis).collect();
        let order = self.scope.order.iter().copied().chain([step]).collect();
        self.scope.yielded.push(Yielded { path: self.scope.path.clone(), order, term, span: item.span, axes });
        Ok(())
    }

    /// What a generator gives.
    pub(super) fn yielded_by(&mut self, body: &[Stmt]) -> Result<Vec<Yielded>> {
        Ok(self.within(self.scope.bindings.clone(), |reader| reader.block(body))?.1.yielded)
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, term: Term) -> Result<()> {
        match (pattern, term) {
            (Pattern::Discard, _) => {}
            (Pattern::Bind(variable), term) => {
                let binding = Binding { term, path: self.scope.path.clone(), depth: self.scope.order.len() };
                self.scope.bindings.insert(*variable, binding);
            }
            (Pattern::Tuple(parts, _), Term::List { items, .. }) if items.len() == parts.len() => {
                parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, item))?
            }
            _ => return refuse("this cannot be unpacked"),
        }
        Ok(())
    }

    fn assign(
        &mut self,
        variable: Variable,
        path: &[Expr],
        op: Option<BinaryOp>,
        value: &Expr,
        span: Span,
    ) -> Result<()> {
        let Some(binding) =
            self.scope.bindings.get(&variable).filter(|binding| binding.depth == self.scope.order.len()).cloned()
        else {
            return refuse("this variable is carried from one round of a long loop to the next");
        };
        let indices = path.iter().map(|index| self.number(index)).collect::<Result<Vec<Linear>>>()?;
        let value = self.term(value)?;
        let mut term = self.changed(binding.term.clone(), &indices, op, &value, span)?;
        if !binding.path.is(&self.scope.path) {
            term = self.choose(&self.scope.path.clone(), term, binding.term.clone())?;
        }
        self.scope.bindings.insert(variable, Binding { term, ..binding });
        Ok(())
    }

    /// What the target becomes by `target[indices…] op= value`.
    pub(super) fn changed(
        &mut self,
        target: Term,
        indices: &[Linear],
        op: Option<BinaryOp>,
        value: &Term,
        span: Span,
    ) -> Result<Term> {
        let Some((index, deeper)) = indices.split_first() else {
            return op.map_or(Ok(value.clone()), |op| self.binary(op, target, value.clone(), span));
        };
        let Term::List { is_tuple, items } = target else { return refuse("only a short list can be edited here") };
        let places = self.places(index, items.len(), span);
        let item = |(item, here): (Term, Formula)| {
            if here.as_truth() == Some(false) {
                return Ok(item);
            }
            let new = self.under(&here, |reader| reader.changed(item.clone(), deeper, op, value, span))?;
            self.choose(&here, new, item)
        };
        Ok(Term::List { is_tuple, items: items.into_iter().zip(places).map(item).collect::<Result<_>>()? })
    }
}
