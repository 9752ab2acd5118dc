//! A table's dense region: an array over integer keys from 0 on each axis, with cells as narrow as the answers allow.

use std::cell::{Cell, RefCell};

use smallvec::SmallVec;

use super::{Cells, read_cell, write_cell};
use crate::budget::{Budget, Pages, prefetch};
use crate::diagnostic::Result;

pub(crate) const MAX_DIMENSIONS: usize = 6;

pub(crate) type Extents = SmallVec<[i64; MAX_DIMENSIONS]>;

/// Code that outlives a change of shape reads the public fields as it runs.
pub(crate) struct Dense {
    /// 0 if the keys cannot index an array.
    pub dimensions: usize,
    pub address: Cell<i64>,
    pub extents: [Cell<i64>; MAX_DIMENSIONS],
    /// In cells.
    pub strides: [Cell<i64>; MAX_DIMENSIONS],
    pub cell_bytes: Cell<i64>,
    /// Picks one cell out of four bytes.
    pub cell_mask: Cell<i64>,
    /// Counts the changes of shape.
    pub reshapes: Cell<u64>,
    /// An axis that has any cells has at least so many.
    least_extent: i64,
    bytes: RefCell<Pages>,
    /// One past the largest coordinates of the keys that were left outside.
    wanted: [Cell<i64>; MAX_DIMENSIONS],
}

impl Dense {
    pub(super) fn new(dimensions: usize, largest_first_extent: i64) -> Self {
        Self {
            dimensions,
            reshapes: Cell::new(0),
            least_extent: largest_first_extent.min([0, 1 << 14, 128, 16, 8, 4, 4][dimensions]),
            address: Cell::new(0),
            extents: Default::default(),
            strides: Default::default(),
            cell_bytes: Cell::new(1),
            cell_mask: Cell::new(0xff),
            bytes: RefCell::default(),
            wanted: Default::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.borrow().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.extents[0].get() == 0
    }

    pub fn shape(&self) -> Extents {
        self.extents[..self.dimensions].iter().map(Cell::get).collect()
    }

    /// The bit that marks a cell as known.
    pub fn top_bit(&self) -> i64 {
        self.largest_answer() + 1
    }

    pub fn largest_answer(&self) -> i64 {
        self.cell_mask.get() >> 1
    }

    #[inline]
    pub fn index_of(&self, words: &[i64]) -> Option<usize> {
        self.index_of_each(words.iter().copied())
    }

    #[inline]
    pub(super) fn index_of_each(&self, words: impl Iterator<Item = i64>) -> Option<usize> {
        if self.dimensions == 0 {
            return None;
        }
        let mut index = 0;
        for ((word, extent), stride) in words.zip(&self.extents).zip(&self.strides) {
            if !(0..extent.get()).contains(&word) {
                return None;
            }
            index += word * stride.get();
        }
        Some(index as usize)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<i64> {
        let width = self.cell_bytes.get() as usize;
        read_cell(&self.bytes.borrow()[index * width..][..width]).map(i64::from)
    }

    #[inline]
    pub(super) fn prefetch(&self, index: usize) {
        if let Some(word) = self.bytes.borrow().words().get(index * self.cell_bytes.get() as usize / 4) {
            prefetch(word);
        }
    }

    #[inline]
    pub fn set(&self, index: usize, answer: i64) {
        let width = self.cell_bytes.get() as usize;
        write_cell(&mut self.bytes.borrow_mut()[index * width..][..width], answer as u32);
    }

    pub fn with_cells<T>(&self, work: impl FnOnce(Cells) -> T) -> T {
        let strides: Extents = self.strides[..self.dimensions].iter().map(Cell::get).collect();
        let bytes = &mut self.bytes.borrow_mut();
        let width = self.cell_bytes.get() as usize;
        work(Cells { bytes, width, extents: &self.shape(), strides: &strides })
    }

    /// A region with the key in it, where each axis that has to grow does so by so many eighths. It stops short at a
    /// key that is known to be wanted.
    pub fn grown_for(&self, words: &[i64], eighths: i64) -> Option<Extents> {
        let least = self.least_extent(words)?;
        let grown = |((word, extent), wanted): ((&i64, &Cell<i64>), &Cell<i64>)| {
            let usual = (extent.get() + extent.get() * eighths / 8).max(least).max(word + 1);
            match wanted.get() {
                _ if *word < extent.get() => extent.get(),
                wanted if wanted > word + 1 && wanted >= least => usual.min(wanted),
                _ => usual,
            }
        };
        Some(words.iter().zip(&self.extents).zip(&self.wanted).map(grown).collect())
    }

    /// `None` if no region can hold the key.
    #[inline]
    fn least_extent(&self, words: &[i64]) -> Option<i64> {
        let fits = self.dimensions > 0 && words.iter().all(|word| (0..1 << 40).contains(word));
        fits.then_some(self.least_extent)
    }

    #[inline]
    pub fn note_outside(&self, words: &[i64]) {
        if words.iter().all(|word| *word >= 0) {
            self.wanted[..self.dimensions]
                .iter()
                .zip(words)
                .for_each(|(wanted, word)| wanted.set(wanted.get().max(word.saturating_add(1))));
        }
    }

    /// A larger region with the key in it, if one has no more cells than `affordable`.
    #[inline]
    pub fn extents_for(&self, words: &[i64], affordable: u64) -> Option<Extents> {
        let least = self.least_extent(words)? as u64;
        let grown = |needed: i64, extent: i64| {
            if needed <= extent { extent } else { (needed as u64).next_power_of_two().max(least) as i64 }
        };
        let fits = |extents: &Extents| volume(extents) <= affordable;
        let needed: Extents =
            words.iter().zip(&self.extents).map(|(word, extent)| grown(word + 1, extent.get())).collect();
        if !fits(&needed) {
            return None;
        }
        let all: Extents =
            needed.iter().zip(&self.wanted).map(|(extent, wanted)| grown(wanted.get().min(1 << 40), *extent)).collect();
        Some(if fits(&all) { all } else { needed })
    }

    pub fn widen_for(&self, answer: i64, budget: &Budget) -> Result<()> {
        let cell_bytes = if answer < 0x80 {
            1
        } else if answer < 0x8000 {
            2
        } else {
            4
        };
        if cell_bytes > self.cell_bytes.get() { self.rebuild(&self.shape(), cell_bytes, budget) } else { Ok(()) }
    }

    /// No extent may shrink.
    pub fn reshape(&self, extents: &[i64], budget: &Budget) -> Result<()> {
        self.rebuild(extents, self.cell_bytes.get(), budget)?;
        self.reshapes.set(self.reshapes.get() + 1);
        Ok(())
    }

    fn rebuild(&self, extents: &[i64], cell_bytes: i64, budget: &Budget) -> Result<()> {
        let mut strides: Extents = extents.iter().map(|_| 0).collect();
        let mut cells = 1i64;
        for (stride, extent) in strides.iter_mut().zip(extents).rev() {
            // Rows a large power of two apart would all fall into the same few lines of the cache.
            *stride = if cells % 256 == 0 { cells + 64 / cell_bytes } else { cells };
            cells = stride.saturating_mul(*extent);
        }
        let mut bytes = Pages::zeroed(cells.saturating_mul(cell_bytes) as usize + 3, budget)?;
        self.copy_into(&mut bytes, &strides, cell_bytes as usize);
        for (index, (extent, stride)) in extents.iter().zip(&strides).enumerate() {
            self.extents[index].set(*extent);
            self.strides[index].set(*stride);
        }
        self.cell_bytes.set(cell_bytes);
        self.cell_mask.set((1 << (8 * cell_bytes)) - 1);
        self.address.set(bytes.as_mut_ptr() as i64);
        self.bytes.replace(bytes);
        Ok(())
    }

    fn copy_into(&self, new: &mut [u8], new_strides: &[i64], new_width: usize) {
        let old = self.bytes.borrow();
        let old_width = self.cell_bytes.get() as usize;
        let shape = self.shape();
        let Some((row_length, outer)) = shape.split_last() else { return };
        for row in 0..volume(outer) as i64 {
            let mut rest = row;
            let mut from = 0;
            let mut to = 0;
            for (axis, extent) in outer.iter().enumerate() {
                from += (rest % extent * self.strides[axis].get()) as usize;
                to += (rest % extent * new_strides[axis]) as usize;
                rest /= extent;
            }
            let row = &old.get(from * old_width..).unwrap_or(&[])[..*row_length as usize * old_width];
            // Pages that are still all zero are left untouched.
            for (page, cells) in
                row.chunks(4096).enumerate().filter(|(_, cells)| cells.iter().fold(0, |any, byte| any | byte) != 0)
            {
                let to = to + page * 4096 / old_width;
                if old_width == new_width {
                    new[to * new_width..][..cells.len()].copy_from_slice(cells);
                } else {
                    for (old, new) in cells.chunks(old_width).zip(new[to * new_width..].chunks_mut(new_width)) {
                        if let Some(answer) = read_cell(old) {
                            write_cell(new, answer);
                        }
                    }
                }
            }
        }
    }

    pub fn clear(&self) {
        self.extents.iter().chain(&self.wanted).for_each(|extent| extent.set(0));
        self.bytes.take();
    }
}

pub(crate) fn volume(extents: &[i64]) -> u64 {
    extents.iter().fold(1u64, |cells, extent| cells.saturating_mul(*extent as u64))
}
