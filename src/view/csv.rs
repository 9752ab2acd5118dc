//! Values and views as CSV. A list is its rows; a view is a header and one row for each cell or move.

use super::View;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::value::Value;

pub(super) fn write(value: &Value, budget: &Budget) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let failed = |error: &dyn std::error::Error| Diagnostic::error(format!("cannot write CSV: {error}"));
    for row in rows(value) {
        let fields = row.iter().map(|field| text(field, budget)).collect::<Result<Vec<String>>>()?;
        writer.write_record(fields).map_err(|error| failed(&error))?;
    }
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(|error| failed(&error))?).into_owned())
}

fn rows(value: &Value) -> Vec<Vec<Value>> {
    match (View::of(value), value) {
        (Some(View::Table(grid, _) | View::Plot(grid)), _) => {
            let header = grid.axes.iter().map(|axis| &axis.name).chain([&grid.title]).map(|name| name.as_str().into());
            let cells = grid
                .filled()
                .map(|(first, second, cell)| grid.labels(first, second).chain([&cell.value]).cloned().collect());
            [header.collect()].into_iter().chain(cells).collect()
        }
        (Some(View::Graph(graph)), _) => rows(&graph.move_records()),
        (Some(View::Explanation(explanation)), _) => rows(&explanation.data()),
        (_, Value::List(items) | Value::Set(items)) => {
            let (mut rows, mut header) = (Vec::new(), None);
            for item in items.iter() {
                let own = names(&item);
                rows.extend(own.clone().filter(|_| own != header));
                rows.push(fields(&item));
                header = own;
            }
            rows
        }
        _ => names(value).into_iter().chain([fields(value)]).collect(),
    }
}

fn names(row: &Value) -> Option<Vec<Value>> {
    match row {
        Value::Record(record) => Some(record.keys().map(|name| Value::from(&**name)).collect()),
        _ => None,
    }
}

fn fields(row: &Value) -> Vec<Value> {
    match row {
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => items.iter().collect(),
        Value::Record(record) => record.values().cloned().collect(),
        single => vec![single.clone()],
    }
}

/// Text that a spreadsheet would run as a formula gets a leading apostrophe, as does text that starts with one.
fn text(field: &Value, budget: &Budget) -> Result<String> {
    let mut text = String::new();
    if !matches!(field, Value::None) {
        field.write_bare_to(&mut text, budget)?;
    }
    if !field.is_integer() && text.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) {
        text.insert(0, '\'');
    }
    Ok(text)
}
