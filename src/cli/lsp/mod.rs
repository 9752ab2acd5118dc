//! `grundy lsp`: the Language Server Protocol, on standard input and output. It checks code, and never runs it.

mod document;
mod outline;
mod workspace;

use std::io::{self, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::complain;
use workspace::Workspace;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

type Refusal = (ErrorCode, String);

/// Gives the exit status.
pub(super) fn serve() -> io::Result<u8> {
    let mut workspace = Workspace::default();
    let mut stage = Stage::Starting;
    loop {
        match Message::read(&mut io::stdin().lock()) {
            Ok(None) => break,
            Ok(Some(Message::Notification(news))) if news.method == "exit" => break,
            Ok(Some(Message::Notification(news))) if stage == Stage::Serving => {
                // A notification has no answer, so one that is malformed can only be logged.
                let published = hear(&mut workspace, &news).unwrap_or_else(|(_, why)| {
                    complain(&format!("{}: {why}\n", news.method));
                    Vec::new()
                });
                for report in published {
                    send(Notification::new("textDocument/publishDiagnostics".to_owned(), report))?;
                }
            }
            Ok(Some(Message::Request(request))) => send(match answer(&workspace, &mut stage, &request) {
                Ok(result) => Response::new_ok(request.id, result),
                Err((code, why)) => Response::new_err(request.id, code as i32, why),
            })?,
            Ok(Some(_)) => {}
            Err(error) if is_in_the_body(&error) => refuse_unreadable(&error)?,
            Err(error) => return Err(error),
        }
    }
    // The protocol asks for 1 when the editor leaves without `shutdown`.
    Ok(u8::from(stage != Stage::ShutDown))
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// After a bad body, the next message can still be found. After a bad header it cannot.
fn is_in_the_body(error: &io::Error) -> bool {
    let is_not_text = error.get_ref().is_some_and(|cause| cause.is::<std::string::FromUtf8Error>());
    is_not_text || error.to_string().starts_with("malformed LSP payload")
}

/// The answer's id is null, which a `Response` cannot have.
fn refuse_unreadable(error: &io::Error) -> io::Result<()> {
    let message = crate::value::brief(error);
    complain(&format!("a message could not be read: {message}\n"));
    let error = json!({"code": ErrorCode::ParseError as i32, "message": message});
    let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    write!(io::stdout(), "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| io::stdout().flush())
}

fn answer(workspace: &Workspace, stage: &mut Stage, request: &Request) -> Result<Value, Refusal> {
    let document = || text_at(&request.params, "/textDocument/uri").map(|uri| workspace.document(uri));
    let place = || {
        let position = serde_json::from_value(request.params["position"].clone());
        let position =
            position.map_err(|error| (ErrorCode::InvalidParams, format!("the position is wrong: {error}")))?;
        Ok(document()?.map(|document| (document, position)))
    };
    Ok(match (*stage, request.method.as_str()) {
        (Stage::Starting, "initialize") => {
            *stage = Stage::Serving;
            json!({"capabilities": capabilities(), "serverInfo": {"name": "grundy", "version": env!("CARGO_PKG_VERSION")}})
        }
        (Stage::Starting, _) => return Err((ErrorCode::ServerNotInitialized, "send `initialize` first".to_owned())),
        (Stage::ShutDown, _) => return Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned())),
        (_, "initialize") => return Err((ErrorCode::InvalidRequest, "the server is already initialized".to_owned())),
        (_, "shutdown") => {
            *stage = Stage::ShutDown;
            Value::Null
        }
        (_, "textDocument/hover") => json!(place()?.and_then(|(document, at)| document.hover(at))),
        (_, "textDocument/completion") => json!(place()?.map(|(document, at)| document.completions(at))),
        (_, "textDocument/definition") => json!(place()?.and_then(|(document, at)| workspace.definition(document, at))),
        (_, "textDocument/formatting") => json!(document()?.and_then(|document| document.formatting())),
        (_, "textDocument/semanticTokens/full") => {
            json!(document()?.map(|document| json!({"data": document.colours()})))
        }
        (_, other) => return Err((ErrorCode::MethodNotFound, format!("grundy does not serve {other}"))),
    })
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
        "hoverProvider": true,
        "completionProvider": {},
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "semanticTokensProvider": {"legend": {"tokenTypes": outline::LEGEND, "tokenModifiers": []}, "full": true},
    })
}

/// Gives the diagnostics to publish.
fn hear(workspace: &mut Workspace, news: &Notification) -> Result<Vec<Value>, Refusal> {
    // An address stays the editor's own string, since editors send some that a strict parser refuses.
    let uri = || text_at(&news.params, "/textDocument/uri");
    Ok(match news.method.as_str() {
        "textDocument/didOpen" => workspace.update(uri()?, Some(text_at(&news.params, "/textDocument/text")?)),
        "textDocument/didChange" => match news.params["contentChanges"].as_array().and_then(|changes| changes.last()) {
            Some(change) => workspace.update(uri()?, Some(text_at(change, "/text")?)),
            None => Vec::new(),
        },
        "textDocument/didClose" => workspace.update(uri()?, None),
        "textDocument/didSave" => workspace.check_again(|_| true),
        _ => Vec::new(),
    })
}

fn text_at<'a>(parameters: &'a Value, pointer: &str) -> Result<&'a str, Refusal> {
    let text = parameters.pointer(pointer).and_then(Value::as_str);
    text.ok_or_else(|| (ErrorCode::InvalidParams, format!("a string is missing at {pointer}")))
}
