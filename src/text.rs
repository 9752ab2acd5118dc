//! Bytes to text: UTF-8, or UTF-16 after its byte-order mark. Nothing is guessed.
//!
//! Bytes that are neither become U+FFFD. UTF-16 without the mark reads as text that is full of zero characters.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};

pub(crate) const ZEROS_ADVICE: &str =
    "zero characters come from UTF-16 without a byte-order mark, or from UTF-32; save it as UTF-8";

/// Also says whether any bytes could not be read.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_lossy) = UTF_8.decode(bytes);
    (text, is_lossy)
}

/// A stream's text, as UTF-8. It never waits for more bytes than its next character needs, since whoever writes them
/// may be waiting for an answer. The crates that offer such a reader do wait.
pub(crate) struct Decoded<R> {
    /// `None` once it has ended.
    stream: Option<R>,
    decoder: Decoder,
    text: String,
    taken: usize,
}

impl<R: Read> Decoded<R> {
    pub fn new(stream: R) -> Self {
        Self { stream: Some(stream), decoder: UTF_8.new_decoder(), text: String::new(), taken: 0 }
    }

    /// The next piece that has come; empty at the end.
    pub fn piece(&mut self) -> io::Result<&str> {
        while let Some(stream) = self.stream.as_mut().filter(|_| self.taken == self.text.len()) {
            let mut bytes = [0; 1 << 14];
            let count = match stream.read(&mut bytes) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                outcome => outcome?,
            };
            self.text.clear();
            self.text.reserve(self.decoder.max_utf8_buffer_length(count).unwrap_or_default());
            let _ = self.decoder.decode_to_string(&bytes[..count], &mut self.text, count == 0);
            self.taken = 0;
            self.stream.take_if(|_| count == 0);
        }
        Ok(&self.text[self.taken..])
    }

    /// Passes so many bytes of the piece, which end with a whole character.
    pub fn pass(&mut self, length: usize) {
        self.taken += length;
    }

    /// With its line end, if it has one; empty at the end.
    #[cfg(feature = "cli")]
    pub fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        loop {
            let piece = self.piece()?;
            let length = piece.find('\n').map_or(piece.len(), |end| end + 1);
            line += &piece[..length];
            self.pass(length);
            if length == 0 || line.ends_with('\n') {
                return Ok(line);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_reads_as_its_file_wherever_it_is_cut() {
        let wide = |unit: fn(u16) -> [u8; 2]| "\u{feff}1 𝄞\n石".encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        let odd = [wide(u16::to_le_bytes), vec![b'x']].concat();
        for bytes in ["\u{feff}é\n石".into(), b"\xef\xbb1\xff".into(), wide(u16::to_be_bytes), odd] {
            for cut in 0..=bytes.len() {
                let mut stream = Decoded::new(bytes[..cut].chain(&bytes[cut..]));
                let mut text = String::new();
                while let piece @ [_, ..] = stream.piece().unwrap().to_owned().as_bytes() {
                    text += str::from_utf8(piece).unwrap();
                    stream.pass(piece.len());
                }
                assert_eq!(text, decode(&bytes).0);
            }
        }
    }
}
