//! The commands, their flags and their exit statuses, on files as people save them.

mod support;

use support::{eval, folder_with, run, run_in};

const RULE: &str = "# 石子\ngame g(n) where n >= 0 {\n  move g(n - k) for k in [1,\n    3]\n}\nprint(sg(g(read_int())), read_word())\n";

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn rules_and_input_read_the_same_however_they_were_saved() {
    let ways: [fn(&str) -> Vec<u8>; 9] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().replace(' ', "\t").into(),
        |text| format!("{text}\u{1a}").into(),
        |text| text.replace(' ', "\u{a0}\u{3000}").into(),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    for (index, save) in ways.iter().enumerate() {
        let folder = folder_with(&[("my 规则.game", &save(RULE))]);
        let run = run_in(folder.path(), &["my 规则.game"], &save("7 \n é\n"));
        assert_eq!((run.status, run.output.as_str()), (0, "1 é\n"), "way {index}: {}", run.errors);
    }
}

#[test]
fn utf16_without_its_mark_is_named_and_never_guessed() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let folder = folder_with(&[("a.game", &utf16(RULE, unit))]);
        for (arguments, input) in [
            (&["a.game"][..], ""),
            (&["fmt", "a.game"], ""),
            (&["eval", "read_int()"], "7\n"),
            (&["eval", "read_word()"], "a\n"),
            (&[], "1 + 1\n"),
        ] {
            let run = run_in(folder.path(), arguments, &utf16(input, unit));
            assert!(run.status == 2 && run.errors.contains("without a byte-order mark"), "{arguments:?}: {run:?}");
        }
    }
}

#[test]
fn a_piped_repl_and_its_programs_read_utf16() {
    let run = run_in(support::root(), &[], &utf16("\u{feff}read_word()\r\n石\r\n1 + 1\r\n", u16::to_le_bytes));
    assert_eq!((run.status, run.output.as_str()), (0, "\"石\"\n2\n"));
}

#[test]
#[allow(clippy::disallowed_methods)]
fn a_short_line_is_answered_before_the_next_one_comes() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};
    for line in [b"7\n".to_vec(), utf16("\u{feff}7\n", u16::to_le_bytes)] {
        let mut command = Command::new(support::BINARY);
        command.args(["eval", "print(read_int()); eof()", "--time-limit", "30"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(&line).unwrap();
        let mut answer = [0; 2];
        child.stdout.as_mut().unwrap().read_exact(&mut answer).unwrap();
        assert!(&answer == b"7\n" && child.wait().unwrap().success());
    }
}

#[test]
fn another_encoding_is_harmless_in_a_comment_and_named_elsewhere() {
    let folder = folder_with(&[("a.game", b"# \xca\xaf\xd7\xd3\n1\n"), ("b.game", b"\"\xca\xff\"\n")]);
    assert_eq!(run_in(folder.path(), &["a.game"], b"").output, "1\n");
    assert!(run_in(folder.path(), &["b.game"], b"").errors.contains("not valid UTF-8"));
}

#[test]
fn marks_from_other_keyboards_are_named_with_their_place() {
    for (code, advice) in
        [("“a”", "write `\"`"), ("‘a’", "write `\"`"), ("−1", "write `-`"), ("（1）", "write `(`"), ("１", "write `1`")]
    {
        let run = run(&["eval", &format!("let x = {code}")]);
        assert!(run.status == 2 && run.errors.contains("<eval>:1:9") && run.errors.contains(advice), "{run:?}");
    }
    for input in ["1\n−2", "1\n２"] {
        let run = run_in(support::root(), &["eval", "read_ints(2)"], input.as_bytes());
        assert!(run.status == 2 && run.errors.contains("line 2") && run.errors.contains("plain digits"), "{run:?}");
    }
}

#[test]
fn colour_codes_are_named() {
    assert!(run(&["eval", "\x1b[35mlet\x1b[0m x = 1"]).errors.contains("colour codes"));
}

#[test]
fn a_million_numbers_are_ordinary_input() {
    let input: String = (0..1_000_000).map(|n| format!("{n}\n")).collect();
    let code = "var total = 0\nwhile not eof() { total += read_int() }\ntotal";
    assert_eq!(run_in(support::root(), &["eval", code], input.as_bytes()).output, "499999500000\n");
}

#[test]
fn input_is_read_once_when_compiled_code_hands_back() {
    let input = format!("{} {} 5", "1 ".repeat(9000), "9".repeat(30));
    for code in ["sum(read_int() for _ in 1..9002)", "var t = 0\nfor _ in 1..4501 { t += read_int() + read_int() }\nt"]
    {
        assert_eq!(
            run_in(support::root(), &["eval", code], input.as_bytes()).output,
            "1000000000000000000000000009004\n"
        );
    }
}

#[test]
fn bad_input_is_reported_with_its_line() {
    let run = run_in(support::root(), &["eval", "read_ints(3)"], b"1\r\n2\r\n3.5\r\n");
    assert!(run.status == 2 && run.errors.contains("line 3 of the input has `3.5`"), "{run:?}");
}

#[test]
fn use_is_relative_and_loads_definitions_only() {
    let folder = folder_with(&[
        ("main.game", b"use \"lib/a.game\"\nuse \"lib/b.game\"\neven(base)\n"),
        (
            "lib/a.game",
            b"use \"b.game\"\nlet base = 10\nlet unused = 1 / 0\nprint(\"no\")\nfn even(n) = n == 0 or odd(n - 1)\n",
        ),
        ("lib/b.game", b"use \"a.game\"\nfn odd(n) = n != 0 and even(n - 1)\n"),
    ]);
    assert_eq!(run_in(folder.path(), &["main.game"], b"").output, "true\n");
    assert_eq!(run_in(folder.path(), &["eval", "-f", "lib/b.game", "-base"], b"").output, "-10\n");
}

#[test]
fn lets_get_their_input_in_order_whichever_is_needed_first() {
    let folder = folder_with(&[("a.game", b"let a = read_int()\nlet b = read_int()\n")]);
    assert_eq!(run_in(folder.path(), &["eval", "-f", "a.game", "(b, a)"], b"1 2").output, "(2, 1)\n");
}

#[test]
fn printed_values_read_back() {
    let value = r#"(-3, 10 ** 30, "a\"\n\\", [(1,), ()], set([2]), 9..<1 by -2, 0.., {a: none}, every([0, nim([1, 2])]), misere(0))"#;
    assert_eq!(eval(&format!("{} == {value}", eval(value).trim_end())), "true\n");
}

#[test]
fn a_call_that_only_prints_shows_no_value() {
    assert_eq!(eval("fn say(x) { print(x) }\nsay(\"a\")\n\"a\"\nbest_move(0)"), "a\n\"a\"\nnone\n");
}

#[test]
fn tests_are_reported_in_order_on_any_number_of_threads() {
    let folder = folder_with(&[
        ("t/a.game", b"test \"slow\" { assert sum(n for n in 1..10 ** 7) > 0 }\ntest \"wrong\" { assert 1 == 2 }\n"),
        ("t/b.game", b"print(\"skipped\")\ntest \"quick\" { print(\"hello\") }\n"),
    ]);
    for threads in ["1", "2"] {
        let run = run_in(folder.path(), &["test", "t", "--threads", threads], b"");
        assert_eq!(
            run.output,
            "t/a.game\n  ok    slow\n  FAIL  wrong\nt/b.game\nhello\n  ok    quick\n2 passed, 1 failed\n"
        );
        assert_eq!(run.status, 1);
    }
}

#[test]
fn a_slow_test_does_not_fail_the_later_ones() {
    let folder = folder_with(&[("a.game", b"test \"slow\" { while true { } }\ntest \"next\" { assert true }\n")]);
    let whole = run_in(folder.path(), &["test", "a.game", "--time-limit", "0.7"], b"");
    assert!(whole.status == 3 && whole.output.contains("  not run  next\n0 passed, "), "{whole:?}");
    let each = run_in(folder.path(), &["test", "a.game", "--test-time-limit", "0.5"], b"");
    assert_eq!((each.status, each.output.as_str()), (3, "a.game\n  FAIL  slow\n  ok    next\n1 passed, 1 failed\n"));
    assert!(each.errors.contains("--test-time-limit"), "{each:?}");
}

#[test]
fn counting_booleans_warns_and_keeps_its_result() {
    for (code, warnings) in [
        ("count(x > 1 for x in 1..3)", 1),
        ("count([is_prime(x) for x in 1..3])", 1),
        ("fn big(x) = x > 1\nlet all_big = [big(x) for x in 1..3]\ncount(all_big)", 1),
        ("game g(n) { same 0 if n == 0; move 0 if count(wins(nim(k)) for k in 1..n) > 0 }\n2 + sg(g(1))", 1),
        ("count(x > 1 for x in 1..9 if x < 4)", 0),
        ("let m = 3\n--m", 1),
        ("let m = 3\n-(-m)", 0),
        ("game g(n) { }\nif g(0) == 0 { 1 } else { 3 }", 1),
        ("count(x for x in 1..3)", 0),
        ("len([x > 1 for x in 1..3])", 0),
    ] {
        for run in [run(&["eval", code]), run_in(support::root(), &[], code.as_bytes())] {
            assert_eq!(
                (run.status, run.output.as_str(), run.errors.matches("warning").count()),
                (0, "3\n", warnings),
                "{code}"
            );
        }
    }
}

#[test]
fn check_runs_nothing() {
    let folder = folder_with(&[("a.game", b"print(1 / 0)\n")]);
    let run = run_in(folder.path(), &["check", "."], b"");
    assert_eq!((run.status, run.output, run.errors), (0, String::new(), String::new()));
}

#[test]
fn limits_stop_every_road_with_status_3() {
    let endless = [
        "while true { }",
        "first(n for n in 0.. if n * n == -1)",
        "game g(n) { move 0 for _ in 1..n if n * n % 7 == 9 }\nsg(g(10 ** 17))",
    ];
    for (code, flag) in endless.iter().flat_map(|code| [(code, "--stats"), (code, "--plain")]) {
        let run = run(&["eval", code, "--time-limit", "0.2", flag]);
        assert!(run.status == 3 && run.errors.contains("--time-limit") && run.errors.contains("<eval>:"), "{run:?}");
    }
    for code in [
        "var xs = []\nwhile true { xs += [[1]] }",
        "game g(s) { move g(3 * s % 10 ** 15 + k) for k in 1..9 }\nsg(g(1))",
    ] {
        let run = run(&["eval", code, "--memory-limit", "150M"]);
        assert!(run.status == 3 && run.errors.contains("--memory-limit"), "{run:?}");
    }
    let run = run(&["eval", "sg(subtraction(10 ** 5, [1]))", "--depth-limit", "500"]);
    assert!(run.status == 3 && run.errors.contains("--depth-limit"), "{run:?}");
}

#[test]
fn values_may_be_nested_deeper_than_any_stack() {
    assert_eq!(eval("var x = []\nfor _ in 1..500_000 { x = [x] }\nlen(str(x))"), "1000002\n");
}

#[test]
fn stats_name_the_road_and_why_a_faster_one_was_not_taken() {
    let report = |code: &str| run(&["eval", code, "--stats"]).errors;
    assert!(report("sg(nim(5))").starts_with("nim: theorem (Bouton); 0 positions"));
    assert!(report("sg(fibonacci_nim(500, 499))").contains("kernel ("));
    assert!(
        report("game g(n) { move g(n - k * k) for k in 1..isqrt(n) }\nsg(g(999))").contains("native code, dense table")
    );
    assert!(report("game g(n) where n >= 0 { move g(n - 1 - n % 2) }\nsg(g(10 ** 6))").contains("swept upward"));
    assert!(
        report("game g(n) where n >= 0 { move g(n - len(moves(nim(n % 2 + 1)))) }\nsg(g(9000))")
            .contains("<eval>:1:37: the native code calls")
    );
    let slow = report("game g(n) where n >= 0 { move g(n - 1 - n * n % 3) }\nsum(sg(g(n)) for n in 0..10 ** 5)");
    assert!(slow.contains("<eval>:1:41: no theorem or kernel applies") && slow.contains("top-level code"), "{slow}");
}

#[test]
fn a_sweep_hides_the_errors_and_the_cost_of_positions_that_are_never_reached() {
    for trap in ["1 / (n - 501) != 9", "n != 501 or any(k < 0 for k in 0..)"] {
        assert_eq!(eval(&format!("game g(n) where n >= 0 {{ move g(n - 2) if {trap} }}\nsg(g(2_000_002))")), "1\n");
    }
}
