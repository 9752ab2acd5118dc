//! A second thread for the pruned search.
//!
//! Each thread has an engine and a table of its own, and mails the other all that it finds. Both search the whole
//! position, but put off a move that the other is working on. A letter is only ever a true fact about a position, so the
//! answer does not depend on their timing.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::search::MoveSource;
use crate::store::{Finding, Transpositions, hash};

/// Words that wait before they are mailed, unless one of them is news of a costly position.
const BATCH: usize = 128;
/// A partner that has left this many words unread gets no more for now.
const FULL_MAILBOX: usize = 1 << 20;
const SIGNS: usize = 1 << 12;

#[derive(Default)]
#[repr(align(128))]
struct Mailbox {
    /// For each finding: its key's length, itself, and its key without the space's number.
    words: Mutex<Vec<u32>>,
    has_news: AtomicBool,
}

/// What the two threads share.
pub(crate) struct Exchange {
    mailboxes: [Mailbox; 2],
    /// By a key's hash, how many such positions are being worked on. A collision only changes the order of moves.
    signs: Vec<AtomicU32>,
    pub is_over: Arc<AtomicBool>,
}

impl Default for Exchange {
    fn default() -> Self {
        let signs = std::iter::repeat_with(AtomicU32::default).take(SIGNS).collect();
        Self { mailboxes: Default::default(), signs, is_over: Arc::default() }
    }
}

/// One thread's end of the exchange, for the positions of one space.
pub(crate) struct Partnership<'a> {
    space: u32,
    exchange: Arc<Exchange>,
    unsent: Vec<u32>,
    unread: Vec<u32>,
    pub has_helped: bool,
    /// Waits for the partner's end, on the side that invited it.
    wait: Option<Box<dyn FnOnce() + 'a>>,
}

impl<'a> Partnership<'a> {
    /// The side that invited the other has `wait`.
    pub fn new(space: u32, exchange: Arc<Exchange>, wait: Option<Box<dyn FnOnce() + 'a>>) -> Self {
        Self { space, exchange, unsent: Vec::new(), unread: Vec::new(), has_helped: false, wait }
    }

    fn is_guest(&self) -> bool {
        self.wait.is_none()
    }

    fn sign(&self, key: &[u32]) -> &AtomicU32 {
        &self.exchange.signs[hash(&key[1..]) % SIGNS]
    }

    pub fn is_taken(&self, key: &[u32]) -> bool {
        self.sign(key).load(Relaxed) != 0
    }

    pub fn take(&self, key: &[u32]) {
        self.sign(key).fetch_add(1, Relaxed);
    }

    pub fn leave(&self, key: &[u32]) {
        self.sign(key).fetch_sub(1, Relaxed);
    }

    pub fn tell(&mut self, source: &dyn MoveSource, key: &[u32], finding: Finding, is_urgent: bool) {
        if self.exchange.is_over.load(Relaxed) {
            return;
        }
        if key[0] == self.space && source.is_portable(key) {
            self.unsent.extend([key.len() as u32 - 1, finding.0]);
            self.unsent.extend_from_slice(&key[1..]);
        }
        if is_urgent || self.unsent.len() >= BATCH {
            let mailbox = &self.exchange.mailboxes[usize::from(!self.is_guest())];
            let mut words = mailbox.words.lock().unwrap_or_else(PoisonError::into_inner);
            if words.len() < FULL_MAILBOX {
                words.extend_from_slice(&self.unsent);
            }
            self.unsent.clear();
            mailbox.has_news.store(true, Relaxed);
        }
    }

    /// Puts the partner's findings into this thread's table, and says whether there were any.
    pub fn listen(&mut self, known: &RefCell<Transpositions>, budget: &Budget) -> Result<bool> {
        if self.is_guest() && self.exchange.is_over.load(Relaxed) {
            return Err(Diagnostic::new(Kind::Interrupted, "the search is over"));
        }
        let mailbox = &self.exchange.mailboxes[usize::from(self.is_guest())];
        if !mailbox.has_news.load(Relaxed) {
            return Ok(false);
        }
        mailbox.has_news.store(false, Relaxed);
        self.unread.clear();
        std::mem::swap(&mut self.unread, &mut mailbox.words.lock().unwrap_or_else(PoisonError::into_inner));
        let mut known = known.borrow_mut();
        let mut letters = Vec::new();
        let mut rest = &mut self.unread[..];
        while let [length, ..] = *rest {
            // The space's number takes the finding's place, just before the rest of the key.
            let (letter, later) = rest.split_at_mut(length as usize + 2);
            let finding = Finding(std::mem::replace(&mut letter[1], self.space));
            known.prefetch(&letter[1..]);
            letters.push((&letter[1..], finding));
            rest = later;
        }
        self.has_helped |= !letters.is_empty();
        letters.into_iter().try_for_each(|(key, finding)| known.add(key, finding, budget)).map(|()| true)
    }
}

impl Drop for Partnership<'_> {
    fn drop(&mut self) {
        self.exchange.is_over.store(true, Relaxed);
        if let Some(wait) = self.wait.take() {
            wait();
        }
    }
}
