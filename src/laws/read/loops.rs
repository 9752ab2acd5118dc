//! Loops. A short one is written out. The body of any other is read once, with a counter that stands for every round.

use dashu_int::IBig;

use super::statements::{BREAK, CONTINUE, RETURN};
use super::{Binding, Rank, Reader, Term, Yielded, counters, refuse};
use crate::automata::{Formula, Linear, Numeration, Var};
use crate::builtins::Id;
use crate::check::Node;
use crate::check::tree::{BinaryOp, Expr, ExprKind, Loop, LoopHead, Pattern, Stmt, Variable};
use crate::diagnostic::{Result, Span};

/// A constant range of no more items is written out, so that its variable may index a list or multiply.
const MOST_WRITTEN_OUT: u8 = 8;
/// A statement's bound above this is given as a variable.
const LARGE_BOUND: u32 = 1000;

/// A counter that rises with the rounds of a loop, which of its values are rounds, and the item.
type Rounds = (Var, Formula, Term);

impl Reader<'_> {
    pub(super) fn repeat(&mut self, looped: &Loop) -> Result<()> {
        let (pattern, source) = match &looped.head {
            LoopHead::While(condition) => {
                return self.enclosed(true, |reader| reader.step_while(condition, &looped.body));
            }
            LoopHead::Each(pattern, source) => (pattern, source),
        };
        if let Some(bits) = self.bits(source)? {
            let read = |reader: &mut Self| reader.count(bits, |reader, item| reader.round(looped, pattern, item));
            return self.enclosed(looped.catches_break, |reader| read(reader).map(drop));
        }
        let apart = |(guard, term): (Formula, Term)| match term {
            Term::Cases(values) => {
                values.into_iter().map(|(also, value)| (guard.and(&also), Term::of(value))).collect()
            }
            term => vec![(guard, term)],
        };
        let cases = self.term(source)?.cases().into_iter().flat_map(apart);
        let (outer, mut end) = (self.scope.path.clone(), Formula::from(false));
        for (guard, sequence) in cases {
            self.scope.path = outer.and(&guard);
            self.enclosed(looped.catches_break, |reader| reader.go_through(looped, pattern, &sequence))?;
            end = end.or(&self.scope.path);
        }
        self.scope.path = end;
        Ok(())
    }

    /// Reads a loop with exits of its own, and passes on those that it does not catch.
    fn enclosed(&mut self, catches_break: bool, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = std::mem::replace(&mut self.scope.exits, std::array::from_fn(|_| false.into()));
        read(self)?;
        if catches_break {
            let broken = std::mem::replace(&mut self.scope.exits[BREAK], false.into());
            self.scope.path = self.scope.path.or(&broken);
        }
        self.scope.exits.iter_mut().zip(outer).for_each(|(exit, earlier)| *exit = earlier.or(exit));
        Ok(())
    }

    fn round(&mut self, looped: &Loop, pattern: &Pattern, item: Term) -> Result<()> {
        self.bind(pattern, item)?;
        self.block(&looped.body)
    }

    fn go_through(&mut self, looped: &Loop, pattern: &Pattern, sequence: &Term) -> Result<()> {
        if let Term::Listed(yielded) = sequence {
            return self.go_through_listed(looped, pattern, yielded);
        }
        let round = |reader: &mut Self, item: Term| reader.round(looped, pattern, item);
        let is_short = |(start, end, step): &(Linear, Option<Linear>, IBig)| {
            let length = end.as_ref().and_then(|end| Some((end.as_number()? - start.as_number()?) / step));
            length.is_some_and(|length| length < MOST_WRITTEN_OUT.into()) && sequence.known().is_some()
        };
        let Some(range) = sequence.range().filter(|range| !is_short(range)) else {
            return self.write_out(looped, pattern, sequence);
        };
        // Only a statement's own clauses are not run. Any other loop must end.
        let must_be_left = range.1.is_none() && (self.axes.is_none() || self.depth > 1);
        match base_raised_by(pattern, &looped.body) {
            Some(base) => self.count_exponents(base, range, looped, round)?,
            None => {
                self.has_open_range |= range.1.is_none() && !must_be_left;
                let rounds = self.counted(range);
                self.count(rounds, round)?;
            }
        }
        if must_be_left {
            self.demand_an_exit(looped.head.expr().span);
        }
        Ok(())
    }

    fn demand_an_exit(&mut self, span: Span) {
        self.forbid(&true.into(), "this loop does not always end", span);
        self.scope.path = false.into();
    }

    fn write_out(&mut self, looped: &Loop, pattern: &Pattern, sequence: &Term) -> Result<()> {
        self.items(sequence)?.into_iter().try_for_each(|item| self.written_round(looped, pattern, item))
    }

    fn written_round(&mut self, looped: &Loop, pattern: &Pattern, item: Term) -> Result<()> {
        self.round(looped, pattern, item)?;
        let continued = std::mem::replace(&mut self.scope.exits[CONTINUE], false.into());
        self.scope.path = self.scope.path.or(&continued);
        Ok(())
    }

    /// The loops of the comprehension become this one's, unless it has none left.
    fn go_through_listed(&mut self, looped: &Loop, pattern: &Pattern, yielded: &[Yielded]) -> Result<()> {
        let is_short = yielded.iter().all(|one| counters(&one.order).is_empty());
        let (step, depth) = (self.step(), self.scope.order.len());
        for one in yielded {
            let outer = self.scope.path.clone();
            self.scope.path = outer.and(&one.path);
            if is_short {
                self.written_round(looped, pattern, one.term.clone())?;
                self.scope.path = self.scope.path.or(&outer.and(&one.path.not()));
                continue;
            }
            self.scope.order.extend([step].iter().chain(&one.order));
            self.with_item(one, |reader| reader.written_round(looped, pattern, one.term.clone()))?;
            if self.scope.exits.iter().any(|exit| exit.as_truth() != Some(false)) {
                return refuse("a loop over a long list is left early; write its range here instead");
            }
            self.scope.order.truncate(depth);
            self.scope.path = outer;
        }
        Ok(())
    }

    fn counted(&mut self, (start, end, step): (Linear, Option<Linear>, IBig)) -> Rounds {
        let counter = self.variable();
        let is_the_item = step.is_one() && start.least().is_some_and(|least| *least >= IBig::ZERO);
        let start = if is_the_item { start } else { self.as_given(start) };
        let item = if is_the_item { Linear::of(counter) } else { &start + &Linear::of(counter).times(&step) };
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

    /// A counter that goes through the powers of the base, from this one.
    fn powers(&mut self, base: i64, least: IBig) -> Result<(Var, Formula)> {
        let Some((numeration, digits)) = Numeration::of_powers(base) else {
            return refuse("these are powers of a number that no numeration here has for its base");
        };
        self.demand(numeration)?;
        let counter = self.variable();
        Ok((counter, Formula::power(counter, digits).and(&self.at_most(&Linear::number(least), &Linear::of(counter)))))
    }

    /// The rounds of `least..<bit_length(n)`.
    fn bits(&mut self, source: &Expr) -> Result<Option<Rounds>> {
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
        let (power, is_round) = self.powers(2, (1u32 << least).into())?;
        Ok(Some((power, is_round.and(&self.at_most(&Linear::of(power), &number)), Term::Exponent { base: 2, power })))
    }

    /// Automata cannot compare an exponent with the range's end. But it is less than its power, so the loop may be read
    /// as endless if nothing comes of a power more than 1 past the end.
    fn count_exponents(
        &mut self,
        base: i64,
        (start, end, step): (Linear, Option<Linear>, IBig),
        looped: &Loop,
        round: impl FnOnce(&mut Self, Term) -> Result<()>,
    ) -> Result<()> {
        let least = start.as_number().and_then(|start| u8::try_from(start).ok());
        let Some(least) = least.filter(|_| step.is_one() && (self.axes.is_none() || self.depth > 1)) else {
            return refuse("this is not linear: its items are used as exponents");
        };
        let (power, is_round) = self.powers(base, IBig::from(base).pow(least.into()))?;
        let is_past = end.map_or(false.into(), |end| self.less(&(&end + &Linear::number(1)), &Linear::of(power)));
        self.count((power, is_round, Term::Exponent { base, power }), |reader, item| {
            let first = reader.scope.yielded.len();
            round(reader, item)?;
            let yields = reader.scope.yielded[first..].iter().map(|one| one.path.clone());
            let [returned, broken, _] = &reader.scope.exits;
            let has_effect = Formula::any(yields).or(returned).or(&broken.and(&(!looped.catches_break).into()));
            reader.scope.path = true.into();
            reader.forbid(
                &has_effect.and(&is_past),
                "this range may end before the powers do",
                looped.head.expr().span,
            );
            Ok(())
        })?;
        Ok(())
    }

    /// A `while` whose last statement gives a variable a linear function of itself.
    fn step_while(&mut self, condition: &Expr, body: &[Stmt]) -> Result<()> {
        let unreadable = || refuse("a `while` must end with a step such as `k += 1` or `k *= 2`; or write a `for`");
        let outer = Node::Block(body).free_variables();
        let Some((Stmt::Assign { variable, path, op, value, span }, body)) = body.split_last() else {
            return unreadable();
        };
        if !Node::Expr(value).free_variables().iter().chain([variable]).all(|read| outer.contains(read)) {
            return unreadable();
        }
        let before = self.scope.bindings.get(variable).filter(|binding| binding.depth == self.scope.order.len());
        let (Some(before), []) = (before.cloned(), &path[..]) else { return unreadable() };
        let start = before.term.clone().number()?;
        // At a depth that no assignment has.
        let stepped = |term: Term| Binding { term, path: true.into(), depth: usize::MAX };

        // The step is read on an integer of either sign, about which nothing is known.
        let above = self.variable();
        let any = &Linear::of(above) - &Linear::of(self.variable());
        self.scope.bindings.insert(*variable, stepped(Term::Int(any.clone())));
        let value = self.term(value)?;
        let next = self.changed(Term::Int(any.clone()), &[], *op, &value, *span)?.number()?;
        let factor = next.slopes.get(&above).cloned().unwrap_or_default();
        let rounds = match ((&next - &any.times(&factor)).as_number(), i64::try_from(&factor), start.as_number()) {
            (Some(added), Ok(1), _) if !added.is_zero() => self.counted((start.clone(), None, added.clone())),
            (Some(added), Ok(base @ 2..), Some(first)) => self.multiples(first, base, added)?,
            _ => return unreadable(),
        };

        let (counter, item) = (rounds.0, rounds.2.clone().number()?);
        let is_last = self.count(rounds, |reader, term| {
            reader.scope.bindings.insert(*variable, stepped(term));
            let goes_on = reader.condition(condition)?;
            reader.scope.exits[BREAK] = reader.scope.path.and(&goes_on.not());
            reader.scope.path = reader.scope.path.and(&goes_on);
            reader.block(body)?;
            reader.scope.path = reader.scope.exits[CONTINUE].clone();
            reader.forbid(&true.into(), "a `continue` can pass over this loop's step", condition.span);
            Ok(())
        })?;
        // Where the loop is not run, the variable keeps its value.
        let least = item.least().zip(start.least()).map(|(a, b)| a.min(b).clone());
        let after = self.define(least, |reader, after| {
            let is_kept = reader.scope.exits[BREAK].not().and(&reader.equal(after, &start));
            is_last.and(&reader.equal(after, &item)).for_some(vec![counter]).or(&is_kept)
        });
        self.scope.bindings.insert(*variable, Binding { term: Term::Int(after), ..before });
        self.demand_an_exit(condition.span);
        Ok(())
    }

    /// The values of `k = base * k + added`, which are `first + (second - first) * (power - 1) / (base - 1)`.
    fn multiples(&mut self, first: &IBig, base: i64, added: &IBig) -> Result<Rounds> {
        let (power, is_round) = self.powers(base, IBig::ONE)?;
        let (divisor, grown) = (IBig::from(base - 1), &Linear::of(power) - &Linear::number(1));
        let rise = first * &divisor + added;
        let risen = match (&rise % &divisor).is_zero() {
            true => grown.times(&(rise / divisor)),
            false => self.quotient(&grown.times(&rise), &divisor),
        };
        Ok((power, is_round, Term::Int(&risen + &Linear::number(first.clone()))))
    }

    /// Reads the body once, for every round. A round runs only if no earlier one has left the loop.
    /// The result says whether the counter's round is the one that breaks out.
    fn count(
        &mut self,
        (counter, is_round, item): Rounds,
        round: impl FnOnce(&mut Self, Term) -> Result<()>,
    ) -> Result<Formula> {
        let outer = self.scope.path.clone();
        let (first, first_fault) = (self.scope.yielded.len(), self.faults.len());
        let step = self.step();
        self.scope.order.extend([step, Rank::Counter(counter)]);
        self.scope.path = outer.and(&is_round);
        round(self, item)?;
        self.scope.order.truncate(self.scope.order.len() - 2);

        let [returned, broken, _] = std::mem::replace(&mut self.scope.exits, std::array::from_fn(|_| false.into()));
        let earlier = self.variable();
        let [this, that] = [counter, earlier].map(Linear::of);
        let leaves_then = returned.or(&broken).and(&Formula::equal(&this, &that)).for_some(vec![counter]);
        let is_reached = leaves_then.and(&Formula::less(&that, &this)).for_some(vec![earlier]).not();
        self.scope.yielded[first..].iter_mut().for_each(|one| one.path = one.path.and(&is_reached));
        self.faults[first_fault..].iter_mut().for_each(|fault| fault.formula = fault.formula.and(&is_reached));
        let is_last = broken.and(&is_reached);
        let [returned, broken] = [returned, broken].map(|exit| exit.and(&is_reached).for_some(vec![counter]));
        self.scope.path = outer.and(&returned.or(&broken).not());
        (self.scope.exits[RETURN], self.scope.exits[BREAK]) = (returned, broken);
        Ok(is_last)
    }
}

fn is_variable(expr: &Expr, wanted: Variable) -> bool {
    matches!(expr.kind, ExprKind::Variable(variable) if variable == wanted)
}

/// The number that the body raises to the loop's variable, if it does so.
fn base_raised_by(pattern: &Pattern, body: &[Stmt]) -> Option<i64> {
    let Pattern::Bind(variable) = pattern else { return None };
    let mut base = None;
    Node::Block(body).each_expression(&mut |expr| match &expr.kind {
        ExprKind::Binary(BinaryOp::Power, left, right) if is_variable(right, *variable) => base = left.literal(),
        ExprKind::Binary(BinaryOp::ShiftLeft, _, right) if is_variable(right, *variable) => base = Some(2),
        _ => {}
    });
    base
}
