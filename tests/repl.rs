//! The REPL and `play`, through a pipe and on a pseudo-terminal.
#![cfg(unix)]
#![allow(clippy::disallowed_methods)]

mod support;

use std::path::Path;
use std::process::{Command, Stdio};

use rexpect::session::{PtySession, spawn_command};
use support::{BINARY, folder_with, root, run_in};

fn terminal(folder: &Path, arguments: &[&str]) -> PtySession {
    let mut command = Command::new("sh");
    command.args(["-c", "stty cols 100 rows 40; exec \"$0\" \"$@\"", BINARY]).args(arguments);
    command.current_dir(folder).env("TERM", "xterm").env("NO_COLOR", "1").env("XDG_STATE_HOME", folder);
    command.env("HOME", folder.join("home"));
    spawn_command(command, Some(60_000)).unwrap()
}

/// Waits for the editor to ask for a line, types the keys, and waits for the answer.
fn type_in(session: &mut PtySession, keys: &str, answer: &str) {
    session.exp_string("\x1b[?2004h").unwrap();
    session.send(keys).unwrap();
    session.flush().unwrap();
    session.exp_string(answer).unwrap();
}

fn piped(input: &str) -> support::Run {
    run_in(root(), &[], input.as_bytes())
}

#[test]
fn a_session_on_a_terminal() {
    let folder = folder_with(&[]);
    let session = &mut terminal(folder.path(), &[]);
    let program =
        "## My game.\ngame mine(n) where n >= 0 {\n  move mine(n - k) for k in takes()\n}\nfn takes() = [1, 2]\n40 + 2";
    type_in(session, &format!("\x1b[200~{program}\x1b[201~\r"), "\n42");
    type_in(session, "winning_m\t(mine(4))\r", "[mine(3)]");
    type_in(session, "fn takes() = [1,\r2, 3]\r", "\n");
    type_in(session, "mine(4)\r", "value 0, P");
    type_in(session, ":he\t mine\r", "My game.");
    type_in(session, "bash(", "# bash(n, m)");
    session.send_control('c').unwrap();
    for endless in ["first(n for n in 0.. if n * n == -1)", "sg(wythoff(30_000, 30_000))"] {
        type_in(session, &format!("{endless}\r"), "/s, ");
        session.send_control('c').unwrap();
        session.exp_string("interrupted").unwrap();
    }
    type_in(session, "[sg(mine(n)) for n in 3..4]\r", "[3, 0]");
    type_in(session, ":save saved.game\r", "\n");
    type_in(session, ":quit\r", "\n");
    session.exp_eof().unwrap();
    assert_eq!(run_in(folder.path(), &["run", "saved.game"], b"").status, 0);
    assert_eq!(run_in(folder.path(), &["eval", "-f", "saved.game", "sg(mine(7))"], b"").output, "3\n");

    // The history outlives the run.
    type_in(&mut terminal(folder.path(), &[]), "\x1b[A\x1b[A", "saved.game");
}

#[test]
fn a_game_on_a_terminal() {
    let folder = folder_with(&[]);
    let session = &mut terminal(folder.path(), &["play", "bash(7, 2)"]);
    type_in(session, "2\r", "Position: bash(3, 2)");
    type_in(session, "undo\r", "Position: bash(7, 2)");
    type_in(session, "hint\r", "bash(6, 2)");
    type_in(session, "take 9\r", "no move is labelled");
    type_in(session, "take 1\r", "Position: bash(4, 2)");
    type_in(session, "bash(3, 2)\r", "Position: bash(1, 2)");
    type_in(session, "1\r", "You win!");
}

#[test]
fn a_move_is_typed_as_the_list_shows_it() {
    let play =
        |position: &str, typed: &str| run_in(root(), &["play", "-f", "examples/cram.game", position], typed.as_bytes());
    for (position, way, number) in [
        ("nim([2, 3])", "nim(3) -> nim(1)", "nim([2, 1])"),
        ("misere(nim([2, 3]))", "nim(3)->nim(1)", "nim([2, 1])"),
        ("bash(7, 2)", " 2  bash(7, 2) → bash(5, 2) (take 2)", "2"),
        ("nim([1, 10 ** 30])", "nim(10 ** 30) -> nim(10 ** 9)", "nim([1, 10 ** 9])"),
        ("board(cells(2, 3))", "free loses (0, 1), (1, 1)", "board(cells([\"#.#\", \"#.#\"]))"),
    ] {
        let run = play(position, way);
        assert!(run.errors.is_empty() && run.output.contains("The solver plays"), "{run:?}");
        assert_eq!(run, play(position, number));
    }
    assert!(play("nim(3)", "nim(4) -> nim(1)").errors.contains("no part nim(4)"));
    assert!(play("board(cells(2, 3))", "swap").output.contains("The solver plays the move in which `free` loses ("));
}

#[test]
fn watch_runs_again_when_a_used_file_changes() {
    let folder = folder_with(&[("a.game", b"use \"b.game\"\nanswer * 2\n"), ("b.game", b"let answer = 21\n")]);
    let mut session = terminal(folder.path(), &["run", "--watch", "a.game"]);
    session.exp_string("42").unwrap();
    std::fs::write(folder.path().join("b.game"), "let answer = 50\n").unwrap();
    session.exp_string("100").unwrap();
    session.send_control('c').unwrap();
    session.exp_eof().unwrap();
}

#[test]
fn a_piped_program_runs_as_a_file_would() {
    let run = piped(
        "game g(n)\n{\n  move g(k) for k in below(n)\n}\nfn below(n) = 0..<n\nif sg(g(3)) == 2 { 1 }\nelse { 2 }\nread_int() +\n1\n41\n",
    );
    assert_eq!((run.status, run.output.as_str(), run.errors.as_str()), (0, "2\n42\n", ""));
}

#[test]
fn replacing_a_definition_drops_exactly_what_depended_on_it() {
    let setup = "let m = 2\nfn most() = m\ngame a(n) { move a(n - k) for k in 1..min(n, most()) }\ngame b(n) { move b(n - 1) if n > 0 }\nlet v = sg(a(9000))\n";
    let run = piped(&format!("{setup}sg(b(9001))\nlet m = 6\n:stats\nv\n"));
    let lines: Vec<&str> = run.output.lines().collect();
    assert!(matches!(lines[..], ["1", kept, "5"] if kept.starts_with("b: ")), "{run:?}");
}

/// It takes minutes if each input costs as much as the session so far.
#[test]
fn a_long_session_keeps_every_name_and_every_dependency() {
    let lets: String = (1..8000).map(|n| format!("let v{n} = v{} + 1\n", n / 2)).collect();
    let run = piped(&format!("let v0 = 0\n{lets}v7999\nlet v3999 = 100\nv7999\nw7999\n"));
    assert!(run.output == "13\n101\n" && run.errors.contains("did you mean `v7999`?"), "{run:?}");
}

#[test]
fn an_error_loses_nothing() {
    let run = piped(
        "fn f(n) = n\nfn twice(n) = 2 * f(n)\nvar x = [1]\nlet y = 5\nfn f(a, b) = a\nlet y = 1 / 0\nx += 2\nf(\n)\n(twice(y), x)\n",
    );
    assert_eq!((run.status, run.output.as_str(), run.errors.matches('×').count()), (2, "(10, [1])\n", 4));
}

#[test]
fn a_position_of_a_replaced_rule_is_refused() {
    let run = piped("game g(n) { }\nvar p = g(1)\ngame g(n) { move 0 }\nsg(p)\n");
    assert!(run.output.is_empty() && run.errors.contains("an earlier definition of `g`"), "{run:?}");
}

#[test]
fn reload_follows_the_file_and_save_keeps_a_backup() {
    let folder = folder_with(&[
        ("r.game", b"use \"u.game\"\nfn f() = base\ntest \"t\" { assert f() == 2 }\n"),
        ("u.game", b"let base = 1\n"),
    ]);
    let session = &mut terminal(folder.path(), &["repl", "r.game"]);
    type_in(session, ":test\r", "0 passed, 1 failed");
    std::fs::write(folder.path().join("u.game"), "let base = 2\n").unwrap();
    type_in(session, ":reload\r", "\n");
    type_in(session, ":test\r", "1 passed, 0 failed");
    type_in(session, ":save r.game\r", "kept as r.game.1.bak");
}

#[test]
fn what_is_saved_loads_and_means_the_same_or_is_named() {
    let folder = folder_with(&[("r.game", b"var loaded = 1\n")]);
    let session = "\
        :load r.game\nloaded += 1\n\
        var kept = [genus(nim(2)), set([nim(1) + nim(2)]), \"a\\n\"]\n\
        var t = table(n for n in 0..3)\nvar inside = [t]\nlet copy = t\nfn shows() = copy\n\
        test \"needs it\" { print(shows()) }\n\
        game g(n) { }\nvar old = g(1)\ngame g(n) { move 0 }\n\
        var endless = (n for n in 0..)\n\
        var deep = []\nfor _ in 1..300 { deep = [deep] }\n\
        fn common() = gcd(4, 6)\nfn gcd(a, b) = 0\n\
        fn early() = late()\n\
        :save s.game\n";
    let saved = run_in(folder.path(), &[], session.as_bytes());
    let named: Vec<&str> = saved.errors.lines().filter_map(|line| Some(line.split_once(" is left out")?.0)).collect();
    assert_eq!(
        named.join(" "),
        "`t` `inside` `copy` `shows` `old` `endless` `deep` `common` the test \"needs it\" `early`"
    );
    let loaded = run_in(folder.path(), &["eval", "-f", "s.game", "(sg(g(1)), gcd(1, 1))"], b"");
    assert_eq!((loaded.output.as_str(), loaded.errors.as_str()), ("(1, 0)\n", ""));
    let text = support::read(folder.path().join("s.game"));
    let check = "(loaded, kept == [genus(nim(2)), set([nim(1) + nim(2)]), \"a\\n\"])";
    assert_eq!(support::eval(&(text.clone() + check)), "(2, true)\n");
    assert!(text.contains("# fn shows() = copy\n"), "{text}");
}

#[test]
fn a_block_from_the_manual_runs_with_its_prompts_and_results() {
    let readme = support::read("README.md");
    let block = readme.split("```session\n").nth(1).unwrap().split("```").next().unwrap();
    let results: String = block.split_inclusive('\n').filter(|line| !line.starts_with(['»', '…'])).collect();
    assert_eq!(piped(block), support::Run { status: 0, output: results, errors: String::new() });
    assert_eq!(piped("» let x = 1\n» x\n1\nx + 1\n").output, "1\n2\n");
    let shown = piped("» test \"t\" { }\n» :test\n  ok    t\n1 passed, 0 failed\n» best_move(nim(1))\nnim(0)\n");
    assert_eq!((shown.errors.as_str(), shown.output.matches("nim(0)").count()), ("", 1));

    let folder = folder_with(&[]);
    let session = &mut terminal(folder.path(), &[]);
    type_in(session, "\x1b[200~» fn f(n) =\n…   n * 2\n» f(2)\nno code\n» f(333)\x1b[201~\r", "4\r\n666");
    type_in(session, "» f(\r… 444)\r", "888");
    // Lines that come at once, with no marks of a paste around them, are all kept.
    type_in(session, "let a = 111\rlet b = 2 * a\ra + b\r", "333");
}

#[test]
fn help_exit_and_quit_are_commands_until_they_are_defined() {
    assert!(piped("help\n").output.contains(":load FILE") && piped("help(mex)\n").output.starts_with("mex(xs)"));
    for word in ["exit", "quit", "exit()", "quit()"] {
        assert_eq!(piped(&format!("1\n{word}\n2\n")), piped("1\n"));
    }
    assert_eq!(piped("let exit = 5\nfn help(n) = n\nexit\nhelp(6)\n").output, "5\n6\n");
}

#[test]
fn two_empty_lines_end_an_unclosed_bracket_in_a_pipe() {
    let run = piped("max(1,\n\n2)\nmax(1,\n\n\n40 + 2\n");
    assert!(run.output == "2\n42\n" && run.errors.contains("never closed"), "{run:?}");
    assert_eq!(piped("var t = 0\nif t > 5 {\n\n\n  t = 100\n\n\n}\nt\n").output, "0\n");
}

#[test]
fn a_piped_comment_stays_with_its_definition() {
    let session = "## One.\n## Two.\nfn f() = 1\n\n## Changes.\nvar v = 1\n";
    assert_eq!(piped(&format!("{session}## Lost.\n:list\n")).output, session);
}

#[test]
fn a_completed_path_opens() {
    let folder = folder_with(&[("my rules.game", b"let a = 111\n"), ("home/far (1).game", b"let b = 222\n")]);
    let session = &mut terminal(folder.path(), &[]);
    type_in(session, ":load my\t\r", "\n");
    type_in(session, ":load ~/fa\t\r", "\n");
    type_in(session, "a + b\r", "333");
}

#[test]
fn redirected_output_holds_only_results() {
    for name in ["xterm", "dumb"] {
        let folder = folder_with(&[]);
        let mut command = Command::new("sh");
        command.args(["-c", "exec \"$0\" >out.txt", BINARY]).current_dir(folder.path());
        command.env("TERM", name).env("XDG_STATE_HOME", folder.path()).env_remove("NO_COLOR");
        let mut session = spawn_command(command, Some(60_000)).unwrap();
        session.exp_string(if name == "dumb" { ":quit leaves" } else { "\x1b[?2004h" }).unwrap();
        session.send_line("40 + 2").unwrap();
        if name != "dumb" {
            session.exp_string("\x1b[?2004h").unwrap();
        }
        session.send_line(":quit").unwrap();
        session.exp_eof().unwrap();
        assert_eq!(support::read(folder.path().join("out.txt")), "42\n");
    }
}

#[test]
fn comparing_positions_gets_a_note_whose_advice_runs() {
    let run = piped("kayles(3) == nim(3)\n");
    assert!(run.status == 0 && run.output == "false\n" && run.errors.contains("spelled"), "{run:?}");
    let advised = piped(run.errors.rsplit('`').nth(1).unwrap());
    assert_eq!((advised.output.as_str(), advised.errors.as_str()), ("true\n", ""));
    assert_eq!(support::run(&["eval", "kayles(3) == nim(3)"]).errors, "");
}

#[test]
fn a_large_variable_is_saved_in_little_memory_and_a_saved_one_loads() {
    let folder = folder_with(&[]);
    let session = b"var big = [0] * 3_000_000\n:save big.game\nvar big = [nim(2), 7]\n:save small.game\n";
    assert_eq!(run_in(folder.path(), &["--memory-limit", "400M"], session).errors, "");
    assert_eq!(support::read(folder.path().join("big.game")).len(), "var big = \n".len() + 9_000_000);
    assert_eq!(run_in(folder.path(), &["repl", "small.game"], b"big[1] += 1\nbig\n").output, "[nim(2), 8]\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = Command::new(BINARY)
        .args(["eval", "print(n) for n in 0.."])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}

#[test]
fn completions_know_the_flags() {
    assert!(support::run(&["completions", "bash"]).output.contains("--memory-limit"));
}
