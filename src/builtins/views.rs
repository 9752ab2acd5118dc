//! Tables, pictures and explanations. The presenter makes them, since it knows of terminals and files.

use super::{Builtin, Effects};
use crate::value::Value;

pub(super) const ALL: &[Builtin] = &[
    Builtin::new(
        "table",
        &["[items]", "fold?"],
        "A table over the generator's one or two loop variables. A position shows as its value, and `*` marks a lost \
         one. With one variable, `fold` starts a new row after that many items.",
        ("table(nim(n) for n in 0..2)", "n       0  1  2\nnim(n)  0* 1  2"),
        |host, args| host.presenter().view(ViewKind::Table, args),
    ),
    Builtin::new(
        "plot",
        &["[items]"],
        "A picture: values over one loop variable, or a map over two.",
        ("len(str(plot(kayles(n) for n in 0..99))) > 0", "true"),
        |host, args| host.presenter().view(ViewKind::Plot, args),
    ),
    Builtin::new(
        "graph",
        &["p", "most?"],
        "The positions that play can reach, with their values and moves: the nearest 100, unless `most` is given.",
        ("graph(nim(1))", "nim(1)  N 1  → nim(0)! (take 1)\nnim(0)  P 0\n! marks a winning move"),
        |host, args| host.presenter().view(ViewKind::Graph, args),
    ),
    Builtin::new(
        "explain",
        &["p"],
        "Why the position is won or lost, and the move to make.",
        ("explain(0)", "0 is lost for the player to move (a P-position).\nThere is no move to make."),
        |host, args| host.presenter().view(ViewKind::Explanation, args),
    ),
    Builtin::new(
        "save",
        &["view", "name"],
        "Writes a view or a value to a file, in the format that the name ends with: txt, json, csv, md, svg, png or dot.",
        ("save(table(nim(n) for n in 0..9), \"nim.csv\")", ""),
        |host, args| host.presenter().save(&args[0], args[1].text()?).map(|()| Value::None),
    )
    .with(Effects::OUTPUT),
];

#[derive(Clone, Copy)]
pub(crate) enum ViewKind {
    Table,
    Plot,
    Graph,
    Explanation,
}
