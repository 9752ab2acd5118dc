//! Compiled code as the examiner of a game with cycles.

use crate::game::{Measure, Question};
use std::rc::Rc;

use super::ir::FAILED;
use super::lower::compile_examination;
use super::runtime::arguments::{Operand, Operator};
use super::runtime::memory::Laid;
use super::types::Type;
use super::unit::Unit;
use super::{Instance, Jit};
use crate::diagnostic::Result;
use crate::search::{Examined, Examiner, Frontier, Node};
use crate::store::{Key, Table};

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
    fn examine(
        &self,
        key: &[u32],
        frontier: &Rc<Frontier>,
        most: usize,
        open: &mut Vec<Node>,
    ) -> Result<Option<Examined>> {
        let instance = self.instance_of(key[0]);
        let buffer = &self.context.buffer;
        let run = |unit: &Unit, key: Laid| {
            let start = buffer.top.get();
            let count = unit.run_on_key(key);
            buffer.top.set(start);
            if let Some(count) = usize::try_from(count).ok().filter(|count| *count <= most) {
                buffer.read_spilled(count, |numbers| open.extend(numbers.iter().map(|number| *number as Node)));
            }
            count
        };
        let compile = || compile_examination(self, &instance, frontier);
        let slot = &instance.code.examinations[2 * usize::from(frontier.keeps_all) + usize::from(frontier.is_misere)];
        let result = self.run_listing((&instance, &key[1..]), slot, compile, run)?;
        instance.counts.listed_positions.update(|positions| positions + u64::from(result.is_some()));
        Ok(result.map(|count| if count == WON { Examined::Won } else { Examined::Open(count as usize) }))
    }
}

#[inline]
fn key_of<T: Operator>(jit: &Jit, instance: &Instance, arguments: Operand<T>) -> Option<Key> {
    let mut key = Key::new();
    let pack = |arguments: Laid| instance.schema.pack(arguments, &jit.searcher.interpreter, &mut key);
    arguments.lend(instance.schema.may_interpret(), pack)?;
    key.insert(0, instance.space());
    Some(key)
}

pub(super) fn number(jit: &Jit, arguments: Operand<Numbering>) -> i64 {
    let Numbering { instance, frontier, table } = arguments.of;
    key_of(jit, instance, arguments)
        .map_or(FAILED, |key| jit.context.or_stop(frontier.number(table, &key, jit.budget())))
}

/// The answer for a position of a game with cycles. For the winner, that is the number of its outcome.
pub(super) fn answer(jit: &Jit, arguments: Operand<Instance>, question: &Question) -> i64 {
    let instance = arguments.of;
    let Some(key) = key_of(jit, instance, arguments) else { return FAILED };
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
