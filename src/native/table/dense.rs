//! An array over a box of integer keys from 0, with cells as narrow as the answers allow.
//!
//! A cell is 0 while its answer is unknown, so that untouched pages cost nothing. Then it is the answer with the top
//! bit set, so that one `and` shows two cells to be known, and their xor is the xor of their answers.

use std::cell::{Cell, RefCell};

use smallvec::SmallVec;

use crate::budget::Budget;
use crate::diagnostic::Result;

pub(in crate::native) const MAX_DIMENSIONS: usize = 6;

type Extents = SmallVec<[i64; MAX_DIMENSIONS]>;

/// Code that outlives a change of shape reads the public fields as it runs.
pub(in crate::native) struct Dense {
    /// 0 if the keys cannot index an array.
    pub dimensions: usize,
    pub address: Cell<i64>,
    pub extents: [Cell<i64>; MAX_DIMENSIONS],
    /// In cells.
    pub strides: [Cell<i64>; MAX_DIMENSIONS],
    pub cell_bytes: Cell<i64>,
    /// Picks one cell out of four bytes.
    pub cell_mask: Cell<i64>,
    bytes: RefCell<Vec<u8>>,
    /// One past the largest coordinates of the keys that were left outside.
    wanted: [Cell<i64>; MAX_DIMENSIONS],
}

impl Dense {
    pub fn new(dimensions: usize) -> Self {
        Self {
            dimensions,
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
        (self.dimensions > 0).then_some(())?;
        let mut index = 0;
        for ((word, extent), stride) in words.iter().zip(&self.extents).zip(&self.strides) {
            (0..extent.get()).contains(word).then_some(())?;
            index += word * stride.get();
        }
        Some(index as usize)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<i64> {
        read(&self.bytes.borrow(), index, self.cell_bytes.get() as usize).map(i64::from)
    }

    #[inline]
    pub fn set(&self, index: usize, answer: i64) {
        write(&mut self.bytes.borrow_mut(), index, self.cell_bytes.get() as usize, answer as u32);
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

    /// A larger box with the key in it, if one has no more cells than `affordable`.
    #[inline]
    pub fn extents_for(&self, words: &[i64], affordable: u64) -> Option<Extents> {
        if self.dimensions == 0 || words.iter().any(|word| !(0..1 << 40).contains(word)) {
            return None;
        }
        let least = [1 << 14, 128, 16, 8, 4, 4][self.dimensions - 1];
        let grown = |needed: i64, extent: i64| {
            if needed <= extent { extent } else { (needed as u64).next_power_of_two().max(least) as i64 }
        };
        let fits = |extents: &Extents| volume(extents) <= affordable;
        let own: Extents =
            words.iter().zip(&self.extents).map(|(word, extent)| grown(word + 1, extent.get())).collect();
        if !fits(&own) {
            return None;
        }
        let all: Extents =
            own.iter().zip(&self.wanted).map(|(extent, wanted)| grown(wanted.get().min(1 << 40), *extent)).collect();
        Some(if fits(&all) { all } else { own })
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
        self.rebuild(extents, self.cell_bytes.get(), budget)
    }

    fn rebuild(&self, extents: &[i64], cell_bytes: i64, budget: &Budget) -> Result<()> {
        let mut strides: Extents = extents.iter().map(|_| 0).collect();
        let mut cells = 1i64;
        for (stride, extent) in strides.iter_mut().zip(extents).rev() {
            // Rows a large power of two apart would all fall into the same few lines of the cache.
            *stride = if cells % 256 == 0 { cells + 64 / cell_bytes } else { cells };
            cells = stride.saturating_mul(*extent);
        }
        budget.reserve(cells as usize, cell_bytes as usize)?;
        let mut bytes = vec![0u8; (cells * cell_bytes) as usize + 3];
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
        let (old, old_width, shape) = (self.bytes.borrow(), self.cell_bytes.get() as usize, self.shape());
        let Some((row_length, outer)) = shape.split_last() else { return };
        for row in 0..volume(outer) as i64 {
            let (mut rest, mut from, mut to) = (row, 0, 0);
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
                    let known =
                        (0..cells.len() / old_width).filter_map(|index| Some((index, read(cells, index, old_width)?)));
                    known.for_each(|(index, answer)| write(new, to + index, new_width, answer));
                }
            }
        }
    }

    pub fn clear(&self) {
        self.extents.iter().chain(&self.wanted).for_each(|extent| extent.set(0));
        self.bytes.take();
    }
}

fn volume(extents: &[i64]) -> u64 {
    extents.iter().fold(1u64, |cells, extent| cells.saturating_mul(*extent as u64))
}

#[inline]
fn read(bytes: &[u8], index: usize, width: usize) -> Option<u32> {
    let cell: u32 = match bytes[index * width..][..width] {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
        _ => unreachable!("a cell has 1, 2 or 4 bytes"),
    };
    cell.checked_sub(1 << (8 * width - 1))
}

#[inline]
fn write(bytes: &mut [u8], index: usize, width: usize, answer: u32) {
    let cell = answer | 1 << (8 * width - 1);
    bytes[index * width..][..width].iter_mut().zip(cell.to_le_bytes()).for_each(|(byte, new)| *byte = new);
}
