//! The text of `--stats`.

use std::fmt::Write;

use super::Engine;
use crate::budget::size;
use crate::diagnostic::counted;
use crate::search::Records;

impl Engine {
    pub(super) fn records(&self) -> Records {
        let mut records = self.statistics.records();
        for (game, mut record) in self.jit.iter().flat_map(|jit| jit.records()) {
            if !crate::jit::has_machine_code() {
                let remark = "its intermediate code is interpreted, because this machine does not run generated code";
                record.remarks.insert((self.program.game(game).span, remark.to_owned()));
            }
            records.entry(game).or_default().add(record);
        }
        records
    }

    /// One line for each game that was asked about.
    pub fn report(&self) -> String {
        let records = self.records();
        let mut text = String::new();
        for (id, record) in
            records.iter().filter(|(id, record)| !record.methods.is_empty() && !self.program.game(**id).retired)
        {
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
            for (span, remark) in &record.remarks {
                let _ = writeln!(text, "  {}: {remark}", self.sources.place(*span));
            }
        }
        text
    }
}
