//! First-order formulas on the natural numbers, and their automata.

use std::rc::Rc;

use dashu_int::IBig;
use hashbrown::HashMap;

use super::operations::ascending;
use super::{Automaton, Linear, Space, Var};
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone)]
pub(crate) struct Formula(Rc<Node>);

pub(super) enum Node {
    Truth(bool),
    /// The expression is 0; or, unless it is an equation, at most 0.
    Linear {
        linear: Linear,
        is_equation: bool,
    },
    Bitwise(fn(u8, u8) -> u8, [Var; 3]),
    /// Its digits are a 1, and then zeros in groups of so many.
    Power(Var, u32),
    /// The caller's relation with this number, with these variables for its tracks 0, 1, ….
    Holds(usize, Vec<Var>),
    Not(Formula),
    And(Formula, Formula),
    Or(Formula, Formula),
    Exists(Vec<Var>, Formula),
}

impl From<bool> for Formula {
    fn from(truth: bool) -> Self {
        Self(Rc::new(Node::Truth(truth)))
    }
}

impl Formula {
    pub fn equal(left: &Linear, right: &Linear) -> Self {
        let linear = left - right;
        match linear.as_number() {
            Some(number) => number.is_zero().into(),
            None => Self(Rc::new(Node::Linear { linear, is_equation: true })),
        }
    }

    pub fn at_most(left: &Linear, right: &Linear) -> Self {
        let linear = left - right;
        match (linear.least(), (right - left).least()) {
            (Some(least), _) if *least > IBig::ZERO => false.into(),
            (_, Some(least)) if *least >= IBig::ZERO => true.into(),
            _ => Self(Rc::new(Node::Linear { linear, is_equation: false })),
        }
    }

    pub fn less(left: &Linear, right: &Linear) -> Self {
        Self::at_most(&(left + &Linear::number(1)), right)
    }

    pub fn bitwise(function: fn(u8, u8) -> u8, variables: [Var; 3]) -> Self {
        Self(Rc::new(Node::Bitwise(function, variables)))
    }

    pub fn power(variable: Var, zeros: u32) -> Self {
        Self(Rc::new(Node::Power(variable, zeros)))
    }

    pub fn holds(relation: usize, variables: Vec<Var>) -> Self {
        Self(Rc::new(Node::Holds(relation, variables)))
    }

    pub(super) fn node(&self) -> &Node {
        &self.0
    }

    pub fn as_truth(&self) -> Option<bool> {
        if let Node::Truth(truth) = *self.0 { Some(truth) } else { None }
    }

    /// Whether both are the very same formula.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn not(&self) -> Self {
        match &*self.0 {
            Node::Truth(truth) => (!truth).into(),
            Node::Not(inner) => inner.clone(),
            _ => Self(Rc::new(Node::Not(self.clone()))),
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        match (self.as_truth(), other.as_truth()) {
            (Some(false), _) | (_, Some(true)) => self.clone(),
            (Some(true), _) | (_, Some(false)) => other.clone(),
            _ => Self(Rc::new(Node::And(self.clone(), other.clone()))),
        }
    }

    pub fn or(&self, other: &Self) -> Self {
        match (self.as_truth(), other.as_truth()) {
            (Some(true), _) | (_, Some(false)) => self.clone(),
            (Some(false), _) | (_, Some(true)) => other.clone(),
            _ => Self(Rc::new(Node::Or(self.clone(), other.clone()))),
        }
    }

    /// `then` where this holds, and `otherwise` elsewhere.
    pub fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        self.and(then).or(&self.not().and(otherwise))
    }

    pub fn all(formulas: impl IntoIterator<Item = Self>) -> Self {
        formulas.into_iter().fold(true.into(), |all, next| all.and(&next))
    }

    pub fn any(formulas: impl IntoIterator<Item = Self>) -> Self {
        formulas.into_iter().fold(false.into(), |any, next| any.or(&next))
    }

    pub fn for_some(&self, variables: Vec<Var>) -> Self {
        if variables.is_empty() || self.as_truth().is_some() {
            self.clone()
        } else {
            Self(Rc::new(Node::Exists(variables, self.clone())))
        }
    }
}

/// Turns formulas into automata, each part once.
pub(crate) struct Compiler<'a> {
    pub space: Space<'a>,
    relations: &'a [Automaton],
    /// The formula is kept, so that its address is not used again.
    done: HashMap<*const Node, (Formula, Rc<Automaton>)>,
}

impl<'a> Compiler<'a> {
    pub fn new(space: Space<'a>, relations: &'a [Automaton]) -> Self {
        Self { space, relations, done: HashMap::new() }
    }

    pub fn compile(&mut self, formula: &Formula) -> Result<Rc<Automaton>> {
        if let Some((_, known)) = self.done.get(&Rc::as_ptr(&formula.0)) {
            return Ok(Rc::clone(known));
        }
        let space = self.space;
        space.budget.check_stack()?;
        let automaton = Rc::new(match &*formula.0 {
            Node::Truth(truth) => space.truth(*truth)?,
            Node::Linear { linear, is_equation } => space.linear(linear, *is_equation)?,
            Node::Bitwise(function, variables) => space.bitwise(*function, *variables)?,
            Node::Power(variable, zeros) => space.power(*variable, *zeros)?,
            Node::Holds(relation, names) => {
                let unknown = || Diagnostic::limit("this rests on a law that is not yet proved");
                space.renamed(self.relations.get(*relation).ok_or_else(unknown)?, |track| names[track as usize])?
            }
            Node::Not(inner) => space.not(&*self.compile(inner)?)?,
            Node::And(left, right) => space.and(&*self.compile(left)?, &*self.compile(right)?)?,
            Node::Or(left, right) => space.or(&*self.compile(left)?, &*self.compile(right)?)?,
            Node::Exists(variables, inner) => self.eliminate(variables.clone(), inner)?,
        });
        self.done.insert(Rc::as_ptr(&formula.0), (formula.clone(), Rc::clone(&automaton)));
        Ok(automaton)
    }

    /// Drops one variable at a time, from just the conjuncts that have it, since the alphabet grows with every track.
    fn eliminate(&mut self, mut variables: Vec<Var>, conjunction: &Formula) -> Result<Automaton> {
        let space = self.space;
        let mut parts = Vec::new();
        let mut unread = vec![conjunction];
        while let Some(formula) = unread.pop() {
            match &*formula.0 {
                Node::And(left, right) => unread.extend([right, left]),
                _ => parts.push(self.compile(formula)?),
            }
        }
        let product =
            |parts: Vec<Rc<Automaton>>| parts.iter().try_fold(space.truth(true)?, |all, part| space.and(&all, part));
        while !variables.is_empty() {
            let width = |index: &usize| {
                let having = parts.iter().filter(|part| part.tracks.contains(&variables[*index]));
                ascending(having.flat_map(|part| part.tracks.clone()).collect()).len()
            };
            let variable = variables.swap_remove((0..variables.len()).min_by_key(width).unwrap_or(0));
            let having = parts.extract_if(.., |part| part.tracks.contains(&variable)).collect();
            parts.push(Rc::new(space.keeping(product(having)?, |track| track != variable)?));
        }
        product(parts)
    }
}
