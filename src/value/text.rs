//! Strings, indexed by character.

use std::cell::OnceCell;

/// At least one of the two forms is there. A string of ASCII has its bytes, and needs nothing else.
#[derive(Clone)]
pub(crate) struct Text {
    bytes: OnceCell<String>,
    /// Made when a string that is not ASCII is first measured, indexed or edited.
    characters: OnceCell<Vec<char>>,
    is_ascii: bool,
}

impl Text {
    pub fn new(text: String) -> Self {
        Self { is_ascii: text.is_ascii(), bytes: text.into(), characters: OnceCell::new() }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        self.bytes.get_or_init(|| self.characters.get().into_iter().flatten().collect())
    }

    /// In characters.
    pub fn len(&self) -> usize {
        if self.is_ascii { self.as_str().len() } else { self.characters().len() }
    }

    /// Bounds the bytes that a copy takes.
    pub fn size(&self) -> usize {
        self.bytes.get().map_or(0, String::len) + self.characters.get().map_or(0, |all| size_of_val(&all[..]))
    }

    pub fn at(&self, index: usize) -> char {
        if self.is_ascii { char::from(self.as_str().as_bytes()[index]) } else { self.characters()[index] }
    }

    pub fn set(&mut self, index: usize, character: char) {
        match self.bytes.get_mut() {
            Some(bytes) if self.is_ascii && character.is_ascii() => {
                bytes.replace_range(index..=index, character.encode_utf8(&mut [0]));
                self.characters.take();
            }
            _ => self.characters_mut()[index] = character,
        }
    }

    pub fn append(&mut self, more: &Text) {
        if let Some(bytes) = self.bytes.get_mut() {
            bytes.push_str(more.as_str());
        }
        if let Some(characters) = self.characters.get_mut() {
            characters.extend(more.as_str().chars());
        }
        self.is_ascii &= more.is_ascii;
    }

    /// Keeps the characters at these indices.
    pub fn keep(&mut self, kept: std::ops::Range<usize>) {
        match self.bytes.get_mut() {
            Some(bytes) if self.is_ascii => {
                bytes.truncate(kept.end);
                bytes.drain(..kept.start);
                self.characters.take();
            }
            _ => {
                self.characters_mut().truncate(kept.end);
                self.characters_mut().drain(..kept.start);
            }
        }
    }

    fn characters(&self) -> &[char] {
        self.characters.get_or_init(|| self.bytes.get().into_iter().flat_map(|bytes| bytes.chars()).collect())
    }

    fn characters_mut(&mut self) -> &mut Vec<char> {
        self.characters();
        self.bytes.take();
        self.is_ascii = false;
        self.characters.get_mut().expect("just made")
    }
}
