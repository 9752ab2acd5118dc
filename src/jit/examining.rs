//! Compiled code as the examiner of a game with cycles.

use crate::game::{Measure, Question};
use std::rc::Rc;

use super::ir::FAILED;
use super::lower::compile_examination;
use super::runtime::Context;
use super::runtime::arguments::{Operand, Operator};
use super::runtime::memory::Laid;
use super::tiers::Tier;
use super::types::Type;

use super::{Instance, Jit};
use crate::diagnostic::Result;
use crate::search::{Examined, ExaminedVisitor, Examiner, Frontier, MoveSource};
use crate::store::{Key, Table};
use crate::value::Position;

/// What an examination returns for a position with a move to a lost one.
pub(super) const WON: i64 = -2;

/// Where the positions of one instance get their numbers.
pub(super) struct Numbering {
    pub instance: Rc<Instance>,
    pub frontier: Rc<Frontier>,
    pub table: Rc<Table>,
}

impl Operator for Numbering {
    fn operand_type(&self) -> &Type {
        self.instance.operand_type()
    }

    fn operand_width(&self) -> usize {
        self.instance.operand_width()
    }
}

impl Examiner for Jit<'_> {
    fn examine_all(&self, frontier: &Rc<Frontier>, visit: ExaminedVisitor) -> Result<bool> {
        let buffer = &self.context.buffer;
        let mut key = Key::new();
        let mut latest: Option<Rc<Instance>> = None;
        self.hosting(|| {
            while frontier.next_waiting(&mut key) {
                latest.take_if(|instance| instance.space() != key[0]);
                let instance = latest.get_or_insert_with(|| self.instance_of(key[0]));
                let position = |_| self.position_of(&key).unwrap_or_else(Position::zero);
                match self.examine(instance, &key, frontier) {
                    Ok(FAILED) => return Ok(false),
                    Ok(WON) => visit(&key, Examined::Won)?,
                    Ok(count) => buffer.read_spilled(count as usize, |open| visit(&key, Examined::Open(open)))?,
                    Err(error) => return Err(self.searcher.memo.trace(error, 1, position)),
                }
            }
            Ok(true)
        })
    }
}

impl Jit<'_> {
    /// What the position's examination returns.
    #[inline]
    fn examine(&self, instance: &Instance, key: &[u32], frontier: &Rc<Frontier>) -> Result<i64> {
        let Context { arena, buffer, .. } = self.context;
        let tiers = &instance.code.examinations[2 * usize::from(frontier.keeps_all) + usize::from(frontier.is_misere)];
        let compile = || {
            let compile = |tier: Tier| compile_examination(self, instance, frontier, tier);
            let unit = tiers.renew(self.searcher.thresholds.tightening, compile).ok()?;
            instance.code.callout.update(|earlier| earlier.or(unit.callout));
            Some(unit)
        };
        instance.counts.listed_positions.update(|positions| positions + 1);
        while let Some(unit) = tiers.current().or_else(compile) {
            let start = buffer.top.get();
            let result = instance.schema.with_unpacked(&key[1..], arena, |key| {
                if instance.survey.borrow().is_some() {
                    self.survey(instance, key);
                }
                unit.run_on_key(key)
            });
            buffer.top.set(start);
            if result != FAILED || !self.may_try_again(&unit)? {
                return Ok(result);
            }
        }
        Ok(FAILED)
    }
}

/// Fills an empty key, which starts with its space.
#[inline]
fn pack<T: Operator>(jit: &Jit, instance: &Instance, arguments: Operand<T>, key: &mut Key) -> Option<()> {
    let pack = |arguments: Laid| instance.schema.pack(arguments, &jit.searcher.interpreter, key);
    arguments.lend(instance.schema.may_interpret(), pack)?;
    // A call of `memmove` would cost more than all the rest.
    let last = key.iter_mut().fold(instance.space(), |earlier, word| std::mem::replace(word, earlier));
    key.push(last);
    Some(())
}

pub(super) fn number(jit: &Jit, arguments: Operand<Numbering>) -> i64 {
    let Numbering { instance, frontier, table } = arguments.of;
    if table.dense.dimensions > 0
        && let Some(number) =
            arguments.lend(false, |point| frontier.number_in_region(table, instance.space(), point.words()))
    {
        return number;
    }
    let mut key = Key::new();
    pack(jit, instance, arguments, &mut key)
        .map_or(FAILED, |()| jit.context.or_stop(frontier.number(table, &key, jit.budget())))
}

/// The answer for a position of a game with cycles. For the winner, that is the number of its outcome.
pub(super) fn answer(jit: &Jit, arguments: Operand<Instance>, question: &Question) -> i64 {
    let instance = arguments.of;
    let mut key = Key::new();
    if pack(jit, instance, arguments, &mut key).is_none() {
        return FAILED;
    }
    let root = (question.game, &key[..]);
    let answer = match question.measure {
        Measure::Wins => jit
            .searcher
            .compiled_outcome(jit, root, question.misere)
            .map(|outcome| outcome.map(|outcome| outcome as i64)),
        measure => jit.searcher.compiled_measure(jit, root, question.misere, measure),
    };
    jit.context.or_stop(answer.map(|answer| answer.unwrap_or(FAILED)))
}
