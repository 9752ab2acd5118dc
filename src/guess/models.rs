//! The ways to make a formula from features, and the search for the simplest one that fits.

use super::features::{self, Feature};
use super::{Data, Point};
use crate::analysis::pattern::Pattern;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::Value;

/// So many of the fitted points screen the models, spread evenly.
const SAMPLE: usize = 200;
/// With one variable, so many of the first items may be exceptions to any model.
const MOST_EXCEPTIONS: usize = 3;
/// A formula must account for this many items with each unit of its cost.
const ITEMS_PER_COST: usize = 3;

struct Search<'a> {
    data: &'a Data,
    /// The largest points first, since they refute a model soonest.
    sample: Vec<(Point, i128)>,
    best: Option<Feature>,
}

type Relation = fn(&i128, &i128) -> bool;

/// A feature with its values at the sample.
type Column<'a> = (&'a Feature, Vec<i128>);

pub(super) fn simplest(data: &Data, budget: &Budget) -> Result<Option<String>> {
    let fitted = &data.items[if data.names.len() == 1 { MOST_EXCEPTIONS } else { 0 }..data.items.len() * 2 / 3];
    // An odd step does not fall in with the commonest period.
    let sample = fitted.iter().rev().step_by((fitted.len() / SAMPLE) | 1).copied().collect();
    let mut search = Search { data, sample, best: None };
    let variables = features::variables(&data.names);
    let bases = features::bases(&variables);
    let numbers = features::numbers(&bases);
    let columns: Vec<Column> = numbers.iter().filter_map(|feature| Some((feature, search.column(feature)?))).collect();
    let wanted: Vec<i128> = search.sample.iter().map(|(_, item)| *item).collect();
    search.offer(constant(&variables[0], wanted[0], data.is_boolean));
    search.by_residue(&variables[0]);
    if data.is_boolean {
        for test in features::tests(&bases) {
            search.offer(test);
        }
    }
    for (index, column) in columns.iter().enumerate() {
        budget.poll()?;
        match data.is_boolean {
            true => search.comparisons(column, &columns[..index], &wanted),
            false => search.sums(column, &columns, &wanted, numbers.len().min(bases.len())),
        }
    }
    Ok(search.best.map(|formula| formula.text))
}

fn written(item: i128, is_boolean: bool) -> String {
    if is_boolean { (item != 0).to_string() } else { item.to_string() }
}

fn constant(variable: &Feature, item: i128, is_boolean: bool) -> Feature {
    variable.through(&written(item, is_boolean), 0, move |_| Some(item))
}

fn listed(items: &[i128], is_boolean: bool) -> String {
    format!("[{}]", items.iter().map(|item| written(*item, is_boolean)).collect::<Vec<String>>().join(", "))
}

/// `times * feature + plus`.
fn scaled(feature: &Feature, times: i128, plus: i128) -> Feature {
    let product = match times.abs() {
        1 if times > 0 && plus == 0 => "@".to_owned(),
        1 => "#".to_owned(),
        size => format!("{size} * #"),
    };
    let template = match plus {
        _ if times < 0 => format!("{plus} - {product}"),
        0 => product,
        _ => format!("{product} {} {}", if plus < 0 { '-' } else { '+' }, plus.abs()),
    };
    feature.through(&template, usize::from(times != 1) + usize::from(plus != 0), move |n| {
        n.checked_mul(times)?.checked_add(plus)
    })
}

/// The line through the points `(x, y)`, if there is one with a whole slope that is not 0.
fn line(points: impl Iterator<Item = (i128, i128)> + Clone) -> Option<(i128, i128)> {
    let first = points.clone().next()?;
    let other = points.clone().find(|(x, _)| *x != first.0)?;
    let slope = Some((other.1 - first.1) / (other.0 - first.0)).filter(|slope| *slope != 0 && slope.abs() < 1 << 20)?;
    let offset = first.1 - slope * first.0;
    { points }.all(|(x, y)| y == slope * x + offset).then_some((slope, offset))
}

impl Search<'_> {
    fn column(&self, feature: &Feature) -> Option<Vec<i128>> {
        self.sample.iter().map(|(point, _)| (feature.at)(*point)).collect()
    }

    /// Keeps the formula if it fits every item, with a short list for the first few if need be, and is the simplest yet.
    fn offer(&mut self, formula: Feature) {
        self.offer_with_exceptions(formula, if self.data.names.len() == 1 { MOST_EXCEPTIONS } else { 0 });
    }

    fn offer_with_exceptions(&mut self, formula: Feature, most: usize) {
        let items = &self.data.items;
        let is_boolean = self.data.is_boolean;
        let exceptions =
            items.iter().rposition(|(point, item)| (formula.at)(*point) != Some(*item)).map_or(0, |last| last + 1);
        let cost = formula.cost + if exceptions == 0 { 0 } else { 2 + exceptions };
        let name = &self.data.names[0];
        let first = items[0].0[0];
        let are_a_run = || {
            first >= 0
                && items.iter().take(exceptions + 1).zip(first..).all(|((point, _), expected)| point[0] == expected)
        };
        if exceptions > most
            || cost * ITEMS_PER_COST > items.len()
            || self.best.as_ref().is_some_and(|best| best.cost <= cost)
        {
            return;
        }
        let early: Vec<i128> = items[..exceptions].iter().map(|(_, item)| *item).collect();
        let text = match early[..] {
            [] => formula.text,
            [only] => format!("if {name} == {first} then {} else {}", written(only, is_boolean), formula.text),
            _ if !are_a_run() => return,
            _ => {
                let index = if first == 0 { name.clone() } else { format!("{name} - {first}") };
                format!(
                    "if {name} < {} then {}[{index}] else {}",
                    first + exceptions as i128,
                    listed(&early, is_boolean),
                    formula.text
                )
            }
        };
        self.best = Some(Feature { text, cost, ..formula });
    }

    /// With one variable: a table by its remainder, perhaps climbing, at one rate or at a rate for each remainder.
    fn by_residue(&mut self, variable: &Feature) {
        let items = &self.data.items;
        let is_boolean = self.data.is_boolean;
        let fitted = &items[..items.len() * 2 / 3];
        if self.data.names.len() != 1 || fitted.windows(2).any(|pair| pair[1].0[0] != pair[0].0[0] + 1) {
            return;
        }
        let values: Vec<Value> = fitted.iter().map(|(_, item)| Value::Int(*item as i64)).collect();
        let seen =
            Pattern::seen(&values).and_then(|pattern| Some((usize::try_from(pattern.period).ok()?, pattern.preperiod)));
        for (period, preperiod) in seen
            .into_iter()
            .chain((2..=12).map(|period| (period, MOST_EXCEPTIONS)))
            .filter(|(period, _)| 2 * period <= fitted.len())
        {
            let modulus = period as i128;
            let mut rates = vec![0; period];
            let mut starts = vec![0; period];
            for (index, (point, item)) in fitted.iter().enumerate().skip(fitted.len() - period) {
                let class = point[0].rem_euclid(modulus) as usize;
                let rate = item - fitted[index - period].1;
                (rates[class], starts[class]) = (rate, item - rate * point[0].div_euclid(modulus));
            }
            let table = |items: &[i128]| format!("{}[# % {period}]", listed(items, is_boolean));
            let classes: Vec<i128> = (0..modulus).collect();
            let (template, cost) = match rates[0] {
                _ if is_boolean && rates.iter().any(|rate| *rate != 0) => continue,
                _ if rates.iter().any(|rate| *rate != rates[0]) => {
                    (format!("# / {period} * {} + {}", table(&rates), table(&starts)), 2 * period + 3)
                }
                0 if is_boolean => {
                    let rarer = i128::from(2 * starts.iter().sum::<i128>() <= modulus);
                    let members: Vec<i128> =
                        classes.iter().copied().filter(|class| starts[*class as usize] == rarer).collect();
                    (
                        format!("# % {period} {}in {}", if rarer == 1 { "" } else { "not " }, listed(&members, false)),
                        members.len() + 3,
                    )
                }
                0 if starts == classes => (format!("# % {period}"), 2),
                0 => (table(&starts), period + 2),
                rate if rate == modulus => (
                    format!(
                        "# + {}",
                        table(&starts.iter().zip(classes).map(|(start, class)| start - class).collect::<Vec<i128>>())
                    ),
                    period + 3,
                ),
                rate => (format!("# / {period} * {rate} + {}", table(&starts)), period + 4),
            };
            let at = move |n: i128| {
                Some(
                    n.div_euclid(modulus) * rates[n.rem_euclid(modulus) as usize]
                        + starts[n.rem_euclid(modulus) as usize],
                )
            };
            self.offer_with_exceptions(variable.through(&template, cost, at), preperiod);
        }
    }

    /// A multiple of the feature plus a constant, alone or with a multiple of one of the simplest; or an xor of two.
    fn sums(&mut self, (feature, values): &Column, columns: &[Column], wanted: &[i128], simplest: usize) {
        if let Some((times, plus)) = line(values.iter().copied().zip(wanted.iter().copied())) {
            self.offer(scaled(feature, times, plus));
        }
        for ((other, theirs), weight) in
            columns.iter().take(simplest).flat_map(|column| (1..=3).map(move |weight| (column, weight)))
        {
            let rest = wanted.iter().zip(theirs).map(|(item, value)| item - weight * value);
            if let Some((times, plus)) = line(values.iter().copied().zip(rest)) {
                self.offer(scaled(other, weight, 0).with(
                    "{a} + {b}",
                    &scaled(feature, times, plus),
                    i128::checked_add,
                ));
            }
        }
        for (other, theirs) in columns {
            if values.iter().zip(theirs).zip(wanted).all(|((a, b), item)| a ^ b == *item) {
                self.offer(feature.with("{a} xor {b}", other, |a, b| Some(a ^ b)));
            }
        }
    }

    /// The feature against a constant, or against a simpler feature.
    fn comparisons(&mut self, (feature, values): &Column, simpler: &[Column], wanted: &[i128]) {
        let relations: [(&str, Relation); 6] =
            [("==", i128::eq), ("!=", i128::ne), ("<", i128::lt), (">", i128::gt), ("<=", i128::le), (">=", i128::ge)];
        for (symbol, holds) in relations {
            let fits = |others: &mut dyn Iterator<Item = i128>| {
                values.iter().zip(others).zip(wanted).all(|((a, b), item)| i128::from(holds(a, &b)) == *item)
            };
            for bound in (0..=2).filter(|bound| fits(&mut std::iter::repeat(*bound))) {
                self.offer(feature.through(&format!("@ {symbol} {bound}"), 1, move |n| Some(holds(&n, &bound).into())));
            }
            for (other, _) in simpler.iter().filter(|(_, theirs)| fits(&mut theirs.iter().copied())) {
                self.offer(other.with(&format!("{{b}} {symbol} {{a}}"), feature, move |theirs, ours| {
                    Some(holds(&ours, &theirs).into())
                }));
            }
        }
    }
}
