//! Positions: their kinds, the moves to them, and what a statement asks of them.

use dashu_int::IBig;

use super::readings::{LARGEST_SHIFT, STATE_BITS, TOO_NEGATIVE};
use super::terms::{Choice, variants};
use super::{Kind, MOST_SLOTS, Move, Need, Reader, Term, Yielded, counters, parameters, refuse};
use crate::analysis::unchanging;
use crate::automata::{Formula, Linear, Var};
use crate::builtins::Id;
use crate::check::tree::{Expr, ExprKind};
use crate::check::{Node, Program};
use crate::diagnostic::{Result, Span};
use crate::game::Outcome;
use crate::value::{Atom, GameId, Value};

pub(super) const MOST_KINDS: usize = 48;
const MOST_CHOICES: usize = 256;

/// The kinds that a position can be taken to have, each with its integers: a heap beside a small state, and as it is.
pub(crate) fn kinds_of(program: &Program, atom: &Atom) -> Vec<(Kind, Vec<IBig>)> {
    let terms: Vec<Term> = atom.arguments.iter().cloned().map(Term::of).collect();
    let all = variants(terms.iter().zip(unchanging(program, atom.game.id)));
    let Some((_, arguments, slots)) = all.and_then(|mut all| all.pop()) else { return Vec::new() };
    let numbers: Vec<IBig> = slots.into_iter().map(|slot| slot.constant).collect();
    if numbers.len() > MOST_SLOTS || numbers.iter().any(|number| number + LARGEST_SHIFT < IBig::ZERO) {
        return Vec::new();
    }
    let wide = Kind { game: atom.game.id, arguments, heap: None };
    let narrow = (0..numbers.len()).max_by_key(|place| &numbers[*place]).and_then(|heap| {
        let mut state = numbers.clone();
        let size = state.remove(heap);
        let is_small = !state.is_empty() && state.iter().all(|number| *number < IBig::ONE << STATE_BITS as usize);
        is_small.then(|| (wide.narrowed(heap, &state), vec![size]))
    });
    narrow.into_iter().chain([(wide, numbers)]).collect()
}

impl Kind {
    /// The arguments of the position with these integers.
    pub(in crate::laws) fn arguments(&self, mut numbers: impl Iterator<Item = IBig>) -> Vec<Value> {
        let mut next = || Linear::number(numbers.next().unwrap_or_default());
        self.arguments.iter().filter_map(|shape| shape.filled(&mut next).known()).collect()
    }
}

impl Term {
    pub fn is_position(&self) -> bool {
        matches!(self, Term::Position { .. })
    }

    /// With whether it is in misère play. `0` is the sum of nothing.
    pub(super) fn choices(self) -> Result<(Vec<Choice>, bool)> {
        match self {
            Term::Position { choices, misere } => Ok((choices, misere)),
            Term::Int(zero) if zero == Linear::default() => {
                Ok((vec![Choice { guard: true.into(), parts: Vec::new() }], false))
            }
            _ => refuse("this is not a position"),
        }
    }

    pub(super) fn plus(self, other: Term) -> Result<Term> {
        let ((ours, false), (theirs, false)) = (self.choices()?, other.choices()?) else {
            return refuse("a position in misère play is added to another");
        };
        if ours.len() * theirs.len() > MOST_CHOICES {
            return refuse("there are too many cases to write out");
        }
        let pairs = ours.iter().flat_map(|one| theirs.iter().map(move |other| (one, other)));
        let both = |(a, b): (&Choice, &Choice)| Choice {
            guard: a.guard.and(&b.guard),
            parts: [&a.parts[..], &b.parts].concat(),
        };
        Ok(Term::Position { choices: pairs.map(both).collect(), misere: false })
    }
}

impl Reader<'_> {
    pub(super) fn existence(&mut self, game: GameId, arguments: &[Term]) -> Result<Formula> {
        let Some(condition) = &self.interpreter.program.game(game).condition else { return Ok(true.into()) };
        self.compute_lets(Node::Expr(condition))?;
        let read = |reader: &mut Self| {
            reader.scope.is_moving = false;
            reader.condition(condition)
        };
        Ok(self.within(parameters(arguments.to_vec()), read)?.0)
    }

    pub(super) fn position(&mut self, id: GameId, mut arguments: Vec<Term>, span: Span) -> Result<Term> {
        let program = self.interpreter.program;
        let game = program.game(id);
        // A built-in game takes its heaps in any sequence, and a list in place of `n` is a sum.
        if game.is_classic() && !matches!(arguments[0], Term::Int(_)) {
            let items = self.items(&arguments[0])?;
            if &*game.signature.parameters[0] == "n" {
                let nothing = Term::Position { choices: Term::Int(Linear::default()).choices()?.0, misere: false };
                return items.into_iter().try_fold(nothing, |sum, heap| {
                    arguments[0] = Term::Int(heap.number()?);
                    sum.plus(self.position(id, arguments.clone(), span)?)
                });
            }
            arguments[0] = Term::List { is_tuple: false, items };
        }
        if game.is_classic() {
            let stand_ins: Option<Vec<Value>> = arguments.iter().map(Term::stand_in).collect();
            if stand_ins.is_none_or(|mut values| self.interpreter.check_classic_arguments(game, &mut values).is_err()) {
                return refuse("an argument here may not suit the built-in game");
            }
        }
        let exists = self.existence(id, &arguments)?;
        if !self.scope.is_moving {
            self.forbid(&exists.not(), "this position does not always exist", span);
        }
        let Some(variants) = variants(arguments.iter().zip(unchanging(program, id))) else {
            return refuse("an argument here is not made of integers, booleans and short lists");
        };
        let mut choices = Vec::new();
        let shift = Linear::number(self.reading.shift);
        for (guard, arguments, numbers) in variants {
            if numbers.len() > MOST_SLOTS {
                return refuse("this position has more than six integers");
            }
            let wide = Kind { game: id, arguments, heap: None };
            for (guard, kind, numbers) in self.narrowed(exists.and(&guard), wide, numbers, span)? {
                let kind = self.kinds.insert_full(kind).0;
                if kind >= MOST_KINDS {
                    return refuse("play reaches too many games, or arguments of too many shapes");
                }
                let slots = numbers.iter().map(|number| number + &shift).collect();
                choices.push(Choice { guard, parts: vec![(kind, slots)] });
            }
        }
        Ok(Term::Position { choices, misere: false })
    }

    /// Laws are about natural numbers, so no position that exists here may have another in a slot.
    fn forbid_negative(&mut self, reached: &Formula, choice: &Choice, span: Span) {
        let slots = choice.parts.iter().flat_map(|(_, slots)| slots);
        let is_negative = Formula::any(slots.map(|slot| self.less(slot, &Linear::default())));
        self.forbid(&reached.and(&choice.guard).and(&is_negative), TOO_NEGATIVE, span);
    }

    pub(super) fn moves(&mut self, Yielded { path, order, term, span, .. }: Yielded) -> Result<Vec<Move>> {
        let (choices, false) = term.choices().map_err(|obstacle| obstacle.at(span))? else {
            return refuse::<Vec<Move>>("this move leads to misère play").map_err(|obstacle| obstacle.at(span));
        };
        self.scope.path = true.into();
        let mut moves = Vec::new();
        for choice in choices {
            self.forbid_negative(&path, &choice, span);
            let mut guard = path.and(&choice.guard);
            let mut part = |(kind, slots): &(usize, Vec<Linear>)| {
                let (variables, naming) = self.named(slots);
                guard = guard.and(&naming);
                (*kind, variables)
            };
            let parts = choice.parts.iter().map(&mut part).collect();
            moves.push(Move { guard, order: order.clone(), parts, span });
        }
        moves.retain(|one| one.guard.as_truth() != Some(false));
        Ok(moves)
    }

    /// The same as `query`, of a statement's item.
    pub fn query_on(&mut self, path: &Formula, id: Id, position: Term, span: Span) -> Result<Term> {
        self.under(path, |reader| reader.query(id, position, span))
    }

    /// `sg`, `wins` or `outcome` of a position.
    pub(super) fn query(&mut self, id: Id, position: Term, span: Span) -> Result<Term> {
        if self.axes.is_none() {
            return refuse("the rule asks about another position");
        }
        let (choices, misere) = position.choices()?;
        let exists = Formula::any(choices.iter().map(|choice| choice.guard.clone()));
        self.forbid(&exists.not(), "this position does not always exist", span);
        let mut value = Linear::default();
        let mut is_lost = Formula::from(false);
        for choice in choices {
            self.forbid_negative(&true.into(), &choice, span);
            if let (Id::Wins | Id::Outcome, [(kind, slots)]) = (id, &choice.parts[..]) {
                let lost = self.holds(Need { kind: *kind, is_value: false, misere }, slots);
                is_lost = is_lost.or(&choice.guard.and(&lost));
                continue;
            }
            let own = self.value_of(&choice.parts, misere, span)?;
            is_lost = is_lost.or(&choice.guard.and(&self.equal(&own, &Linear::default())));
            value = self.choose_number(&choice.guard, &own, &value);
        }
        Ok(match id {
            Id::Sg => Term::Int(value),
            Id::Wins => Term::Bool(is_lost.not()),
            _ => Term::Cases(vec![
                (is_lost.not(), Outcome::Won.letter().into()),
                (is_lost, Outcome::Lost.letter().into()),
            ]),
        })
    }

    fn value_of(&mut self, parts: &[(usize, Vec<Linear>)], misere: bool, span: Span) -> Result<Linear> {
        if misere && parts.len() > 1 {
            return refuse("a sum in misère play does not follow from its parts");
        }
        let mut total: Option<Linear> = None;
        for (kind, slots) in parts {
            let value = self.define(Some(IBig::ZERO), |reader, value| {
                reader.holds(
                    Need { kind: *kind, is_value: true, misere },
                    &[&slots[..], std::slice::from_ref(value)].concat(),
                )
            });
            total = Some(match total {
                Some(total) => self.bitwise(|a, b| a ^ b, &total, &value, span)?,
                None => value,
            });
        }
        Ok(total.unwrap_or(Linear::number(u8::from(misere))))
    }

    fn holds(&mut self, need: Need, numbers: &[Linear]) -> Formula {
        let relation = self.needs.insert_full(need).0;
        self.of_naturals(numbers, |variables| Formula::holds(relation, variables))
    }

    /// A statement's `sg(p) == formula` or `wins(p) == formula` offers the formula as the law. It is only a guess.
    pub(super) fn note_claim(&mut self, query: &Expr, formula: &Expr) -> Result<()> {
        let ExprKind::Builtin(builtin, arguments) = &query.kind else { return Ok(()) };
        let asks = |expr: &Expr| self.interpreter.program.effects(Node::Expr(expr)).query;
        let rests_on_a_law = asks(formula) || arguments.iter().any(asks);
        if !matches!(builtin.id, Id::Sg | Id::Wins) || self.axes.is_none() || self.depth > 1 || rests_on_a_law {
            return Ok(());
        }
        let (choices, misere) = self.term(&arguments[0])?.choices()?;
        let [Choice { parts, .. }] = &choices[..] else { return Ok(()) };
        let [(kind, slots)] = &parts[..] else { return Ok(()) };
        let said = match self.term(formula)? {
            Term::Int(value) if builtin.id == Id::Sg => self.equal(&Linear::of(slots.len() as Var), &value),
            Term::Bool(wins) if builtin.id == Id::Wins => wins.not(),
            _ => return Ok(()),
        };
        let is_there = Formula::all(slots.iter().zip(0..).map(|(number, slot)| self.equal(&Linear::of(slot), number)));
        let need = Need { kind: *kind, is_value: builtin.id == Id::Sg, misere };
        self.claims.push((need, is_there.and(&said).for_some(counters(&self.scope.order))));
        Ok(())
    }
}
