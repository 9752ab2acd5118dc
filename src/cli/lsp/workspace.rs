//! The open files, which may use each other.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;
use lsp_types::Position;
use serde_json::{Value, json};
use url::Url;

use super::document::{Document, Target};
use super::outline::{Text, declaration_of};
use crate::disk::{DISK, identity};
use crate::text::decode;

#[derive(Default)]
pub(super) struct Workspace {
    /// By their addresses.
    documents: IndexMap<String, Document>,
}

impl Workspace {
    pub fn document(&self, uri: &str) -> Option<&Document> {
        self.documents.get(uri)
    }

    /// Takes a file's new text, or `None` once it is closed. Gives the diagnostics for it and for those that use it.
    pub fn update(&mut self, uri: &str, text: Option<&str>) -> Vec<Value> {
        let path = Url::parse(uri).ok().and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| "untitled".into());
        let changed = identity(&path);
        let mut reports = vec![match text {
            Some(text) => self.check(uri, path, text.into()),
            None => {
                self.documents.shift_remove(uri);
                json!({"uri": uri, "diagnostics": []})
            }
        }];
        reports.extend(self.check_again(|document| document.uri != uri && document.reads(&changed)));
        reports
    }

    pub fn check_again(&mut self, is_stale: impl Fn(&Document) -> bool) -> Vec<Value> {
        let stale = self.documents.values().filter(|document| is_stale(document));
        let stale: Vec<(String, PathBuf, Rc<str>)> =
            stale.map(|document| (document.uri.clone(), document.path.clone(), Rc::clone(&document.raw))).collect();
        stale.into_iter().map(|(uri, path, text)| self.check(&uri, path, text)).collect()
    }

    fn check(&mut self, uri: &str, path: PathBuf, text: Rc<str>) -> Value {
        let earlier = self.documents.shift_remove(uri);
        let open = self.documents.values().map(|other| (identity(&other.path), Rc::clone(&other.raw)));
        let open = open.chain([(identity(&path), Rc::clone(&text))]).collect();
        let (document, diagnostics) = Document::new(uri, path, text, open, earlier);
        self.documents.insert(uri.to_owned(), document);
        json!({"uri": uri, "diagnostics": diagnostics})
    }

    pub fn definition(&self, document: &Document, at: Position) -> Option<Value> {
        let (uri, range) = match document.definition(at)? {
            Target::Here(range) => (document.uri.clone(), range),
            Target::Elsewhere { path, name, start } => {
                let (uri, raw) = self.present_text(&path)?;
                let text = Text::of(&raw);
                let start = start.or_else(|| declaration_of(&text.plain, &name))?;
                (uri, text.range(start, start + name.len())?)
            }
        };
        Some(json!({"uri": uri, "range": range}))
    }

    /// A file's address, and what the editor shows of it or would show.
    fn present_text(&self, path: &Path) -> Option<(String, Rc<str>)> {
        let wanted = identity(path);
        if let Some(open) = self.documents.values().find(|document| identity(&document.path) == wanted) {
            return Some((open.uri.clone(), Rc::clone(&open.raw)));
        }
        let uri = Url::from_file_path(std::path::absolute(path).ok()?).ok()?;
        Some((uri.into(), decode(&(DISK.read)(path).ok()?.1).0.into()))
    }
}
