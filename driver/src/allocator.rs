//! The binary's allocator: mimalloc for small blocks, and the system's for large ones.
//!
//! The store of ops and the printed text are each one block that doubles as it fills. mimalloc
//! copies such a block to fresh pages every time, where the system moves its pages.

#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    ptr,
};

use mimalloc::MiMalloc;

const LARGE_BYTES: usize = 1 << 20;

pub(crate) struct BySize;

fn is_large(size: usize) -> bool {
    size >= LARGE_BYTES
}

// SAFETY: each call keeps its own contract as it passes on. A caller always states the size that a
// block was last given, so the block goes back to the allocator that it came from.
unsafe impl GlobalAlloc for BySize {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match is_large(layout.size()) {
            true => unsafe { System.alloc(layout) },
            false => unsafe { MiMalloc.alloc(layout) },
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match is_large(layout.size()) {
            true => unsafe { System.alloc_zeroed(layout) },
            false => unsafe { MiMalloc.alloc_zeroed(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match is_large(layout.size()) {
            true => unsafe { System.dealloc(block, layout) },
            false => unsafe { MiMalloc.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (is_large(layout.size()), is_large(size)) {
            (true, true) => unsafe { System.realloc(block, layout, size) },
            (false, false) => unsafe { MiMalloc.realloc(block, layout, size) },
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::LARGE_BYTES;

    #[test]
    fn a_block_keeps_its_bytes_from_one_allocator_to_the_other() {
        let pattern: Vec<u8> = (0..=250).collect();
        let mut bytes = pattern.repeat(LARGE_BYTES / 2 / pattern.len());
        let expected = bytes.clone();
        for capacity in [LARGE_BYTES, 8 * LARGE_BYTES] {
            bytes.reserve_exact(capacity - bytes.len());
            assert!(bytes == expected);
        }
        bytes.shrink_to_fit();
        assert!(bytes == expected);
    }
}
