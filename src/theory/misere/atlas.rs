//! Each part of a sum as a form: its set of options, simplified in the ways that are sound in misère play.
//!
//! Parts with the same options are one form. A part with no move is left out, and two single stones cancel. A part
//! whose options are all Nim heaps, with 0 or 1 among them, is the Nim heap of their mex (the misère mex rule).

use hashbrown::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::diagnostic::{Diagnostic, Result};
use crate::search::{Depth, Searcher};
use crate::value::{Position, brief};

/// A form's options hold only earlier forms.
pub(super) type Form = u32;
/// Ascending, without `ZERO`, and with `STONE` at most once.
pub(super) type Sum = SmallVec<[Form; 4]>;

const ZERO: Form = 0;
/// The first form with a move can have it only to `ZERO`.
const STONE: Form = 1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nature {
    /// Like Nim heaps of at most one stone: the misère value is the normal one with its last bit flipped.
    Fickle,
    /// Like any other Nim position: the two values agree.
    Firm,
    /// This form, which play can reach, is like no Nim position, though all below it are.
    Wild(Form),
}

impl Nature {
    /// A sum of tame games is tame, and fickle only if all of them are (Conway).
    pub fn plus(self, other: Nature) -> Nature {
        match (self, other) {
            (wild @ Nature::Wild(_), _) | (_, wild @ Nature::Wild(_)) => wild,
            (Nature::Fickle, Nature::Fickle) => Nature::Fickle,
            _ => Nature::Firm,
        }
    }
}

struct Facts {
    value: u32,
    nature: Nature,
    is_nim_heap: bool,
    /// The first position that had the form.
    name: Position,
}

pub(super) struct Atlas {
    /// `None` while the part is being explored.
    known: HashMap<Position, Option<Form>>,
    forms: IndexSet<Box<[Sum]>, foldhash::fast::RandomState>,
    facts: Vec<Facts>,
    nim_heaps: Vec<Form>,
    line: (Vec<Position>, Depth),
}

impl Default for Atlas {
    fn default() -> Self {
        let (known, forms, line) = Default::default();
        let mut atlas = Self { known, forms, facts: Vec::new(), nim_heaps: Vec::new(), line };
        atlas.nim_heap(0, &Position::zero());
        atlas
    }
}

pub(super) fn mex(values: impl Iterator<Item = u32> + Clone) -> u32 {
    crate::value::integer::mex(values.map(|value| value as usize)) as u32
}

pub(super) fn reduced(mut parts: Sum) -> Sum {
    parts.sort_unstable();
    let (zeros, small) = (parts.partition_point(|part| *part == ZERO), parts.partition_point(|part| *part <= STONE));
    parts.drain(..small - (small - zeros) % 2);
    parts
}

impl Atlas {
    pub fn len(&self) -> usize {
        self.forms.len()
    }

    pub fn options(&self, form: Form) -> &[Sum] {
        &self.forms[form as usize]
    }

    pub fn name(&self, form: Form) -> &Position {
        &self.facts[form as usize].name
    }

    /// The normal value, and the nature.
    pub fn facts(&self, sum: &[Form]) -> (u32, Nature) {
        let facts = sum.iter().map(|form| &self.facts[*form as usize]);
        facts.fold((0, Nature::Fickle), |(value, nature), own| (value ^ own.value, nature.plus(own.nature)))
    }

    pub fn known(&self, part: &Position) -> Option<Form> {
        *self.known.get(part)?
    }

    pub fn sum(&mut self, searcher: &Searcher, position: &Position) -> Result<Sum> {
        if position.is_misere() {
            let error = Diagnostic::error(format!(
                "{} is in misère play already, so it cannot be added to others",
                brief(position)
            ));
            return Err(error.help("leave `misere` out of the rule and of the argument"));
        }
        let simple = searcher.simplified(position)?;
        Ok(reduced(simple.parts().iter().map(|part| self.form(searcher, part)).collect::<Result<_>>()?))
    }

    pub fn form(&mut self, searcher: &Searcher, part: &Position) -> Result<Form> {
        searcher.interpreter.budget.step()?;
        if let Some(known) = self.known.get(part) {
            return known.ok_or_else(|| searcher.cycle(part));
        }
        self.known.insert(part.clone(), None);
        self.line.0.push(part.clone());
        let options = self.options_of(searcher, part);
        self.line.0.pop();
        if self.line.0.is_empty() {
            self.line.1 = Depth::default();
        }
        let options = options.map_err(|error| {
            self.known.remove(part);
            searcher.memo.trace(error, 1, |_| part.clone())
        })?;
        let sizes: Option<Vec<u32>> = options.iter().map(|option| self.nim_size(option)).collect();
        let form = match sizes.filter(|sizes| sizes.iter().min().is_none_or(|least| *least <= 1)) {
            Some(sizes) => self.nim_heap(mex(sizes.into_iter()), part),
            None => self.add(options, false, part),
        };
        self.known.insert(part.clone(), Some(form));
        Ok(form)
    }

    fn options_of(&mut self, searcher: &Searcher, part: &Position) -> Result<Vec<Sum>> {
        let (line, depth) = &mut self.line;
        searcher.interpreter.budget.check_stack()?;
        depth.check(searcher, line.len(), || (line[0].clone(), part.clone()))?;
        let mut options =
            searcher.successors(part)?.iter().map(|next| self.sum(searcher, next)).collect::<Result<Vec<Sum>>>()?;
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    fn nim_size(&self, sum: &[Form]) -> Option<u32> {
        let is_one_heap = matches!(sum, [] | [_] | [STONE, _]);
        (is_one_heap && sum.iter().all(|form| self.facts[*form as usize].is_nim_heap)).then(|| self.facts(sum).0)
    }

    fn nim_heap(&mut self, size: u32, name: &Position) -> Form {
        while self.nim_heaps.len() <= size as usize {
            let options = self.nim_heaps.iter().map(|smaller| reduced(Sum::from_slice(&[*smaller]))).collect();
            let form = self.add(options, true, name);
            self.nim_heaps.push(form);
        }
        self.nim_heaps[size as usize]
    }

    fn add(&mut self, options: Vec<Sum>, is_nim_heap: bool, name: &Position) -> Form {
        let facts: Vec<(u32, Nature)> = options.iter().map(|option| self.facts(option)).collect();
        let (form, is_new) = self.forms.insert_full(options.into());
        let value = mex(facts.iter().map(|(value, _)| *value));
        let misere = mex(facts.iter().map(|(value, nature)| value ^ u32::from(*nature == Nature::Fickle)));
        let nature = match facts.iter().fold(Nature::Fickle, |all, (_, nature)| all.plus(*nature)) {
            wild @ Nature::Wild(_) => wild,
            _ if facts.is_empty() || (value <= 1 && misere == value ^ 1) => Nature::Fickle,
            _ if misere == value => Nature::Firm,
            _ => Nature::Wild(form as Form),
        };
        self.facts.extend(is_new.then(|| Facts { value, nature, is_nim_heap, name: name.clone() }));
        form as Form
    }

    /// The sums that are one move away.
    pub fn moves<'a>(&'a self, sum: &'a [Form]) -> impl Iterator<Item = Sum> + 'a {
        let distinct = (0..sum.len()).rev().filter(|index| *index == 0 || sum[*index] != sum[index - 1]);
        distinct.flat_map(move |index| {
            let with = move |option: &Sum| {
                reduced(sum[..index].iter().chain(&sum[index + 1..]).chain(option).copied().collect())
            };
            self.options(sum[index]).iter().map(with)
        })
    }
}
