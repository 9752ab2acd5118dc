//! `grundy lsp`: the Language Server Protocol, on standard input and output. It checks code, and never runs it.

mod document;

use std::collections::HashMap;
use std::error::Error;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionOptions, HoverProviderCapability, OneOf, PublishDiagnosticsParams, ServerCapabilities,
    TextDocumentSyncKind, TextDocumentSyncOptions, Uri,
};

use document::Document;

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Server {
    connection: Connection,
    /// By their addresses.
    documents: HashMap<String, Document>,
}

/// Gives the exit status.
pub(super) fn serve() -> Outcome<u8> {
    let (connection, threads) = Connection::stdio();
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(lsp_types::TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    connection.initialize(serde_json::to_value(ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        completion_provider: Some(CompletionOptions::default()),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    })?)?;
    let mut server = Server { connection, documents: HashMap::new() };
    while let Ok(message) = server.connection.receiver.recv() {
        match message {
            Message::Request(request) if server.connection.handle_shutdown(&request)? => {
                drop(server);
                return Ok(threads.join().map(|()| 0)?);
            }
            Message::Request(request) => server.connection.sender.send(server.answer(request).into())?,
            // A notification has no answer, so one that is malformed can only be logged.
            Message::Notification(news) => {
                server.hear(news).unwrap_or_else(|error| super::complain(&format!("{error}\n")))
            }
            Message::Response(_) => {}
        }
    }
    // The protocol asks for 1 when the editor leaves without `shutdown`.
    Ok(1)
}

impl Server {
    fn answer(&self, request: Request) -> Response {
        let document = |uri: &Uri| self.documents.get(uri.as_str());
        match request.method.as_str() {
            request::HoverRequest::METHOD => reply::<request::HoverRequest>(request, |asked| {
                let at = asked.text_document_position_params;
                document(&at.text_document.uri)?.hover(at.position)
            }),
            request::GotoDefinition::METHOD => reply::<request::GotoDefinition>(request, |asked| {
                let at = asked.text_document_position_params;
                document(&at.text_document.uri)?.definition(at.position).map(Into::into)
            }),
            request::Completion::METHOD => reply::<request::Completion>(request, |asked| {
                let at = asked.text_document_position;
                Some(document(&at.text_document.uri)?.completions(at.position).into())
            }),
            request::Formatting::METHOD => {
                reply::<request::Formatting>(request, |asked| document(&asked.text_document.uri)?.formatting())
            }
            other => Response::new_err(
                request.id.clone(),
                ErrorCode::MethodNotFound as i32,
                format!("grundy does not serve {other}"),
            ),
        }
    }

    fn hear(&mut self, news: Notification) -> Outcome<()> {
        match news.method.as_str() {
            notification::DidOpenTextDocument::METHOD => {
                let opened: lsp_types::DidOpenTextDocumentParams = serde_json::from_value(news.params)?;
                self.update(opened.text_document.uri, &opened.text_document.text)
            }
            notification::DidChangeTextDocument::METHOD => {
                let mut changed: lsp_types::DidChangeTextDocumentParams = serde_json::from_value(news.params)?;
                changed
                    .content_changes
                    .pop()
                    .map_or(Ok(()), |change| self.update(changed.text_document.uri, &change.text))
            }
            // Any other open file may use the one that was saved.
            notification::DidSaveTextDocument::METHOD => {
                let open: Vec<(Uri, String)> = self
                    .documents
                    .values()
                    .map(|document| (document.uri.clone(), document.text().to_owned()))
                    .collect();
                open.into_iter().try_for_each(|(uri, text)| self.update(uri, &text))
            }
            notification::DidCloseTextDocument::METHOD => {
                let closed: lsp_types::DidCloseTextDocumentParams = serde_json::from_value(news.params)?;
                self.documents.remove(closed.text_document.uri.as_str());
                self.publish(closed.text_document.uri, Vec::new())
            }
            _ => Ok(()),
        }
    }

    fn update(&mut self, uri: Uri, text: &str) -> Outcome<()> {
        let (document, diagnostics) = Document::new(uri.clone(), text, self.documents.remove(uri.as_str()));
        self.documents.insert(uri.as_str().to_owned(), document);
        self.publish(uri, diagnostics)
    }

    fn publish(&self, uri: Uri, diagnostics: Vec<lsp_types::Diagnostic>) -> Outcome<()> {
        let news = Notification::new(
            notification::PublishDiagnostics::METHOD.to_owned(),
            PublishDiagnosticsParams::new(uri, diagnostics, None),
        );
        Ok(self.connection.sender.send(news.into())?)
    }
}

fn reply<R: request::Request>(request: Request, answer: impl FnOnce(R::Params) -> R::Result) -> Response {
    match serde_json::from_value(request.params) {
        Ok(asked) => Response::new_ok(request.id, answer(asked)),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}
