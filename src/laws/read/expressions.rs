//! Expressions as terms.

use std::rc::Rc;

use dashu_int::IBig;

use super::cases::{few, merged};
use super::terms::Choice;
use super::{Reader, Term, Yielded, counters, parameters, refuse};
use crate::analysis::constants;
use crate::automata::{Formula, Linear};
use crate::builtins::Host;
use crate::check::tree::{BinaryOp, CompareOp, Expr, ExprKind, FunctionId, RangeExpr, UnaryOp, Variable};
use crate::diagnostic::{Result, Span};
use crate::value::{Range, Value, operators};

const STEPS_FOR_A_CONSTANT: u64 = 100_000;
/// The most items that are gone through one by one.
const MOST_ITEMS: usize = 256;
pub(super) const READING_WORK: u64 = 2000;

impl Reader<'_> {
    pub(super) fn term(&mut self, expr: &Expr) -> Result<Term> {
        let budget = self.interpreter.budget;
        budget.spend(READING_WORK).and_then(|()| budget.check_stack())?;
        match self.constant(expr)? {
            Some(value) => Ok(Term::of(value)),
            None => self.symbolic(expr).map_err(|obstacle| obstacle.at(expr.span)),
        }
    }

    fn constant(&self, expr: &Expr) -> Result<Option<Value>> {
        let known = |variable: Variable| match variable {
            Variable::Global(id) => self.interpreter.globals.get(id),
            local => self.scope.bindings.get(&local)?.term.known(),
        };
        let budget = self.interpreter.budget;
        let value = || Ok(constants::evaluate(self.interpreter, expr, known).ok());
        let value = budget.unpaused(|| budget.within(STEPS_FOR_A_CONSTANT, value))?.flatten();
        Ok(value.filter(|value| !matches!(value, Value::Position(_))))
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Result<Linear> {
        self.term(expr)?.number().map_err(|obstacle| obstacle.at(expr.span))
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Result<Formula> {
        self.term(expr)?.truth().map_err(|obstacle| obstacle.at(expr.span))
    }

    pub(super) fn terms(&mut self, exprs: &[Expr]) -> Result<Vec<Term>> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    fn symbolic(&mut self, expr: &Expr) -> Result<Term> {
        Ok(match &expr.kind {
            ExprKind::Site(site) => self.symbolic(&site.expr)?,
            ExprKind::Variable(variable) if let Some(binding) = self.scope.bindings.get(variable) => {
                binding.term.clone()
            }
            ExprKind::List(items) => Term::List { is_tuple: false, items: self.terms(items)? },
            ExprKind::Tuple(items) => Term::List { is_tuple: true, items: self.terms(items)? },
            ExprKind::Generator(generator) => Self::listed(self.yielded_by(&generator.body)?),
            ExprKind::Unary(UnaryOp::Not, operand) => Term::Bool(self.condition(operand)?.not()),
            ExprKind::Unary(op, operand) => {
                Term::Int(&Linear::number(-i8::from(*op == UnaryOp::Complement)) - &self.number(operand)?)
            }
            ExprKind::Binary(op, left, right) => {
                let left = self.term(left)?;
                let right = self.term(right)?;
                self.binary(*op, left, right, expr.span)?
            }
            ExprKind::And(left, right) => {
                let left = self.condition(left)?;
                Term::Bool(left.and(&self.condition_under(&left, right)?))
            }
            ExprKind::Or(left, right) => {
                let left = self.condition(left)?;
                Term::Bool(left.or(&self.condition_under(&left.not(), right)?))
            }
            ExprKind::Compare(first, rest) => Term::Bool(self.chain(first, rest)?),
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.condition(condition)?;
                if let Some(truth) = condition.as_truth() {
                    return self.term(if truth { then } else { otherwise });
                }
                let then = self.under(&condition, |reader| reader.term(then))?;
                let otherwise = self.under(&condition.not(), |reader| reader.term(otherwise))?;
                self.choose(&condition, then, otherwise)?
            }
            ExprKind::Range(range) => self.range(range)?,
            ExprKind::Index(container, index) => {
                let container = self.term(container)?;
                let index = self.term(index)?;
                self.by_cases([container, index], &|reader, [container, index]| {
                    reader.index(container, index, expr.span)
                })?
            }
            ExprKind::Position(game, arguments) => {
                let arguments = self.terms(arguments)?;
                self.by_cases_of_all(arguments, &|reader, arguments| reader.position(*game, arguments, expr.span))?
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, expr.span)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, expr.span)?,
            _ => return refuse("automata cannot say this"),
        })
    }

    fn condition_under(&mut self, reached: &Formula, expr: &Expr) -> Result<Formula> {
        if reached.as_truth() == Some(false) {
            Ok(false.into())
        } else {
            self.under(reached, |reader| reader.condition(expr))
        }
    }

    fn chain(&mut self, first: &Expr, rest: &[(CompareOp, Expr)]) -> Result<Formula> {
        if let [(CompareOp::Equal, second)] = rest {
            self.note_claim(first, second)?;
            self.note_claim(second, first)?;
        }
        let mut holds = Formula::from(true);
        let mut left = self.term(first)?;
        for (op, next) in rest {
            let right = self.under(&holds, |reader| reader.term(next))?;
            holds = holds.and(&self.compare(*op, &left, &right)?);
            left = right;
        }
        Ok(holds)
    }

    fn compare(&mut self, op: CompareOp, left: &Term, right: &Term) -> Result<Formula> {
        Ok(match (op, left, right) {
            (CompareOp::NotEqual, ..) => self.compare(CompareOp::Equal, left, right)?.not(),
            (CompareOp::NotIn, ..) => self.compare(CompareOp::In, left, right)?.not(),
            (CompareOp::In, Term::Int(_) | Term::List { .. }, Term::Listed(yielded)) => {
                let is_there = |one: &Yielded| {
                    let read = |reader: &mut Self| reader.compare(CompareOp::Equal, left, &one.term);
                    Ok(one.path.and(&self.with_item(one, read)?).for_some(counters(&one.order)))
                };
                Formula::any(yielded.iter().map(is_there).collect::<Result<Vec<Formula>>>()?)
            }
            (_, Term::Either(_) | Term::Listed(_), _) | (_, _, Term::Either(_) | Term::Listed(_)) => {
                let read =
                    |reader: &mut Self, [left, right]: [Term; 2]| reader.compare(op, &left, &right).map(Term::Bool);
                self.by_cases([left.clone(), right.clone()], &read)?.truth()?
            }
            (CompareOp::Equal, Term::Int(_), other) | (CompareOp::Equal, other, Term::Int(_))
                if matches!(other.known(), Some(Value::None)) =>
            {
                false.into()
            }
            (CompareOp::In, Term::Int(number), _) if let Some((start, end, step)) = right.range() => {
                let offset = (number - &start).times(&step.signum());
                let stride = self.remainder(&offset, &(&step * step.signum()));
                let before_end =
                    end.map_or(true.into(), |end| self.at_most(&offset, &(&end - &start).times(&step.signum())));
                self.at_most(&Linear::default(), &offset).and(&before_end).and(&self.equal(&stride, &Linear::default()))
            }
            (CompareOp::In, Term::Int(_) | Term::List { .. }, _) => {
                let equal = self.items(right)?.into_iter().map(|item| self.compare(CompareOp::Equal, left, &item));
                Formula::any(equal.collect::<Result<Vec<Formula>>>()?)
            }
            (CompareOp::Equal, Term::Int(a), Term::Int(b)) => self.equal(a, b),
            (CompareOp::Less, Term::Int(a), Term::Int(b)) | (CompareOp::Greater, Term::Int(b), Term::Int(a)) => {
                self.less(a, b)
            }
            (CompareOp::AtMost, Term::Int(a), Term::Int(b)) | (CompareOp::AtLeast, Term::Int(b), Term::Int(a)) => {
                self.at_most(a, b)
            }
            (CompareOp::Equal, Term::Bool(a), Term::Bool(b)) => a.choose(b, &b.not()),
            (CompareOp::Equal, Term::List { is_tuple, items }, Term::List { is_tuple: same, items: others })
                if is_tuple == same =>
            {
                let equal = items.iter().zip(others).map(|(a, b)| self.compare(op, a, b));
                Formula::all(equal.collect::<Result<Vec<Formula>>>()?).and(&(items.len() == others.len()).into())
            }
            (_, Term::Cases(ours), Term::Cases(theirs)) => {
                let mut holds = Formula::from(false);
                for ((guard, a), (also, b)) in ours.iter().flat_map(|one| theirs.iter().map(move |other| (one, other)))
                {
                    let Ok(truth) = operators::compare(op, a, b) else { return refuse("this comparison can fail") };
                    holds = holds.or(&guard.and(also).and(&truth.into()));
                }
                holds
            }
            _ => return refuse("automata cannot compare these"),
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Term, right: Term, span: Span) -> Result<Term> {
        self.by_cases([left, right], &|reader, [left, right]| reader.operation(op, left, right, span))
    }

    fn operation(&mut self, op: BinaryOp, left: Term, right: Term, span: Span) -> Result<Term> {
        Ok(match (op, left, right) {
            (_, Term::Int(left), Term::Int(right)) => Term::Int(self.arithmetic(op, &left, &right, span)?),
            (BinaryOp::Power, Term::Int(raised), Term::Exponent { base, power }) if raised == Linear::number(base) => {
                Term::Int(Linear::of(power))
            }
            (BinaryOp::ShiftLeft, Term::Int(ref shifted), Term::Exponent { base: 2, power })
                if let Some(factor) = shifted.as_number() =>
            {
                Term::Int(Linear::of(power).times(factor))
            }
            (BinaryOp::Add, Term::List { is_tuple, items }, Term::List { is_tuple: same, items: more })
                if is_tuple == same =>
            {
                Term::List { is_tuple, items: [items, more].concat() }
            }
            (BinaryOp::Add, left, right) if left.is_position() || right.is_position() => left.plus(right)?,
            _ => return refuse("automata cannot say this"),
        })
    }

    /// `then` where the condition holds, and `otherwise` elsewhere.
    pub(super) fn choose(&mut self, condition: &Formula, then: Term, otherwise: Term) -> Result<Term> {
        let guards = [condition.clone(), condition.not()];
        Ok(match (then, otherwise) {
            (then, otherwise) if let Some(truth) = condition.as_truth() => {
                if truth {
                    then
                } else {
                    otherwise
                }
            }
            (Term::Int(a), Term::Int(b)) => Term::Int(self.choose_number(condition, &a, &b)),
            (Term::Bool(a), Term::Bool(b)) => Term::Bool(condition.choose(&a, &b)),
            (Term::Cases(a), Term::Cases(b)) => {
                let narrowed = |(cases, guard): (Vec<(Formula, Value)>, Formula)| {
                    cases.into_iter().map(move |(also, value)| (guard.and(&also), value))
                };
                Term::Cases(few(merged([a, b].into_iter().zip(guards).flat_map(narrowed)))?)
            }
            (Term::List { is_tuple, items }, Term::List { is_tuple: same, items: others })
                if is_tuple == same && items.len() == others.len() =>
            {
                let items = items.into_iter().zip(others).map(|(a, b)| self.choose(condition, a, b));
                Term::List { is_tuple, items: items.collect::<Result<_>>()? }
            }
            (then, otherwise) if then.is_position() || otherwise.is_position() => {
                let ((a, misere), (b, also_misere)) = (then.choices()?, otherwise.choices()?);
                if misere != also_misere {
                    return refuse("this is in misère play only sometimes");
                }
                let narrowed = |(choices, guard): (Vec<Choice>, Formula)| {
                    choices.into_iter().map(move |choice| Choice { guard: guard.and(&choice.guard), ..choice })
                };
                Term::Position { choices: few([a, b].into_iter().zip(guards).flat_map(narrowed).collect())?, misere }
            }
            (then, otherwise) => self.either(condition, then, otherwise)?,
        })
    }

    fn range(&mut self, range: &RangeExpr) -> Result<Term> {
        let start = self.number(&range.start)?;
        let end = range.end.as_ref().map(|end| self.number(end)).transpose()?;
        let step = range.step.as_ref().map_or(Ok(Linear::number(1)), |step| self.number(step))?;
        let Some(step) = step.as_number().filter(|step| !step.is_zero()).cloned() else {
            return refuse("this is not linear: a range's step must be a constant");
        };
        if let (Some(start), Some(Some(end))) = (start.as_number(), end.as_ref().map(Linear::as_number)) {
            let known = Range::new(start.clone(), Some(end.clone()), range.inclusive, step)?;
            return Ok(Term::of(Value::Range(Rc::new(known))));
        }
        let end = end.map(|end| if range.inclusive { end } else { &end - &Linear::number(step.signum()) });
        Ok(Term::Range { start, end, step })
    }

    fn index(&mut self, container: Term, index: Term, span: Span) -> Result<Term> {
        if let (Term::List { is_tuple, items }, Some(slice @ Value::Range(_))) = (&container, index.known()) {
            let Ok(Value::List(indices)) = Value::list((0..items.len()).map(Value::from)).index(&slice) else {
                return refuse("this slice can fail");
            };
            let items = indices.iter().filter_map(|index| Some(items[index.count().ok()?].clone())).collect();
            return Ok(Term::List { is_tuple: *is_tuple, items });
        }
        let Term::List { items, .. } = container else { return refuse("only a short list can be indexed here") };
        let places = self.places(&index.number()?, items.len(), span);
        let mut found = items.into_iter().zip(places).filter(|(_, here)| here.as_truth() != Some(false));
        // With no such item, control must never come here, so any term will do.
        let Some((first, _)) = found.next() else { return Ok(Term::Int(Linear::default())) };
        found.try_fold(first, |other, (item, here)| self.choose(&here, item, other))
    }

    /// For each of so many places, whether the index is that one. It must be one of them.
    pub(super) fn places(&mut self, index: &Linear, length: usize, span: Span) -> Vec<Formula> {
        let places: Vec<Formula> = (0..length).map(|place| self.equal(index, &Linear::number(place))).collect();
        self.forbid(&Formula::any(places.clone()).not(), "this index can be out of range", span);
        places
    }

    /// The items of a list, or of any short sequence that is known.
    pub(super) fn items(&self, sequence: &Term) -> Result<Vec<Term>> {
        let is_short = |value: &Value| match value {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => items.len() <= MOST_ITEMS,
            Value::Range(range) => range.len().is_some_and(|length| length <= MOST_ITEMS.into()),
            _ => false,
        };
        match (sequence, sequence.known().filter(is_short)) {
            (Term::List { items, .. }, _) => Ok(items.clone()),
            (_, Some(known)) => Ok(self.interpreter.items(&known)?.iter().map(Term::of).collect()),
            _ => refuse("this is neither a range nor a short list"),
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr], span: Span) -> Result<Term> {
        let arguments = self.terms(arguments)?;
        let body = &self.interpreter.program.function(id).body;
        let (_, scope) = self.within(parameters(arguments), |reader| reader.block(body))?;
        let is_bare = scope.path.or(&scope.exits[super::statements::RETURN]);
        self.forbid(&is_bare, "this call can end without a value", span);
        let mut results = scope.results.into_iter().rev();
        let Some((_, last)) = results.next() else { return refuse("this call gives no value") };
        results.try_fold(last, |later, (path, result)| self.choose(&path, result, later))
    }
}

impl Term {
    pub fn number(self) -> Result<Linear> {
        if let Term::Int(linear) = self {
            Ok(linear)
        } else {
            refuse("this is not an integer that automata can follow")
        }
    }

    pub fn truth(self) -> Result<Formula> {
        if let Term::Bool(formula) = self { Ok(formula) } else { refuse("this is not a boolean") }
    }

    /// The start, the end and the step. The end is included.
    pub(super) fn range(&self) -> Option<(Linear, Option<Linear>, IBig)> {
        match (self, self.known()) {
            (Term::Range { start, end, step }, _) => Some((start.clone(), end.clone(), step.clone())),
            (_, Some(Value::Range(range))) => {
                let end = range.end.as_ref().map(|end| end - range.step.signum() * u8::from(!range.inclusive));
                Some((Linear::number(range.start.clone()), end.map(Linear::number), range.step.clone()))
            }
            _ => None,
        }
    }
}
