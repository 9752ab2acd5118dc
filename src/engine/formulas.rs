//! Formulas for open ranges: guessed from a table of small values, and then proved like a user's own.

use std::cell::Cell;
use std::rc::Rc;

use super::Engine;
use super::proofs::Clauses;
use crate::builtins::Id;
use crate::check::tree::{Block, CompareOp, Expr, ExprKind, Loop, LoopHead, Stmt};
use crate::check::{File, Node, Program};
use crate::diagnostic::{Result, SourceId};
use crate::game::{GO_ON, STOP};
use crate::guess::{self, Conjecture};
use crate::interpret::{Exit, Frame, Sink};
use crate::laws::{Proof, Statement, Verdict};
use crate::value::Value;

/// How far each open range is gone through, for one, two and three loop variables.
const SIDES: [u64; 3] = [240, 18, 8];
/// A formula is an extra beside a law that is proved, and gets about a quarter of a second.
const WORK_OF_AN_EXTRA: u64 = 1 << 28;

pub(super) struct ProvedFormula {
    pub text: String,
    /// The same clauses, with the formula as their item.
    pub clauses: Block,
    pub proof: Proof,
}

impl Engine {
    pub(super) fn guess_of(&self, items: &Value) -> Result<Value> {
        let suspended = guess::generator(items)?;
        let clauses =
            Clauses { body: &suspended.generator.body, axes: &suspended.generator.axes, frame: &suspended.frame };
        let is_open = |node: Node| matches!(node, Node::Stmt(Stmt::Loop(looped)) if matches!(&looped.head.expr().kind, ExprKind::Range(range) if range.end.is_none()));
        let mut statements = std::iter::successors(clauses.body.first(), |statement| statement.inner_block().first());
        if !statements.any(|statement| is_open(Node::Stmt(statement)))
            || self.program.effects(Node::Block(clauses.body)).has_io()
        {
            let found =
                guess::conjecture(&self.searcher(), clauses.axes, |sink| self.interpreter().resume(suspended, sink))?;
            return Ok(found.map(|found| found.record(None)).into());
        }
        let Some((found, is_position)) = self.sampled(&clauses)? else { return Ok(Value::None) };
        let proof = self.proof_of_formula(&clauses, &found.formula, is_position)?;
        Ok(found.record(proof.map(|formula| formula.proof.account)))
    }

    pub(super) fn proved_formula(&self, clauses: &Clauses, is_extra: bool) -> Result<Option<ProvedFormula>> {
        if !(1..=SIDES.len()).contains(&clauses.axes.len()) {
            return Ok(None);
        }
        // Items that `guess` does not take just have no formula.
        let find = || match self.sampled(clauses) {
            Ok(Some((found, is_position))) => self.proof_of_formula(clauses, &found.formula, is_position),
            Err(stop) if stop.kind != crate::diagnostic::Kind::Error => Err(stop),
            _ => Ok(None),
        };
        Ok(self.try_for(WORK_OF_AN_EXTRA * if is_extra { 1 } else { 4 }, find)?.flatten())
    }

    /// A conjecture for the small values, and whether their items are positions.
    fn sampled(&self, clauses: &Clauses) -> Result<Option<(Conjecture, bool)>> {
        let mut is_position = false;
        let feed = |sink: Sink| {
            let noting: Sink = &mut |item, label, frame| {
                is_position |= matches!(item, Value::Position(_));
                sink(item, label, frame)
            };
            let visit = &mut |innermost: &[Stmt], frame: &mut Frame| {
                if self.interpreter().block(innermost, frame, noting)? == Exit::Leave { STOP } else { GO_ON }
            };
            self.go_through(
                clauses.body,
                &mut clauses.frame.clone(),
                SIDES[clauses.axes.len() - 1],
                &Cell::new(false),
                visit,
            )
        };
        Ok(guess::conjecture(&self.searcher(), clauses.axes, feed)?.map(|found| (found, is_position)))
    }

    fn proof_of_formula(&self, clauses: &Clauses, text: &str, is_position: bool) -> Result<Option<ProvedFormula>> {
        let Some(formula) = checked(text, clauses) else { return Ok(None) };
        let equation = |item: &Expr| {
            let at = |kind: ExprKind| Expr { kind, span: item.span };
            let item =
                if is_position { at(ExprKind::Builtin(Id::Sg.builtin(), vec![item.clone()])) } else { item.clone() };
            at(ExprKind::Compare(Box::new(item), vec![(CompareOp::Equal, formula.clone())]))
        };
        let statement = Clauses { body: &with_item(clauses.body, &equation), ..*clauses };
        let Ok(Verdict::Proved(proof)) = self.statement(&statement, Statement::prove)? else { return Ok(None) };
        Ok(Some(ProvedFormula { text: text.to_owned(), clauses: with_item(clauses.body, &|_| formula.clone()), proof }))
    }
}

/// The formula as code that reads the loop variables where the clauses have them. It names only built-in functions, so
/// it can be checked in a program of its own. Its places are in no source, and must never be shown.
fn checked(formula: &str, clauses: &Clauses) -> Option<Expr> {
    let name = |slot: usize| clauses.axes.iter().find(|(_, own)| *own == slot).map_or("_", |(name, _)| name);
    let parameters: Vec<&str> = (0..clauses.frame.slots.len()).map(name).collect();
    let items =
        crate::syntax::parse(SourceId::CLASSICS, &format!("fn _formula({}) = {formula}", parameters.join(", ")))
            .ok()?;
    let mut program = Program::default();
    program.add(&[File { items: items.into_iter().map(Rc::new).collect(), ..File::default() }]).ok()?;
    match program.functions.pop()?.body.pop()? {
        Stmt::Return(formula) => formula,
        _ => None,
    }
}

/// A generator's clauses around another item.
pub(super) fn with_item(clauses: &[Stmt], item: &dyn Fn(&Expr) -> Expr) -> Block {
    let rebuilt = |statement: &Stmt| match statement {
        Stmt::Yield(old) => Stmt::Yield(item(old)),
        Stmt::If(condition, then, _) => Stmt::If(condition.clone(), with_item(then, item), Vec::new()),
        Stmt::Loop(looped) if let LoopHead::Each(pattern, source) = &looped.head => {
            let head = LoopHead::Each(pattern.clone(), source.clone());
            Stmt::Loop(Rc::new(Loop {
                head,
                body: with_item(&looped.body, item),
                spot: Default::default(),
                ..**looped
            }))
        }
        other => other.clone(),
    };
    clauses.iter().map(rebuilt).collect()
}
