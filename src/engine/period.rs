//! `period` and `quotient`: proved where the items are the heaps of a rule that a theorem fits, and otherwise just seen.

use super::recognition::Need;
use dashu_int::IBig;

use super::Engine;
use crate::builtins::{Host, Id};
use crate::check::Node;
use crate::check::tree::{Expr, ExprKind, LoopHead, Pattern as Binding, Stmt};
use crate::diagnostic::{Result, counted};
use crate::game::{GO_ON, Measure, STOP};
use crate::interpret::Suspended;
use crate::theory::recognised::pattern::Pattern;
use crate::value::{GameId, Record, Value};

/// With no end and no theorem, a pattern is given once it shows in this many items, or in a later doubling of them.
const HELD_FOR_LONG: usize = 1 << 14;
const MOST_ITEMS_WITHOUT_END: usize = 1 << 17;

/// A generator of the form `g(…, n, …) for n in first..last`, or of its `sg` or `wins`.
struct Heaps {
    game: GameId,
    fixed: Vec<Option<Value>>,
    measure: Measure,
    first: usize,
    /// One past the last heap.
    end: Option<usize>,
}

impl Engine {
    pub(super) fn period_of(&self, items: &Value) -> Result<Value> {
        let suspended = Suspended::of(items);
        let proved = self.heaps_of(suspended)?.map(|heaps| self.proved_period(&heaps)).transpose()?.flatten();
        let is_proved = proved.is_some();
        let found = if is_proved { proved } else { self.seen_period(items, suspended.is_some_and(is_endless))? };
        let record = |(Pattern { preperiod, period, saltus }, reason): (Pattern, String)| {
            let rise = if saltus.is_zero() { String::new() } else { format!(", plus {saltus}") };
            let claim =
                format!("From item {preperiod} on, counting from 0, each item is the one {period} before it{rise}.");
            let fields = [
                ("preperiod", preperiod.into()),
                ("period", period.into()),
                ("saltus", saltus.into()),
                ("proved", is_proved.into()),
            ];
            Record::of(fields).because(format!("{claim}\n{reason}"))
        };
        Ok(found.map(record).into())
    }

    pub(super) fn quotient_of(&self, items: &Value) -> Result<Value> {
        let suspended = Suspended::of(items);
        let heaps = self.heaps_of(suspended)?;
        self.misere().quotient(
            items,
            suspended.is_some_and(is_endless),
            heaps.and_then(|heaps| self.recognised(Need::Answer, heaps.game, &heaps.fixed)),
        )
    }

    fn heaps_of(&self, suspended: Option<&Suspended>) -> Result<Option<Heaps>> {
        let heaps = suspended.and_then(|suspended| self.heaps(suspended));
        // Errors are dropped there, but the end of a turn must not be taken for a rule with no proof.
        self.budget.spend(0).map(|()| heaps)
    }

    fn heaps(&self, suspended: &Suspended) -> Option<Heaps> {
        let [Stmt::Loop(looped)] = &suspended.generator.body[..] else { return None };
        let (LoopHead::Each(Binding::Bind(heap), source), [Stmt::Yield(item)]) = (&looped.head, &looped.body[..])
        else {
            return None;
        };
        let (measure, position) = match &item.kind {
            ExprKind::Builtin(builtin, inner) if builtin.id == Id::Sg => (Measure::Value, &inner[0]),
            ExprKind::Builtin(builtin, inner) if builtin.id == Id::Wins => (Measure::Wins, &inner[0]),
            _ => (Measure::Value, item),
        };
        let ExprKind::Position(game, arguments) = &position.kind else { return None };
        // Whether a period is proved must not depend on how long a `let` takes.
        self.compute_lets(*game, u64::MAX);
        let value = |expr: &Expr| {
            let node = Node::Expr(expr);
            let frame = &mut suspended.frame.clone();
            let effects = self.program.effects(node);
            (node.mentions(*heap) == 0 && !effects.input && !effects.output)
                .then(|| self.interpreter().value(expr, frame).ok())
                .flatten()
        };
        let fixed = |argument: &Expr| {
            if matches!(argument.kind, ExprKind::Variable(variable) if variable == *heap) {
                Some(None)
            } else {
                value(argument).map(Some)
            }
        };
        let fixed: Vec<Option<Value>> = arguments.iter().map(fixed).collect::<Option<_>>()?;
        let Value::Range(range) = value(source)? else { return None };
        let first = usize::try_from(&range.start)
            .ok()
            .filter(|_| range.step.is_one() && fixed.iter().filter(|argument| argument.is_none()).count() == 1)?;
        // The first item shows any mistake in the arguments, and that the heaps start where they exist.
        if !self.interpreter().resume(suspended, &mut |_, _, _| STOP).ok()?.is_break() {
            return None;
        }
        let end = range.len().and_then(|length| usize::try_from(length + first).ok());
        Some(Heaps { game: *game, fixed, measure, first, end })
    }

    fn proved_period(&self, heaps: &Heaps) -> Result<Option<(Pattern, String)>> {
        let (searcher, Some(rule)) = (self.searcher(), self.recognised(Need::Answer, heaps.game, &heaps.fixed)) else {
            return Ok(None);
        };
        let proved = rule.with_heap(&searcher, 0, |sequence, small| {
            match heaps.end {
                _ if !sequence.has_theorem() => return Ok(None),
                Some(end) => sequence
                    .compute(end, u64::MAX, &self.budget, small)
                    .and_then(|()| sequence.look_for_period(&self.budget))?,
                None => sequence.prove(&self.budget, small)?,
            }
            // What an earlier query has computed past the end must not change the answer.
            let pattern = sequence.proved().filter(|_| heaps.end.is_none_or(|end| sequence.is_provable_within(end)));
            Ok(pattern.map(|pattern| (pattern, format!("This is proved for all heaps.\n{}", sequence.reason()))))
        })?;
        let Some((pattern, reason)) = proved else { return Ok(None) };
        let item = |index: &IBig| {
            self.budget.poll()?;
            let value = rule.heap_value(&searcher, index + heaps.first)?;
            Ok(if heaps.measure == Measure::Wins { (!value.is_zero()).into() } else { value })
        };
        let preperiod = pattern.preperiod.saturating_sub(heaps.first);
        match heaps.measure {
            // Values that climb are all above 0 one period later.
            Measure::Wins if !pattern.saltus.is_zero() => Pattern {
                preperiod: preperiod + usize::try_from(pattern.period).unwrap_or(0),
                period: IBig::ONE,
                saltus: IBig::ZERO,
            },
            _ => Pattern { preperiod, ..pattern },
        }
        .least(item)
        .map(|pattern| Some((pattern, reason)))
    }

    fn seen_period(&self, items: &Value, is_endless: bool) -> Result<Option<(Pattern, String)>> {
        let mut values = Vec::new();
        let mut pattern = None;
        let flow = self.interpreter().each(items, &mut |item| {
            self.budget.room_for_one(&values)?;
            values.push(match item {
                Value::Position(position) => self.searcher().query(Measure::Value, &position.existing()?)?.into(),
                other => other,
            });
            if is_endless && values.len() >= HELD_FOR_LONG && values.len().is_power_of_two() {
                pattern = Pattern::seen(&values);
            }
            if pattern.is_some() || (is_endless && values.len() == MOST_ITEMS_WITHOUT_END) { STOP } else { GO_ON }
        })?;
        let reason = format!(
            "This was only seen, in {}. No theorem says that it goes on.",
            counted(values.len() as u64, "item")
        );
        Ok(if flow.is_break() { pattern } else { Pattern::seen(&values) }.map(|pattern| (pattern, reason)))
    }
}

fn is_endless(suspended: &Suspended) -> bool {
    let is_open = |source: &Expr| matches!(&source.kind, ExprKind::Range(range) if range.end.is_none());
    matches!(&suspended.generator.body[..], [Stmt::Loop(looped)] if is_open(looped.head.expr()))
}
