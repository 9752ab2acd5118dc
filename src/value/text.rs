//! Strings, indexed by character.

use std::cell::OnceCell;

#[derive(Clone)]
pub(crate) struct Text {
    text: String,
    ascii: bool,
    /// Made when a string that is not ASCII is first indexed.
    characters: OnceCell<Box<[char]>>,
}

impl Text {
    pub fn new(text: String) -> Self {
        Self { ascii: text.is_ascii(), text, characters: OnceCell::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// In characters.
    pub fn len(&self) -> usize {
        if self.ascii { self.text.len() } else { self.characters().len() }
    }

    pub fn at(&self, index: usize) -> char {
        if self.ascii { char::from(self.text.as_bytes()[index]) } else { self.characters()[index] }
    }

    pub fn append(&mut self, more: &Text) {
        self.text.push_str(&more.text);
        self.ascii &= more.ascii;
        self.characters.take();
    }

    fn characters(&self) -> &[char] {
        self.characters.get_or_init(|| self.text.chars().collect())
    }
}
