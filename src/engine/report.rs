//! The text of `--stats`.

use std::fmt::Write;

use indexmap::IndexSet;

use super::Engine;
use crate::budget::size;
use crate::diagnostic::counted;

impl Engine {
    /// One line for each game that was asked about.
    pub fn report(&self) -> String {
        let (mut records, mut remarks) = (self.statistics.records(), IndexSet::new());
        for table in self.native.iter().flat_map(|native| native.summaries()) {
            let record = records.entry(table.game).or_default();
            record.methods.extend(table.method);
            record.positions += table.positions;
            record.moves += table.moves;
            record.bytes += table.bytes;
            remarks.extend(table.remark.map(|(remark, span)| (table.game, self.sources.place(span), remark)));
        }
        let mut text = String::new();
        for (id, record) in records.iter().filter(|(_, record)| !record.methods.is_empty()) {
            let methods: Vec<&str> = record.methods.iter().copied().collect();
            let _ = writeln!(
                text,
                "{}: {}; {}, {}, {:.3} s, {}",
                self.program.game(*id).signature.name,
                methods.join(", "),
                counted(record.positions, "position"),
                counted(record.moves, "move"),
                record.time.as_secs_f64(),
                size(record.bytes.into()),
            );
            for (_, place, remark) in remarks.iter().filter(|(game, ..)| game == id) {
                let _ = writeln!(text, "  {place}: {remark}");
            }
        }
        text
    }
}
