//! Finds the simplest formula that fits some values. It is a conjecture, however many of them it fits.
//!
//! Each model is fitted to the smaller two thirds of the points, and must then hold at the others.

mod features;
mod models;

use crate::check::tree::LoopVariables;
use crate::diagnostic::{Diagnostic, Result};
use crate::game::{Flow, GO_ON};
use crate::interpret::{Sink, Suspended};
use crate::search::Searcher;
use crate::value::{Record, Value};

const MOST_VARIABLES: usize = 3;
const FEWEST_POINTS: usize = 8;
const MOST_POINTS: usize = 1 << 22;
/// Larger numbers are not guessed at, which keeps every feature within 128 bits.
const LARGEST: i64 = 1 << 40;

type Point = [i128; MOST_VARIABLES];

struct Data {
    names: Vec<String>,
    /// Smallest first. A boolean item is 1 or 0.
    items: Vec<(Point, i128)>,
    is_boolean: bool,
}

pub(crate) struct Conjecture {
    pub formula: String,
    /// How many items it fits.
    pub checked: usize,
}

impl Conjecture {
    /// `{formula, checked, proved}`, with the account of its proof if it has one.
    pub fn record(self, proof: Option<String>) -> Value {
        let Conjecture { formula, checked } = self;
        let reason = match &proof {
            Some(account) => format!("`{formula}` is proved for every size.\n{account}"),
            None => format!(
                "`{formula}` is a conjecture. It was fitted to two thirds of the {checked} items,\nand holds at the rest. Nothing says that it goes on."
            ),
        };
        Record::of([("formula", formula.into()), ("checked", checked.into()), ("proved", proof.is_some().into())])
            .because(reason)
    }
}

/// The generator that `guess` is given.
pub(crate) fn generator(items: &Value) -> Result<&Suspended> {
    Suspended::of(items).filter(|suspended| (1..=MOST_VARIABLES).contains(&suspended.generator.axes.len())).ok_or_else(
        || {
            Diagnostic::error("`guess` needs a generator with one to three loop variables")
                .help("write `guess(g(n) for n in 0..200)`")
        },
    )
}

/// For the items that `feed` gives to its sink. There are at most three axes.
pub(crate) fn conjecture(
    searcher: &Searcher,
    axes: &LoopVariables,
    feed: impl FnOnce(Sink) -> Result<Flow>,
) -> Result<Option<Conjecture>> {
    let mut points = Vec::new();
    let mut kinds = indexmap::IndexSet::new();
    let number = |value: &Value| match value {
        Value::Int(number) if (-LARGEST..=LARGEST).contains(number) => Ok(i128::from(*number)),
        _ => Err(value
            .is_not("an integer within 2 ** 40 of 0")
            .help("`guess` takes integers for its variables, and integers, booleans or positions as items")),
    };
    let _ = feed(&mut |item, _, frame| {
        let item = searcher.value_of_item(item)?;
        let mut point = Point::default();
        for (coordinate, (_, slot)) in point.iter_mut().zip(axes) {
            *coordinate = number(&frame.slots[*slot])?;
        }
        kinds.insert(item.kind());
        points.push((point, if let Value::Bool(truth) = item { truth.into() } else { number(&item)? }));
        if points.len() <= MOST_POINTS {
            GO_ON
        } else {
            Err(Diagnostic::limit("`guess` takes at most 4,194,304 items").help("give each range an end"))
        }
    })?;
    points.sort_by_key(|(point, _)| (point.iter().map(|coordinate| coordinate.abs()).max(), *point));
    points.dedup();
    let data = Data {
        names: axes.iter().map(|(name, _)| name.to_string()).collect(),
        items: points,
        is_boolean: kinds.contains("a boolean"),
    };
    let formula = if kinds.len() == 1 && data.items.len() >= FEWEST_POINTS {
        models::simplest(&data, searcher.interpreter.budget)?
    } else {
        None
    };
    Ok(formula.map(|formula| Conjecture { formula, checked: data.items.len() }))
}
