//! A number for each key of any space, kept in tables that are dense where that pays.

use super::Table;
use crate::budget::Budget;
use crate::diagnostic::Result;

#[derive(Default)]
pub(crate) struct KeyMap {
    /// By space.
    tables: Vec<Option<Table>>,
}

impl KeyMap {
    #[inline]
    fn table(&self, key: &[u32]) -> Option<&Table> {
        self.tables.get(key[0] as usize)?.as_ref()
    }

    #[inline]
    pub fn get(&self, key: &[u32]) -> Option<u32> {
        self.table(key)?.get(&key[1..]).map(|number| number as u32)
    }

    #[inline]
    pub fn prefetch(&self, key: &[u32]) {
        if let Some(table) = self.table(key) {
            table.prefetch(&key[1..]);
        }
    }

    /// `integers` says how many plain integers the keys of a new space consist of, or else 0. The number has 31 bits.
    pub fn insert(
        &mut self,
        key: &[u32],
        number: u32,
        integers: impl FnOnce() -> usize,
        budget: &Budget,
    ) -> Result<()> {
        let space = key[0] as usize;
        let key = &key[1..];
        self.tables.resize_with(self.tables.len().max(space + 1), || None);
        self.tables[space].get_or_insert_with(|| Table::for_numbers(integers())).add(key, number.into(), budget)
    }
}
