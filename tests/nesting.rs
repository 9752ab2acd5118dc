//! Values that are nested very deep, or shared so that they are far larger than their memory. Whatever is done with one
//! must end with an answer or with a limit.

mod support;

use support::{Run, folder_with, run_in};

const GAMES: &str = "game holder(x, n) where n >= 0 { move holder(x, n - 1) as x }\n";

/// How each starts, and how one level is added to `#`.
const DEEP: [(&str, &str); 7] = [
    ("0", "[#]"),
    ("0", "{a: #}"),
    ("0", "({a: holder(#, 0)},)"),
    ("0", "holder(#, 0)"),
    ("nim(1)", "every([#])"),
    ("[0]", "enumerate(#)"),
    ("0", "plot(1 for label in [#])"),
];

const SHARED: [(&str, &str); 6] = [
    ("0", "[#, #]"),
    ("0", "{a: #, b: #}"),
    ("0", "holder(#, 0) + holder(#, 1)"),
    ("nim(1)", "every([#, #])"),
    ("0", "set([(#, #)])"),
    ("0", "table([#])"),
];

/// Defines `x` and `y`, which are equal and have no part in common.
fn nested((start, level): (&str, &str), depth: usize) -> String {
    let define =
        |name: &str| format!("var {name} = {start}\nfor _ in 1..{depth} {{ {name} = {} }}\n", level.replace('#', name));
    format!("{GAMES}{}{}", define("x"), define("y"))
}

fn run(arguments: &[&str], input: &str) -> Run {
    let time: &[&str] = if arguments.contains(&"--time-limit") { &[] } else { &["--time-limit", "1"] };
    let limits = [&["--memory-limit", "256M"], time].concat();
    run_in(folder_with(&[]).path(), &[arguments, &limits].concat(), input.as_bytes())
}

fn ends_well(definitions: &str, statement: &str, flags: &[&str]) {
    // An end by a signal fails before there is a status, and then this says where.
    println!("{definitions}{statement} {flags:?}");
    let run = run(&[&["eval", &format!("{definitions}{statement}")], flags].concat(), "");
    assert!(matches!(run.status, 0 | 3), "status {}: {}", run.status, run.errors);
}

#[test]
fn deep_values_are_compared_hashed_written_and_dropped() {
    for kind in DEEP {
        let definitions = nested(kind, 200_000);
        ends_well(&definitions, "assert x == y\nassert wins(holder(x, 1))\nprint(x)\nx = 0", &[]);
        ends_well(&definitions, "x", &["--format", "json"]);
    }
}

#[test]
fn deep_values_are_shown_in_views() {
    for kind in [DEEP[1], DEEP[3]] {
        let views = "table([[x]])\nplot(1 for label in [x])\ngraph(holder(x, 1))\nexplain(holder(x, 1))";
        for format in ["text", "csv"] {
            ends_well(&nested(kind, 200_000), views, &["--format", format]);
        }
    }
}

#[test]
fn a_move_is_sought_in_a_deep_every() {
    for statement in ["best_move(x)", "explain(x)"] {
        ends_well(&nested(DEEP[4], 200_000), statement, &[]);
    }
}

#[test]
fn a_copy_of_a_long_list_is_refused_before_it_is_made() {
    for query in ["sorted(xs)", "reversed(xs)", "mex(xs)", "wins(staircase(xs[0..<8_000_000]))"] {
        let code = format!("let xs = [1] * 20_000_000\nlet answer = {query}\nanswer == none");
        let run = run_in(support::root(), &["eval", &code, "--memory-limit", "256M"], b"");
        assert!(run.status == 3 && run.errors.contains("this needs"), "{query}: {}", run.errors);
    }
}

#[test]
fn a_deep_lazy_list_is_dropped() {
    ends_well(&nested(("[0]", "(item for item in #)"), 200_000), "x = 0", &[]);
}

#[test]
fn shared_values_are_compared_and_hashed_at_once() {
    for kind in &SHARED[..5] {
        let code =
            nested(*kind, 200) + "x == y and len(set([x, y])) == 1 and wins(holder(x, 1)) and wins(holder(y, 1))";
        let run = run(&["eval", &code], "");
        assert_eq!(run.output, "true\n", "{code}\n{}", run.errors);
    }
}

#[test]
fn writing_a_shared_value_reaches_a_limit() {
    for kind in SHARED {
        ends_well(&nested(kind, 200), "print(x)", &["--time-limit", "0.3"]);
    }
    let definitions = nested(SHARED[0], 200);
    for (statement, format) in [
        ("table([x])", "text"),
        ("plot(1 for label in [x])", "text"),
        ("explain(holder(x, 1))", "text"),
        ("explain(holder(x, 1))", "json"),
        ("graph(holder(x, 1))", "json"),
        ("graph(holder(x, 1))", "csv"),
        ("game labelled(n) where n >= 0 { move labelled(n - 1) as big }\nlet big = x\ngraph(labelled(1))", "text"),
        ("[list(1..100_000)] * 100_000", "csv"),
        ("table([\"x\" * 1_000_000] + [\"\"] * 100_000)", "text"),
    ] {
        ends_well(&definitions, statement, &["--format", format, "--time-limit", "0.3"]);
    }
}

#[test]
fn a_session_outlives_saving_and_playing_them() {
    for (kind, depth) in [(DEEP[1], 200_000), (DEEP[3], 200_000), (SHARED[0], 200), (SHARED[1], 200)] {
        let input = nested(kind, depth) + ":save a.game\n:play holder(x, 2)\nhint\nexplain\n1\n6 * 7\n";
        let run = run(&["repl"], &input);
        assert!(run.output.ends_with("42\n"), "{input}\n{}", run.errors);
    }
}
