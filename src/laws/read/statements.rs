//! Statements. Control is a formula, the path, which says where it has come to a point.

use dashu_int::IBig;

use super::{Binding, Rank, Reader, Term, Yielded, refuse};
use crate::automata::{Formula, Linear, Var};
use crate::builtins::Id;
use crate::check::tree::{BinaryOp, Expr, ExprKind, Loop, LoopHead, Pattern, Stmt, Variable};
use crate::diagnostic::{Result, Span};

/// A constant range of no more items is written out, so that its variable may index a list or multiply.
const MOST_WRITTEN_OUT: u8 = 8;
const MOST_YIELDED: usize = 400;
/// A statement's bound above this is given as a variable.
const LARGE_BOUND: u32 = 1000;

pub(super) const RETURN: usize = 0;
const BREAK: usize = 1;
const CONTINUE: usize = 2;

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

    fn step(&mut self) -> Rank {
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

    /// The items of a generator that always has the same number.
    pub(super) fn generated(&mut self, body: &[Stmt]) -> Result<Vec<Term>> {
        let item = |one: Yielded| (one.order.len() == 1 && one.path.as_truth() == Some(true)).then_some(one.term);
        let items: Option<Vec<Term>> = self.yielded_by(body)?.into_iter().map(item).collect();
        items.map_or_else(|| refuse("the length of this list is not fixed"), Ok)
    }

    fn bind(&mut self, pattern: &Pattern, term: Term) -> Result<()> {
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

    fn repeat(&mut self, looped: &Loop) -> Result<()> {
        let LoopHead::Each(pattern, source) = &looped.head else {
            return refuse("a `while` loop cannot be read; write a `for`");
        };
        let outer = std::mem::replace(&mut self.scope.exits, std::array::from_fn(|_| false.into()));
        if let Some(power) = self.powers(source)? {
            self.count(looped, pattern, power)?;
        } else {
            let sequence = self.term(source)?;
            let is_short = |(start, end, step): &(Linear, Option<Linear>, IBig)| {
                let length = end.as_ref().and_then(|end| Some((end.as_number()? - start.as_number()?) / step));
                length.is_some_and(|length| length < MOST_WRITTEN_OUT.into()) && sequence.known().is_some()
            };
            match sequence.range().filter(|range| !is_short(range)) {
                // Only a statement's own clauses are not run. Any other loop must end.
                Some((_, None, _)) if self.axes.is_none() || self.depth > 1 => return refuse("this range has no end"),
                Some(range) => {
                    let counted = self.counted(range);
                    self.count(looped, pattern, counted)?
                }
                None => self.write_out(looped, pattern, &sequence)?,
            }
        }
        if looped.catches_break {
            let broken = std::mem::replace(&mut self.scope.exits[BREAK], false.into());
            self.scope.path = self.scope.path.or(&broken);
        }
        self.scope.exits.iter_mut().zip(outer).for_each(|(exit, earlier)| *exit = earlier.or(exit));
        Ok(())
    }

    fn write_out(&mut self, looped: &Loop, pattern: &Pattern, sequence: &Term) -> Result<()> {
        for item in self.items(sequence)? {
            self.bind(pattern, item)?;
            self.block(&looped.body)?;
            let continued = std::mem::replace(&mut self.scope.exits[CONTINUE], false.into());
            self.scope.path = self.scope.path.or(&continued);
        }
        Ok(())
    }

    /// A counter that rises with the rounds of a loop over the range, which of its values are rounds, and the item.
    fn counted(&mut self, (start, end, step): (Linear, Option<Linear>, IBig)) -> (Var, Formula, Term) {
        let counter = self.variable();
        let is_the_item = step.is_one() && start.least().is_some_and(|least| *least >= IBig::ZERO);
        let start = if is_the_item { start } else { self.as_given(start) };
        let item = if is_the_item { Linear::of(counter) } else { &start + &Linear::of(counter).times(&step) };
        self.has_open_range |= end.is_none();
        let before_end = match end.map(|end| self.as_given(end)) {
            Some(end) if step > IBig::ZERO => self.at_most(&item, &end),
            Some(end) => self.at_most(&end, &item),
            None => true.into(),
        };
        (counter, before_end.and(&if is_the_item { self.at_most(&start, &item) } else { true.into() }), Term::Int(item))
    }

    fn as_given(&mut self, bound: Linear) -> Linear {
        let Some(number) =
            bound.as_number().filter(|number| **number > LARGE_BOUND.into() && self.axes.is_some() && self.depth == 1)
        else {
            return bound;
        };
        let known = self.given.iter().find(|(_, given)| given == number).map(|(variable, _)| *variable);
        Linear::of(known.unwrap_or_else(|| {
            let variable = self.variable();
            self.given.push((variable, number.clone()));
            variable
        }))
    }

    /// The same for `least..<bit_length(n)`, whose counter is the power of 2.
    fn powers(&mut self, source: &Expr) -> Result<Option<(Var, Formula, Term)>> {
        let ExprKind::Range(range) = &source.kind else { return Ok(None) };
        let (Some(least @ 0..32), Some(ExprKind::Builtin(builtin, arguments)), false, None) =
            (range.start.literal(), range.end.as_ref().map(|end| &end.kind), range.inclusive, &range.step)
        else {
            return Ok(None);
        };
        if builtin.id != Id::BitLength {
            return Ok(None);
        }
        let number = self.number(&arguments[0])?;
        if number.as_number().is_some() {
            return Ok(None);
        }
        self.forbid(&self.less(&number, &Linear::default()), "this number can be negative", source.span);
        self.is_binary = true;
        let counter = self.variable();
        let power = Linear::of(counter);
        let is_within = self.at_most(&Linear::number(1u32 << least), &power).and(&self.at_most(&power, &number));
        Ok(Some((counter, Formula::power_of_two(counter).and(&is_within), Term::Exponent(counter))))
    }

    /// Reads the body once, for every round. A round runs only if no earlier one has left the loop.
    fn count(
        &mut self,
        looped: &Loop,
        pattern: &Pattern,
        (counter, is_round, item): (Var, Formula, Term),
    ) -> Result<()> {
        let outer = self.scope.path.clone();
        let first = self.scope.yielded.len();
        let step = self.step();
        self.scope.order.extend([step, Rank::Counter(counter)]);
        self.scope.path = outer.and(&is_round);
        self.bind(pattern, item)?;
        self.block(&looped.body)?;
        self.scope.order.truncate(self.scope.order.len() - 2);

        let [returned, broken, _] = std::mem::replace(&mut self.scope.exits, std::array::from_fn(|_| false.into()));
        let earlier = self.variable();
        let [this, that] = [counter, earlier].map(Linear::of);
        let leaves_then = returned.or(&broken).and(&Formula::equal(&this, &that)).for_some(vec![counter]);
        let is_reached = leaves_then.and(&Formula::less(&that, &this)).for_some(vec![earlier]).not();
        self.scope.yielded[first..].iter_mut().for_each(|one| one.path = one.path.and(&is_reached));
        let [returned, broken] = [returned, broken].map(|exit| exit.and(&is_reached).for_some(vec![counter]));
        self.scope.path = outer.and(&returned.or(&broken).not());
        (self.scope.exits[RETURN], self.scope.exits[BREAK]) = (returned, broken);
        Ok(())
    }
}
