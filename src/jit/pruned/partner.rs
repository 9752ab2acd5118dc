//! A second thread for the pruned search.
//!
//! Each thread has an engine and a table of its own, and mails the other all that it finds. Both search the whole
//! position, but put off a move that the other is working on. A letter is only ever a true fact about a position, so the
//! answer does not depend on their timing.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::known::Finding;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::game::{Measure, Question};
use crate::jit::Jit;
use crate::jit::table::{Table, hash};
use crate::value::Position;

/// Words that wait before they are mailed, unless one of them is news of a costly position.
const BATCH: usize = 128;
/// A partner that has left this many words unread gets no more for now.
const FULL_MAILBOX: usize = 1 << 20;
const SIGNS: usize = 1 << 12;

/// What can start another engine on the same program.
pub(crate) trait Crew {
    /// Has it pass the position to `Jit::accept`. Gives what waits for its end, or `None` if there is no thread to spare.
    fn invite(&self, position: &Position, invitation: Invitation) -> Option<Box<dyn FnOnce() + '_>>;
}

pub(crate) struct Invitation {
    measure: Measure,
    /// Keys mean the same on both sides only if this is the same.
    layout: String,
    exchange: Arc<Exchange>,
}

impl Invitation {
    pub fn cancelled(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.exchange.is_over)
    }
}

#[derive(Default)]
#[repr(align(128))]
struct Mailbox {
    /// For each finding: its key's length, itself, and its key without the table's number.
    words: Mutex<Vec<u32>>,
    has_news: AtomicBool,
}

struct Exchange {
    mailboxes: [Mailbox; 2],
    /// By a key's hash, how many such positions are being worked on. A collision only changes the order of moves.
    signs: Vec<AtomicU32>,
    is_over: Arc<AtomicBool>,
}

/// One thread's end of the exchange, for the positions of one table.
pub(super) struct Partnership<'a> {
    table: &'a Table,
    exchange: Arc<Exchange>,
    unsent: Vec<u32>,
    unread: Vec<u32>,
    pub has_helped: bool,
    /// Waits for the partner's end, on the side that invited it.
    wait: Option<Box<dyn FnOnce() + 'a>>,
}

fn layout(table: &Table) -> String {
    format!("{:?}", (&table.schema.types, table.fixed.iter().map(Option::is_some).collect::<Vec<bool>>()))
}

impl<'a> Partnership<'a> {
    fn new(table: &'a Table, exchange: Arc<Exchange>) -> Self {
        Self { table, exchange, unsent: Vec::new(), unread: Vec::new(), has_helped: false, wait: None }
    }

    fn is_guest(&self) -> bool {
        self.wait.is_none()
    }

    /// Asks for help with the position that has this key in the table.
    pub fn begin(jit: &Jit<'a>, table: &'a Table, key: &[u32]) -> Option<Self> {
        table.schema.stands_alone(key).then_some(())?;
        let signs = std::iter::repeat_with(AtomicU32::default).take(SIGNS).collect();
        let exchange = Arc::new(Exchange { mailboxes: Default::default(), signs, is_over: Arc::default() });
        let invitation =
            Invitation { measure: table.question.measure, layout: layout(table), exchange: Arc::clone(&exchange) };
        let mut partnership = Self::new(table, exchange);
        partnership.wait = Some(jit.crew.invite(&jit.position_of(table, key)?, invitation)?);
        Some(partnership)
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

    pub fn tell(&mut self, key: &[u32], finding: Finding, is_urgent: bool) {
        if self.exchange.is_over.load(Relaxed) {
            return;
        }
        if key[0] == self.table.index as u32 + 1 && self.table.schema.stands_alone(&key[1..]) {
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
    pub fn listen(&mut self, jit: &Jit) -> Result<bool> {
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
        let (mut known, mut letters, mut rest) = (jit.state.pruned.borrow_mut(), Vec::new(), &mut self.unread[..]);
        while let [length, ..] = *rest {
            // The table's number takes the finding's place, just before the rest of the key.
            let (letter, later) = rest.split_at_mut(length as usize + 2);
            let finding = Finding(std::mem::replace(&mut letter[1], self.table.index as u32 + 1));
            known.prefetch(&letter[1..]);
            letters.push((&letter[1..], finding));
            rest = later;
        }
        self.has_helped |= !letters.is_empty();
        letters.into_iter().try_for_each(|(key, finding)| known.add(key, finding, jit.budget())).map(|()| true)
    }
}

impl Drop for Partnership<'_> {
    fn drop(&mut self) {
        self.exchange.is_over.store(true, Relaxed);
        self.wait.take().into_iter().for_each(|wait| wait());
    }
}

impl Jit<'_> {
    /// Searches beside the thread that sent the invitation. Any trouble just ends the help, and is for that thread to find.
    pub fn accept(&self, position: &Position, invitation: Invitation) {
        let Some(atom) = position.atom() else { return };
        let (question, (fixed, key)) =
            (Question { game: atom.game.id, measure: invitation.measure, misere: false }, self.divide(atom));
        self.hosting(|| {
            if let Some((words, table)) = self.fitting_table(question, fixed, &key)
                && layout(&table) == invitation.layout
            {
                drop(self.prune_with(&table, &words, Some(Partnership::new(&table, invitation.exchange))));
            }
        });
    }
}
