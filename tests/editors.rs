//! `grundy fmt`, `grundy lsp` over the real protocol, and the TextMate grammar.

mod support;

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use support::{BINARY, folder_with, read, run, run_in};

#[test]
fn formatting_keeps_lines_and_comments() {
    let messy = "\n\n#!x\ngame g( n ,m )where n>=0{ # why\n\n\n\t\tmove g(n-k,-m)as f\"{ k }  x\"for k in[1 ,2 ..<m]\n      # inside\nif n==1{move 0}\n else{\nlet xs=[1,\n2,(3+\n4)\n]\n\n}\n}\n\n\n\nfn f(x)=x +\n{a:x}.a     # aligned\nvar y=0.. by 2;y.. ..y";
    let tidy = "#!x\ngame g(n, m) where n >= 0 {  # why\n  move g(n - k, -m) as f\"{ k }  x\" for k in [1, 2..<m]\n  # inside\n  if n == 1 { move 0 }\n  else {\n    let xs = [1,\n      2, (3 +\n        4)\n    ]\n  }\n}\n\nfn f(x) = x +\n  {a: x}.a     # aligned\nvar y = 0.. by 2; y.. ..y\n";
    let folder = folder_with(&[("a.game", messy.as_bytes()), ("b.game", tidy.replace('\n', "\r\n").as_bytes())]);
    assert_eq!(run_in(folder.path(), &["fmt", "-"], messy.as_bytes()).output, tidy);
    let checked = run_in(folder.path(), &["fmt", "--check", "."], b"");
    assert_eq!(
        (checked.status, checked.output.as_str(), read(folder.path().join("a.game")).as_str()),
        (1, "./a.game\n", messy)
    );
    assert_eq!(run_in(folder.path(), &["fmt", "."], b"").status, 0);
    assert_eq!(read(folder.path().join("a.game")), tidy);
}

#[test]
fn formatting_leaves_a_file_that_it_cannot_read_whole() {
    for text in
        [&b"let x=(1"[..], b"let x=1 # \xca\xaf\xd7\xd3\n", b"#\0 note\nlet x=1\n", b"#\0\0\0", b"\xff\xfe1\0\n\0x"]
    {
        let folder = folder_with(&[("a.game", text)]);
        assert_eq!(run_in(folder.path(), &["fmt", "a.game"], b"").status, 2);
        assert_eq!(support::bytes(folder.path().join("a.game")), text);
    }
}

#[test]
fn the_projects_own_programs_are_formatted() {
    assert_eq!(run(&["fmt", "--check", "examples", "src", "benches", "tests/programs"]).output, "");
}

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Value {
        serde_json::to_value(Message::read(&mut self.replies).unwrap().unwrap()).unwrap()
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(1.into(), method.to_owned(), parameters));
        self.receive()
    }

    fn at(&mut self, method: &str, uri: &str, line: u32, character: u32) -> Value {
        let place = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        self.ask(&format!("textDocument/{method}"), place)["result"].take()
    }

    /// Gives the diagnostics.
    fn tell(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Notification::new(format!("textDocument/{method}"), parameters));
        self.receive()["params"]["diagnostics"].take()
    }
}

#[test]
fn the_language_server_follows_an_edit() {
    let folder = folder_with(&[("my lib/b.game", b"\n## Twice.\nfn double(x) = 2 * x\n")]);
    let mut server = Command::new(BINARY).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut editor = Editor { replies: BufReader::new(server.stdout.take().unwrap()), server };
    assert_eq!(editor.ask("initialize", json!({"capabilities": {}}))["result"]["capabilities"]["hoverProvider"], true);
    editor.send(Notification::new("initialized".to_owned(), json!({})));

    let uri = format!("file://{}/my%20lib/a.game", folder.path().display());
    let text = "use \"b.game\"\r\n## Take some.\r\ngame g(n) {\r\n  move g(n - k) as \"𝄞\" for k in 1..double(n)\r\n}\r\nsg(g(3) )\r\n";
    let opened = json!({"textDocument": {"uri": uri, "languageId": "grundy", "version": 1, "text": text}});
    assert_eq!(editor.tell("didOpen", opened), json!([]));
    let hover = |editor: &mut Editor, line, column| {
        editor.at("hover", &uri, line, column)["contents"]["value"].as_str().unwrap().to_owned()
    };
    assert!(
        hover(&mut editor, 5, 3).contains("g(n)\n```\nTake some.")
            && hover(&mut editor, 5, 0).contains("Sprague-Grundy")
    );
    assert_eq!(editor.at("definition", &uri, 3, 13)["range"]["start"], json!({"line": 3, "character": 28}));
    let elsewhere = editor.at("definition", &uri, 3, 37);
    assert_eq!(
        (elsewhere["uri"].as_str().unwrap(), &elsewhere["range"]["start"]["line"]),
        (uri.replace("a.game", "b.game").as_str(), &json!(2))
    );
    let options = json!({"textDocument": {"uri": uri}, "options": {"tabSize": 2, "insertSpaces": true}});
    assert!(
        editor.ask("textDocument/formatting", options)["result"][0]["newText"]
            .as_str()
            .unwrap()
            .ends_with("sg(g(3))\n")
    );

    let changed = json!({"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": text.replace("double", "doubel")}]});
    let errors = editor.tell("didChange", changed);
    assert_eq!(errors[0]["range"]["start"], json!({"line": 3, "character": 36}));
    assert!(errors[0]["message"].as_str().unwrap().contains("did you mean `double`?"));
    let offered = editor.at("completion", &uri, 3, 38);
    let labels: Vec<&str> = offered.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect();
    assert!(
        ["double", "g", "k", "kayles", "winning_moves", "where"].iter().all(|name| labels.contains(name)),
        "{labels:?}"
    );
    assert!(hover(&mut editor, 5, 3).contains("Take some."));
    assert_eq!(editor.at("hover", &uri, 99, 99), Value::Null);

    assert_eq!(editor.ask("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.tell("didClose", json!({"textDocument": {"uri": uri}})), json!([]));
    editor.ask("shutdown", Value::Null);
    editor.send(Notification::new("exit".to_owned(), Value::Null));
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn the_textmate_grammar_knows_every_keyword() {
    let grammar: Value = serde_json::from_str(&read("editors/vscode/grundy.tmLanguage.json")).unwrap();
    let (patterns, syntax) = (grammar["repository"].to_string(), read("grammar/game.pest"));
    let keywords =
        syntax.split_once("keyword = @{").unwrap().1.split_once('}').unwrap().0.split('"').skip(1).step_by(2);
    let known: Vec<&str> = patterns.split(['(', '|', ')']).collect();
    assert_eq!(keywords.filter(|keyword| known.contains(keyword)).count(), 27);
}
