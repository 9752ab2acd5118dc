//! A growing array that is lengthened where it lies. A vector of a hundred megabytes would be copied at each doubling.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::budget::{Budget, Pages};
use crate::diagnostic::Result;

/// For items of up to four bytes.
#[derive(Default)]
pub(crate) struct Paged<T> {
    pages: Pages,
    bytes: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Paged<T> {
    #[inline]
    pub fn push(&mut self, item: T, budget: &Budget) -> Result<()> {
        self.extend([item].into_iter(), budget)
    }

    #[inline]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item = T>, budget: &Budget) -> Result<()> {
        let end = self.bytes + items.len() * size_of::<T>();
        if end > self.pages.len() {
            self.make_room(end, budget)?;
        }
        let slots: &mut [T] = bytemuck::cast_slice_mut(&mut self.pages[self.bytes..end]);
        slots.iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
        self.bytes = end;
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, needed: usize, budget: &Budget) -> Result<()> {
        let size = (needed + needed / 2).next_power_of_two().min((needed + needed / 2).next_multiple_of(1 << 21));
        if !self.pages.grow(size, budget)? {
            let mut pages = Pages::zeroed(size.max(256), budget)?;
            pages[..self.bytes].copy_from_slice(&self.pages[..self.bytes]);
            self.pages = pages;
        }
        Ok(())
    }

    /// Keeps the memory only if it is little.
    #[inline]
    pub fn clear(&mut self) {
        self.bytes = 0;
        if let Pages::Mapped(_) = self.pages {
            self.pages = Pages::default();
        }
    }
}

impl<T: Pod> Deref for Paged<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.pages[..self.bytes])
    }
}

impl<T: Pod> DerefMut for Paged<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.pages[..self.bytes])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Limits;

    #[test]
    fn items_survive_each_kind_of_growth() {
        let budget = Budget::new(Limits::default());
        let mut items = Paged::<u32>::default();
        for start in (0..3_000_000).step_by(1000) {
            items.extend(start..start + 999, &budget).unwrap();
            items.push(start + 999, &budget).unwrap();
        }
        assert!(items.iter().copied().eq(0..3_000_000));
    }
}
