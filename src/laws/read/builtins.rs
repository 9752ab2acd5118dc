//! The built-in functions that automata can follow.

use super::{Reader, Term, counters, refuse};
use crate::automata::{Formula, Linear};
use crate::builtins::{Builtin, Id};
use crate::check::tree::{BinaryOp, Expr, ExprKind};
use crate::diagnostic::{Result, Span};

/// Each item of a sorted list takes a variable for each comparison on its way.
const LONGEST_SORTED: usize = 4;

impl Reader<'_> {
    pub(super) fn builtin(&mut self, builtin: &Builtin, arguments: &[Expr], span: Span) -> Result<Term> {
        if let [Expr { kind: ExprKind::Generator(generator), .. }] = arguments
            && matches!(builtin.id, Id::Any | Id::All | Id::Count | Id::Sum)
        {
            return self.folded(builtin.id, &generator.body, span);
        }
        let terms = self.terms(arguments)?;
        if let (Id::List, [listed @ Term::Listed(_)]) = (builtin.id, &terms[..]) {
            return Ok(listed.clone());
        }
        self.by_cases_of_all(terms, &|reader, terms| reader.applied(builtin, terms, span))
    }

    fn applied(&mut self, builtin: &Builtin, terms: Vec<Term>, span: Span) -> Result<Term> {
        let list = |items: Vec<Term>| Term::List { is_tuple: false, items };
        Ok(match (builtin.id, &terms[..]) {
            (Id::Sg | Id::Wins | Id::Outcome, [position]) => self.query(builtin.id, position.clone(), span)?,
            (Id::Misere, [position]) => Term::Position { choices: position.clone().choices()?.0, misere: true },
            (Id::Abs, [Term::Int(number)]) => Term::Int(self.absolute(number)),
            (Id::Int, [Term::Bool(truth)]) => {
                Term::Int(self.choose_number(truth, &Linear::number(1), &Linear::default()))
            }
            (Id::Min | Id::Max, _) => {
                let mut numbers =
                    numbers(if let [only] = &terms[..] { self.items(only)? } else { terms.clone() })?.into_iter();
                let Some(first) = numbers.next() else {
                    self.forbid(&true.into(), "this list can be empty", span);
                    return Ok(Term::Int(Linear::default()));
                };
                let pick = if builtin.id == Id::Min { Self::minimum } else { Self::maximum };
                Term::Int(numbers.fold(first, |best, next| pick(self, &best, &next)))
            }
            (Id::Sum | Id::NimSum, [items]) => {
                let op = if builtin.id == Id::Sum { BinaryOp::Add } else { BinaryOp::BitXor };
                self.items(items)?
                    .into_iter()
                    .try_fold(Term::Int(Linear::default()), |total, item| self.binary(op, total, item, span))?
            }
            (Id::Any | Id::All, [items]) => {
                let truths = self.items(items)?.into_iter().map(Term::truth).collect::<Result<Vec<Formula>>>()?;
                Term::Bool(if builtin.id == Id::Any { Formula::any(truths) } else { Formula::all(truths) })
            }
            (Id::Len | Id::Count, [items]) => Term::Int(Linear::number(self.items(items)?.len())),
            (Id::List, [items]) => list(self.items(items)?),
            (Id::Reversed, [Term::List { is_tuple: false, items }]) => list(items.iter().rev().cloned().collect()),
            (Id::Enumerate, [items]) => {
                let pair =
                    |(index, item)| Term::List { is_tuple: true, items: vec![Term::Int(Linear::number(index)), item] };
                list((0usize..).zip(self.items(items)?).map(pair).collect())
            }
            (Id::Replace, [items, Term::Int(index), item]) => {
                self.changed(items.clone(), std::slice::from_ref(index), None, item, span)?
            }
            (Id::Sorted, [Term::List { items, .. }]) if items.len() <= LONGEST_SORTED => {
                let mut numbers = numbers(items.clone())?;
                for (low, high) in (1..numbers.len()).flat_map(|end| (0..end).rev().map(|low| (low, low + 1))) {
                    let [a, b] = [low, high].map(|index| numbers[index].clone());
                    (numbers[low], numbers[high]) = (self.minimum(&a, &b), self.maximum(&a, &b));
                }
                list(numbers.into_iter().map(Term::Int).collect())
            }
            _ => return refuse(&format!("automata cannot follow `{}` here", builtin.name)),
        })
    }

    fn folded(&mut self, id: Id, body: &[crate::check::tree::Stmt], span: Span) -> Result<Term> {
        let yielded = self.yielded_by(body)?;
        if matches!(id, Id::Any | Id::All) {
            let mut decisive = Formula::from(false);
            for one in yielded {
                let truth = one.term.truth()?;
                let truth = if id == Id::Any { truth } else { truth.not() };
                decisive = decisive.or(&one.path.and(&truth).for_some(counters(&one.order)));
            }
            return Ok(Term::Bool(if id == Id::Any { decisive } else { decisive.not() }));
        }
        let nothing = Term::Int(Linear::default());
        yielded.into_iter().try_fold(nothing.clone(), |total, one| {
            if one.order.len() > 1 {
                return refuse("this is not linear: it adds up a range whose length varies");
            }
            let item = if id == Id::Count { Term::Int(Linear::number(1)) } else { one.term };
            let item = self.choose(&one.path, item, nothing.clone())?;
            self.binary(BinaryOp::Add, total, item, span)
        })
    }
}

fn numbers(terms: Vec<Term>) -> Result<Vec<Linear>> {
    terms.into_iter().map(Term::number).collect()
}
